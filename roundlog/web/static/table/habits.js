// Standing answers: ask, always or never, set at the question itself and taken back on the sheet.

import { h } from "../common/dom.js";
import { label } from "../common/wording.js";
import { movesOf } from "./moves.js";
import { button } from "./parts.js";

/** @typedef {import("./live-fight.js").LiveFight} LiveFight */
/** @typedef {ReturnType<typeof import("../forms/outlet.js").outlet>} Outlet */

/** For each answer that can be made a habit, a button to give it from now on. @param {LiveFight} fight @param {Prompt} prompt @param {Outlet} refusals */
export function habitButtons(fight, prompt, refusals) {
  const standing = fight.rulebook?.description.standing ?? [];
  /** @param {string} words @param {string} answer */
  const habit = (words, answer) => {
    const keep = () => fight.send({ type: "always", fighter: prompt.fighter, options: [answer] }, {});
    return button(words, () => refusals.attempt(keep), { class: "bare habit" });
  };
  return movesOf(prompt).map((move) => {
    const [name, isStanding] = [
      move.label.toLowerCase(),
      prompt.purpose !== "turn" && standing.includes(move.option),
    ];
    return [
      (move.habit || isStanding) && habit(`Always ${name}`, move.option),
      move.habit && habit(`Never ${name}`, `never ${move.option}`),
    ];
  });
}

/** @param {LiveFight} fight @param {Fighter} fighter @param {Outlet} refusals */
export function standingAnswers(fight, { id, always }, refusals) {
  const row = (/** @type {string} */ answer) => {
    const drop = () =>
      fight.send({ type: "always", fighter: id, options: always.filter((each) => each !== answer) }, {});
    const ask = button("Ask again", () => refusals.attempt(drop), {
      class: "bare",
      "aria-description": answer,
    });
    return h("li", {}, h("span", {}, label(answer)), ask);
  };
  return (
    always.length > 0 && [
      h("h3", { class: "caption" }, "Standing answers"),
      h("ul", { class: "effects" }, always.map(row)),
    ]
  );
}
