// Giving a roll of real dice, by its total or face by face, without a phone's own keyboard covering the fight.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { recall, remember } from "../common/memory.js";
import { form } from "../forms/controls.js";
import { afterRedraw, button, pill, pills, sendButton } from "./parts.js";
import { blank, faultIn, numbersIn, press } from "./typed-dice.js";

const WAY = "dice given as";

/**
 * @typedef {{typed?: import("./typed-dice.js").Typed, natural?: number}} Rolling
 * @typedef {object} Pad
 * @property {Prompt} prompt
 * @property {Child} title
 * @property {Fighter | undefined} fighter
 * @property {Rolling} rolling
 * @property {(rolling: Rolling) => void} set
 * @property {(roll: Command) => unknown} send
 * @property {boolean} leads Whether it takes the keyboard's focus.
 * @property {Child} refusals
 */

/** A box for each die, or one for a total. @param {string[]} boxes @param {number[]} dice @param {(place: number) => Attributes} attributesOf */
export function diceBoxes(boxes, dice, attributesOf) {
  const inputs = boxes.map((value, n) =>
    // Never `type="number"`, whose value a mouse wheel changes.
    h("input", {
      value,
      placeholder: dice[n] ? `d${dice[n]}` : "this roll, with its bonuses",
      "aria-label": !dice[n]
        ? "The total"
        : dice.length > 1
          ? `Die ${n + 1}, a d${dice[n]}`
          : `The d${dice[n]}`,
      "aria-invalid": faultIn(value, dice[n]) !== "",
      ...attributesOf(n),
    }),
  );
  const fault = boxes.map((text, n) => faultIn(text, dice[n])).find(Boolean);
  return [h("div", { class: "dice-boxes" }, inputs), h("p", { class: "misread", role: "alert" }, fault)];
}

/** @param {Pad} pad */
export function dicePad({ prompt, title, fighter, rolling, set, send, leads, refusals }) {
  const wanted = recall("localStorage", WAY) ?? (fighter?.dice === "totals" ? "total" : "faces");
  const byTotal = wanted === "total" && prompt.takes_total;
  const dice = byTotal ? [] : prompt.dice;
  const count = dice.length || 1;
  const typed = rolling.typed?.boxes.length === count ? rolling.typed : blank(count);
  const { boxes, place } = typed;
  const numbers = numbersIn(boxes, dice);
  const hasNext = !numbers && place < count - 1;
  const roll = (/** @type {object} */ given) => send({ type: "roll", fighter: prompt.fighter, ...given });

  /** @param {string} key */
  function type(key) {
    set({ ...rolling, typed: press(typed, key) });
    afterRedraw(() =>
      /** @type {HTMLElement | null} */ (document.querySelector(".dice-boxes .typing"))?.focus(),
    );
  }

  function submit() {
    if (!numbers) return type("next");
    return roll(
      byTotal ? { final: numbers[0], natural: rolling.natural } : { faces: numbers, by_face: true },
    );
  }

  /** @param {number} n @returns {Attributes} */
  const box = (n) => ({
    inputmode: "none",
    class: n === place && "typing",
    "data-focus": leads && n === 0,
    onfocus: () => n === place || set({ ...rolling, typed: { boxes, place: n } }),
    oninput: (event) => set({ ...rolling, typed: { boxes: boxes.with(n, event.target.value), place: n } }),
    onkeydown: (event) => " ,".includes(event.key) && count > 1 && (event.preventDefault(), type("next")),
  });
  /** @param {string} way @param {string} words */
  const way = (way, words) =>
    pill(words, byTotal === (way === "total"), () => (remember("localStorage", WAY, way), set({})));
  const natural = (/** @type {number} */ face) =>
    pill(`Natural ${face}`, rolling.natural === face, () =>
      set({ ...rolling, natural: rolling.natural === face ? undefined : face }),
    );
  const digit = (/** @type {string} */ key) => button(key, () => type(key));

  return form(
    { class: "dice-pad", "data-key": `${prompt.fighter} ${prompt.purpose} ${dice}` },
    submit,
    h("header", {}, h("h2", {}, title), h("p", { class: "quiet" }, prompt.detail)),
    pills(
      "How to give it",
      prompt.takes_total && [way("total", "I’ll give the total"), way("faces", "Each die")],
      button("Roll for me", () => roll({ engine: true }), { class: "pill" }),
    ),
    wanted === "total" && !byTotal && h("p", { class: "quiet" }, "The rules need each die of this roll."),
    diceBoxes(boxes, dice, box),
    byTotal && prompt.has_natural && pills("What the d20 showed", natural(1), natural(20)),
    refusals,
    h(
      "div",
      { class: "digits", role: "group", "aria-label": "Number pad" },
      [..."123456789"].map(digit),
      button(icon("erase"), () => type("erase"), { "aria-label": "Erase" }),
      digit("0"),
      sendButton(
        hasNext ? "Next die" : "Send",
        hasNext ? Boolean(numbersIn([boxes[place]], [dice[place]])) : Boolean(numbers),
      ),
    ),
  );
}
