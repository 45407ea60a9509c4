// A fighter as they stand: their stat block, with their effects, their resources and the moves that they can make.

import { effectChip, effectTerms, resourceList } from "../common/chips.js";
import { h } from "../common/dom.js";
import { kept } from "../common/redraw.js";
import { statBlock } from "../common/stat-block.js";
import { capital } from "../common/wording.js";
import { outlet } from "../forms/outlet.js";
import { standingAnswers } from "./habits.js";
import { laptopMenu } from "./menu.js";
import { movesOf } from "./moves.js";
import { marks } from "./order.js";
import { backButton, button, pill, pills } from "./parts.js";
import { wordPanel } from "./words.js";

// Traits come before the moves, as in a rulebook, unless there is so much text that it would push them out of sight.
const MOST_TEXT_ABOVE = 360;

/** @typedef {import("./table.js").Table} Table */
/** @typedef {(textOf: (move: import("./moves.js").Move) => string | undefined) => Child} MenuView */

/**
 * @param {Table} table @param {Fighter} fighter
 * @param {{prompt?: Prompt, menu?: MenuView, effects?: Child}} extras
 * The moves of `prompt` are printed by `menu`, and so are left out of the stat block.
 */
export function fighterBlock(table, fighter, { prompt, menu, effects }) {
  const { name, vitality, chips, resources, secret } = fighter;
  const block = table.fight.statBlockOf(fighter) ?? {};
  const printed = new Set(
    prompt && movesOf(prompt).flatMap(({ label, group }) => [label.toLowerCase(), group]),
  );
  const isPrinted = (/** @type {Schemas["Feature"]} */ { name, figures }) =>
    printed.has(name.toLowerCase()) || printed.has(`${name}: ${figures}`);
  const features = (block.sections ?? []).flatMap(({ entries = [] }) => entries);
  const sections = (block.sections ?? []).map(({ heading, entries = [] }) => ({
    heading,
    entries: entries.filter((each) => !isPrinted(each)),
  }));
  const length = sections[0]?.entries.reduce(
    (sum, each) => sum + `${each.name}${each.figures}${each.text}`.length + 40,
    0,
  );
  const above =
    !menu || !prompt ? sections.length : Number(prompt.purpose === "turn" && length <= MOST_TEXT_ABOVE);
  const figures = (block.figures ?? [{ label: "HP", value: "" }]).map((each) =>
    each.label === "HP" ? { ...each, value: vitality } : each,
  );
  const pips = (/** @type {boolean} */ ofTurn) =>
    resourceList(resources.filter(({ group }) => (group === "turn") === ofTurn));
  const subtitle = [block.subtitle, secret && table.fight.isGm && "players see no numbers"]
    .filter(Boolean)
    .join(" · ");
  const tags = effects
    ? []
    : chips.map((chip) => effectChip(chip, () => table.open(sheetPanel(table, fighter.id))));
  return [
    statBlock(
      { ...block, name, subtitle, figures, sections: sections.slice(0, above) },
      {
        beside: h("p", { class: "resources" }, pips(true)),
        under: [h("p", { class: "resources" }, marks(fighter), tags, pips(false)), effects],
      },
    ),
    menu?.(({ label }) => features.find(({ name }) => name.toLowerCase() === label.toLowerCase())?.text),
    h("div", { "data-key": "below" }, statBlock({ sections: sections.slice(above) })),
  ];
}

/** A player with several fighters turns from one to another, except while one is being asked. @param {Table} table */
export function heroPicker(table) {
  const { heroes, hero, fight } = table;
  const one = (/** @type {Fighter} */ { id, name }) => pill(name, id === hero?.id, () => (table.heroId = id));
  return heroes.length > 1 && !fight.status.prompts.length && pills("Your fighters", heroes.map(one));
}

/** One outlet serves every sheet, since one is in sight at a time. */
const refusals = outlet();

/** @param {Table} table @param {Fighter} fighter */
export function sheetView(table, fighter) {
  const { fight } = table;
  const { id, hidden, auto } = fighter;
  const send = (/** @type {Command} */ command) => refusals.attempt(() => fight.send(command, {}));
  const prompt =
    table.isPhone && !fight.isGm ? undefined : fight.status.out_of_turn.find((each) => each.fighter === id);
  const drafted = table.draft("out of turn", { id, choice: {} });

  /** @param {Chip} chip */
  function effect(chip) {
    const { name } = fighter.conditions.find((each) => each.id === chip.id || each.name === chip.label) ?? {};
    const end = () => send({ type: "clear", fighter: id, name });
    return h(
      "li",
      { "data-key": chip.id },
      effectChip(chip),
      h("span", {}, capital(effectTerms(chip).join(" · "))),
      fight.isGm && name && button("End", end, { class: "bare", "aria-label": `End ${chip.label}` }),
    );
  }

  /** @type {MenuView} */
  const menu = (textOf) =>
    prompt && [
      h("h3", { class: "asking" }, "Out of turn"),
      laptopMenu({
        prompt,
        textOf,
        status: fight.status,
        choice: drafted.values.id === id ? drafted.values.choice : {},
        choose: (choice) => drafted.set({ id, choice }),
        refusals: null,
        send: (answer) =>
          refusals.attempt(async () => {
            await fight.send(answer, { prompt: prompt.id });
            drafted.clear();
            table.close();
          }),
      }),
    ];

  const word = (/** @type {string} */ verb) => () => table.open(wordPanel(table, verb, [id]));
  const isPlayed = fight.isGm || fight.me.plays.includes(id);
  const effects = [
    h("ul", { class: "effects", "aria-label": "Effects" }, fighter.chips.map(effect)),
    standingAnswers(fight, fighter, refusals),
  ];
  return [
    fighterBlock(table, fighter, { prompt, menu, effects }),
    h(
      "div",
      { class: "minor", "data-key": "tools" },
      fight.isGm && hidden && button("Reveal", () => send({ type: "reveal", fighter: id })),
      isPlayed &&
        fight.hasTactics &&
        button(auto ? "Take back control" : "Hand to the tactics", () =>
          send({ type: auto ? "manual" : "auto", who: id }),
        ),
      fight.isGm && [button("Edit", word("edit")), button("More…", word(""), { class: "bare" })],
    ),
    // On a phone the Sheet tab stays in the page under an open panel.
    (!table.panel || table.panel.fighter === id) && kept(refusals.element),
  ];
}

/** @param {Table} table @param {string} id @returns {import("./table.js").Panel} */
export function sheetPanel(table, id) {
  refusals.clear();

  function view() {
    const fighter = table.fight.fighter(id);
    return h(
      "div",
      { class: "body", tabindex: -1, "data-focus": true },
      backButton(table),
      fighter ? sheetView(table, fighter) : h("p", {}, "They are no longer in this fight."),
    );
  }

  return { key: `sheet ${id}`, fighter: id, view };
}
