// What the lobby's cards are made of.

import { form, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";

/** @param {string} title @param {Child} tools @param {...Child} content */
export function card(title, tools, ...content) {
  const top = h("header", {}, h("h2", {}, title), tools);
  return h("section", { class: "card stack", "aria-label": title }, top, content);
}

/** A line in a listing. @param {Child} title @param {Child} detail @param {...Child} tools */
export function row(title, detail, ...tools) {
  const name = typeof title === "string" ? h("strong", { class: "title" }, title) : title;
  return h("li", {}, h("div", {}, name, detail && h("small", {}, detail)), tools);
}

/** @param {string} text @param {() => unknown} onclick @param {Attributes} [attributes] */
export function action(text, onclick, attributes = {}) {
  return h("button", { type: "button", class: "bare", onclick, ...attributes }, text);
}

/** A dialog with one thing to do, which closes once it is done. @param {string} title @param {string} yes @param {() => Promise<unknown>} work @param {...Child} content */
export function ask(title, yes, work, ...content) {
  const refusals = outlet();
  const submit = () => refusals.attempt(() => work().then(() => dialog.close()));
  const dialog = openDialog(title, form({}, submit, content, refusals.element, submitButton(yes)));
  return dialog;
}

/** @param {string} time */
export function dated(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** @param {Listing} listing */
export function resultOf({ phase, winner, round }) {
  if (phase !== "ended") return round ? `In round ${round}` : "In the surprise round";
  return winner === null ? "Nobody won" : `Victory to ${winner}`;
}
