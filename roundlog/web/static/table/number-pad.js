// Typing the faces of real dice, without a phone's own keyboard covering the fight.

import { form, submitButton } from "../forms/controls.js";
import { h } from "../common/dom.js";
import { iconButton } from "../common/icons.js";

/** Such as "2d6 + d20". @param {number[]} dice */
function diceNamed(dice) {
  const count = (/** @type {number} */ sides) => dice.filter((each) => each === sides).length;
  return [...new Set(dice)].map((sides) => `${count(sides) > 1 ? count(sides) : ""}d${sides}`).join(" + ");
}

/** A box for each die. @param {number[]} dice @param {Attributes} [attributes] */
function faceBoxes(dice, attributes = {}) {
  const boxes = dice.map((sides, place) => {
    const name = dice.length > 1 ? `Die ${place + 1}, a d${sides}` : `The d${sides}`;
    return h("input", {
      type: "number",
      required: true,
      min: 1,
      max: sides,
      placeholder: `d${sides}`,
      "aria-label": name,
      ...attributes,
    });
  });
  const misread = h("p", { class: "misread", role: "alert" });

  function check() {
    const faults = boxes.map((box, place) => {
      if (dice[place] === 10 && box.value === "0") box.value = "10"; // as the die has it printed
      const { rangeOverflow, rangeUnderflow } = box.validity;
      const fault = `A d${dice[place]} has no ${box.value}; give the face, before bonuses.`;
      box.setCustomValidity(rangeOverflow || rangeUnderflow ? fault : "");
      return rangeOverflow || rangeUnderflow ? fault : "";
    });
    misread.textContent = faults.find(Boolean) ?? "";
  }

  return {
    boxes,
    check,
    misread,
    element: h("div", { class: "faces", oninput: check }, boxes),
    read: () => boxes.map((box) => box.valueAsNumber),
  };
}

/** The faces that a past roll should show: a box for each die, and one for any that they call for.
 * @param {Rolled | undefined} roll */
export function correctionBoxes(roll) {
  const faces = faceBoxes(roll?.dice.filter((_, place) => !roll.further?.includes(place)) ?? []);
  const name = "Further dice";
  const further = h("input", { class: "further", pattern: "[0-9 ,]*", placeholder: name, "aria-label": name });
  if (/!|e[\d<>=]|r[or]/.test(roll?.notation ?? "")) faces.element.append(further);
  const now = roll?.faces?.length ? h("p", { class: "quiet" }, `It shows ${roll.faces.join(", ")} now.`) : null;
  const element = h("div", { class: "correction" }, faces.element, faces.misread, now);
  return { element, read: () => [...faces.read(), ...(further.value.match(/\d+/g) ?? []).map(Number)] };
}

/** One box, for what a handful of dice come to. @param {number[]} dice */
function sumBox(dice) {
  const [min, max] = [dice.length, dice.reduce((sum, sides) => sum + sides)];
  const name = `The sum of ${diceNamed(dice)}`;
  const box = h("input", { type: "number", required: true, inputmode: "none", min, max, "aria-label": name });
  const misread = h("p", { class: "misread", role: "alert" });
  const check = () => {
    misread.textContent = box.validity.rangeOverflow ? `${name} is ${max} at most, before bonuses.` : "";
  };
  const element = h("div", { class: "faces", oninput: check }, box);
  return { boxes: [box], check, misread, element, read: () => [box.valueAsNumber] };
}

/** @param {number[]} dice @param {(roll: {faces: number[]} | {total: number} | {engine: true}) => void} send
 * @param {boolean} [summed] whether it asks for their sum, and not for each face
 * @returns {HTMLFormElement} */
export function numberPad(dice, send, summed = false) {
  const { boxes, element, read, check, misread } = summed ? sumBox(dice) : faceBoxes(dice, { inputmode: "none" });
  let place = 0;
  let fresh = true; // the next digit starts a face, and does not add to one

  /** @param {number} next */
  function choose(next) {
    [place, fresh] = [Math.min(Math.max(next, 0), boxes.length - 1), true];
    boxes.forEach((box, n) => box.classList.toggle("chosen", n === place));
  }

  /** @param {number} digit */
  function type(digit) {
    const box = boxes[place];
    box.value = `${fresh ? "" : box.value}${digit}`;
    fresh = false;
    check();
    // On the last die a further digit adds to the number, so that one too many is seen and refused.
    if (box.validity.valid && 10 * box.valueAsNumber > dice[place] && place + 1 < boxes.length)
      choose(place + 1);
  }

  function erase() {
    choose(boxes[place].value ? place : place - 1);
    boxes[place].value = "";
    check();
  }

  boxes.forEach((box, n) => box.addEventListener("focus", () => choose(n)));
  choose(0);
  const largest = summed ? Infinity : Math.max(...dice);
  const keys = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0].filter((digit) => largest > 9 || (digit && digit <= largest));
  const otherWay = () => {
    const other = numberPad(dice, send, !summed);
    pad.replaceWith(other);
    other.querySelector("input")?.focus();
  };
  const pad = form(
    { class: "stack dice-pad" },
    () => send(summed ? { total: read()[0] } : { faces: read() }),
    h(
      "div",
      { class: "readout" },
      element,
      boxes.length > 1 && largest > 9 && iconButton("on", "Next die", { onclick: () => choose(place + 1) }),
      iconButton("erase", "Erase", { onclick: erase }),
    ),
    misread,
    h(
      "div",
      {
        class: "digits",
        role: "group",
        "aria-label": "Number pad",
        "--across": keys.length > 6 ? Math.ceil(keys.length / 2) : keys.length,
      },
      keys.map((digit) => h("button", { type: "button", onclick: () => type(digit) }, digit)),
    ),
    h(
      "div",
      { class: "actions" },
      h("button", { type: "button", onclick: () => send({ engine: true }) }, "Roll for me"),
      dice.length > 2 && h("button", { type: "button", onclick: otherWay }, summed ? "Each die" : "Just the sum"),
      submitButton("Send roll"),
    ),
  );
  return pad;
}
