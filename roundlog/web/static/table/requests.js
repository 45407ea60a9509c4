// Rulings that need only a yes: answering a player's request, and taking a ruling back.

import { h } from "../common/dom.js";
import { kept } from "../common/redraw.js";
import { outlet } from "../forms/outlet.js";
import { blowPanel, blowSummary } from "./blow.js";
import { button, framed, sendButton } from "./parts.js";
import { Previewer } from "./preview.js";

/** @typedef {import("./table.js").Table} Table */

/** @param {Table} table @param {{title: string, about: string, command: string, blow: string}} ruling
 * @returns {import("./table.js").Panel} */
export function confirmPanel(table, { title, about, command, blow }) {
  const [refusals, preview] = [outlet(), new Previewer(table.fight)];

  function view() {
    const tie = preview.tieFor(command);
    const submit = () =>
      tie && refusals.attempt(() => table.fight.send(command, tie).then(() => table.close()));
    const foot = [
      kept(refusals.element),
      h("p", {}, "Later play and later rulings stay."),
      sendButton(title, Boolean(tie)),
    ];
    return framed(table, { title, subtitle: about, foot, submit }, preview.view(command));
  }

  return { key: `confirm ${command}`, blow, view };
}

/** @param {Table} table @param {Schemas["Request"]} request @returns {import("./table.js").Panel} */
export function requestPanel(table, { id, roll, text, wants, blow: blowId }) {
  const { fight } = table;
  const [refusals, preview] = [outlet(), new Previewer(fight)];
  const why = table.draft(`request ${id}`, { reason: "" });

  /** @param {string} type @param {{expect?: number}} tie */
  const answer = (type, tie) =>
    refusals.attempt(async () => {
      await fight.send({ type, roll, request: id, reason: why.values.reason }, tie);
      why.clear();
      table.close();
    });

  function view() {
    const blow = fight.blows.find((each) => each.id === blowId);
    if (!fight.story.requests?.some((each) => each.id === id))
      return framed(table, { title: text }, h("p", {}, "This request is no longer open."));
    const accept = wants ? { type: "accept", roll, request: id } : null;
    const tie = preview.tieFor(accept);
    const foot = [
      kept(refusals.element),
      h("input", {
        ...why.field("reason"),
        maxlength: 4000,
        placeholder: "Why (optional)",
        "aria-label": "Why",
      }),
      button(wants ? "Say no" : "It stands", () => answer("refuse", {})),
      wants
        ? sendButton("Say yes", Boolean(tie))
        : button("Put it right…", () => table.open(blowPanel(table, `${blowId}`)), { class: "primary" }),
    ];
    const frame = {
      title: "A request",
      subtitle: blow && blowSummary(blow),
      foot,
      submit: () => tie && answer("accept", tie),
    };
    return framed(table, frame, h("blockquote", {}, text), preview.view(accept));
  }

  return { key: `request ${id}`, blow: `${blowId}`, view };
}

/** @param {Table} table @param {Schemas["Request"]} request @returns {import("./table.js").Panel} */
export function withdrawPanel(table, { id, roll, text, blow }) {
  const refusals = outlet();
  const submit = () =>
    refusals.attempt(() =>
      table.fight.send({ type: "withdraw", roll, request: id }, {}).then(() => table.close()),
    );

  function view() {
    const foot = [kept(refusals.element), sendButton("Withdraw it", true)];
    return framed(table, { title: "Your request", foot, submit }, h("blockquote", {}, text));
  }

  return { key: `withdraw ${id}`, blow: `${blow}`, view };
}
