// One blow: how it was worked out, and putting it right. The GM rules, and a player asks the GM to.

import { h } from "../common/dom.js";
import { kept } from "../common/redraw.js";
import { outlet } from "../forms/outlet.js";
import { framed, pill, pills, sendButton } from "./parts.js";
import { Previewer } from "./preview.js";
import { remediesFor } from "./remedies.js";

/** Such as "Round 1 · Thorn misses Goblin 2, 13 against AC 15". @param {Blow} blow */
export function blowSummary({ kind, round, subject, deed, detail, text }) {
  const words = [[subject, deed].filter(Boolean).join(" ") || text, detail].filter(Boolean).join(", ");
  return round && kind !== "round" ? `Round ${round} · ${words}` : words;
}

/** @param {import("./table.js").Table} table @param {string} id @returns {import("./table.js").Panel} */
export function blowPanel(table, id) {
  const { fight } = table;
  const [refusals, preview] = [outlet(), new Previewer(fight)];
  const draft = table.draft(`blow ${id}`, /** @type {import("./remedies.js").Slip} */ ({}));

  /** @param {Blow} blow @param {Command} command @param {{expect?: number}} tie */
  const send = (blow, command, tie) =>
    refusals.attempt(async () => {
      const { reason = "" } = draft.values;
      const roll = command.roll ?? blow.rolls[0];
      const asking = command.type === "dispute" ? command : { type: "dispute", roll, wants: command };
      await fight.send({ ...(fight.isGm ? command : asking), reason }, tie);
      draft.clear();
      table.close();
    });

  function view() {
    const blow = fight.blows.find((each) => each.id === id);
    if (!blow) return framed(table, { title: "Put it right" }, h("p", {}, "That blow is no longer in play."));
    const remedies = remediesFor({ table, blow, draft, isRefused: preview.isRefused });
    const remedy = remedies.find(({ name }) => name === draft.values.remedy) ?? remedies.at(0);
    const working = h(
      "details",
      { class: "worked", open: remedy ? null : true, "data-key": "working" },
      h("summary", {}, "How it was worked out"),
      h(
        "ul",
        {},
        blow.working.map(({ text }) => h("li", {}, text)),
      ),
    );
    if (!remedy) return framed(table, { title: "This blow", subtitle: blowSummary(blow) }, working);
    const { fields, command, call } = remedy.fill();
    // A player gets no preview, since it could show what is hidden.
    const tie = fight.isGm ? preview.tieFor(command) : command && {};
    const seen = fight.isGm
      ? command?.type === "undo"
        ? "Everyone sees this, and Redo takes it back."
        : "Everyone sees this ruling, and you can take it back."
      : "Play goes on until the GM answers.";
    return framed(
      table,
      {
        title: fight.isGm ? "Put it right" : "Ask the GM",
        subtitle: blowSummary(blow),
        submit: () => command && tie && send(blow, command, tie),
        foot: [
          kept(refusals.element),
          h("p", {}, seen),
          sendButton(fight.isGm ? call : "Ask the GM", Boolean(tie)),
        ],
      },
      pills(
        "What was wrong",
        remedies.map(({ name }) => pill(name, name === remedy.name, () => draft.set({ remedy: name }))),
      ),
      h("div", { class: "stack", "data-key": remedy.name }, fields),
      h("input", {
        ...draft.field("reason"),
        class: "reason",
        maxlength: 4000,
        placeholder: "Why (optional)",
        "aria-label": "Why",
      }),
      fight.isGm && preview.view(command),
      blow.working.length > 0 && working,
    );
  }

  return { key: `blow ${id}`, blow: id, view };
}
