// What the home's screens are made of.

import { Refusal } from "../api.js";
import { cause } from "../common/advice.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { draft } from "../common/drafts.js";
import { healthOf, vigour } from "../common/fighters.js";
import { icon } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { counted } from "../common/wording.js";
import { form, submitButton } from "../forms/controls.js";
import { isSound, placeFaults } from "../forms/faults.js";
import { outlet, refusalNote } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";

const MOST_WARNINGS = 5;

/** A column that scrolls by itself. @param {{name: string, kind?: string, top?: Child, foot?: Child, key?: string}} about @param {...Child} content */
export function column({ name, kind = "", top, foot, key = name }, ...content) {
  return h(
    "section",
    { class: `column ${kind}`, "aria-label": name, "data-key": kind || name },
    top && h("header", {}, top),
    h("div", { class: "scroller", tabindex: 0, "data-key": key }, content),
    foot && h("footer", {}, foot),
  );
}

/** @param {string} text @param {...Child} tools */
export function caption(text, ...tools) {
  return h("div", { class: "captioned" }, h("h2", { class: "caption" }, text), tools);
}

/** A line in a listing. @param {string} key @param {Child} title @param {Child} detail @param {...Child} tools */
export function row(key, title, detail, ...tools) {
  const name = typeof title === "string" ? h("strong", { class: "title" }, title) : title;
  return h("li", { "data-key": key }, h("div", {}, name, detail && h("small", {}, detail)), tools);
}

/** @param {Child} text @param {() => unknown} onclick @param {Attributes} [attributes] */
export function button(text, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, text);
}

/** A link that looks like a button. @param {Child} text @param {Record<string, string>} to @param {string} [kind] @param {Attributes} [attributes] */
export function link(text, to, kind = "", attributes = {}) {
  return h("a", { class: `button ${kind}`, href: hrefOf(to), ...attributes }, text);
}

/** On a phone, the way back from what is open to its list. @param {string} text @param {Record<string, string>} to */
export function wayUp(text, to) {
  return link([icon("back"), text], to, "bare way-up");
}

/** What stands in for a list or a pane that has nothing in it. @param {string} title @param {string} text @param {...Child} tools */
export function blank(title, text, ...tools) {
  return h(
    "div",
    { class: "blank" },
    h("h2", {}, title),
    h("p", {}, text),
    h("div", { class: "toolbar" }, tools),
  );
}

/** @param {readonly string[]} [warnings] */
export function warningList(warnings = []) {
  const notes = warnings.map((each) => h("p", { class: "carrying" }, cause(each)));
  return notes.length > MOST_WARNINGS
    ? h(
        "details",
        { class: "notes" },
        h("summary", {}, `${counted(notes.length, "note")} on what was read`),
        notes,
      )
    : notes;
}

/** Why something could not be looked up. @param {{refusal?: Refusal}} found */
export function whyNot({ refusal }) {
  return refusal && h("div", { role: "alert" }, refusalNote(refusal));
}

/** A character's name, health and whatever they are under. @param {Character} character */
export function vitals(character) {
  const { name, hp, max_hp, temp_hp, health, standing, conditions, busy } = character;
  return h(
    "div",
    { class: "vitals side-0" },
    h(
      "span",
      {},
      h("strong", {}, name),
      standing && h("span", { class: "tag harm" }, standing),
      conditions.map((each) => h("span", { class: "tag warn" }, each)),
      busy && h("span", { class: "tag" }, "in a fight"),
    ),
    h("span", { class: "points", "aria-hidden": true }, healthOf(character), temp_hp ? ` +${temp_hp}` : ""),
    h("div", {
      class: "bar",
      role: "meter",
      "aria-label": `${name}'s health`,
      "aria-valuenow": Math.round(100 * vigour(character)),
      "aria-valuetext": hp === null ? health : `${hp} of ${max_hp} HP`,
      "--full": vigour(character),
      "--lost": 0,
    }),
  );
}

/** A dialog with one thing to do, which closes once it is done, unless `work` gives false. @param {string} title @param {string} yes @param {() => Promise<unknown>} work @param {...Child} content */
export function ask(title, yes, work, ...content) {
  const refusals = outlet();
  async function submit() {
    try {
      if ((await work()) !== false) dialog.close();
    } catch (error) {
      const isPlaced =
        error instanceof Refusal && error.faults.length && !placeFaults(fields, error.faults).length;
      if (!isPlaced) throw error;
    }
  }
  const buttons = h(
    "div",
    { class: "toolbar ending" },
    button("Cancel", () => dialog.close()),
    submitButton(yes),
  );
  /** @type {HTMLFormElement} */
  const fields = form(
    { novalidate: true },
    () => isSound(fields) && refusals.attempt(submit),
    content,
    refusals.element,
    buttons,
  );
  const dialog = openDialog(title, fields);
  return dialog;
}

/**
 * The same, with a few fields, whose draft is kept until it is sent.
 * @param {string} title @param {string} yes @param {Schema} schema @param {(values: any) => Promise<unknown>} work @param {object} [start]
 */
export function askFor(title, yes, schema, work, start = {}) {
  const typed = draft(title, { given: start });
  const { element, read } = fieldsOf(schema, { value: typed.values.given });
  const note = schema.description && h("p", { class: "quiet" }, schema.description);
  element.addEventListener("input", () => typed.set({ given: Object(read()) }));
  return ask(title, yes, () => work(read()).then(() => typed.clear()), note, element);
}

/** @param {string} time */
export function dated(time) {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
