// A stat block or a character sheet, laid out as its rule system describes it.

import { h } from "./dom.js";

/**
 * @param {StatBlock} block
 * @param {{beside?: Child, under?: Child}} [extras] What goes beside the name, and under it.
 */
export function statBlock({ name, subtitle, figures, abilities, sections }, extras = {}) {
  return h(
    "article",
    { class: "stat-block" },
    name && h("header", {}, h("h2", { tabindex: -1 }, name), extras.beside),
    subtitle && h("p", { class: "subtitle" }, subtitle),
    extras.under,
    figureList("figures", figures),
    figureList("abilities", abilities),
    sections?.map(
      ({ heading, entries = [] }) =>
        entries.length > 0 &&
        h("section", {}, heading && h("h3", { class: "caption" }, heading), entries.map(feature)),
    ),
  );
}

/** @param {string} kind @param {StatBlock["figures"]} [figures] */
function figureList(kind, figures = []) {
  const pairs = figures.map(({ label, value }) => h("div", {}, h("dt", {}, label), h("dd", {}, value)));
  return pairs.length > 0 && h("dl", { class: kind }, pairs);
}

/** @param {Schemas["Feature"]} feature */
function feature({ name, figures, text, tag }) {
  return h(
    "p",
    { class: "feature" },
    h("b", {}, figures || text ? `${name}.` : name),
    [figures, text].map((part) => part && [" ", h("span", {}, part)]),
    tag && [" ", h("span", { class: "tag" }, tag)],
  );
}
