// The GM's word, as a form for each command that the server describes.

import { Refusal, get } from "../api.js";
import { form, labelled, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { fieldsOf } from "../forms/schema-form.js";
import { isRare, sheetsForm } from "../lobby/new-fight.js";
import { openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { label } from "../common/wording.js";
import { previewer } from "./previews.js";

const LINE = "line";
/** A word that is not named here goes under "More". */
const HEADINGS = {
  Health: ["hurt", "heal", "stabilise", "revive", "kill"],
  Effects: ["condition", "modifier", "clear", "free_roll", "edit"],
  "Who is fighting": ["join", "copy", "reveal", "side", "order", "flee", "remove"],
  "Who answers": ["auto", "manual", "always", "dice"],
};

/** @param {import("./live-fight.js").LiveFight} fight */
export async function gmWord(fight) {
  const [words, { schema: file }] = await Promise.all([
    allWords(),
    get(`rules/${encodeURIComponent(fight.status.rules)}`).catch(() => ({})),
  ]);
  const [refusals, holder] = [outlet(), h("div", { class: "stack" })];
  /** @type {() => Command | string} */
  let read;
  const typed = () => {
    const command = read();
    return typeof command !== "string" && fields.matches(":valid") ? command : null;
  };
  const preview = previewer(fight, typed);

  function choose() {
    const type = picker.value;
    refusals.clear();
    preview.element.hidden = type === LINE;
    if (type === LINE) {
      const line = h("input", {
        required: true,
        placeholder: "gm: close",
        autocapitalize: "none",
        spellcheck: "false",
      });
      read = () => line.value;
      return fill(
        holder,
        labelled(
          "Command",
          line,
          "Anything that the terminal takes, such as undo to 12 or a rule system’s own word.",
        ),
      );
    }
    const schema = formOf(type, words[type], file);
    const parts = fieldsOf(schema, {
      choices: choicesIn(fight.status, type),
      tucked: type === "join" ? isRare : undefined,
    });
    read = () => ({ .../** @type {object} */ (parts.read()), type });
    fill(holder, h("p", { class: "quiet" }, schema.description?.replaceAll("`", "")), parts.element);
  }

  const send = async () => {
    await fight.send(read());
    dialog.close();
  };
  const picker = wordPicker(Object.keys(words), choose);
  /** @type {HTMLFormElement} */
  const fields = form(
    {},
    () => refusals.attempt(send),
    labelled("Word", picker),
    holder,
    preview.element,
    refusals.element,
    submitButton("Say it"),
  );
  choose();
  const dialog = openDialog("The GM’s word", fields);
  preview.watch(dialog);
}

/** @returns {Promise<Record<string, Schema>>} */
async function allWords() {
  const response = await fetch("static/words.json").catch(() => null);
  if (!response?.ok)
    throw new Refusal("no_answer", "The server is not answering.", "Check the connection, and try again.");
  return response.json();
}

/** @param {string[]} types @param {() => void} oninput */
function wordPicker(types, oninput) {
  const placed = Object.values(HEADINGS).flat();
  const groups = Object.entries({
    ...HEADINGS,
    More: [...types.filter((type) => !placed.includes(type)), LINE],
  });
  const option = (/** @type {string} */ value) =>
    h("option", { value }, value === LINE ? "Type a command…" : label(value));
  return h(
    "select",
    { oninput },
    groups.map(([heading, own]) => h("optgroup", { label: heading }, own.map(option))),
  );
}

/** A browser has no file on the server to name, so those who join are given as sheets.
 * @param {string} type @param {Schema} word @param {Schema | undefined} file @returns {Schema} */
function formOf(type, word, file) {
  const { type: _, ...properties } = word.properties ?? {};
  if (type !== "join") return { ...word, properties };
  const fighters = sheetsForm(file?.properties?.fighters ?? properties.fighters);
  return {
    description: "Bring in more fighters.",
    properties: { fighters, reason: properties.reason },
    required: ["fighters"],
  };
}

/** @param {Status} status @param {string} type @returns {Record<string, [string, string][]>} */
function choicesIn({ fighters }, type) {
  /** @type {[string, string][]} */
  const people = fighters.map(({ id, name }) => [id, name]);
  /** @type {[string, string][]} */
  const sides = [...new Set(fighters.map(({ side }) => side))].map((side) => [side, `All of ${side}`]);
  return type === "join"
    ? {}
    : { fighter: people, fighters: people, until: people, who: [...people, ...sides] };
}
