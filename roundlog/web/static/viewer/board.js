// The fighters at one moment, side against side.

import { arrange, fill, h, redrawn } from "../common/dom.js";
import { cardsOf, fighterCard } from "../common/fighters.js";
import { percent } from "../common/wording.js";
import { marginOf } from "./chance-chart.js";

const CROWD = 2; // with more on a side, their cards are compact, so that those in a blow fit in view

/**
 * @param {import("../common/sides.js").Sides} sides
 * @param {(id: string | undefined) => void} pointed Is told whose card is under the pointer, or was tapped.
 */
export function board(sides, pointed) {
  const point = (/** @type {PointerEvent} */ { target }) =>
    pointed(
      /** @type {Element} */ (target).closest("[data-fighter]")?.getAttribute("data-fighter") ?? undefined,
    );
  const element = h("div", {
    class: "board",
    role: "region",
    "aria-label": "Fighters",
    tabindex: 0,
    onpointerover: point,
    onpointerleave: (/** @type {PointerEvent} */ event) =>
      event.pointerType === "mouse" && pointed(undefined),
  });
  /** @type {Map<string, ReturnType<typeof column>>} */
  const columns = new Map();

  /** @param {string} side */
  function column(side) {
    const [list, chance] = [h("ul", { class: "fighters" }), h("span", { class: "chance" })];
    const draw = redrawn(list, (/** @type {import("../common/fighters.js").Card} */ card) =>
      fighterCard(card, sides),
    );
    const heading = h("h3", {}, sides.emblem(side), h("span", {}, side), chance);
    return { element: h("section", {}, heading, list), draw, chance };
  }

  /** @param {{cast: string[], scene: Scene, before?: Scene}} moment @param {Point} [estimate] */
  function show({ cast, scene, before }, estimate) {
    const cards = cardsOf(scene, before).map((card) => ({ ...card, acting: card.fighter.id === cast[0] }));
    const shown = [...new Set(scene.fighters.map(({ side }) => side))].map((side) => {
      const own = columns.get(side) ?? column(side);
      columns.set(side, own);
      own.draw(cards.filter((card) => card.fighter.side === side));
      const chance = estimate?.chances[side];
      const margin = estimate?.margin ? ` ${marginOf(estimate)}` : "";
      fill(
        own.chance,
        typeof chance === "number" && [
          h("b", {}, percent(chance)),
          margin,
          h("span", { class: "roomy" }, " to win"),
        ],
      );
      return own.element;
    });
    arrange(element, shown);
    const isCrowded = shown.some((each) => each.querySelectorAll(".fighter").length > CROWD);
    element.classList.toggle("compact", isCrowded);
    for (const card of element.querySelectorAll(".fighter")) {
      card.classList.toggle("involved", cast.includes(card.getAttribute("data-fighter") ?? ""));
    }
    reveal([...element.querySelectorAll(".involved")].at(-1));
  }

  /** Not `scrollIntoView`, which would drag the whole page along on a phone. @param {Element} [card] */
  function reveal(card) {
    const [inner, box] = [card?.getBoundingClientRect(), element.getBoundingClientRect()];
    if (inner && (inner.top < box.top || inner.bottom > box.bottom)) {
      element.scrollTop += inner.top - box.top - (box.height - inner.height) / 2;
    }
  }

  return { element, show };
}
