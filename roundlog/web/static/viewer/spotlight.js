// What has just happened, and to whom. It stays in view, however many fight and wherever the page is scrolled.

import { fill, h } from "../common/dom.js";
import { nameTag } from "../common/fighters.js";
import { icon } from "../common/icons.js";
import { counted } from "../common/wording.js";

const MOST_SHOWN = 3;

/** @param {import("../common/sides.js").Sides} sides */
export function spotlight(sides) {
  const element = h("div", { class: "spotlight", role: "region", "aria-label": "This blow" });

  /** @param {Fighter} fighter @param {Fighter} [was] */
  const chip = (fighter, was = fighter) => {
    const [before, after] = [was, fighter].map(({ hp, health }) => hp ?? health);
    return h(
      "li",
      {},
      sides.emblem(fighter.side),
      nameTag(fighter.name),
      h(
        "span",
        {},
        "· ",
        before !== after && `${before} → `,
        h("b", {}, after),
        fighter.hp !== null && " HP",
      ),
    );
  };

  /** @param {{text: string, fate: string, cast: string[], scene: Scene, before?: Scene}} moment */
  function show({ text, fate, cast, scene, before }) {
    const find = (/** @type {string} */ id, /** @type {Scene=} */ at) =>
      at?.fighters.find((each) => each.id === id);
    const shown = cast.slice(0, MOST_SHOWN).flatMap((id) => find(id, scene) ?? []);
    element.classList.toggle("abandoned", Boolean(fate));
    fill(
      element,
      h("p", { tabindex: 0 }, text),
      h(
        "ul",
        {},
        fate && h("li", { class: "fate" }, icon("branch"), fate),
        shown.map((fighter) => chip(fighter, find(fighter.id, before))),
        cast.length > MOST_SHOWN && h("li", {}, `and ${counted(cast.length - MOST_SHOWN, "other")}`),
      ),
    );
  }

  return { element, show };
}
