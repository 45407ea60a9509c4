// Effects as chips, and resources as pips.

import { h, spoken } from "./dom.js";

const MOST_PIPS = 6;

/** @param {Chip} chip @param {() => unknown} [open] With it, the chip is a button. */
export function effectChip(chip, open) {
  const face = [
    chip.concentration && h("span", { role: "img", "aria-label": "Concentrating on" }, "◎ "),
    chip.label,
  ];
  const attributes = { class: `tag effect ${chip.tone || "warn"}`, title: effectTerms(chip).join(". ") };
  return open
    ? h("button", { type: "button", ...attributes, onclick: open }, face)
    : h("span", attributes, face);
}

/** What an effect does, where it came from and when it ends. @param {Chip} chip */
export function effectTerms({ does, source, ends }) {
  return [does, source && `from ${source}`, ends].filter(Boolean).map(String);
}

/** Resources side by side. Those of one group, such as slots, share its name. @param {Resource[]} resources */
export function resourceList(resources) {
  const groups = new Set(resources.map(({ group }) => group));
  return [...groups].map((name) => {
    const members = resources.filter(({ group }) => group === name);
    if (!name || name === "turn" || members.length === 1) return members.map(resourcePips);
    const each = members.map((member, n) => [
      n > 0 && " · ",
      h("span", { title: member.label }, spoken(member.label), pips(member)),
    ]);
    return h("span", { class: "resource" }, `${name} `, each);
  });
}

/** @param {Resource} resource */
export function resourcePips(resource) {
  return h("span", { class: "resource" }, `${resource.label} `, pips(resource));
}

/** @param {Resource} resource */
function pips({ left, of }) {
  const count = of ? `${left} of ${of}` : `${left}`;
  if (!of || of > MOST_PIPS || left < 0 || left > of) return h("b", {}, count);
  return [
    h("b", { class: "pips", "aria-hidden": true }, "●".repeat(left) + "○".repeat(of - left)),
    spoken(count),
  ];
}
