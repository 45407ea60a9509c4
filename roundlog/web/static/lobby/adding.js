// Adding to the party or the bestiary: from a file, from pasted text, or by filling in a sheet.

import { Refusal, get, postOnce, rulebook } from "../api.js";
import { chip, chipGroup, form, labelled, select, submitButton } from "../forms/controls.js";
import { isSound, placeFaults } from "../forms/faults.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { isRare, sheetsForm } from "../forms/sheets.js";
import { cause } from "../common/advice.js";
import { openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { counted } from "../common/wording.js";

const WAYS = { file: "Upload", text: "Paste", sheet: "Fill in", ready: "Ready-made" };
const MOST_WARNINGS = 8;

/** @param {"party" | "bestiary"} where @param {string | undefined} usual The likeliest rules. @param {() => unknown} added */
export async function addSheets(where, usual, added) {
  /** @type {{rules: {name: string, fault: string | null}[]}} */
  const { rules } = await get("rules");
  const names = rules
    .filter(({ fault }) => !fault)
    .map(({ name }) => /** @type {[string, string]} */ ([name, name]));
  const system = select(
    { required: true, oninput: () => ["sheet", "ready"].includes(way) && show(way) },
    usual ? names : [["", "Choose…"], ...names],
    usual,
  );
  const [holder, refusals] = [h("div"), outlet()];
  const file = h("input", { type: "file", required: true }); // with `accept`, Safari greys out TOML files
  const text = h("textarea", { required: true, rows: 9, spellcheck: "false" });
  let way = "file";
  /** @type {() => unknown} */
  let readSheets = () => ({});

  /** @param {string} chosen */
  async function show(chosen) {
    way = chosen;
    if (way === "file")
      return fill(
        holder,
        labelled("File", file, "A spreadsheet with a row for each, stat blocks as text, or TOML or JSON."),
      );
    if (way === "text")
      return fill(
        holder,
        labelled("Text", text, "Rows copied from a spreadsheet with their headers, or a stat block."),
      );
    if (!system.value) return fill(holder);
    const { schema, description, heroes, creatures } = await rulebook(system.value);
    if (way === "ready") {
      /** @type {Sheet[]} */
      const ready = where === "party" ? heroes : creatures;
      const boxes = ready.map(({ name }) => chip({ type: "checkbox", checked: true }, `${name}`));
      readSheets = () => ({ fighters: ready.filter((_, n) => boxes[n].querySelector(":checked")) });
      return fill(holder, chipGroup("From the example fight", boxes));
    }
    const fighters = sheetsForm(schema.properties.fighters);
    const given = where === "party" ? Object.keys(description.party_defaults) : [];
    for (const field of ["side", "count", ...given]) delete fighters.items?.properties?.[field];
    const made = fieldsOf({ properties: { fighters } }, { value: { fighters: [{}] }, tucked: isRare });
    readSheets = made.read;
    fill(holder, made.element);
  }

  async function send() {
    const upload = way === "file" ? file.files?.[0] : undefined;
    const path = `${where}?${new URLSearchParams({ rules: system.value, ...(upload && { name: upload.name }) })}`;
    /** @param {string} to @returns {Promise<Act>} */
    const sendTo = (to) =>
      way === "sheet" || way === "ready"
        ? postOnce(to, Object(readSheets()))
        : postOnce(to, upload ?? text.value, { type: "application/octet-stream" });
    const [flag, question] =
      where === "party" ? ["update", "Give them the new sheet?"] : ["replace", "Replace what it has?"];
    try {
      const { lines, warnings } = await sendTo(path).catch((error) => {
        const taken = error instanceof Refusal && error.code === "name_taken";
        if (taken && confirm(`${error.message} ${question}`)) return sendTo(`${path}&${flag}=true`);
        throw error;
      });
      await added();
      if (!warnings.length) return dialog.close();
      const notes = warnings.map((each) => h("p", { class: "carrying" }, cause(each)));
      fill(
        fields,
        h("p", { role: "status" }, `${lines.join(". ")}.`),
        h(
          "details",
          { open: notes.length <= MOST_WARNINGS },
          h("summary", {}, `${counted(notes.length, "note")} on what was read`),
          h("div", { class: "stack" }, notes),
        ),
        h("button", { type: "button", class: "primary", onclick: () => dialog.close() }, "Done"),
      );
    } catch (error) {
      const atFields = way === "sheet" && error instanceof Refusal && error.faults.length;
      if (!atFields || placeFaults(fields, error.faults).length) throw error;
    }
  }

  const ways = Object.entries(WAYS).map(([value, words]) =>
    chip(
      {
        type: "radio",
        name: "way",
        checked: value === way,
        oninput: () => refusals.attempt(() => show(value)),
      },
      words,
    ),
  );
  /** @type {HTMLFormElement} */
  const fields = form(
    { novalidate: true },
    () => isSound(fields) && refusals.attempt(send),
    labelled("Rules", system),
    chipGroup("How", ways),
    holder,
    refusals.element,
    submitButton(`Add to the ${where}`),
  );
  show(way);
  const dialog = openDialog(where === "party" ? "Add characters" : "Add creatures", fields);
}
