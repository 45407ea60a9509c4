// One character: their story so far and, for the GM, whatever can be done for them between fights.

import { get, rulebook } from "../api.js";
import { labelled } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { sheetEditor, sheetsForm } from "../forms/sheets.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { healthOf } from "../common/fighters.js";
import { hrefOf } from "../common/links.js";
import { sheetTable } from "../common/sheet.js";
import { capital, counted, label, percent } from "../common/wording.js";
import { action, ask, dated, row } from "./parts.js";

const NOT_EDITED = ["name", "side", "count", "dice", "hidden", "secret", "auto"];

/**
 * @typedef {import("./party.js").Change} Change
 */

/** @param {Character} character @param {Roster} roster @param {Change | null} change Null for a seat that may change nothing. */
export async function openCharacter(character, roster, change) {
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
    change && care(character, roster, (command) => change(command).then(() => dialog.close())),
    story(history),
    sheet && h("details", {}, h("summary", {}, "Sheet"), sheetTable(sheet)),
  );
}

/** @param {Roster} roster */
export const restName = ({ short_rests }) => (short_rests ? "Long rest" : "Rest");

/** @param {string} who @param {string[]} names None is all the living. @param {Change} change */
export function shortRest(who, names, change) {
  const box = h("input", { type: "number", min: 0, value: 0, required: true });
  const thrown = h("input", { pattern: "[\\d\\s,]*", placeholder: "e.g. 4 7", title: "A number for each die" });
  const faces = () => thrown.value.match(/\d+/g)?.map(Number);
  thrown.oninput = () => (box.valueAsNumber = faces()?.length ?? 0);
  const rest = () => change({ type: "rest", names, short: true, dice: box.valueAsNumber, faces: faces() });
  const alone = names.length === 1; // among several, nobody could tell whose face is whose
  const help = `The most for each. They stop at full HP.${alone ? "" : " For real dice, open a character."}`;
  ask(
    `${who}: short rest`,
    "Rest",
    rest,
    labelled("Hit dice to spend", box, help),
    alone && labelled("Real dice", thrown, "The faces that fell. Leave it empty, and the engine rolls."),
  );
}

/** @param {Character} character @param {Roster} roster @param {Change} change */
function care(character, roster, change) {
  const { id, name, sheet, conditions, status, busy, retired, fight } = character;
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

  const edit = (/** @type {Sheet} */ proposed) =>
    editSheet(character, proposed, (values) => word({ type: "edit", values }));
  const ownWord = (/** @type {Word} */ { verb, fields }) =>
    button(`${label(verb)}…`, async () => {
      const made = fieldsOf(schemaOf(fields.filter(({ name }) => !["fighter", "reason"].includes(name))));
      const say = () => word({ type: "special", word: verb, values: Object(made.read()) });
      ask(`${name}: ${verb}`, "Say it", say, made.element);
    });

  const otherDice = sheet?.dice === "table" ? "engine" : "table";
  const free = () => [
    ["out", "dead"].includes(status) && button("Revive", () => word({ type: "revive" })),
    status !== "dead" && button(restName(roster), () => change({ type: "rest", names: [id] })),
    status !== "dead" && roster.short_rests && button("Short rest…", async () => shortRest(name, [id], change)),
    asking("Heal", "Amount", amount("heal"), "A number, or dice."),
    asking("Hurt", "Amount", amount("hurt"), "A number, or dice."),
    asking("Add a condition", "Condition", (name) => word({ type: "condition", name })),
    conditions.map((name) => button(`Clear ${name}`, () => word({ type: "clear", name }))),
    button("Edit the sheet…", () => edit({})),
    typeof sheet?.level === "number" &&
      !roster.words.some(({ verb }) => verb === "level") &&
      button("Level…", () => edit({ level: Number(sheet.level) + 1 })),
    button(`Use ${otherDice} dice`, () => change({ type: "word", line: { type: "dice", who: id, mode: otherDice } })),
    Boolean(sheet?.hidden || sheet?.secret) && button("Reveal", () => word({ type: "reveal" })),
    asking("Rename", "New name", (to) => change({ type: "rename", name: id, to })),
    asking(
      "Give a word",
      "Word",
      (line) => change({ type: "word", line }),
      `Any other, such as: stabilise ${name}`,
    ),
    button("Retire", () => change({ type: "retire", names: [id] })),
  ];
  const away = () => [
    h("a", { class: "button", href: hrefOf({ fight: `${fight}` }) }, "Go to their fight"),
    button("Recall them as they stand", () => change({ type: "recall", names: [id] })),
  ];
  const back = () => button("Bring back", () => change({ type: "retire", names: [id], retired: false }));
  const own = retired || busy ? [] : roster.words.map(ownWord);
  return [
    h("div", { class: "actions" }, retired ? back() : busy ? away() : free()),
    own.length > 0 && [h("small", {}, "Under these rules"), h("div", { class: "actions" }, own)],
    refusals.element,
  ];
}

/** @param {Word["fields"]} fields @returns {Schema} */
function schemaOf(fields) {
  /** @type {Record<string, Schema>} */
  const kinds = { number: { type: "integer" }, flag: { type: "boolean", default: false } };
  const each = fields.map(({ name, kind, values }) => [
    name,
    kind === "choice" ? { enum: values } : (kinds[kind] ?? { type: "string" }),
  ]);
  const required = fields.filter((field) => field.required).map(({ name }) => name);
  return { properties: Object.fromEntries(each), required };
}

/** @param {Character} character @param {Sheet} proposed Changes to start from.
 * @param {(values: object) => Promise<unknown>} edit Is given the fields that differ. */
async function editSheet({ name, rules, sheet }, proposed, edit) {
  const { schema } = await rulebook(rules);
  const { items = {} } = sheetsForm(schema.properties.fighters);
  for (const field of NOT_EDITED) delete items.properties?.[field];
  const { element, read } = sheetEditor(items, sheet ?? {}, proposed);
  ask(`${name}’s sheet`, "Save", async () => Object.keys(read()).length && edit(read()), element);
}

/** @param {CharacterHistory} history */
function story({ fights, best_blows, worst_wounds, luck, totals, acts }) {
  const titles = new Map(fights.map(({ fight, title }) => [fight, title]));
  /** @param {Wound[]} wounds @param {string} word */
  const told = (wounds, word) =>
    wounds.map(
      ({ damage, other, fight }) =>
        `${damage}${other ? ` ${word} ${other}` : ""} in ${titles.get(fight) ?? fight}`,
    ).join("; ");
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
