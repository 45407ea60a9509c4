// The table's own rules: the options that every fight starts with, and the GM's own spells and features.

import { Refusal, get } from "../api.js";
import { h } from "../common/dom.js";
import { draft } from "../common/drafts.js";
import { icon, iconButton } from "../common/icons.js";
import { kept } from "../common/redraw.js";
import { capital } from "../common/wording.js";
import { form, submitButton } from "../forms/controls.js";
import { isSound } from "../forms/faults.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { at } from "./campaign.js";
import { lookup, slot } from "./lookup.js";
import { ask, askFor, blank, button, caption, column, link, row, whyNot } from "./parts.js";

const USUAL = [
  "level",
  "targets",
  "to_hit",
  "damage",
  "save",
  "half",
  "condition",
  "concentration",
  "summary",
];

/** @param {Campaign} campaign */
export function rulesScreen(campaign) {
  const { rules } = campaign;
  const book = campaign.books.get(rules);
  if (!book) return () => blank("These rules are not installed", campaign.game()?.fault ?? "");
  const [refusals, fields] = [outlet(), slot()];
  const { options: schema = {}, fighters } = book.schema.properties ?? {};
  const { homebrew: kinds } = book.description;
  const typed = draft(`house rules ${rules}`, { changes: /** @type {Record<string, unknown>} */ ({}) });
  const find = lookup(async (/** @type {number} */ _) =>
    kinds.length ? (await get(at("homebrew", { rules }))).homebrew : {},
  );

  function optionFields() {
    const { element, read } = fieldsOf(schema, {
      value: { ...campaign.houseRules, ...typed.values.changes },
    });
    element.addEventListener("input", () => {
      const now = Object(read());
      const changed = Object.entries(schema.properties ?? {}).filter(
        ([name, field]) => (now[name] ?? field.default) !== (campaign.houseRules[name] ?? field.default),
      );
      typed.set({ changes: Object.fromEntries(changed.map(([name]) => [name, now[name] ?? null])) });
    });
    return element;
  }

  async function saveOptions() {
    const options = typed.values.changes;
    if (Object.keys(options).length)
      await campaign.send(at("house-rules", { rules }), { options }, { method: "PATCH" });
    typed.clear();
  }

  /** @param {object | string} body */
  const define = (body) => campaign.send(at("homebrew", { rules }), body, { method: "PATCH" });

  /** They are written as a sheet's actions are. @param {string} kind @param {string} [called] @param {object} [entry] */
  function write(kind, called, entry = {}) {
    const action = fighters?.items?.properties?.actions?.items;
    /** @type {Schema} */
    const shape = { ...action, properties: { ...action?.properties, name: { type: "string" } } };
    const title = called ? `Edit ${called}` : `One of your own ${kind}`;
    const written = draft(title, { entry: { ...entry, name: called } });
    const { element, read } = fieldsOf(shape, {
      value: written.values.entry,
      tucked: (name) => !USUAL.includes(name),
    });
    element.addEventListener("input", () => written.set({ entry: Object(read()) }));
    const unasked = Object.entries(entry).filter(([field]) => !shape.properties?.[field]);

    async function save() {
      const { name, ...rest } = Object(read());
      const others = Object.keys(find(campaign.version).value?.[kind] ?? {}).filter(
        (each) => each !== called,
      );
      if (others.some((each) => each.toLowerCase() === name.toLowerCase()))
        throw new Refusal("name_taken", "", "", [
          { path: ["name"], message: "You have one of that name already." },
        ]);
      const own = { ...(called && { [called]: null }), [name]: { ...Object.fromEntries(unasked), ...rest } };
      await define({ homebrew: { [kind]: own } }).catch((error) => {
        for (const fault of error.faults ?? []) fault.path = fault.path.slice(2); // past the kind and the name
        throw error;
      });
      written.clear();
    }
    ask(title, "Save", save, h("div", { class: "sheet-form" }, element));
  }

  function paste() {
    const text = {
      type: "string",
      maxLength: 100_000,
      description: `One of the same name is replaced. Start each like this: [${kinds[0]}.frostbite]`,
    };
    askFor("Paste your own, as TOML", "Keep them", { properties: { text }, required: ["text"] }, (given) =>
      define(given.text),
    );
  }

  /** @param {string} kind */
  function ownList(kind) {
    const own = Object.entries(find(campaign.version).value?.[kind] ?? {});
    const rows = own.map(([name, entry]) =>
      row(
        name,
        capital(name),
        [entry.level && `Level ${entry.level}`, entry.summary ?? entry.damage ?? entry.heal]
          .filter(Boolean)
          .join(" · "),
        button("Edit", () => write(kind, name, entry), { class: "bare", "aria-label": `Edit ${name}` }),
        iconButton("cross", `Remove ${name}`, {
          onclick: campaign.pressed(() => define({ homebrew: { [kind]: { [name]: null } } })),
        }),
      ),
    );
    const add = button([icon("plus"), "Add"], () => write(kind), { "aria-label": `Add to your ${kind}` });
    return h(
      "div",
      {},
      caption(kind, add),
      rows.length ? h("ul", { class: "listing" }, rows) : h("p", { class: "quiet" }, "None yet."),
    );
  }

  return () => {
    const hasOptions = Object.keys(schema.properties ?? {}).length > 0;
    const options = form(
      { novalidate: true },
      (element) => isSound(element) && refusals.attempt(saveOptions),
      h("p", { class: "quiet" }, "Every later fight starts with these."),
      kept(fields(JSON.stringify(campaign.houseRules), optionFields)),
      kept(refusals.element),
      h("div", { class: "toolbar" }, submitButton("Save the house rules")),
    );
    const top = [
      h("h2", {}, campaign.game()?.title),
      !campaign.party.length && link("Change the game", { game: "" }, "bare"),
    ];
    const own = [h("h2", {}, `Your own ${kinds.join(" and ")}`), button("Paste…", paste, { class: "bare" })];
    return h(
      "div",
      { class: "spread overview" },
      kinds.length > 0 &&
        column(
          { name: "Your own", kind: "wide", top: own },
          whyNot(find(campaign.version)),
          h("p", { class: "quiet" }, "Name one on any sheet, and it plays like those that are built in."),
          kinds.map(ownList),
        ),
      column(
        { name: "House rules", kind: kinds.length ? "aside" : "wide", top },
        hasOptions ? options : h("p", { class: "quiet" }, "These rules have no options."),
      ),
    );
  };
}
