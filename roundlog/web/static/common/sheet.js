// A sheet, or any other table of particulars, laid out to be read.

import { h } from "./dom.js";
import { label } from "./wording.js";

/** Each field under its label, without those that are blank. @param {Record<string, unknown>} sheet */
export function sheetTable(sheet) {
  return h(
    "dl",
    { class: "particulars" },
    filled(sheet).map(([field, value]) => [h("dt", {}, label(field)), h("dd", {}, described(value))]),
  );
}

/** @param {unknown} value @returns {Child} */
function described(value) {
  return Array.isArray(value) && value.some((each) => typeof each === "object")
    ? value.map((each) => h("p", {}, typeof each === "object" ? entry(each) : each))
    : inWords(value);
}

/** One of several actions or weapons: its name, its figures, and then its wording. @param {Record<string, unknown>} thing */
function entry({ name, text, ...figures }) {
  return [name ? h("b", {}, `${name} `) : null, inWords(figures), text ? h("small", {}, `${text}`) : null];
}

/** @param {unknown} value @returns {string} */
function inWords(value) {
  if (Array.isArray(value)) return value.map(inWords).join(", ");
  if (!value || typeof value !== "object") return value === true ? "yes" : `${value}`;
  return filled(value)
    .map(([field, part]) => field.replaceAll("_", " ") + (part === true ? "" : ` ${inWords(part)}`))
    .join(", ");
}

/** @param {object} fields */
function filled(fields) {
  return Object.entries(fields).filter(
    ([, each]) => each === 0 || (each && (typeof each !== "object" || Object.keys(each).length)),
  );
}
