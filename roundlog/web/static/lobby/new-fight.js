// A fight file as a form, built from its rule system's schema.

import { get } from "../api.js";
import { form, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { h } from "../common/dom.js";
import { masthead } from "../common/masthead.js";
import { start } from "./starting.js";

// The seat decides the campaign, and a browser has no files on the server to name.
const NOT_ASKED = ["campaign", "include", "from"];
const ALWAYS_SHOWN = ["title", "dice", "fighters", "count", "weapon", "weapons"];

/** @param {string} rules @returns {Promise<View>} */
export async function newFight(rules) {
  /** @type {{schema: Schema}} */
  const { schema } = await get(`rules/${encodeURIComponent(rules)}`);
  const refusals = outlet();
  const fields = fieldsOf(fileForm(schema), {
    value: { fighters: [{ side: "heroes" }, { side: "foes" }] },
    tucked: isRare,
  });
  const send = () => refusals.attempt(() => start(/** @type {object} */ (fields.read())));
  const element = h(
    "div",
    { class: "lobby" },
    masthead({ title: "A new fight", detail: schema.description, home: "#fights" }),
    h(
      "main",
      {},
      form({ class: "card stack" }, send, fields.element, refusals.element, submitButton("Start the fight")),
    ),
  );
  return { element };
}

/** @param {Schema} file @returns {Schema} */
function fileForm({ properties = {}, ...file }) {
  return {
    ...file,
    properties: { ...without(NOT_ASKED, properties), fighters: sheetsForm(properties.fighters) },
  };
}

/** A list of sheets that name no file, and that give HP under just one of its names. @param {Schema} sheets @returns {Schema} */
export function sheetsForm({ items = {}, ...sheets }) {
  const [hp, ...aliases] = (items.else?.oneOf ?? []).flatMap((each) => each.required ?? []);
  const properties = without([...NOT_ASKED, ...aliases], items.properties ?? {});
  return { ...sheets, items: { ...items, properties, required: [...(items.else?.required ?? []), hp] } };
}

/** Whether an optional field can be folded away. @param {string} name @param {Schema} schema */
export function isRare(name, schema) {
  return !ALWAYS_SHOWN.includes(name) && !(schema.enum && schema.examples);
}

/** @param {string[]} names @param {Record<string, Schema>} properties */
function without(names, properties) {
  return Object.fromEntries(Object.entries(properties).filter(([name]) => !names.includes(name)));
}
