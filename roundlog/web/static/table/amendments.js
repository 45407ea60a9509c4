// Putting a blow right: the GM rules on it, and a player asks the GM to.

import { get } from "../api.js";
import { chip, chipGroup, foot, form, labelled, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { capital, label } from "../common/wording.js";
import { optionsOf, parameters } from "./decision.js";
import { gmWord } from "./gm-word.js";
import { correctionBoxes } from "./number-pad.js";
import { previewer } from "./previews.js";

/**
 * @typedef {import("./live-fight.js").LiveFight} LiveFight
 * @typedef {{chosen: {fighter: string, option: string, values?: import("./decision.js").Values}, prompt: Prompt, lists: Status["lists"]}} PastChoice
 */

/** What was wrong with a blow, as a button for each thing that this seat can do about it.
 * @param {LiveFight} fight @param {Blow} blow */
export function remedies(fight, blow) {
  const { role, plays } = fight.me;
  if (role === "spectator") return null;
  const [isGm, isWord, refusals] = [role === "gm", /^e\d+$/.test(blow.id), outlet()];
  const rolls = blow.rolls.flatMap((number) => fight.history.rolls.get(number) ?? []);
  const where = isWord ? blow.id.slice(1) : blow.where;
  const involved = [blow.actor, ...blow.targets].filter((id) => id !== null);
  const hasChoice =
    !isWord && blow.option && (isGm ? where : rolls.length && involved.some((id) => plays.includes(id)));
  /** @type {[unknown, string, () => unknown][]} */
  const offers = [
    [rolls.some((roll) => roll.faces?.length), "The die", () => otherDie(fight, blow, rolls)],
    [rolls.length, "A bonus", () => bonus(fight, blow, rolls)],
    [hasChoice, "The target or action", () => otherChoice(fight, blow)],
    [
      isGm && isWord,
      "Another word",
      () => gmWord(fight, { title: "Say this instead", as: (instead) => ({ type: "amend", where, instead }) }),
    ],
    [
      isGm && isWord,
      "Erase it",
      () => confirm(fight, "Erase this word", blow, { type: "erase", entry: Number(where) }),
    ],
    [isGm ? where : rolls.length, "Something before it", () => forgottenWord(fight, blow, where)],
    [isGm, "Go back to here", () => goBack(fight, blow)],
  ];
  const buttons = offers
    .filter(([applies]) => applies)
    .map(([, text, open]) =>
      h("button", { type: "button", onclick: () => refusals.attempt(async () => open()) }, text),
    );
  const name = isGm ? "Put it right" : "Ask the GM to change";
  return (
    buttons.length > 0 &&
    h(
      "div",
      { class: "remedies", role: "group", "aria-label": name },
      h("small", {}, name),
      buttons,
      refusals.element,
    )
  );
}

/** @param {LiveFight} fight @param {Blow} blow @param {Rolled[]} rolls */
function otherDie(fight, blow, rolls) {
  const holder = h("fieldset");
  /** @type {ReturnType<typeof correctionBoxes>} */
  let faces;
  const seen = rolls.filter((roll) => roll.faces?.length);
  const which = rollPicker(fight, seen, () => {
    faces = correctionBoxes(which.roll());
    fill(holder, h("legend", {}, "The faces that it should show"), faces.element);
  });
  const again = chip(
    { type: "checkbox", oninput: () => (holder.hidden = holder.disabled = !holder.disabled) },
    "Roll it again",
  );
  which.changed();
  const command = () => {
    const { roll } = which.roll();
    return holder.disabled ? { type: "reroll", roll } : { type: "correct", roll, faces: faces.read() };
  };
  ask(fight, "The die was wrong", blow, command, which.element, holder, h("div", { class: "chips" }, again));
  holder.querySelector("input")?.focus();
}

/** @param {LiveFight} fight @param {Blow} blow @param {Rolled[]} rolls */
function bonus(fight, blow, rolls) {
  const which = rollPicker(fight, rolls);
  const pattern = String.raw`\s*[+\-]?(\d{1,6}|\d*[dD]\S+)\s*`;
  const plus = h("input", { required: true, pattern, placeholder: "+2 or +1d4", autocapitalize: "none" });
  const name = h("input", { maxlength: 100, placeholder: "e.g. bless" });
  const command = () => ({
    type: "bonus",
    roll: which.roll().roll,
    plus: /d/i.test(plus.value) ? plus.value.trim() : Number(plus.value),
    name: name.value,
  });
  const fields = h("div", { class: "fields" }, labelled("Add", plus), labelled("For", name));
  ask(fight, "A bonus was forgotten", blow, command, which.element, fields);
  plus.focus();
}

/** @param {LiveFight} fight @param {Blow} blow @param {string | null} where */
function forgottenWord(fight, blow, where) {
  const [roll] = blow.rolls;
  /** @param {Command | string} word @returns {Command} */
  const as = (word) =>
    fight.me.role === "gm"
      ? { type: "insert", where, word }
      : { type: "dispute", roll, wants: { type: "insert", where: `r${roll}`, word } };
  return gmWord(fight, { verb: "condition", title: `Before ${blow.title}`, as });
}

/** @param {LiveFight} fight @param {Blow} blow */
async function otherChoice(fight, blow) {
  const where = blow.rolls.length ? `r${blow.rolls[0]}` : String(blow.where);
  /** @type {{choices: PastChoice[]}} */
  const { choices } = await get(`${fight.path}/choices?${new URLSearchParams({ where })}`);
  const title = "Something else was meant";
  if (!choices.length) return openDialog(title, h("p", {}, "There was no choice in this for you to change."));
  const holder = h("div");
  /** @type {() => Command} */
  let command;
  let asPlayed = "";
  const isNews = () => JSON.stringify(command()) !== asPlayed;
  const ending = closing(fight, () => (holder.querySelector("form:valid") && isNews() ? command() : null));

  /** @param {PastChoice} choice @param {import("./decision.js").Option} option */
  function open({ chosen }, option) {
    const draft = { values: { ...(chosen.values ?? {}) } };
    const fields = parameters(option, draft, () => ending.send(dialog, command()));
    fields.lastElementChild?.replaceWith(...ending.elements);
    fill(holder, fields);
    command = () => ({
      type: "amend",
      where,
      instead: { type: "answer", fighter: chosen.fighter, option: option.name, values: draft.values },
    });
    fields.dispatchEvent(new Event("input")); // so that the draft holds just this option's values
  }

  const groups = choices.map((choice, place) => {
    const options = optionsOf(choice.prompt, { ...fight.status, lists: choice.lists });
    const chips = options.map((option) => {
      const checked = !place && option.name === choice.chosen.option;
      if (checked) {
        open(choice, option);
        asPlayed = JSON.stringify(command());
      }
      return chip(
        { type: "radio", name: "instead", checked, oninput: () => open(choice, option) },
        label(option.name),
      );
    });
    return chipGroup(`${fight.nameOf(choice.chosen.fighter)}’s ${choice.prompt.purpose}`, chips);
  });
  const dialog = openDialog(title, h("blockquote", {}, blow.text), groups, holder);
  ending.submit.disabled = Boolean(asPlayed);
  dialog.addEventListener("input", () => (ending.submit.disabled = holder.hasChildNodes() && !isNews()));
  ending.watch(dialog);
}

/** @param {LiveFight} fight @param {Blow} blow */
function goBack(fight, blow) {
  const to = blow.entries.at(-1) ?? 1;
  if (blow.before && to === fight.history.entries.at(-1)?.head) {
    const note = `This is part of the latest entry, ${to}, so play goes back to before all that it holds.`;
    const command = { type: "undo", to: blow.before };
    return confirm(fight, "Go back to here", blow, command, h("p", { class: "quiet" }, note));
  }
  const shared = fight.history.entries[to - 1].blows.slice(0, -1).some(({ id }) => id === blow.id);
  const note = shared && `Play goes back to the end of entry ${to}, which holds what followed this too.`;
  confirm(fight, "Go back to here", blow, { type: "undo", to }, note && h("p", { class: "quiet" }, note));
}

/** @param {LiveFight} fight @param {string} title @param {Blow} blow @param {Command} command @param {Child} [note] */
function confirm(fight, title, blow, command, note) {
  ask(fight, title, blow, () => command, note);
}

/** @param {LiveFight} fight @param {string} title @param {Blow} blow @param {() => Command} command @param {...Child} content */
function ask(fight, title, blow, command, ...content) {
  const ending = closing(fight, () => (fields.matches(":valid") ? command() : null));
  /** @type {HTMLFormElement} */
  const fields = form({}, () => ending.send(dialog, command()), content, ending.elements);
  const dialog = openDialog(title, h("blockquote", {}, blow.text), fields);
  ending.watch(dialog);
}

/** What every form ends with. A player gets no preview, since it could show what is hidden.
 * @param {LiveFight} fight @param {() => Command | null} command */
function closing(fight, command) {
  const [refusals, reason] = [outlet(), h("input", { maxlength: 4000 })];
  const preview = fight.me.role === "gm" ? previewer(fight, command) : null;
  const submit = submitButton(preview ? "Confirm" : "Ask the GM");

  /** @param {HTMLDialogElement} dialog @param {Command} wanted */
  const send = (dialog, wanted) =>
    refusals.attempt(async () => {
      const roll = wanted.roll ?? Number(String(wanted.where).slice(1));
      if (preview) await fight.send({ ...wanted, reason: reason.value }, { expect: await preview.entry() });
      else await fight.send({ type: "dispute", roll, reason: reason.value, wants: wanted }, {});
      dialog.close();
    });
  return {
    elements: [labelled("Reason", reason), foot(preview?.element, refusals.element, submit)],
    submit,
    send,
    watch: (/** @type {HTMLDialogElement} */ dialog) => preview?.watch(dialog),
  };
}

/** @param {LiveFight} fight @param {Rolled[]} rolls @param {() => void} [changed] */
function rollPicker(fight, rolls, changed = () => {}) {
  let chosen = rolls[0];
  const chips = rolls.map((roll) => {
    const oninput = () => ((chosen = roll), changed());
    const text = `${fight.nameOf(roll.fighter)}’s ${roll.purpose}`;
    return chip(
      { type: "radio", name: "roll", checked: roll === chosen, oninput },
      `${capital(text)}, r${roll.roll}`,
    );
  });
  return { element: rolls.length > 1 && chipGroup("Roll", chips), roll: () => chosen, changed };
}
