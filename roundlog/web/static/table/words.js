// The GM's word: a list of every word that the server describes, and a form for each.

import { advice } from "../common/advice.js";
import { h } from "../common/dom.js";
import { kept } from "../common/redraw.js";
import { label } from "../common/wording.js";
import { outlet } from "../forms/outlet.js";
import { sheetEditor, sheetsForm } from "../forms/sheets.js";
import { button, framed, sendButton } from "./parts.js";
import { Previewer } from "./preview.js";
import { reinforcementsPanel } from "./reinforcements.js";
import { wordForm, wordsFor } from "./word-form.js";

const NOT_EDITED = ["name", "side"];

/** @typedef {import("./table.js").Table} Table */

/** @param {Table} table @param {string[]} [fighters] Whom the word will be said of. */
export function wordList(table, fighters) {
  const words = wordsFor(table.fight);
  /** @param {Word} word */
  const opener = ({ verb, meaning, fields }) => {
    const isJoin = fields.some(({ kind }) => kind === "sheets");
    const open = () => table.open(isJoin ? reinforcementsPanel(table) : wordPanel(table, verb, fighters));
    const face = [h("b", {}, label(verb)), h("small", {}, advice(meaning))];
    return button(face, open, {
      class: "move",
      "aria-label": label(verb),
      "aria-description": advice(meaning),
    });
  };
  return [...new Set(words.map(({ topic }) => topic))].map((topic) =>
    h(
      "div",
      { class: "moves word-list" },
      h("h3", { class: "caption" }, topic),
      words.filter((word) => word.topic === topic).map(opener),
    ),
  );
}

/** @param {Table} table @param {string} verb With none, it lists them. @param {string[]} [fighters] @returns {import("./table.js").Panel} */
export function wordPanel(table, verb, fighters) {
  const { fight } = table;
  const [refusals, preview] = [outlet(), new Previewer(fight)];
  const draft = table.draft(`word ${verb}`, /** @type {Record<string, any>} */ ({}));
  if (fighters && verb) draft.set({ fighters });
  /** @type {{id: string, editor: ReturnType<typeof sheetEditor>} | undefined} */
  let editing;

  /** The first chosen fighter's sheet, of which only what is changed is sent. */
  function editor() {
    const fighter = fight.fighter(draft.values.fighters?.[0]);
    const path = fighter && `${fight.path}/sheets?${new URLSearchParams({ fighters: fighter.id })}`;
    const sheet = path && fight.fetched(path, fighter.sheet)?.sheets[fighter.id];
    const file = /** @type {Schema | undefined} */ (fight.rulebook?.schema);
    if (!sheet || !file) return undefined;
    const id = JSON.stringify([fighter.id, sheet]);
    if (editing?.id !== id) {
      const { properties = {}, required } = sheetsForm(file.properties?.fighters ?? {}).items ?? {};
      const own = Object.entries(properties).filter(([name]) => name in sheet && !NOT_EDITED.includes(name));
      const proposed = draft.values.edited === fighter.id ? draft.values.changes : {};
      editing = {
        id,
        editor: sheetEditor({ properties: Object.fromEntries(own), required }, sheet, proposed),
      };
    }
    const { element, read } = editing.editor;
    const oninput = () => draft.set({ edited: fighter.id, changes: read() });
    return { view: h("div", { oninput, onclick: oninput }, kept(element)), changes: read() };
  }

  function view() {
    const word = fight.words.find((each) => each.verb === verb);
    if (!word) return framed(table, { title: "The GM’s word" }, wordList(table, fighters));
    const filled = wordForm(fight, word, draft.values, (changes) => draft.set(changes));
    const isEdit = word.fields.some(({ kind }) => kind === "values");
    const { view: sheet, changes = {} } = (isEdit && editor()) || {};
    const edit =
      filled.command && Object.keys(changes).length ? { ...filled.command, values: changes } : null;
    const command = isEdit ? edit : filled.command;
    const submit = () =>
      command &&
      refusals.attempt(async () => {
        await fight.send(command, {});
        draft.clear();
        table.close();
      });
    const foot = [kept(refusals.element), sendButton(isEdit ? "Save" : label(verb), Boolean(command))];
    const frame = { title: label(verb), subtitle: isEdit ? "" : advice(word.meaning), foot, submit };
    return framed(table, frame, filled.fields, sheet, preview.view(command));
  }

  return { key: `word ${verb}`, view };
}
