// What the witness has to tell a player, and the GM's one control for it.

import { download, post } from "../api.js";
import { chip, form, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { live } from "../common/redraw.js";
import { counted } from "../common/wording.js";

/** @typedef {import("./witness.js").Witness} Witness */

/** A strip across the page, which is empty until there is a verdict. @param {Witness} witness @param {string} [fight] */
export function verdictStrip(witness, fight) {
  /** @param {"good" | "bad" | "unsure"} tone @param {string} text */
  const strip = (tone, text) =>
    h(
      "button",
      { type: "button", class: `verdict ${tone}`, onclick: () => openVerdict(witness) },
      icon(tone === "good" ? "tick" : "warning"),
      text,
    );

  function verdict() {
    const { alarm, fights, hasLost } = witness;
    const { dice } = fights.find((each) => !fight || each.fight === fight) ?? {};
    if (alarm) return strip("bad", `This is not the history that you saw. ${alarm}`);
    if (fights.some((each) => each.dice.faults.length)) return strip("bad", "Your dice do not check out");
    if (hasLost) return strip("unsure", "This browser has lost what it witnessed");
    return dice?.tally.checked && !dice.waiting.length ? strip("good", "Your dice check out") : null;
  }

  return live(() => h("div", { role: "status" }, verdict()));
}

/** @param {Witness} witness */
export function openVerdict(witness) {
  const save = () => download(new Blob([witness.checkpoint]), "checkpoint.txt");
  const startAfresh = () => (witness.forget(), location.reload());
  openDialog(
    "What this page has witnessed",
    witness.hasLost &&
      h(
        "p",
        { class: "carrying" },
        "The browser deleted this site’s records, as Safari does after a week without a visit. You still have ",
        "your seat, but this page can vouch only for what it sees from now on. To keep proof of a night, save ",
        "your checkpoint when it ends.",
      ),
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
  witness.acceptLoss();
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
  let hiddenToo = false;
  async function reveal() {
    const { fights } = await post(`campaign/${hiddenToo ? "unveil" : "close"}`, {});
    const told = fights.length
      ? `The secret is revealed for ${counted(fights.length, "fight")}. Each player’s page now checks its dice.`
      : "Every secret was revealed already.";
    fill(content, h("p", { role: "status" }, told));
  }
  const content = form(
    {},
    () => refusals.attempt(reveal),
    h("p", {}, "This reveals the secret behind the dice so far, so that each player’s page can check them."),
    h("p", { class: "quiet" }, "Your secret rolls stay secret. A fight that goes on gets a new secret."),
    chip({ type: "checkbox", onchange: () => (hiddenToo = !hiddenToo) }, "Reveal my secret rolls too"),
    refusals.element,
    submitButton("Reveal the dice"),
  );
  openDialog("End the night", content);
}
