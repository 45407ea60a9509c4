// A decision as a menu of moves. On a laptop a move opens where it is printed; a phone asks one thing at a time.

import { resourceList } from "../common/chips.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { form } from "../forms/controls.js";
import { field, optionalFields, sortedParams, wordFor } from "./move-fields.js";
import { answerFor, callOf, isComplete, legalValues, movesOf, ranked, targetOf, targetsIn } from "./moves.js";
import { button, noteTags, sendButton } from "./parts.js";

const MOST_BESIDE_THE_BUTTON = 4;

/**
 * @typedef {import("./moves.js").Move} Move
 * @typedef {import("./moves.js").Values} Values
 * @typedef {{key?: string, values?: Values, step?: number, more?: boolean}} Choice What is half chosen.
 * @typedef {object} Menu
 * @property {Prompt} prompt
 * @property {Status} status
 * @property {Choice} choice
 * @property {(choice: Choice) => void} choose
 * @property {(answer: Command, rest?: {move: Move, values: Values}) => unknown} send With `rest`, the whole multiattack.
 * @property {Child} refusals
 * @property {boolean} [isMain] Whether the table waits for this seat. It then has the keys, and its usual move starts open.
 * @property {(move: Move) => string | undefined} [textOf] What the sheet says of a move.
 * @property {Child} [extra] Further buttons for its last row.
 */

/** @param {Menu} menu @param {Move} move @returns {import("./move-fields.js").Choosing} */
function choosingOf({ prompt, status, choice, choose }, move) {
  const setting = { status, lists: status.lists, actor: prompt.fighter };
  const set = (/** @type {Values} */ changes) =>
    choose({ ...choice, key: move.key, values: { ...choice.values, ...changes } });
  return { move, set, setting, values: legalValues(move, choice.values ?? {}, setting) };
}

/** A move with nothing to ask is made at once. Opening another keeps only its target. @param {Menu} menu @param {Move} move */
function take({ prompt, choice, choose, send }, move) {
  if (!move.params.length) return send(answerFor(move, {}, prompt.fighter));
  if (move.key === choice.key) return;
  const open = movesOf(prompt).find(({ key }) => key === choice.key);
  const [from, to] = [open && targetOf(open), targetOf(move)];
  const target = from && to && open?.intent === move.intent ? choice.values?.[from.name] : undefined;
  choose({ more: choice.more, key: move.key, values: target && to ? { [to.name]: target } : {} });
}

/** @param {Move} move @param {Child} [notes] */
function printed({ label, figures, cost, left, notes: own }, notes) {
  const price = [cost, left].filter(Boolean).join(" · ");
  return [
    h("span", { class: "wording" }, h("b", {}, label), " ", h("span", { class: "move-figures" }, figures)),
    h(
      "span",
      { class: "price" },
      noteTags(own?.filter(({ tone }) => tone)),
      notes,
      price && h("small", {}, price),
    ),
  ];
}

/** What is too long to print until a move is opened. @param {Menu} menu @param {Move} move */
function smallPrint({ textOf }, move) {
  const notes = (move.notes ?? []).filter(({ tone }) => !tone).map(({ text }) => text);
  return [...new Set([...notes, textOf?.(move)])].map((text) => text && h("p", { class: "quiet" }, text));
}

/** @param {Move[]} moves @param {(move: Move) => Child} draw */
function grouped(moves, draw) {
  return [...new Set(moves.map(({ group = "" }) => group))].map((group) =>
    h(
      "div",
      { class: "moves", "data-key": group },
      group && h("h3", { class: "caption" }, group),
      moves.filter((move) => (move.group ?? "") === group).map(draw),
    ),
  );
}

/** The buttons that make a move: once and, for a multiattack, with all that is left of it.
 * @param {Menu} menu @param {import("./move-fields.js").Choosing} choosing */
function makers({ prompt, status, send, isMain }, { move, values, leads }) {
  const isReady = isComplete(move, values);
  const lacksTarget = targetOf(move)?.required && !targetsIn(move, values).length;
  const all = () => send(answerFor(move, values, prompt.fighter), { move, values });
  const keys = { "aria-disabled": !isReady, "aria-keyshortcuts": isMain && "a" };
  return [
    move.then?.length
      ? button(move.then.length > 1 ? `All ${move.then.length + 1} attacks` : "Both attacks", all, keys)
      : null,
    sendButton(lacksTarget ? "Choose whom" : callOf(move, values, status), isReady, {
      "data-focus": leads && !sortedParams(move).needed.length,
    }),
  ];
}

/** Enter on a target, before the move can be made, chooses them and goes on to the amount. @param {any} event */
function goOn(event) {
  const { key, target, currentTarget } = event;
  if (key !== "Enter" || !target.matches(".targets input")) return;
  event.preventDefault();
  if (!target.closest(".targets").querySelector(":checked")) target.click();
  currentTarget.querySelector(":scope > .typed input")?.focus();
}

/** @param {Menu} menu */
export function laptopMenu(menu) {
  const { prompt, choice, choose, send, isMain } = menu;
  const moves = movesOf(prompt);
  const [main, minor, rare] = [ranked(moves, "main"), ranked(moves, "minor"), ranked(moves, "rare")];
  const usual = isMain && main[0]?.params.length ? main[0] : undefined;
  const open = moves.find(({ key }) => key === choice.key) ?? usual;
  const numbered = [...new Set(main.map(({ group }) => group))].flatMap((group) =>
    main.filter((move) => move.group === group),
  );

  /** @param {Move} move */
  function row(move) {
    const number = isMain ? numbered.indexOf(move) + 1 : 0;
    const keys = { "aria-keyshortcuts": number > 0 && number < 10 && number };
    if (move !== open)
      return button(printed(move), () => take({ ...menu, choice: { ...choice, key: open?.key } }, move), {
        class: "move",
        "data-key": move.key,
        ...keys,
      });
    const choosing = { ...choosingOf(menu, move), leads: true };
    const { values } = choosing;
    const [target, ...others] = targetsIn(move, values);
    const onkeydown = isComplete(move, values) ? undefined : goOn;
    return form(
      { class: "move open", "data-key": move.key, "aria-label": move.label, onkeydown },
      () => isComplete(move, values) && send(answerFor(move, values, prompt.fighter)),
      h("header", {}, printed(move, !others.length && noteTags(move.beside?.[target]))),
      smallPrint(menu, move),
      sortedParams(move).needed.map((param) => field(param, choosing)),
      h("footer", {}, optionalFields(choosing), h("div", { class: "makers" }, makers(menu, choosing))),
      menu.refusals,
    );
  }

  const small = (/** @type {Move} */ move) =>
    button(move.label, () => take(menu, move), {
      title: move.figures,
      "aria-pressed": move.params.length > 0 && String(move === open),
    });
  const toggleMore = () => choose({ ...choice, more: !choice.more });
  return h(
    "div",
    { class: "menu" },
    grouped(main, row),
    h(
      "div",
      { class: "minor", "data-key": "minor" },
      [...minor, ...moves.filter(({ ends_turn }) => ends_turn), ...(choice.more ? rare : [])].map(small),
      rare.length > 0 && button(choice.more ? "Fewer" : "More…", toggleMore, { class: "bare" }),
      menu.extra,
    ),
    open && !main.includes(open) && row(open),
    !open && menu.refusals,
  );
}

/** The whole of a phone's screen while a move is being filled in, or else null. @param {Menu} menu */
export function phoneQuestion(menu) {
  const { prompt, choice, choose, send } = menu;
  const move = movesOf(prompt).find(({ key }) => key === choice.key);
  if (!move) return null;
  const choosing = choosingOf(menu, move);
  const { needed, usual } = sortedParams(move);
  // A few optional things go beside the button, and more than that get a last screen of their own.
  const hasOwnScreen = !needed.length || usual.length > MOST_BESIDE_THE_BUTTON;
  const last = needed.length - Number(!hasOwnScreen);
  const step = Math.min(choice.step ?? 0, last);
  const [param, isLast] = [needed.at(step), step === last];
  const isTyped = param?.kind === "text" || param?.kind === "number";
  const back = () => choose(step ? { ...choice, step: step - 1 } : { more: choice.more });
  const submit = () =>
    isLast ? send(answerFor(move, choosing.values, prompt.fighter)) : choose({ ...choice, step: step + 1 });
  return form(
    { class: "frame", "data-key": `${move.key} ${step}`, "aria-label": move.label },
    submit,
    h(
      "div",
      { class: "body" },
      h(
        "header",
        {},
        button([icon("back"), "Back"], back, { class: "bare back" }),
        h("h2", { tabindex: -1, "data-focus": !isTyped }, questionFor(move, param)),
        h("p", { class: "quiet" }, move.figures, " ", noteTags(move.notes?.filter(({ tone }) => tone))),
        !step && smallPrint(menu, move),
      ),
      param ? field(param, { ...choosing, leads: isTyped, alone: true }) : optionalFields(choosing),
    ),
    h(
      "footer",
      {},
      menu.refusals,
      isLast && param && optionalFields(choosing),
      isLast ? makers(menu, choosing) : sendButton("Next", !param?.required || param.name in choosing.values),
    ),
  );
}

/** @param {Move} move @param {Parameter} [param] */
function questionFor(move, param) {
  const name = move.label.replace(/…$/, "");
  if (param && param !== targetOf(move)) return `${name}: ${wordFor(move, param.name).toLowerCase()}`;
  if (!param?.required) return name;
  // A move that is called by its verb alone, as "Hit" is, takes its target directly.
  if ((move.verb || name) === name && !move.figures) return `${name} whom?`;
  return `${name} ${move.intent === "helps" ? "for" : "at"} whom?`;
}

/** A phone's list of moves, and the buttons for its foot. @param {Menu} menu @param {Resource[]} resources */
export function phoneMenu(menu, resources) {
  const { prompt, choice, choose } = menu;
  const moves = movesOf(prompt);
  const [urgent, usual] = [moves.filter((each) => each.pressing), moves.filter((each) => !each.pressing)];
  const main = [...urgent, ...ranked(usual, "main")];
  const lesser = [...ranked(usual, "minor"), ...ranked(usual, "rare")];
  const isShort = main.length === urgent.length || main.length + lesser.length <= 4;
  const shown = isShort ? [...main, ...lesser] : choice.more ? lesser : main;
  const row = (/** @type {Move} */ move) =>
    button(printed(move), () => take(menu, move), { class: "move", "data-key": move.key });
  const pips = resources.length > 0 && h("p", { class: "resources" }, resourceList(resources));
  return {
    list: h("div", { class: "menu" }, pips, grouped(shown, row)),
    foot: [
      !isShort &&
        lesser.length > 0 &&
        button(choice.more ? "Main moves" : "More…", () => choose({ more: !choice.more })),
      moves.filter(({ ends_turn }) => ends_turn).map((move) => button(move.label, () => take(menu, move))),
    ],
  };
}
