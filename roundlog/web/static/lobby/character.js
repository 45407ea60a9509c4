// One character: their sheet, their story so far and, for the GM, whatever can be done for them between fights.

import { get } from "../api.js";
import { h } from "../common/dom.js";
import { hrefOf } from "../common/links.js";
import { statBlock } from "../common/stat-block.js";
import { capital, counted, label, percent } from "../common/wording.js";
import { lookup } from "./lookup.js";
import { askFor, button, caption, column, dated, link, row, vitals, wayUp, whyNot } from "./parts.js";
import { printer } from "./printing.js";
import { restButtons } from "./resting.js";

/** @param {Campaign} campaign */
export function characterPane(campaign) {
  const print = printer(campaign);
  const historyOf = lookup((/** @type {string} */ id, /** @type {number} */ _) =>
    get(`party/${encodeURIComponent(id)}/history`),
  );

  return (/** @type {Character} */ character) => {
    const { id, name, rules, sheet, gauges, busy, retired } = character;
    const history = historyOf(id, campaign.version);
    const beside = h(
      "div",
      { class: "toolbar" },
      sheet && !busy && !retired && link("Edit", { party: id, edit: "" }),
      sheet && campaign.isGm && link("Copy", { party: id, copy: "" }),
    );
    const left = Object.entries(gauges).map(([what, count]) =>
      h("span", { class: "resource" }, `${what} `, h("b", {}, count)),
    );
    return column(
      { name, kind: "detail" },
      wayUp("Party", { party: "" }),
      h(
        "div",
        { class: "side-by-side" },
        h("div", {}, sheet ? print(rules, sheet, { beside }) : statBlock({ name })),
        h(
          "div",
          { class: "stack margin" },
          caption("As they stand"),
          vitals(character),
          left.length > 0 && h("p", { class: "gauges" }, left),
          campaign.isGm && care(campaign, character),
          whyNot(history),
          history.value && story(history.value),
        ),
      ),
    );
  };
}

/** @param {Campaign} campaign @param {Character} character */
function care(campaign, character) {
  const { id, name, sheet, conditions, status, busy, retired, fight } = character;
  const change = (/** @type {string} */ text, /** @type {Command} */ command) =>
    button(
      text,
      campaign.pressed(() => campaign.change(command)),
    );
  const word = (/** @type {Command} */ line) => ({ type: "word", line: { ...line, fighter: id } });
  const toolbar = (/** @type {Child[]} */ ...tools) => h("div", { class: "toolbar" }, tools);
  if (retired) return toolbar(change("Bring back", { type: "retire", names: [id], retired: false }));
  if (busy)
    return toolbar(
      link("Go to their fight", { fight: `${fight}` }),
      change("Recall them as they stand", { type: "recall", names: [id] }),
    );

  /** @param {string} text @param {string} field @param {(given: string) => Command} command @param {string} [description] */
  function asking(text, field, command, description) {
    const schema = { properties: { [field]: { type: "string", description } }, required: [field] };
    const send = (/** @type {Record<string, string>} */ given) => campaign.change(command(given[field]));
    return button(`${text}…`, () => askFor(`${name}: ${text.toLowerCase()}`, text, schema, send));
  }
  const amount = (/** @type {string} */ type) => (/** @type {string} */ given) =>
    word({ type, amount: /^\d+$/.test(given) ? Number(given) : given });

  /** @param {Word} own */
  function ownWord({ verb, fields }) {
    const schema = schemaOf(fields.filter(({ name }) => !["fighter", "reason"].includes(name)));
    if (verb === "level" && campaign.game(character.rules)?.has_classes)
      schema.description = "Leave these blank for a level in their own class, with the average HP.";
    const say = (/** @type {object} */ values) =>
      campaign.change(word({ type: "special", word: verb, values }));
    return button(`${label(verb)}…`, () => askFor(`${name}: ${verb}`, `${label(verb)} ${name}`, schema, say));
  }

  const { words } = campaign.roster;
  const dice = sheet?.dice === "table" ? "engine" : "table";
  const diceText = dice === "table" ? "Use real dice" : "Let the engine roll";
  return [
    toolbar(
      ["out", "dead"].includes(status) && change("Revive", word({ type: "revive" })),
      asking("Heal", "amount", amount("heal"), "A number, or dice."),
      asking("Hurt", "amount", amount("hurt"), "A number, or dice."),
      words.filter(({ verb }) => verb === "level").map(ownWord),
      conditions.map((each) => change(`Clear ${each}`, word({ type: "clear", name: each }))),
    ),
    h(
      "details",
      {},
      h("summary", {}, "More"),
      toolbar(
        status !== "dead" && restButtons(campaign, character),
        asking("Add a condition", "condition", (given) => word({ type: "condition", name: given })),
        words.filter(({ verb }) => verb !== "level").map(ownWord),
        change(diceText, { type: "word", line: { type: "dice", who: id, mode: dice } }),
        Boolean(sheet?.hidden || sheet?.secret) && change("Reveal", word({ type: "reveal" })),
        asking(
          "Give a word",
          "word",
          (line) => ({ type: "word", line }),
          `Any other, such as: stabilise ${name}`,
        ),
        change("Retire", { type: "retire", names: [id] }),
      ),
    ),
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

/** @param {CharacterHistory} history */
function story({ fights, best_blows, worst_wounds, luck, totals, acts }) {
  const titles = new Map(fights.map(({ fight, title }) => [fight, title]));
  /** @param {CharacterHistory["best_blows"]} wounds @param {string} word */
  const told = (wounds, word) =>
    wounds
      .map(
        ({ damage, other, fight }) =>
          `${damage}${other ? ` ${word} ${other}` : ""} in ${titles.get(fight) ?? fight}`,
      )
      .join("; ");
  const figures = [
    [
      "Attacks",
      totals?.attacks ? `${totals.hits} of ${totals.attacks} hit, for ${totals.damage_dealt} in all` : "",
    ],
    ["Best blows", told(best_blows, "to")],
    ["Worst wounds", told(worst_wounds, "from")],
    ["Luck", luck === null ? "" : `${percent(luck)}, where 50% is an even die`],
  ];
  const outings = fights.toReversed().map(({ fight, title, result, hp, max_hp, falls }) => {
    const notes = [
      capital(result),
      hp !== null && `left with ${hp}/${max_hp}`,
      falls > 0 && counted(falls, "fall"),
    ];
    return row(
      fight,
      h("a", { class: "title", href: hrefOf({ replay: fight }) }, title),
      notes.filter(Boolean).join(" · "),
    );
  });
  const between = acts
    .toReversed()
    .map(({ at, lines }) => h("li", {}, h("p", {}, lines.join("; ")), h("small", {}, dated(at))));
  return [
    caption(fights.length ? counted(fights.length, "fight") : "No fights yet"),
    h(
      "dl",
      { class: "particulars" },
      figures.map(([name, text]) => text && [h("dt", {}, name), h("dd", {}, text)]),
    ),
    h("ul", { class: "listing" }, outings),
    h(
      "details",
      { "data-key": "between" },
      h("summary", {}, "Between fights"),
      h("ul", { class: "changes" }, between),
    ),
  ];
}
