// The fields of one of the GM's words, each asked for as its kind needs.

import { get } from "../api.js";
import { chip, chipGroup, labelled, select } from "../forms/controls.js";
import { fieldsOf } from "../forms/schema-form.js";
import { isRare, sheetEditor, sheetsForm } from "../forms/sheets.js";
import { fill, freshId, h } from "../common/dom.js";
import { label } from "../common/wording.js";

/**
 * @typedef {{name: string, kind: string, required?: boolean, in_order?: boolean, values?: string[], help?: string}} Field
 * @typedef {{verb: string, type: string, topic: string, meaning: string, fields: Field[]}} Word
 * @typedef {{element: HTMLElement, read: () => unknown}} Part
 * @typedef {object} Setting
 * @property {import("./live-fight.js").LiveFight} fight
 * @property {Set<string>} chosen Fighters and sides, in the order ticked. It outlasts a change of word.
 * @property {Schema} [file] The rule system's fight file.
 */

const HINTS = { amount: "5 or 2d6", change: "+2 or +1d4", dice: "d20+3" };
const NOT_EDITED = ["name", "side"];

/** @param {Word} word @param {Setting} setting @returns {{element: HTMLElement, read: () => Command}} */
export function wordFields(word, setting) {
  // A browser has no file on the server to name, so those who join are given as sheets.
  const bySheets = word.fields.some(({ kind }) => kind === "sheets");
  const parts = word.fields
    .filter(({ name, kind }) => !bySheets || kind === "sheets" || name === "reason")
    .map((field) => ({ ...field, ...part(field, setting) }));
  const isWide = (/** @type {Part} */ { element }) => !element.matches(".field");
  const element = h(
    "div",
    { class: "stack" },
    parts.filter(isWide).map((each) => each.element),
    h(
      "div",
      { class: "fields" },
      parts.filter((each) => !isWide(each)).map((each) => each.element),
    ),
  );

  function read() {
    const given = parts.map((each) => [each.name, each.read()]).filter(([, value]) => value !== undefined);
    if (word.type !== "special") return { ...Object.fromEntries(given), type: word.type };
    const { fighter, reason, ...values } = Object.fromEntries(given);
    return { type: word.type, word: word.verb, fighter, reason, values };
  }

  return { element, read };
}

/** @param {Field} field @param {Setting} setting @returns {Part} */
function part(field, setting) {
  const { name, kind, values = [] } = field;
  const { fighters } = setting.fight.status;
  switch (kind) {
    case "fighters":
      return group(setting);
    case "sheets":
      return newSheets(setting);
    case "values":
      return editedSheet(setting);
    case "words":
      return ticked(label(name), pairs(values), new Set());
    case "flag": {
      const box = h("input", { type: "checkbox" });
      return { element: labelled(label(name), box, field.help), read: () => box.checked || undefined };
    }
    case "fighter":
      return picked(
        field,
        fighters.map(({ id, name }) => [id, name]),
      );
    case "choice":
    case "purpose":
      return picked(field, pairs(values));
    case "side":
      return typed(field, () => fighters.map(({ side }) => side));
    case "effect":
      return typed(field, () =>
        fighters
          .filter(({ id, side }) => setting.chosen.has(id) || setting.chosen.has(side))
          .flatMap(({ conditions, modifiers }) => [
            ...conditions.map((each) => each.name),
            ...modifiers.map((each) => each.purpose),
          ]),
      );
    default:
      return typed(field, () => values);
  }
}

/** @param {string[]} values @returns {[string, string][]} */
function pairs(values) {
  return values.map((value) => [value, label(value)]);
}

/** @param {Field} field @param {[string, string][]} options @returns {Part} */
function picked({ name, required, help }, options) {
  const control = select({ required }, required ? options : [["", "–"], ...options]);
  return { element: labelled(label(name), control, help), read: () => control.value || undefined };
}

/** @param {Field} field @param {() => string[]} known Suggestions, as things stand when it is entered. @returns {Part} */
function typed({ name, kind, required, help }, known) {
  const suggestions = h("datalist", { id: freshId() });
  const suggest = () =>
    fill(
      suggestions,
      [...new Set(known())].map((value) => h("option", { value })),
    );
  const input = h("input", {
    required,
    list: suggestions.id,
    type: kind === "number" ? "number" : "text",
    pattern: kind === "amount" && String.raw`\s*\d+\s*|.*[dD].*`,
    placeholder: HINTS[/** @type {keyof HINTS} */ (kind)],
    autocapitalize: "none",
    onfocus: suggest,
  });
  const element = labelled(label(name), input, help);
  element.append(suggestions);

  function read() {
    const text = input.value.trim();
    const isNumber = ["number", "amount", "change"].includes(kind) && /^[-+]?\d+$/.test(text);
    return isNumber ? Number(text) : text || undefined;
  }

  return { element, read };
}

/** @param {string} name @param {[string, string][]} options @param {Set<string>} chosen @returns {Part} */
function ticked(name, options, chosen) {
  const toggle = (/** @type {string} */ value) => chosen.delete(value) || chosen.add(value);
  const chips = options.map(([value, text]) =>
    chip({ type: "checkbox", checked: chosen.has(value), oninput: () => void toggle(value) }, text),
  );
  return { element: chipGroup(name, ...chips), read: () => [...chosen] };
}

/** @param {Setting} setting @returns {Part} */
function group({ fight, chosen }) {
  const { fighters } = fight.status;
  const ids = new Set(fighters.map(({ id }) => id));
  // A fighter's name wins over a side's, so a side that shares one cannot be named.
  const sides = [...new Set(fighters.map(({ side }) => side))].filter((side) => !ids.has(side.toLowerCase()));
  const { element, read } = ticked(
    "Fighters",
    [
      ...sides.map((side) => /** @type {[string, string]} */ ([side, `All of ${side}`])),
      ...fighters
        .toSorted((a, b) => Number(chosen.has(b.id)) - Number(chosen.has(a.id))) // in view, even in a crowd
        .map(({ id, name }) => /** @type {[string, string]} */ ([id, name])),
    ],
    chosen,
  );
  const check = () =>
    element.querySelector("input")?.setCustomValidity(chosen.size ? "" : "Tick at least one fighter.");
  element.classList.add("crowd");
  element.addEventListener("input", check);
  check();
  return { element, read };
}

/** @param {Setting} setting @returns {Part} */
function newSheets({ file }) {
  const fighters = sheetsForm(file?.properties?.fighters ?? { type: "array", items: { type: "object" } });
  const { element, read } = fieldsOf({ properties: { fighters }, required: ["fighters"] }, { tucked: isRare });
  return { element, read: () => /** @type {{fighters: unknown}} */ (read()).fighters };
}

/** The first chosen fighter's sheet, of which only what is changed is sent. @param {Setting} setting @returns {Part} */
function editedSheet({ fight, chosen, file }) {
  const { properties = {}, required } = sheetsForm(file?.properties?.fighters ?? {}).items ?? {};
  const element = h("div", { class: "stack" });
  /** @type {string | undefined} */
  let shown;
  let read = () => ({});

  async function show() {
    const model = fight.status.fighters.find(({ id, side }) => chosen.has(id) || chosen.has(side))?.id;
    if (model === shown) return;
    [shown, read] = [model, () => ({})];
    fill(element);
    const sheet = model && (await sheetOf(fight, model).catch(() => null));
    if (!sheet || model !== shown) return;
    const own = Object.entries(properties).filter(([name]) => name in sheet && !NOT_EDITED.includes(name));
    const made = sheetEditor({ properties: Object.fromEntries(own), required }, sheet);
    read = made.read;
    fill(element, made.element);
  }

  queueMicrotask(() => element.parentElement?.addEventListener("input", show));
  void show();
  return { element, read: () => read() };
}

/** @param {import("./live-fight.js").LiveFight} fight @param {string} id @returns {Promise<Record<string, unknown>>} */
export async function sheetOf(fight, id) {
  return (await get(`${fight.path}/sheets?${new URLSearchParams({ fighters: id })}`)).sheets[id];
}
