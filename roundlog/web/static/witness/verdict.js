// What the witness has to tell a player, and the GM's one control for it.

import { download, post } from "../api.js";
import { form, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { openDialog } from "../common/dialog.js";
import { fill, h, redrawn } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { counted } from "../common/wording.js";

/** @typedef {import("./witness.js").Witness} Witness */

/** A strip across the page, which is empty until there is a verdict. @param {Witness} witness @param {string} [fight] */
export function verdictStrip(witness, fight) {
  const element = h("div", { role: "status" });
  const draw = redrawn(element, (/** @type {{text: string, good: boolean}} */ { text, good }) =>
    h(
      "button",
      { type: "button", class: `verdict ${good ? "good" : "bad"}`, onclick: () => openVerdict(witness) },
      icon(good ? "tick" : "warning"),
      text,
    ),
  );
  witness.watchers.add(() => {
    const { alarm, fights } = witness;
    const { dice } = fights.find((each) => !fight || each.fight === fight) ?? {};
    if (alarm) draw([{ text: `This is not the history that you saw. ${alarm}`, good: false }]);
    else if (fights.some((each) => each.dice.faults.length))
      draw([{ text: "Your dice do not check out", good: false }]);
    else
      draw(dice?.tally.checked && !dice.waiting.length ? [{ text: "Your dice check out", good: true }] : []);
  });
  return element;
}

/** @param {Witness} witness */
export function openVerdict(witness) {
  const save = () => download(new Blob([witness.checkpoint]), "checkpoint.txt");
  const startAfresh = () => (witness.forget(), location.reload());
  openDialog(
    "What this page has witnessed",
    witness.alarm
      ? h(
          "p",
          { class: "carrying" },
          `${witness.alarm} The GM may have gone back to a backup, or be serving another log: ask. `,
          "Save your checkpoint first, since it is your proof.",
        )
      : h("p", {}, "The campaign’s history has only grown since this page first saw it."),
    h(
      "ul",
      { class: "listing" },
      witness.fights.map(({ title, fight, dice }) =>
        h("li", {}, h("div", {}, h("strong", {}, title ?? fight), findings(dice))),
      ),
    ),
    h(
      "div",
      { class: "actions" },
      h("button", { type: "button", onclick: save }, icon("save"), "Save my checkpoint"),
      witness.alarm && h("button", { type: "button", onclick: startAfresh }, "Accept the new history"),
    ),
  );
}

/** @param {import("./dice.js").Dice} dice */
function findings({ faults, tally: { checked, uncut, unseen, typed }, waiting, seeded }) {
  const rolls = (/** @type {number} */ count, /** @type {string} */ words) =>
    count > 0 && h("small", {}, `${words}: ${counted(count, "roll")}`);
  return [
    faults.slice(0, 5).map((fault) => h("span", { class: "loss" }, fault)),
    rolls(faults.length, "Wrong"),
    rolls(checked - faults.length, "Just as the secret gives"),
    rolls(uncut, "Of those checked, made before you had cut the dice"),
    rolls(waiting.length, "To be checked when the GM ends the night"),
    rolls(unseen, "Not checked, being behind the GM’s screen"),
    rolls(typed, "Not checked, being real dice or set by the GM"),
    !(checked + waiting.length + unseen + typed) && h("small", {}, "No dice have been rolled."),
    seeded && h("small", {}, "These dice were seeded, so they could be foreseen."),
  ];
}

export function endTheNight() {
  const refusals = outlet();
  async function reveal() {
    const { fights } = await post("campaign/close", {});
    const told = fights.length
      ? `The secret is revealed for ${counted(fights.length, "fight")}. Each player’s page now checks its dice.`
      : "Every secret was revealed already.";
    fill(content, h("p", { role: "status" }, told));
  }
  const content = form(
    {},
    () => refusals.attempt(reveal),
    h("p", {}, "This reveals the secret behind the dice so far, so that each player’s page can check them."),
    h(
      "p",
      { class: "quiet" },
      "A determined player could then work out your secret rolls. A fight that goes on gets a new secret.",
    ),
    refusals.element,
    submitButton("Reveal the dice"),
  );
  openDialog("End the night", content);
}
