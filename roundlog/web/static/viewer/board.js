// The fighters at one moment, side against side, and what has just happened.

import { arrange, fill, h, redrawn } from "../common/dom.js";
import { cardsOf, fighterCard } from "../common/fighters.js";
import { icon } from "../common/icons.js";
import { marksOf, told } from "../common/story.js";
import { percent, sender } from "../common/wording.js";

/** @param {import("../common/sides.js").Sides} sides */
export function board(sides) {
  const element = h("div", { class: "board", role: "region", "aria-label": "Fighters", tabindex: 0 });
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

  /** @param {Scene} scene @param {Scene} before @param {TurningPoints["points"][0]} [estimate] */
  function show(scene, before, estimate) {
    const cards = cardsOf(scene, before);
    const shown = [...new Set(scene.fighters.map(({ side }) => side))].map((side) => {
      const own = columns.get(side) ?? column(side);
      columns.set(side, own);
      own.draw(cards.filter((card) => card.fighter.side === side));
      const chance = estimate?.chances[side];
      const about = estimate?.margin ? "≈ " : "";
      fill(own.chance, typeof chance === "number" && [about, h("b", {}, percent(chance)), " to win"]);
      own.chance.title = estimate
        ? `As at entry ${estimate.entry}, to within ${percent(estimate.margin)}`
        : "";
      return own.element;
    });
    arrange(element, shown);
  }

  return { element, show };
}

/** @param {import("../common/history.js").History} history */
export function caption(history) {
  const element = h("div", { class: "caption", role: "region", "aria-label": "This entry", tabindex: 0 });

  /** @param {number} seq */
  function show(seq) {
    const { lines, by, at } = history.entries[seq - 1];
    const fate = history.fate(seq);
    const when = new Date(at).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "medium" });
    element.classList.toggle("abandoned", Boolean(fate));
    fill(
      element,
      h(
        "p",
        { class: "origin" },
        fate && h("span", { class: "fate" }, icon("branch"), fate),
        `Sent by ${sender(by)} · ${when}`,
      ),
      lines.length
        ? lines.map((line) => told(line, marksOf(line, history)))
        : h("p", { class: "quiet" }, "Nothing to be seen."),
    );
    element.scrollTop = 0;
  }

  return { element, show };
}
