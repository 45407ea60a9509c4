// Writing a sheet, with its stat block beside it. The draft holds only what was changed, so it never undoes a later level.

import { Refusal } from "../api.js";
import { h } from "../common/dom.js";
import { draft } from "../common/drafts.js";
import { kept, redraw } from "../common/redraw.js";
import { statBlock } from "../common/stat-block.js";
import { form, submitButton } from "../forms/controls.js";
import { isSound, placeFaults } from "../forms/faults.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { isRare, sheetsForm } from "../forms/sheets.js";
import { heroFields, workedOut } from "./hero-form.js";
import { lookup, slot } from "./lookup.js";
import { button, column, link, warningList } from "./parts.js";
import { printed } from "./printing.js";

const TYPING_MS = 200;
const MOST_SHOWN = 16; // a sheet with more fields than this keeps its rare ones folded away

/**
 * @typedef {object} Writing
 * @property {string} key The draft's name.
 * @property {string} title
 * @property {Rulebook} book
 * @property {Sheet} base What it starts from.
 * @property {string[]} unasked Fields that the form leaves out.
 * @property {boolean} [fromClass] Whether to open on the short form for a hero.
 * @property {Record<string, string>} back Where Close leads.
 * @property {(sheet: Sheet) => string} verb What the button says.
 * @property {(sheet: Sheet) => Promise<unknown>} keep It must throw if the sheet was not kept.
 * @property {() => Child} [above]
 * @property {(sheet: Sheet, done: () => void) => Child} [ifTaken] A way on, if the name is taken.
 */

/** @param {Campaign} campaign @param {Writing} writing */
export function editor(
  campaign,
  { key, title, book, base, unasked, fromClass, back, verb, keep, above, ifTaken },
) {
  const rules = book.description.name;
  const typed = draft(`${rules} ${key}`, { changes: /** @type {Sheet} */ ({}) });
  const [refusals, generic] = [outlet(), slot()];
  const { items: schema = {} } = sheetsForm(book.schema.properties?.fighters ?? {});
  for (const field of unasked) delete schema.properties?.[field];
  const short = fromClass ? heroFields(campaign) : undefined;
  let [isShort, fresh, taken] = [Boolean(short), 0, ""];

  /** @returns {Sheet} */
  const sheet = () =>
    Object.fromEntries(
      Object.entries({ ...base, ...typed.values.changes }).filter(([, value]) => value !== null),
    );

  /** @param {Sheet} values Null clears a field. */
  function set(values) {
    const all = Object.entries({ ...typed.values.changes, ...values });
    const differs = (/** @type {[string, unknown]} */ [field, value]) =>
      JSON.stringify(base[field] ?? null) !== JSON.stringify(value);
    typed.set({ changes: Object.fromEntries(all.filter(differs)) });
  }

  function startAfresh() {
    typed.clear();
    refusals.clear();
    fresh++;
  }

  /** @param {Sheet} written @param {boolean} asHero */
  async function complete(written, asHero) {
    return asHero ? workedOut(campaign, written) : { sheet: written };
  }

  const preview = lookup(
    async (/** @type {Sheet} */ written, /** @type {boolean} */ asHero, /** @type {number} */ _) => {
      const hero = await complete({ name: "Unnamed", ...written }, asHero);
      return { ...(await printed(rules, hero.sheet)), hero: "hp" in hero ? hero : undefined };
    },
    TYPING_MS,
  );

  function everyField() {
    const isLong = book.description.sheet.length > MOST_SHOWN;
    const isCommon = (/** @type {string} */ name) =>
      book.description.common_sheet.some((each) => each.name === name);
    const tucked = (/** @type {string} */ name, /** @type {Schema} */ field) =>
      isCommon(name) || (isLong && isRare(name, field));
    const { element, read } = fieldsOf(schema, {
      value: sheet(),
      tucked,
    });
    element.addEventListener("input", () => {
      const values = Object(read());
      set(
        Object.fromEntries(Object.keys(schema.properties ?? {}).map((name) => [name, values[name] ?? null])),
      );
      redraw();
    });
    return element;
  }

  async function submit() {
    try {
      await keep((await complete(sheet(), isShort)).sheet);
      startAfresh();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === "name_taken") taken = `${sheet().name}`;
      const faults = faultsOf(error, book);
      if (isShort && short?.show(faults)) return;
      if (isShort || !faults.length || placeFaults(generic(`${fresh}`, everyField), faults).length)
        throw error;
    }
  }

  return () => {
    const written = sheet();
    const found = preview(written, isShort, campaign.version);
    const isDrafted = Object.keys(typed.values.changes).length > 0;
    // The last good block stands while a field is half typed, but not beside a form that has been emptied.
    const { block, warnings = [], hero } = (found.refusal && !isDrafted ? undefined : found.value) ?? {};
    const faults = found.refusal && !found.isStale ? faultsOf(found.refusal, book) : [];
    const fields = isShort
      ? short?.view({ sheet: written, set, hero, warnings, faults, fresh })
      : kept(generic(`${fresh}`, everyField));
    const switchForm = () => {
      // The long form suggests nothing, so it starts from what was suggested.
      if (isShort && hero) set({ hp: written.hp ?? hero.hp.value, ac: written.ac ?? hero.ac.value });
      isShort = !isShort;
      fresh++;
    };
    const foot = [
      kept(refusals.element),
      isDrafted && button("Start afresh", startAfresh, { class: "bare" }),
      link("Close", back, "bare wide-only", { title: "What you have typed is kept" }),
      taken === written.name && ifTaken?.(written, startAfresh),
      submitButton(verb(written)),
    ];
    const shown = block
      ? [warningList(isShort ? short?.unplaced(written, warnings) : warnings), statBlock(block)]
      : h("p", { class: "quiet" }, "The stat block shows here once the fields with a * are filled in.");
    return form(
      { class: "writing", novalidate: true, "data-key": key },
      (element) => (isShort || isSound(element)) && refusals.attempt(submit),
      column(
        {
          name: title,
          kind: "detail",
          top: [link("Back", back, "bare way-up"), h("h2", {}, title), above?.()],
          foot,
          key: `${fresh}`,
        },
        h(
          "div",
          { class: "side-by-side even" },
          h(
            "div",
            { class: "stack sheet-form" },
            fields,
            short &&
              button(isShort ? "Show every field" : "Back to the short form", switchForm, { class: "bare" }),
          ),
          h("div", { class: `stack proof${found.refusal && block ? " outdated" : ""}` }, shown),
        ),
      ),
    );
  };
}

/** A refusal's faults, with paths that start at the sheet's own fields. @param {Refusal} refusal @param {Rulebook} book @returns {Fault[]} */
export function faultsOf({ code, message, faults }, { schema }) {
  if (code === "name_taken") return [{ path: ["name"], message }];
  const fields = schema.properties?.fighters.items?.properties ?? {};
  return faults.map(({ path, message }) => {
    const start = path.findIndex((step) => Object.hasOwn(fields, step));
    return { path: start < 0 ? [] : path.slice(start), message };
  });
}
