// A box for a number or dice. A phone opens its number pad, which has no "d", so a key beside the box gives one.

import { h } from "../common/dom.js";

/** @param {Attributes} attributes Its `value` decides the keyboard: dice need the whole one, for their signs. */
export function amountBox(attributes) {
  const inputmode = /^[\d\s]*$/.test(`${attributes.value ?? ""}`) ? "numeric" : "text";
  const key = { type: "button", "aria-label": "Type dice", onclick: typeDice };
  return h(
    "span",
    { class: "amount-box" },
    h("input", { autocapitalize: "none", ...attributes, inputmode }),
    h("button", key, "d"),
  );
}

/** @param {any} event */
function typeDice({ target }) {
  const input = target.previousElementSibling;
  input.blur(); // a phone changes its keyboard only as the focus arrives
  input.inputMode = "text";
  input.value = `${input.value.trim()}d`;
  input.focus();
  input.dispatchEvent(new Event("input", { bubbles: true }));
}
