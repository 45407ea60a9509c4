// The party as it stands, and what the GM can do for it between fights.

import { get, postOnce, save } from "../api.js";
import { outlet } from "../forms/outlet.js";
import { cause } from "../common/advice.js";
import { fill, h } from "../common/dom.js";
import { fighterCard } from "../common/fighters.js";
import { icon, iconButton } from "../common/icons.js";
import { Sides } from "../common/sides.js";
import { addSheets } from "./adding.js";
import { openCharacter, restName, shortRest } from "./character.js";
import { action, card } from "./parts.js";

/** @typedef {(change: Command) => Promise<void>} Change */

/** @param {Seat} me @param {Listing} [won] The latest fight that had a winner. */
export async function party(me, won) {
  const [isGm, sides, refusals] = [me.role === "gm", new Sides(), outlet()];
  const [cards, notes] = [h("ul", { class: "fighters party" }), h("div", { class: "stack" })];
  const [tools, told] = [h("div"), h("small", { role: "status" })];
  /** @type {Set<() => unknown>} Each is called when the party has changed. */
  const watchers = new Set();
  /** @type {Character[]} */
  let active = [];
  /** @type {Roster} */
  let known;

  /** @type {Change} */
  async function change(command) {
    /** @type {Act} */
    const { lines, warnings } = await postOnce("party/changes", command).catch(async (error) => {
      if (error.code === "stale_entry") await refresh(); // the button's label was out of date
      throw error;
    });
    told.textContent = [...lines, ...warnings.map(cause)].join("; ");
    await refresh();
  }

  const press = (/** @type {Command} */ command) => () => refusals.attempt(() => change(command));

  async function refresh() {
    /** @type {[Roster, {differences: Difference[]}]} */
    const [roster, { differences }] = await Promise.all([
      get("party?retired=true"),
      isGm ? get("party/differences") : { differences: [] },
    ]);
    const { characters, can_undo, short_rests } = (known = roster);
    told.classList.toggle("spoken", told.textContent === can_undo); // the undo button says as much
    active = characters.filter(({ retired }) => !retired);
    const retired = characters.filter(({ retired }) => retired);
    const download = () => refusals.attempt(() => save("party.csv", "party.csv"));
    fill(cards, active.map(characterCard));
    fill(
      tools,
      isGm && [
        short_rests && action("Short rest…", () => shortRest("The party", [], change)),
        active.length > 0 && action(restName(roster), press({ type: "rest" })),
        action("Add characters", () => addSheets("party", active.at(0)?.rules, refresh)),
        active.length > 0 && iconButton("save", "Save as a spreadsheet", { onclick: download }),
      ],
    );
    fill(
      notes,
      !characters.length &&
        h(
          "small",
          {},
          "Characters who are kept here carry their wounds, gear and levels from fight to fight.",
        ),
      isGm &&
        !characters.length &&
        won &&
        action(`Keep the winners of ${won.title}`, press({ type: "adopt", fight: won.id }), { class: "" }),
      differences.map(differenceNote),
      retired.length > 0 &&
        h(
          "details",
          {},
          h("summary", {}, "Retired"),
          h("ul", { class: "fighters party" }, retired.map(characterCard)),
        ),
      isGm &&
        can_undo &&
        h(
          "button",
          { type: "button", class: "bare undoer", onclick: press({ type: "undo", entry: roster.undo?.entry }) },
          icon("undo"),
          `Undo: ${can_undo}`,
        ),
      roster.redo &&
        h(
          "button",
          { type: "button", class: "bare undoer", onclick: press({ type: "redo", entry: roster.redo.entry }) },
          `Redo: ${roster.redo.lines.join("; ")}`,
        ),
    );
    for (const watcher of watchers) watcher();
  }

  /** @param {Character} character */
  function characterCard(character) {
    const plain = {
      temp_hp: 0,
      auto: false,
      hidden: false,
      secret: false,
    };
    const own = me.plays.includes(character.id);
    const fighter = {
      ...plain,
      ...character,
      chips: character.conditions.map((label) => ({ id: label, label })),
      resources: Object.entries(character.gauges).map(([label, left]) => ({ label, left })),
    };
    const element = fighterCard({ fighter, place: 0, acting: false, asked: false, change: 0, own }, sides);
    if (character.busy)
      element.querySelector(".marks")?.prepend(h("span", { class: "tag asked" }, "in a fight"));
    const onclick = () => refusals.attempt(() => openCharacter(character, known, isGm ? change : null));
    element.append(
      h("button", { type: "button", class: "opener", "aria-label": `About ${character.name}`, onclick }),
    );
    return element;
  }

  /** @param {Difference} difference */
  function differenceNote({ character, name, fight, then, now }) {
    const settle = (/** @type {boolean} */ apply) =>
      press({ type: "settle", apply, names: [character], fight });
    return h(
      "div",
      { class: "carrying stack" },
      h(
        "p",
        {},
        `“${fight}” was amended after ${name} moved on: ${then.join(", ")}. Applying that now gives ${now.join(", ") || "no change"}.`,
      ),
      h(
        "div",
        { class: "actions" },
        action("Apply it", settle(true), { class: "" }),
        action("Let it be", settle(false), { class: "" }),
      ),
    );
  }

  await refresh();
  return {
    element: card("Party", tools, cards, told, notes, refusals.element),
    watchers,
    refresh,
    rules: () => active.at(0)?.rules,
  };
}
