// Each fighter's figures for the whole fight, with those who dealt most first.

import { h } from "../common/dom.js";
import { counted } from "../common/wording.js";

/** @param {FighterStats[]} unsorted @param {import("../common/sides.js").Sides} sides */
export function statistics(unsorted, sides) {
  const fighters = unsorted.toSorted((one, other) => other.damage_dealt - one.damage_dealt);
  const most = Math.max(1, ...fighters.map((each) => each.damage_dealt));
  const voided = fighters.reduce((sum, each) => sum + each.void_rolls, 0);
  const hasDefences = fighters.some((each) => each.defences);
  const who = (/** @type {FighterStats} */ { name, side }) =>
    h("th", { scope: "row" }, sides.emblem(side), " ", name);
  const blows = fighters.map((each) =>
    h(
      "tr",
      { class: sides.tint(each.side) },
      who(each),
      h("td", { class: "gauged", "--full": each.damage_dealt / most }, figure(each, "damage_dealt")),
      h("td", {}, each.damage_taken ?? "withheld"),
      h("td", {}, outOf(each, "hits", "attacks")),
      hasDefences && h("td", {}, outOf(each, "stopped", "defences")),
    ),
  );
  const dice = fighters.flatMap((each) =>
    each.dice.map(({ sides: size, count, mean }) =>
      h(
        "tr",
        {},
        who(each),
        [`d${size}`, count, mean.toFixed(1), ((size + 1) / 2).toFixed(1)].map((cell) => h("td", {}, cell)),
      ),
    ),
  );
  return [
    table("Blows", ["Fighter", "Dealt", "Taken", "Hits", ...(hasDefences ? ["Stopped"] : [])], blows),
    dice.length > 0 && table("Dice", ["Fighter", "Die", "Rolled", "Mean", "Fair mean"], dice),
    h(
      "p",
      { class: "quiet" },
      "Only play that stands is counted",
      voided ? `, which leaves out ${counted(voided, "void roll")}.` : ".",
      fighters.some((each) => each.partial.length) && " Secrets are left out, so a figure with a + may be higher.",
    ),
  ];
}

/** @typedef {"damage_dealt" | "attacks" | "hits" | "defences" | "stopped"} Figure */

/** @param {FighterStats} fighter @param {Figure} name */
function figure(fighter, name) {
  return `${fighter[name]}${fighter.partial.includes(name) ? "+" : ""}`;
}

/** @param {FighterStats} fighter @param {Figure} part @param {Figure} whole */
function outOf(fighter, part, whole) {
  if (fighter[whole]) return `${figure(fighter, part)} of ${figure(fighter, whole)}`;
  return fighter.partial.includes(whole) ? "withheld" : "–";
}

/** @param {string} title @param {string[]} columns @param {HTMLElement[]} rows */
function table(title, columns, rows) {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      columns.map((column) => h("th", { scope: "col" }, column)),
    ),
  );
  return h(
    "section",
    {},
    h("h2", {}, title),
    h("table", { "aria-label": title }, head, h("tbody", {}, rows)),
  );
}
