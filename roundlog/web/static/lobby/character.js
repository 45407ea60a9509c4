// One character: their story so far and, for the GM, whatever can be done for them between fights.

import { get } from "../api.js";
import { labelled } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { healthOf } from "../common/fighters.js";
import { capital, counted, percent } from "../common/wording.js";
import { sheetTable } from "./bestiary.js";
import { isRare, sheetsForm } from "./new-fight.js";
import { action, ask, dated, hrefOf, row } from "./parts.js";

const NOT_EDITED = ["name", "side", "count", "dice", "hidden", "secret", "auto"];

/** @typedef {import("./party.js").Change} Change */

/** @param {Character} character @param {Change | null} change Null for a seat that may change nothing. */
export async function openCharacter(character, change) {
  const { id, name, sheet, conditions, status } = character;
  /** @type {CharacterHistory} */
  const history = await get(`party/${encodeURIComponent(id)}/history`);
  const state = [
    `${healthOf(character)}${character.hp === null ? "" : " HP"}`,
    status !== "up" && status,
    ...conditions,
  ];
  /** @type {HTMLDialogElement} */
  const dialog = openDialog(
    name,
    h("p", { class: "quiet" }, state.filter(Boolean).join(" · ")),
    change && care(character, (command) => change(command).then(() => dialog.close())),
    story(history),
    sheet && h("details", {}, h("summary", {}, "Sheet"), sheetTable(sheet)),
  );
}

/** @param {Character} character @param {Change} change */
function care(character, change) {
  const { id, name, conditions, status, busy, retired, fight } = character;
  const refusals = outlet();
  /** @param {string} text @param {() => Promise<unknown>} work */
  const button = (text, work) => action(text, () => refusals.attempt(work), { class: "" });
  const word = (/** @type {Command} */ line) => change({ type: "word", line: { ...line, fighter: id } });
  /** @param {string} text @param {string} asked @param {(given: string) => Promise<unknown>} work @param {string} [help] */
  const asking = (text, asked, work, help) =>
    button(`${text}…`, async () => {
      const box = h("input", { required: true, autocapitalize: "none" });
      ask(`${name}: ${text.toLowerCase()}`, text, () => work(box.value.trim()), labelled(asked, box, help));
    });
  const amount = (/** @type {string} */ type) => (/** @type {string} */ given) =>
    word({ type, amount: /^\d+$/.test(given) ? Number(given) : given });

  const free = () => [
    ["out", "dead"].includes(status) && button("Revive", () => word({ type: "revive" })),
    status !== "dead" && button("Rest", () => change({ type: "rest", names: [id] })),
    asking(
      "Short rest",
      "Dice to spend",
      (dice) => change({ type: "rest", names: [id], short: true, dice: Number(dice) }),
      "Such as hit dice, or 0.",
    ),
    asking("Heal", "Amount", amount("heal"), "A number, or dice."),
    asking("Hurt", "Amount", amount("hurt"), "A number, or dice."),
    asking("Add a condition", "Condition", (name) => word({ type: "condition", name })),
    conditions.map((name) => button(`Clear ${name}`, () => word({ type: "clear", name }))),
    button("Edit the sheet…", () => editSheet(character, (values) => word({ type: "edit", values }))),
    asking("Rename", "New name", (to) => change({ type: "rename", name: id, to })),
    asking(
      "Give a word",
      "Word",
      (line) => change({ type: "word", line }),
      `Any that these rules have, such as: level ${name}`,
    ),
    button("Retire", () => change({ type: "retire", names: [id] })),
  ];
  const away = () => [
    h("a", { class: "button", href: hrefOf({ fight: `${fight}` }) }, "Go to their fight"),
    button("Recall them as they stand", () => change({ type: "recall", names: [id] })),
  ];
  const back = () => button("Bring back", () => change({ type: "retire", names: [id], retired: false }));
  return [h("div", { class: "actions" }, retired ? back() : busy ? away() : free()), refusals.element];
}

/** @param {Character} character @param {(values: object) => Promise<unknown>} edit Is given the fields that differ. */
async function editSheet({ name, rules, sheet }, edit) {
  const { schema } = await get(`rules/${encodeURIComponent(rules)}`);
  const { items = {} } = sheetsForm(schema.properties.fighters);
  for (const field of NOT_EDITED) delete items.properties?.[field];
  const fields = fieldsOf(items, { value: sheet, tucked: isRare });
  const before = Object(fields.read());
  function save() {
    const after = Object(fields.read());
    const differs = (/** @type {string} */ key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]);
    const changed = Object.keys({ ...before, ...after }).filter(differs);
    return changed.length
      ? edit(Object.fromEntries(changed.map((key) => [key, after[key] ?? null])))
      : Promise.resolve();
  }
  ask(`${name}’s sheet`, "Save", save, fields.element);
}

/** @param {CharacterHistory} history */
function story({ fights, best_blows, worst_wounds, luck, totals, acts }) {
  const titles = new Map(fights.map(({ fight, title }) => [fight, title]));
  /** @param {Wound[]} wounds @param {string} word */
  const told = (wounds, word) =>
    wounds.map(
      ({ damage, other, fight }) =>
        `${damage}${other ? ` ${word} ${other}` : ""} in ${titles.get(fight) ?? fight}`,
    );
  const figures = {
    attacks: totals?.attacks
      ? `${totals.hits} of ${totals.attacks} hit, for ${totals.damage_dealt} in all`
      : "",
    best_blows: told(best_blows, "to"),
    worst_wounds: told(worst_wounds, "from"),
    luck: luck === null ? "" : `${percent(luck)}, where 50% is an even die`,
  };
  const outings = fights.toReversed().map(({ fight, title, started, result, hp, max_hp, falls }) => {
    const notes = [
      dated(started),
      capital(result),
      hp !== null && `left with ${hp}/${max_hp}`,
      falls > 0 && counted(falls, "fall"),
    ];
    return row(
      h("a", { class: "title", href: hrefOf({ replay: fight }) }, title),
      notes.filter(Boolean).join(" · "),
    );
  });
  const between = acts
    .toReversed()
    .flatMap(({ at, lines }) => lines.map((line) => h("p", {}, line, " ", h("small", {}, dated(at)))));
  return [
    h("h3", {}, fights.length ? counted(fights.length, "fight") : "No fights yet"),
    sheetTable(figures),
    h("ul", { class: "listing" }, outings),
    h("details", {}, h("summary", {}, "Between fights"), h("div", { class: "recap" }, between)),
  ];
}
