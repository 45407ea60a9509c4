// Standing answers: ask, always or never, set at the question itself and taken back on the sheet.

import { h } from "../common/dom.js";
import { capital } from "../common/wording.js";
import { movesOf } from "./moves.js";
import { button } from "./parts.js";

/** @typedef {import("./live-fight.js").LiveFight} LiveFight */
/** @typedef {ReturnType<typeof import("../forms/outlet.js").outlet>} Outlet */

const NEVER = "never ";

/** Buttons that give an answer now and from now on. @param {LiveFight} fight @param {Prompt} prompt @param {Outlet} refusals */
export function habitButtons(fight, prompt, refusals) {
  const moves = movesOf(prompt);
  const own = moves.filter(({ habit }) => habit);
  const standing = prompt.purpose === "turn" ? [] : (fight.rulebook?.description.standing ?? []);
  /** @param {string} how @param {import("./moves.js").Move} move @param {string} answer */
  const habit = (how, { label }, answer) => {
    const keep = () => fight.send({ type: "always", fighter: prompt.fighter, options: [answer] }, {});
    return button(`${how} ${label.toLowerCase()}`, () => refusals.attempt(keep), { class: "bare habit" });
  };
  return own.length
    ? own.map((move) => [habit("Always", move, move.option), habit("Never", move, NEVER + move.option)])
    : moves
        .filter(({ option }) => standing.includes(option))
        .map((move) => habit("Always", move, move.option));
}

/** @param {LiveFight} fight @param {Fighter} fighter @param {Outlet} refusals */
export function standingAnswers(fight, { id, always }, refusals) {
  const send = (/** @type {string[]} */ options) => fight.send({ type: "always", fighter: id, options }, {});

  /** @param {string} answer */
  async function drop(answer) {
    const rest = always.filter((each) => each !== answer);
    // A list of one is added to what stands, where any other list replaces it.
    if (rest.length === 1) await send([]);
    await send(rest);
  }

  const row = (/** @type {string} */ answer) =>
    h(
      "li",
      { "data-key": answer },
      h("span", {}, answer.startsWith(NEVER) ? capital(answer) : `Always ${answer}`),
      button("Ask again", () => refusals.attempt(() => drop(answer)), {
        class: "bare",
        "aria-description": answer,
      }),
    );
  return (
    always.length > 0 && [
      h("h3", { class: "caption" }, "Standing answers"),
      h("ul", { class: "effects" }, always.map(row)),
    ]
  );
}
