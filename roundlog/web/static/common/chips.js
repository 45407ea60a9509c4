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

/** @param {Resource} resource */
export function resourcePips({ label, left, of }) {
  const count = of ? `${left} of ${of}` : `${left}`;
  const pips = of && of <= MOST_PIPS && left >= 0 && left <= of && "●".repeat(left) + "○".repeat(of - left);
  return h(
    "span",
    { class: "resource" },
    `${label} `,
    pips ? [h("b", { class: "pips", "aria-hidden": true }, pips), spoken(count)] : h("b", {}, count),
  );
}
