// Which fields of a fight file a form asks for, and which it folds away.

// The seat decides the campaign, and a browser has no files on the server to name.
const NOT_ASKED = ["campaign", "include", "from", "party"];
const ALWAYS_SHOWN = ["title", "dice", "fighters", "count", "weapon", "weapons"];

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
