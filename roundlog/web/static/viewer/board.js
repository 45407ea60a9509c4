// The fighters at one moment, side against side.

import { h } from "../common/dom.js";
import { cardsOf, fighterCard } from "../common/fighters.js";
import { live, redraw } from "../common/redraw.js";
import { percent } from "../common/wording.js";
import { doubtOf } from "./chance-chart.js";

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
  /** @type {{cast: string[], scene?: Scene, before?: Scene, estimate?: Point}} */
  let shown = { cast: [] };
  const element = live(view);

  function view() {
    const { cast, scene, before } = shown;
    const cards = (scene ? cardsOf(scene, before) : []).map((card) => ({
      ...card,
      acting: card.fighter.id === cast[0],
      involved: cast.includes(card.fighter.id),
    }));
    const bySide = [...new Set(cards.map(({ fighter }) => fighter.side))].map((side) => ({
      side,
      own: cards.filter(({ fighter }) => fighter.side === side),
    }));
    return h(
      "div",
      {
        class: `board${bySide.some(({ own }) => own.length > CROWD) ? " compact" : ""}`,
        role: "region",
        "aria-label": "Fighters",
        tabindex: 0,
      },
      bySide.map(({ side, own }) =>
        h(
          "section",
          { "data-key": side },
          h("h3", {}, sides.emblem(side), h("span", {}, side), chanceOf(side)),
          h(
            "ul",
            { class: "fighters" },
            own.map((card) => fighterCard(card, sides)),
          ),
        ),
      ),
    );
  }

  /** @param {string} side */
  function chanceOf(side) {
    const [{ estimate }, chance] = [shown, shown.estimate?.chances[side]];
    const words = typeof chance === "number" && [
      h("b", {}, percent(chance)),
      estimate?.margin ? ` ${doubtOf(chance, estimate)}` : "",
      h("span", { class: "roomy" }, " to win"),
    ];
    return h("span", { class: "chance" }, words);
  }

  // These change no view, so they are not given to `h`, which would draw the board again at every move.
  element.addEventListener("pointerover", point);
  element.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && pointed(undefined));

  /** @param {{cast: string[], scene: Scene, before?: Scene}} moment @param {Point} [estimate] */
  function show(moment, estimate) {
    shown = { ...moment, estimate };
    redraw();
    queueMicrotask(() => reveal([...element.querySelectorAll(".involved")].at(-1)));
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
