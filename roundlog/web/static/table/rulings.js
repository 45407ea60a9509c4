// Disputing a roll, and ruling on one.

import { chip, chipGroup, foot, form, labelled, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { openDialog } from "../common/dialog.js";
import { h, redrawn } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { told } from "../common/story.js";
import { capital, sender } from "../common/wording.js";
import { correctionBoxes } from "./number-pad.js";
import { previewer } from "./previews.js";

/** @typedef {import("./live-fight.js").LiveFight} LiveFight */

/** @param {LiveFight} fight @param {number} roll */
export function dispute(fight, roll) {
  const [refusals, reason] = [
    outlet(),
    h("input", { maxlength: 4000, placeholder: "e.g. the die was cocked" }),
  ];
  const send = async () => {
    await fight.send({ type: "dispute", roll, reason: reason.value });
    dialog.close();
  };
  const dialog = openDialog(
    `Dispute r${roll}`,
    quoted(fight, roll),
    form(
      {},
      () => refusals.attempt(send),
      labelled(
        "Reason",
        reason,
        "Everyone sees it, and it stays on the record. Play goes on until the GM rules.",
      ),
      refusals.element,
      submitButton("Dispute this roll"),
    ),
  );
}

/** @param {LiveFight} fight @param {number} roll */
export function rule(fight, roll) {
  const [refusals, reason] = [outlet(), h("input", { maxlength: 4000 })];
  const faces = correctionBoxes(fight.history.rolls.get(roll));
  const correction = h(
    "fieldset",
    { hidden: true, disabled: true },
    h("legend", {}, "The faces that it should show"),
    faces.element,
  );
  const verdict = () => String(new FormData(fields).get("verdict"));
  const challenges = fight.status.disputes.filter((each) => each.roll === roll);
  const asking = challenges.find((each) => each.wants);
  const command = () => ({
    type: verdict(),
    roll,
    ...(verdict() === "correct" && { faces: faces.read() }),
    ...(verdict() === "accept" && { sender: asking?.by }),
  });
  const preview = previewer(fight, () => (fields.matches(":valid") ? command() : null));
  const send = async () => {
    await fight.send({ ...command(), reason: reason.value }, { expect: await preview.entry() });
    dialog.close();
  };
  const verdicts = [...(asking ? ["accept"] : []), "uphold", "reroll", "correct"].map((value, n) =>
    chip({ type: "radio", name: "verdict", value, checked: !n }, capital(value)),
  );
  /** @type {HTMLFormElement} */
  const fields = form(
    { oninput: () => (correction.hidden = correction.disabled = verdict() !== "correct") },
    () => refusals.attempt(send),
    chipGroup("Ruling", verdicts),
    correction,
    labelled("Reason", reason),
    foot(preview.element, refusals.element, submitButton("Give the ruling")),
  );
  const dialog = openDialog(
    `Rule on r${roll}`,
    quoted(fight, roll),
    challenges.map((each) => h("p", {}, challenge(fight, each))),
    fields,
  );
  preview.watch(dialog);
}

/** The disputes that wait for a ruling. @param {LiveFight} fight */
export function openDisputes(fight) {
  const element = h("ul", { class: "disputes", "aria-label": "Open disputes" });
  const refusals = outlet();
  /** @param {string} text @param {Command} command */
  const answer = (text, command) =>
    h("button", { type: "button", onclick: () => refusals.attempt(() => fight.send(command)) }, text);
  const draw = redrawn(element, (/** @type {Disputed & {told: Child}} */ each) =>
    h(
      "li",
      {},
      icon("flag"),
      h("p", {}, each.told),
      fight.me.role === "gm" &&
        h(
          "div",
          {},
          each.wants && answer("Accept", { type: "accept", roll: each.roll, sender: each.by }),
          each.wants && answer("Refuse", { type: "uphold", roll: each.roll }),
          h("button", { type: "button", onclick: () => rule(fight, each.roll) }, "Rule"),
        ),
    ),
  );
  // The status can come before the entry that tells what is asked for.
  const withItsLine = (/** @type {Disputed} */ each) => ({ ...each, told: challenge(fight, each) });
  const show = () => (refusals.expire(), draw(fight.status.disputes.map(withItsLine)));
  return { element: h("div", { class: "disputing" }, element, refusals.element), show };
}

/** Only the GM is shown what a dispute asks for. @param {LiveFight} fight @param {Disputed} dispute */
function challenge({ history }, { by, roll, reason, wants }) {
  const asked = (/** @type {Happening} */ event) =>
    event.type === "disputed" && event.roll === roll && event.by === by;
  const line = wants && history.entries.findLast((entry) => entry.events.some(asked))?.lines[0];
  if (line) return line.text;
  return [h("b", {}, `${capital(sender(by))} disputes r${roll}`), reason && `: “${reason}”`];
}

/** The latest telling of a roll. @param {LiveFight} fight @param {number} roll */
function quoted({ history }, roll) {
  const line = history.workingOf(roll);
  return line && h("blockquote", {}, told(line, []));
}
