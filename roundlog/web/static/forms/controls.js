// The pieces that forms are made of.

import { advice } from "../common/advice.js";
import { freshId, h } from "../common/dom.js";

/** A form that never leaves the page. @param {Attributes} attributes @param {(form: HTMLFormElement) => unknown} submit @param {...Child} children */
export function form(attributes, submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    return submit(/** @type {HTMLFormElement} */ (event.currentTarget));
  };
  return h("form", { class: "stack", autocomplete: "off", ...attributes, onsubmit }, children);
}

/** @param {string} name @param {HTMLElement} control @param {string} [help] */
export function labelled(name, control, help) {
  const [id, helpId] = [freshId(), freshId()];
  control.id = id;
  if (help) control.setAttribute("aria-describedby", helpId);
  return h(
    "div",
    { class: control.matches("[type=checkbox]") ? "field ticked" : "field" },
    h("label", { for: id }, name),
    control,
    help && h("small", { id: helpId }, advice(help)),
  );
}

/** A radio button or a checkbox that looks like a button. @param {Attributes} attributes @param {...Child} face */
export function chip(attributes, ...face) {
  return h("label", { class: "chip" }, h("input", attributes), h("span", {}, face));
}

/** @param {string} name @param {...Child} chips */
export function chipGroup(name, ...chips) {
  return h("fieldset", { class: "chips" }, h("legend", {}, name), chips);
}

/** @param {Attributes} attributes @param {[string, string][]} options Each value, and its name. @param {string} [chosen] */
export function select(attributes, options, chosen) {
  return h(
    "select",
    attributes,
    options.map(([value, name]) => h("option", { value, selected: value === chosen }, name)),
  );
}

/** The end of a form in a dialog, which stays in view while the rest scrolls. @param {...Child} children */
export function foot(...children) {
  return h("div", { class: "stack foot" }, children);
}

/**
 * A file chooser that looks like a button. It has no `accept`, with which Safari greys out TOML files.
 * @param {Child} face @param {(files: File[]) => unknown} take @param {{class?: string, multiple?: boolean}} [how]
 */
export function fileButton(face, take, { class: kind = "", multiple } = {}) {
  const onchange = (/** @type {{target: HTMLInputElement}} */ { target }) => {
    const files = [...(target.files ?? [])];
    target.value = ""; // so that choosing the same file again, once it is mended, counts as a change
    return files.length > 0 && take(files);
  };
  return h(
    "label",
    { class: `button chooser ${kind}` },
    h("input", { type: "file", class: "spoken", multiple, onchange }),
    face,
  );
}

/** @param {string} text */
export function submitButton(text) {
  return h("button", { type: "submit", class: "primary" }, text);
}
