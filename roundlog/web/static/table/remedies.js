// What can be done about a blow, each with its fields and the command that they come to.

import { h } from "../common/dom.js";
import { capital, label } from "../common/wording.js";
import { select } from "../forms/controls.js";
import { diceBoxes } from "./dice-pad.js";
import { field, optionalFields, sortedParams } from "./move-fields.js";
import { answerFor, callOf, isComplete, legalValues, movesOf } from "./moves.js";
import { amountIn, button, pill, pills } from "./parts.js";
import { numbersIn } from "./typed-dice.js";
import { asFilledIn, wordForm, wordsFor } from "./word-form.js";

const BONUSES = ["−2", "−1", "+1", "+2", "+5", "+1d4"];

/**
 * @typedef {import("./table.js").Table} Table
 * @typedef {import("./moves.js").Values} Values
 * @typedef {object} Slip What has been said of the slip so far.
 * @property {string} [remedy]
 * @property {string} [reason]
 * @property {number} [roll]
 * @property {string} [plus]
 * @property {string[]} [faces]
 * @property {string} [further]
 * @property {number} [natural]
 * @property {boolean} [again]
 * @property {{key: string, values: Values}} [instead]
 * @property {{key: string, values: Values}} [missed]
 * @property {string} [who] Whose action was forgotten, or "" for the GM's word.
 * @property {string} [line]
 * @property {string} [verb]
 * @property {Record<string, any>} [word]
 * @typedef {{table: Table, blow: Blow, draft: import("../common/drafts.js").Draft<Slip>, isRefused: boolean}} Case
 * @typedef {{fields: Child, command: Command | null, call: string}} Filled `call` is what its button says.
 */

/** @param {Case} at @returns {{name: string, fill: () => Filled}[]} */
export function remediesFor(at) {
  const { table, blow } = at;
  const { isGm, me } = table.fight;
  const hasDice = Boolean(blow.dice);
  const isInvolved = [blow.actor, ...blow.targets].some((id) => id && me.plays.includes(id));
  const isWord = blow.word != null;
  /** @type {[unknown, string, (at: Case) => Filled][]} */
  const all = [
    [hasDice, "A bonus", bonus],
    [hasDice, blow.dice?.every(isAnAmount) ? "The amount" : "The die", otherDie],
    [blow.option && !isWord && (isGm || (hasDice && isInvolved)), "Target or action", otherChoice],
    [
      isGm && isWord,
      "Erase it",
      () => ({ fields: null, command: { type: "erase", entry: blow.word }, call: "Erase it" }),
    ],
    [isGm && isWord, "Another word", otherWord],
    [isGm ? (blow.where || isWord) && blow.kind !== "round" : hasDice, "Something before it", forgotten],
    [
      isGm,
      "Go back to here",
      () => ({ fields: null, command: { type: "undo", blow: blow.id }, call: "Go back" }),
    ],
    [!isGm && hasDice, "Just flag it", flag],
  ];
  const offered = me.role === "spectator" ? [] : all.filter(([applies]) => applies);
  return offered.map(([, name, fill]) => ({ name, fill: () => fill(at) }));
}

/** Whether the table just said a number, as it does in the tracker. @param {NonNullable<Blow["dice"]>[number]} roll */
function isAnAmount({ notation, dice = [], total }) {
  return Boolean(notation) && !dice.length && total != null;
}

/** @param {Case} at */
function chosenRoll({ blow: { dice: rolls = [] }, draft }) {
  const chosen = rolls.find(({ roll }) => roll === draft.values.roll) ?? rolls[0];
  const one = (/** @type {typeof chosen} */ { roll, label, total }) =>
    pill([capital(label), total != null && h("small", {}, ` ${total}`)], roll === chosen.roll, () =>
      draft.set({ roll, faces: undefined, natural: undefined, further: "" }),
    );
  return { ...chosen, picker: rolls.length > 1 && pills("Which roll", rolls.map(one)) };
}

/** @param {Case} at @returns {Filled} */
function bonus(at) {
  const [{ roll, picker }, { draft }] = [chosenRoll(at), at];
  const { plus = "" } = draft.values;
  const usual = (/** @type {string} */ each) =>
    button(each, () => draft.set({ plus: each }), { "aria-pressed": String(each === plus) });
  const other = {
    ...draft.field("plus"),
    placeholder: "Other",
    "aria-label": "Another bonus",
    autocapitalize: "none",
  };
  const box = h("input", BONUSES.includes(plus) ? { ...other, value: "" } : other);
  return {
    fields: [picker, h("div", { class: "bonuses" }, BONUSES.map(usual), box)],
    command: /\d$/.test(plus.trim()) ? { type: "bonus", roll, plus: amountIn(plus) } : null,
    call: `Add ${plus.trim() || "it"}`,
  };
}

/** @param {Case} at @returns {Filled} */
function otherDie(at) {
  const [chosen, { draft }] = [chosenRoll(at), at];
  const { roll, picker, total, dice: sides = [], faces: shown = [] } = chosen;
  const { again, natural, further = "" } = draft.values;
  const dice = shown.length ? sides : []; // a roll that was given as a total has no faces
  const count = dice.length || 1;
  const boxes = draft.values.faces?.length === count ? draft.values.faces : Array(count).fill("");
  const numbers = numbersIn(boxes, dice);
  const box = (/** @type {number} */ n) => ({
    inputmode: "numeric",
    "data-focus": n === 0 && isAnAmount(chosen),
    oninput: (/** @type {any} */ event) =>
      draft.set({ faces: boxes.with(n, event.target.value), again: false }),
  });
  // Only the referee knows whether a face calls for further dice, and it says so by refusing the preview.
  const mayExplode =
    dice.length > 0 && (shown.length > dice.length || further !== "" || (numbers && at.isRefused));
  const furtherFaces = (further.match(/\d+/g) ?? []).map(Number);
  const given =
    numbers && (dice.length ? { faces: [...numbers, ...furtherFaces] } : { final: numbers[0], natural });
  const naturalPill = (/** @type {number} */ face) =>
    pill(`Natural ${face}`, natural === face, () =>
      draft.set({ natural: natural === face ? undefined : face }),
    );
  const plainRolls = at.table.fight.rulebook?.description.rolls_without_naturals ?? [];
  const mayBeNatural = !dice.length && sides.includes(20) && !plainRolls.includes(chosen.purpose ?? "");
  const now = dice.length
    ? `It shows ${shown.join(", ")}. What should it show?`
    : `It came to ${total}. What should it be?`;
  return {
    fields: [
      picker,
      (sides.length > 0 || isAnAmount(chosen)) && [h("p", {}, now), diceBoxes(boxes, dice, box)],
      mayExplode &&
        h("input", { ...draft.field("further"), placeholder: "Further dice", "aria-label": "Further dice" }),
      !isAnAmount(chosen) &&
        pills(
          "Or else",
          mayBeNatural && [1, 20].map(naturalPill),
          pill("Roll it again", Boolean(again), () => draft.set({ again: !again })),
        ),
    ],
    command: again ? { type: "reroll", roll } : given && { type: "correct", roll, ...given },
    call: again ? "Roll it again" : "Correct it",
  };
}

/** @param {Case} at @returns {Filled} */
function flag(at) {
  const { roll, picker } = chosenRoll(at);
  return { fields: picker, command: { type: "dispute", roll }, call: "Flag it" };
}

/** A player names a place by its roll, which is what a request is about. @param {Case} at */
function placeOf({ table, blow }) {
  return table.fight.isGm ? blow.id : `r${blow.rolls[0]}`;
}

/** This seat's choices in a blow, with all that could have been chosen. @param {Case} at
 * @returns {Answer<"/v1/fights/{id}/choices">["choices"] | undefined} */
function pastChoices({ table: { fight }, blow }) {
  const where = blow.rolls.length ? `r${blow.rolls[0]}` : `${blow.where}`;
  return fight.fetched(`${fight.path}/choices?${new URLSearchParams({ where })}`, `${fight.status.entry}`)
    ?.choices;
}

/**
 * One move out of some prompts' moves, with its fields.
 * @param {Case} at @param {"instead" | "missed"} slot Where in the draft it is kept.
 * @param {{prompt: Prompt, lists: Status["lists"], chosen?: Schemas["Answer"]}[]} offers
 */
function moveChooser({ table: { fight }, draft }, slot, offers) {
  const moves = offers.flatMap(({ prompt, lists, chosen }, n) =>
    movesOf(prompt).map((move) => {
      const presets = Object.entries(move.values ?? {});
      const wasPlayed =
        chosen?.option === move.option &&
        presets.every(([name, value]) => (chosen.values?.[name] ?? value) === value);
      const setting = { status: fight.status, lists, actor: prompt.fighter };
      return {
        key: `${n} ${move.key}`,
        move,
        setting,
        played: wasPlayed && /** @type {Values} */ (chosen.values ?? {}),
      };
    }),
  );
  const original = moves.find(({ played }) => played);
  const drafted = draft.values[slot] ?? { key: `${original?.key}`, values: original?.played || {} };
  const open = moves.find(({ key }) => key === drafted.key);
  const named = (/** @type {(typeof moves)[number]} */ { key, move, setting }) =>
    /** @type {[string, string]} */ ([key, `${fight.nameOf(setting.actor)}: ${move.label}`]);
  const oninput = (/** @type {any} */ event) =>
    draft.set({ [slot]: { ...drafted, key: event.target.value } });
  const picker = select({ value: open?.key ?? "", oninput, "aria-label": "Move" }, [
    ["", "Choose a move…"],
    ...moves.map(named),
  ]);
  if (!open) return { fields: picker, answer: null, call: "" };
  const { move, setting } = open;
  const values = legalValues(move, drafted.values, setting);
  const set = (/** @type {Values} */ changes) =>
    draft.set({ [slot]: { ...drafted, values: { ...drafted.values, ...changes } } });
  const choosing = { move, values, set, setting };
  const isAsPlayed =
    open === original &&
    JSON.stringify(values) === JSON.stringify(legalValues(move, open.played || {}, setting));
  return {
    fields: [
      picker,
      sortedParams(move).needed.map((param) => field(param, choosing)),
      optionalFields(choosing),
    ],
    answer: isComplete(move, values) && !isAsPlayed ? answerFor(move, values, setting.actor) : null,
    call: callOf(move, values, fight.status),
  };
}

/** @param {Case} at @returns {Filled} */
function otherChoice(at) {
  const choices = pastChoices(at);
  if (!choices?.length)
    return {
      fields: choices && h("p", {}, "There was no choice in this for you to change."),
      command: null,
      call: "Change it",
    };
  const { fields, answer, call } = moveChooser(at, "instead", choices);
  return {
    fields,
    command: answer && { type: "amend", where: placeOf(at), instead: answer },
    call: answer ? `${call} instead` : "Change it",
  };
}

/** @param {Case} at @param {ReturnType<typeof asFilledIn>} [said] What the form starts as. */
function wordChooser({ table, draft }, said) {
  const words = wordsFor(table.fight, { inThePast: true });
  const word = words.find(({ verb }) => verb === (draft.values.verb ?? said?.verb ?? "condition"));
  const picker = select(
    { ...draft.field("verb"), value: word?.verb, "aria-label": "Word" },
    words.map(({ verb }) => [verb, label(verb)]),
  );
  const values = draft.values.word ?? said?.values ?? {};
  const filled =
    word && wordForm(table.fight, word, values, (changes) => draft.set({ word: { ...values, ...changes } }));
  return { fields: [picker, filled?.fields], word: filled?.command ?? null };
}

/** @param {Case} at @returns {Filled} */
function otherWord(at) {
  // A ruling plays every word again, so the entry that now holds this one has it as it stands.
  const [{ fight }, entry] = [at.table, Math.min(...at.blow.entries)];
  const [given] = fight.fetched(`${fight.path}/entries?after=${entry - 1}&limit=1`)?.entries ?? [];
  if (!given) return { fields: null, command: null, call: "Say this instead" };
  const said = given.events.find(
    (/** @type {any} */ event) => event.type === "intervened" && event.entry === at.blow.word,
  );
  const { fields, word } = wordChooser(at, asFilledIn(fight, said?.command));
  return {
    fields,
    command: word && { type: "amend", where: placeOf(at), instead: word },
    call: "Say this instead",
  };
}

/** A fighter's forgotten action or reaction, or a forgotten word of the GM's. @param {Case} at @returns {Filled} */
function forgotten(at) {
  const [{ fight }, { blow, draft }] = [at.table, at];
  const { status, isGm, me } = fight;
  const actors = status.fighters.filter(({ id }) => isGm || me.plays.includes(id));
  const who = draft.values.who ?? actors.find(({ id }) => id === blow.actor)?.id ?? "";
  const picker = select({ ...draft.field("who"), value: who, "aria-label": "What was forgotten" }, [
    ["", "A condition, damage or healing"],
    ...actors.map(({ id, name }) => /** @type {[string, string]} */ ([id, `Something that ${name} did`])),
  ]);
  /** @param {Child} fields @param {Command | string | null} word */
  const inserting = (fields, word) => ({
    fields: [picker, fields],
    command: word ? { type: "insert", where: placeOf(at), word } : null,
    call: "Put it in",
  });
  if (!who) {
    const { fields, word } = wordChooser(at);
    return inserting(fields, word);
  }
  const offers = [
    ...((blow.option && pastChoices(at)) || []).map(({ prompt, lists }) => ({ prompt, lists })),
    ...status.out_of_turn.map((prompt) => ({ prompt, lists: status.lists })),
  ].filter(({ prompt }) => prompt.fighter === who);
  const { fields, answer } = moveChooser(at, "missed", offers);
  const line = draft.values.line?.trim();
  const typed = h("input", {
    ...draft.field("line"),
    placeholder: "Or type it, as in: use second wind",
    "aria-label": "Typed action",
  });
  return inserting([!line && offers.length > 0 && fields, typed], line ? `${who}: ${line}` : answer);
}
