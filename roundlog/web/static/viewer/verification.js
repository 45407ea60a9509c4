// What `roundlog verify` found. The browser checks nothing itself, and says so.

import { advice, cause } from "../common/advice.js";
import { h } from "../common/dom.js";
import { icon, tool } from "../common/icons.js";
import { counted } from "../common/wording.js";

/** @param {NonNullable<Verification>} verification @param {() => void} onclick */
export function seal({ ok, faults }, onclick) {
  return ok
    ? tool("tick", "No faults found", { class: "bare seal sound", onclick })
    : tool("warning", `${counted(faults.length, "fault")} found`, { class: "bare seal faulty", onclick });
}

/** @param {NonNullable<Verification>} verification @param {(seq: number) => void} seek */
export function findings({ faults, fights: [fight] }, seek) {
  const faulty = faults.map(({ entry, message, detail }) =>
    h(
      "li",
      { class: "faulty" },
      icon("warning"),
      h("p", {}, h("b", {}, cause(message)), " ", cause(detail)),
      entry && h("button", { type: "button", onclick: () => seek(entry) }, "Show"),
    ),
  );
  const passed = [
    fight?.entries && `The hashes of ${counted(fight.entries, "entry", "entries")} form an unbroken chain.`,
    fight?.entries && fight.replayed && "The rules, played again, give the same results for them.",
    fight?.rolls && `The revealed secret accounts for ${counted(fight.rolls, "engine roll")}.`,
  ].flatMap((text) => (text ? h("li", { class: "sound" }, icon("tick"), h("p", {}, text)) : []));
  const trusted = (fight?.unchecked ?? []).map(({ message }) =>
    h("li", {}, icon("more"), h("p", {}, advice(message) || cause(message))),
  );
  return [
    section("Faults", faulty),
    section("Checked", passed),
    section("Taken on trust", trusted),
    h(
      "p",
      { class: "quiet" },
      "This is the word of whoever made this page. To check for yourself, ask the GM for an export: ",
      "the manual’s page on trust says how.",
    ),
  ];
}

/** @param {string} title @param {HTMLElement[]} items */
function section(title, items) {
  return items.length > 0 && h("section", {}, h("h2", {}, title), h("ul", { class: "findings" }, items));
}
