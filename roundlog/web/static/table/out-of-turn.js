// What this seat may send unasked, such as a reaction. It stays folded away, since nobody waits for it.

import { fill, h } from "../common/dom.js";
import { decision, optionsOf, showHealth } from "./decision.js";

/** @param {import("./live-fight.js").LiveFight} fight @param {ReturnType<typeof import("../forms/outlet.js").outlet>} refusals */
export function outOfTurn(fight, refusals) {
  const [picker, body] = [h("div", { class: "picker", role: "group", "aria-label": "Act for" }), h("div")];
  const element = h("details", { class: "out-of-turn" }, h("summary", {}, "Out of turn"), picker, body);
  let [chosen, drawn] = ["", ""];

  function show() {
    const { status } = fight;
    const offers = status.out_of_turn;
    const offer = offers.find(({ fighter }) => fighter === chosen) ?? offers.at(0);
    const options = offer && optionsOf(offer, status);
    element.hidden = !offer;
    const look = JSON.stringify([offers.map(({ fighter }) => fighter), offer?.fighter, options]);
    if (look !== drawn) {
      fill(
        picker,
        offers.map((each) => button(each.fighter, each === offer)),
      );
      fill(body, offer && options && decision(options, { values: {} }, sender(offer), fight));
    }
    drawn = look;
    showHealth(body, status.fighters);
  }

  /** @param {string} fighter @param {boolean} pressed */
  function button(fighter, pressed) {
    const onclick = () => ((chosen = fighter), show());
    return h("button", { type: "button", "aria-pressed": String(pressed), onclick }, fight.nameOf(fighter));
  }

  /** @param {Prompt} offer @returns {(option: string, values: object) => void} */
  function sender({ id, fighter }) {
    return (option, values) =>
      refusals.attempt(async () => {
        await fight.send({ type: "answer", fighter, option, values }, { prompt: id });
        element.removeAttribute("open");
      });
  }

  return { element, show };
}
