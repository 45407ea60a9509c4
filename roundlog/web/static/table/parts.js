// Small pieces that the table's panes and panels share.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";

/** @param {Child} face @param {() => unknown} onclick @param {Attributes} [attributes] */
export function button(face, onclick, attributes = {}) {
  // Not `disabled`, which would throw a keyboard's focus away.
  const press = attributes["aria-disabled"] ? undefined : () => onclick();
  return h("button", { type: "button", onclick: press, ...attributes }, face);
}

/** One of several buttons, of which the chosen one is pressed. @param {Child} face @param {boolean} pressed @param {() => unknown} onclick */
export function pill(face, pressed, onclick) {
  return button(face, onclick, { class: "pill", "aria-pressed": String(pressed) });
}

/** @param {string} name @param {...Child} pills */
export function pills(name, ...pills) {
  return h("div", { class: "pills", role: "group", "aria-label": name }, pills);
}

/** @param {{text: string, tone?: string}[]} [notes] */
export function noteTags(notes = []) {
  return notes.map(({ text, tone = "" }) => h("span", { class: `tag ${tone}` }, text));
}

/** @param {import("./table.js").Table} table */
export function backButton(table) {
  const face = table.isPhone ? [icon("back"), "Back"] : ["Back to the turn", icon("cross")];
  return button(face, () => table.close(), { class: "bare back", "aria-keyshortcuts": "Escape" });
}

/**
 * A panel's heading, its scrolling body, and a foot that stays in sight.
 * @param {import("./table.js").Table} table
 * @param {{title: string, subtitle?: Child, foot?: Child, submit?: () => unknown}} frame
 * @param {...Child} content
 */
export function framed(table, { title, subtitle, foot, submit }, ...content) {
  const onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), submit?.());
  const heading = h("h2", { tabindex: -1, "data-focus": true }, title);
  return h(
    "form",
    { class: "frame", autocomplete: "off", "aria-label": title, onsubmit },
    h(
      "div",
      { class: "body" },
      h("header", {}, heading, backButton(table), subtitle && h("p", { class: "quiet" }, subtitle)),
      content,
    ),
    foot && h("footer", {}, foot),
  );
}

/** @param {Child} face @param {boolean} isReady @param {Attributes} [attributes] */
export function sendButton(face, isReady, attributes) {
  return h("button", { type: "submit", class: "primary", disabled: !isReady, ...attributes }, face);
}

/** @template T @param {T[]} list @param {T} item @returns {T[]} */
export function toggled(list, item) {
  return list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
}

/** Typed text as a number if it is one, since a command tells 5 from dice by type. @param {string} text */
export function amountIn(text) {
  const plain = text.trim().replace("−", "-");
  return /^[-+]?\d+$/.test(plain) ? Number(plain) : plain;
}

/** A number, with a true minus sign. @param {unknown} number */
export function figure(number) {
  return `${number}`.replace("-", "−");
}

/** Do something once the page has been redrawn. @param {() => void} work */
export function afterRedraw(work) {
  queueMicrotask(() => queueMicrotask(work));
}
