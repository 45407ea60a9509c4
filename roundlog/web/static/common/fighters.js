// A fighter's card: health, place in the order, and whatever they are under.

import { effectChip, resourcePips } from "./chips.js";
import { h, spoken } from "./dom.js";
import { signed } from "./wording.js";

// All that is known of a secret fighter's health is its band, so it is drawn at the band's upper end.
const BANDS = { steady: 1, wounded: 2 / 3, "badly wounded": 1 / 3, down: 0 };

/**
 * @typedef {Pick<Fighter, "id" | "name" | "side" | "hp" | "max_hp" | "temp_hp" | "health" | "status" | "standing"
 *   | "chips" | "resources" | "hidden" | "secret" | "auto">} Face As much of a fighter as a card shows.
 *
 * @typedef {object} Card
 * @property {Face} fighter
 * @property {number} place In this round's order, from 1; or 0.
 * @property {boolean} acting
 * @property {boolean} asked
 * @property {number} change In HP, since the moment before.
 * @property {boolean} own
 * @property {boolean} [involved] In the blow on show.
 */

/**
 * The share of full health that a fighter has. The dead have none, even if they died with HP left.
 * @param {Pick<Face, "hp" | "max_hp" | "health" | "status">} fighter
 */
export function vigour({ hp, max_hp, health, status }) {
  if (status === "dead") return 0;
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
  return scene.fighters.map((fighter) => ({
    fighter,
    place: places.get(fighter.id) ?? 0,
    acting: scene.turn === fighter.id,
    asked: waiting.has(fighter.id),
    change: fighter.hp === null ? 0 : fighter.hp - (was.get(fighter.id) ?? fighter.hp),
    own: own.includes(fighter.id),
  }));
}

/** @param {Card} card @param {import("./sides.js").Sides} sides */
export function fighterCard({ fighter, place, acting, asked, change, own, involved }, sides) {
  const { name, side, hp, max_hp, health, status, standing } = fighter;
  const amount = hp === null ? health : `${hp} of ${max_hp} HP`;
  const lost = change < 0 && hp !== null ? vigour({ ...fighter, hp: hp - change }) - vigour(fighter) : 0;
  const classes = ["fighter", sides.tint(side), acting && "acting", involved && "involved", status !== "up" && "fallen"];
  return h(
    "li",
    { class: classes.filter(Boolean).join(" "), "data-fighter": fighter.id, "data-key": fighter.id },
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
      marks(fighter),
      (status === "up" || place > 0) && fighter.resources.map(resourcePips),
    ),
  );
}

/** @param {Face} fighter */
function marks({ chips, hidden, secret, auto, hp, temp_hp }) {
  const kept = [hidden && "hidden", secret && hp !== null && "secret", auto && "auto"];
  return [
    temp_hp ? h("span", { class: "tag temp" }, `+${temp_hp} temp HP`) : null,
    chips.map((chip) => effectChip(chip)),
    kept.map((word) => word && h("span", { class: "tag" }, word)),
  ];
}
