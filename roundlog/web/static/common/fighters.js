// A fighter's card: health, place in the order, and whatever they are under.

import { h, spoken } from "./dom.js";
import { counted, signed } from "./wording.js";

// All that is known of a secret fighter's health is its band, so it is drawn at the band's upper end.
const BANDS = { steady: 1, wounded: 2 / 3, "badly wounded": 1 / 3, down: 0 };
const STANDINGS = { up: "", coma: "in a coma", stable: "stable", out: "out", dead: "dead", left: "gone" };

/**
 * @typedef {object} Card
 * @property {Fighter} fighter
 * @property {number} place In this round's order, from 1; or 0.
 * @property {boolean} acting
 * @property {boolean} asked
 * @property {number} change In HP, since the moment before.
 * @property {boolean} own
 * @property {(string | undefined)[]} [awaited] For each condition, the name of the fighter whose turn ends it.
 */

/** The share of full health that a fighter has. @param {Fighter} fighter */
export function vigour({ hp, max_hp, health }) {
  return hp === null || max_hp === null ? BANDS[health] : Math.min(1, Math.max(0, hp / max_hp));
}

/** @param {Pick<Fighter, "hp" | "max_hp" | "health">} fighter */
export function healthOf({ hp, max_hp, health }) {
  return hp === null ? health : `${hp}/${max_hp}`;
}

/** A name that may be cut short, but never at the cost of a copy's number. @param {string} name */
export function nameTag(name) {
  const [, stem, number] = /^(.*?)( \d+)?$/s.exec(name) ?? [];
  return h("strong", { class: "name", title: name }, h("span", {}, stem), number && h("span", {}, number));
}

/** @param {Scene} scene @param {Scene} [before] @param {string[]} [own] @returns {Card[]} */
export function cardsOf(scene, before, own = []) {
  const places = new Map(scene.order.map((id, place) => [id, place + 1]));
  const was = new Map(before?.fighters.map((fighter) => [fighter.id, fighter.hp]));
  const waiting = new Set(scene.waiting);
  const names = new Map(scene.fighters.map(({ id, name }) => [id, name]));
  return scene.fighters.map((fighter) => ({
    fighter,
    place: places.get(fighter.id) ?? 0,
    acting: scene.turn === fighter.id,
    asked: waiting.has(fighter.id),
    change: fighter.hp === null ? 0 : fighter.hp - (was.get(fighter.id) ?? fighter.hp),
    own: own.includes(fighter.id),
    awaited: fighter.conditions.map(({ until_turn = "" }) => names.get(until_turn)),
  }));
}

/** @param {Card} card @param {import("./sides.js").Sides} sides */
export function fighterCard({ fighter, place, acting, asked, change, own, awaited = [] }, sides) {
  const { name, side, hp, max_hp, health, status } = fighter;
  const amount = hp === null ? health : `${hp} of ${max_hp} HP`;
  const lost = change < 0 && hp !== null ? vigour({ ...fighter, hp: hp - change }) - vigour(fighter) : 0;
  const dying = status === "coma" && place > 0; // the fallen who keep their place have death saves to make
  const standing = dying ? "dying" : STANDINGS[status];
  const classes = ["fighter", sides.tint(side), acting && "acting", status !== "up" && "fallen"];
  return h(
    "li",
    { class: classes.filter(Boolean).join(" "), "data-fighter": fighter.id },
    h("span", { class: "place", title: "Place in the order" }, place ? [spoken("Number "), place] : "–"),
    h(
      "div",
      { class: "who" },
      nameTag(name),
      h("span", { class: "side" }, sides.emblem(side), h("span", {}, side)),
      acting && spoken("It is their turn."),
    ),
    h(
      "span",
      { class: "hp", "aria-hidden": true },
      change !== 0 && h("span", { class: `change ${change < 0 ? "loss" : "gain"}` }, signed(change)),
      hp === null ? h("em", {}, health) : [h("b", {}, hp), `/${max_hp}`],
    ),
    h("div", {
      class: `bar${hp === null ? " banded" : ""}`,
      role: "meter",
      "aria-label": `${name}'s health`,
      "aria-valuenow": Math.round(100 * vigour(fighter)),
      "aria-valuetext": amount,
      "--full": vigour(fighter),
      "--lost": lost,
    }),
    h(
      "div",
      { class: "marks" },
      own && h("span", { class: "tag" }, "you"),
      asked && h("span", { class: "tag asked" }, "to answer"),
      standing && h("span", { class: "tag standing" }, standing),
      marks(fighter, awaited),
      (status === "up" || dying) && gaugesOf(fighter),
    ),
  );
}

/** A condition, with what is left of it. @param {Fighter["conditions"][number]} condition @param {string} [awaited] */
function terms({ name, until_round, turns, hurt, heal, skip }, awaited) {
  const left = turns === 0 ? "last turn" : turns && `${counted(turns, "turn")} left`;
  const does = [left, hurt && `hurts ${hurt}`, heal && `heals ${heal}`, skip && "loses turns"];
  const lasting = awaited ? ` until ${awaited}’s turn` : until_round ? ` until round ${until_round}` : "";
  return name + lasting + (does.some(Boolean) ? ` (${does.filter(Boolean).join(", ")})` : "");
}

/** Such as "+2 next attack". @param {Fighter["modifiers"][number]} modifier */
function modified({ purpose, plus, steps, dice, tag, during }) {
  const ladder = steps && `${signed(steps)} ${Math.abs(steps) === 1 ? "step" : "steps"}`;
  const kind = purpose === "any" ? "roll" : tag && purpose === "defence" ? "attack at them" : purpose;
  return [plus && signed(plus), ladder, dice, tag && `${tag} on`, during ? "every" : "next", kind]
    .filter(Boolean)
    .join(" ");
}

/** @param {Fighter} fighter @param {(string | undefined)[]} awaited */
function marks({ conditions, modifiers, hidden, secret, auto, hp, temp_hp, trigger }, awaited) {
  const kept = [hidden && "hidden", secret && hp !== null && "secret", auto && "auto"];
  return [
    temp_hp ? h("span", { class: "tag temp" }, `+${temp_hp} temp HP`) : null,
    trigger && h("span", { class: "tag" }, `waits: ${trigger}`),
    conditions.map((each, n) => h("span", { class: "tag condition" }, terms(each, awaited[n]))),
    modifiers.map((each) => h("span", { class: "tag condition", title: each.name }, modified(each))),
    kept.map((word) => word && h("span", { class: "tag" }, word)),
  ];
}

/** Those that differ only by level share a line, as in "slots left 4/3/2". @param {Fighter} fighter */
function gaugesOf({ gauges }) {
  /** @type {Map<string, number[]>} */
  const lines = new Map();
  for (const [gauge, count] of Object.entries(gauges)) {
    const [, level = "1", name] = /^(?:level ([1-9]) )?(.*)$/s.exec(gauge) ?? [];
    lines.set(name, Object.assign(lines.get(name) ?? [], { [Number(level) - 1]: count }));
  }
  return [...lines].map(([name, counts]) =>
    h("span", { class: "gauge" }, `${name} `, h("b", {}, Array.from(counts, (count) => count ?? "–").join("/"))),
  );
}
