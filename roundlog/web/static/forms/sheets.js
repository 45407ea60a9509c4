// Forms for sheets and fight files: which fields are asked for, which are folded away, and what was edited.

import { fieldsOf } from "./schema-form.js";

// The seat decides the campaign, and a browser has no files on the server to name.
const NOT_ASKED = ["campaign", "include", "from", "party"];
const ALWAYS_SHOWN = [
  "title",
  "dice",
  "fighters",
  "count",
  "weapon",
  "weapons",
  "actions",
  "to_hit",
  "damage",
  "cr",
  "type",
];

/** @param {Schema} schema @param {string[]} [unwanted] */
export function asked({ properties = {} }, unwanted = []) {
  const isAsked = (/** @type {string} */ name) => !NOT_ASKED.includes(name) && !unwanted.includes(name);
  return Object.fromEntries(Object.entries(properties).filter(([name]) => isAsked(name)));
}

/** A list of sheets that name no file, and that give HP under just one of its names. @param {Schema} sheets @returns {Schema} */
export function sheetsForm({ items = {}, ...sheets }) {
  const [hp, ...aliases] = (items.else?.oneOf ?? []).flatMap((each) => each.required ?? []);
  const properties = asked(items, aliases);
  return { ...sheets, items: { ...items, properties, required: [...(items.else?.required ?? []), hp] } };
}

/** Whether an optional field can be folded away. @param {string} name @param {Schema} schema */
export function isRare(name, schema) {
  return !ALWAYS_SHOWN.includes(name) && !(schema.enum && schema.examples);
}

/**
 * A sheet's fields, which read as just those that differ from it.
 * @param {Schema} schema @param {object} sheet @param {object} [proposed] Changes to start from.
 */
export function sheetEditor(schema, sheet, proposed = {}) {
  const before = Object(fieldsOf(schema, { value: sheet }).read());
  const fields = fieldsOf(schema, { value: { ...sheet, ...proposed }, tucked: isRare });
  const blank = (/** @type {Schema} */ field) => field.default ?? (field.type === "array" ? [] : null);
  function read() {
    const after = Object(fields.read());
    const differs = (/** @type {string} */ name) =>
      JSON.stringify(before[name]) !== JSON.stringify(after[name]);
    const changed = Object.entries(schema.properties ?? {}).filter(([name]) => differs(name));
    return Object.fromEntries(changed.map(([name, field]) => [name, after[name] ?? blank(field)]));
  }
  return { element: fields.element, read };
}
