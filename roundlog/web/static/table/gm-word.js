// The GM's word, as a form for each one that the server describes.

import { get, rulebook } from "../api.js";
import { foot, form, labelled, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { openDialog } from "../common/dialog.js";
import { advice } from "../common/advice.js";
import { fill, h } from "../common/dom.js";
import { label } from "../common/wording.js";
import { previewer } from "./previews.js";
import { wordFields } from "./word-fields.js";

const LINE = "line";
const ELSEWHERE = ["Rulings", "The table"]; // their forms open from the roll or the blow that they are about
const ASKED_FOR = ["condition", "modifier", "clear", "hurt", "heal", "temp"]; // by a player, as forgotten

/**
 * @param {import("./live-fight.js").LiveFight} fight
 * @param {{verb?: string, fighters?: Iterable<string>, title?: string, as?: (word: Command | string) => Command}} [start]
 * The word to open at, and whom it is said of. `as` puts it inside an amendment, or a player's request for one.
 * @returns {Promise<HTMLDialogElement>} Its `returnValue` is "said" once the word has been.
 */
export async function gmWord(fight, { verb = "hurt", fighters = [], title = "The GM’s word", as } = {}) {
  /** @type {[{words: import("./word-fields.js").Word[]}, {schema?: Schema}]} */
  const [{ words: all }, { schema: file }] = await Promise.all([
    get(`${fight.path}/words`),
    rulebook(fight.status.rules).catch(() => ({})),
  ]);
  const isGm = fight.me.role === "gm";
  const words = all.filter(({ verb }) => (isGm ? !as || verb !== "close" : ASKED_FOR.includes(verb)));
  const [refusals, holder, chosen] = [
    outlet(() => picker.value === LINE),
    h("div", { class: "stack" }),
    new Set(fighters),
  ];
  /** @type {() => Command | string} */
  let read;
  const preview = previewer(fight, () => {
    const command = read();
    if (typeof command === "string" || !fields.matches(":valid")) return null;
    return command.type === "edit" && !Object.keys(command.values ?? {}).length ? null : command;
  });

  function choose() {
    const word = words.find((each) => each.verb === picker.value);
    const parts = word ? wordFields(word, { fight, chosen, file }) : anyLine();
    refusals.clear();
    preview.element.hidden = !word || !isGm;
    read = () => (as ? as(parts.read()) : parts.read());
    fill(holder, word && h("p", { class: "quiet" }, advice(word.meaning)), parts.element);
  }

  const send = async () => {
    await fight.send(read(), isGm ? undefined : {});
    dialog.close("said");
  };
  const picker = wordPicker(words, verb, choose);
  if (isGm) picker.append(h("option", { value: LINE }, "Type a command…"));
  /** @type {HTMLFormElement} */
  const fields = form(
    {},
    () => refusals.attempt(send),
    labelled("Word", picker),
    holder,
    foot(preview.element, refusals.element, submitButton(isGm ? "Say it" : "Ask the GM")),
  );
  choose();
  const dialog = openDialog(title, fields);
  if (isGm) preview.watch(dialog);
  if (chosen.size) /** @type {HTMLElement | null} */ (holder.querySelector(".field :required"))?.focus();
  return dialog;
}

function anyLine() {
  const line = h("input", { required: true, autocapitalize: "none", spellcheck: "false" });
  const help = "Any command, such as: undo to round 2";
  return { element: labelled("Command", line, help), read: () => line.value };
}

/** @param {import("./word-fields.js").Word[]} words @param {string} first @param {() => void} oninput */
function wordPicker(words, first, oninput) {
  const topics = new Set(words.map(({ topic }) => topic).filter((topic) => !ELSEWHERE.includes(topic)));
  const options = (/** @type {string} */ topic) =>
    words
      .filter((word) => word.topic === topic)
      .map(({ verb }) => h("option", { value: verb, selected: verb === first }, label(verb)));
  return h(
    "select",
    { oninput },
    [...topics].map((topic) => h("optgroup", { label: topic }, options(topic))),
  );
}
