// What a player can arrange outside their turn: standing answers, automatic play, and the chime.

import { rulebook } from "../api.js";
import { chip, chipGroup, form } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { label } from "../common/wording.js";
import { openVerdict } from "../witness/verdict.js";
import { setChime, wantsChime } from "./nudge.js";

/** @param {import("./live-fight.js").LiveFight} fight */
export async function habits(fight) {
  const { description } = await rulebook(fight.status.rules);
  /** @type {string[]} */
  const standing = description.standing;
  const refusals = outlet();

  /** @param {Command} command */
  const send = (command) =>
    refusals.attempt(async () => {
      await fight.send(command);
      dialog.close();
    });

  /** @param {Fighter} fighter */
  function forFighter({ id, name, auto, always }) {
    const chips = ["", ...standing].map((value) =>
      chip(
        { type: "radio", name: "always", value, checked: value === (always[0] ?? "") },
        value ? `Always ${label(value).toLowerCase()}` : "Ask me",
      ),
    );
    const keep = () =>
      send({ type: "always", fighter: id, options: new FormData(fields).getAll("always").filter(Boolean) });
    const hand = () => send({ type: auto ? "manual" : "auto", who: id });
    /** @type {HTMLFormElement} */
    const fields = form(
      {},
      keep,
      h("h3", {}, name),
      standing.length > 0 && chipGroup("Standing answer", chips),
      h(
        "div",
        { class: "actions" },
        h("button", { type: "button", onclick: hand }, auto ? "Take back control" : "Play for me"),
        standing.length > 0 && h("button", { type: "submit" }, "Keep this answer"),
      ),
    );
    return fields;
  }

  const { witness } = fight;
  const dialog = openDialog(
    "Your seat",
    fight.status.fighters.filter(({ id }) => fight.me.plays.includes(id)).map(forFighter),
    chipGroup(
      "When it is your move",
      chip(
        { type: "checkbox", checked: wantsChime(), onchange: (event) => setChime(event.target.checked) },
        "Chime",
      ),
    ),
    h("h3", {}, "The dice"),
    h(
      "p",
      { class: "quiet" },
      "This page cuts the engine’s dice for you, and checks them at the end of the night.",
    ),
    h("button", { type: "button", onclick: () => witness && openVerdict(witness) }, "What it has witnessed"),
    refusals.element,
  );
}
