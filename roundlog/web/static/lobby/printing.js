// A sheet as its rulebook would print it, under the campaign's own rules.

import { post } from "../api.js";
import { statBlock } from "../common/stat-block.js";
import { at } from "./campaign.js";
import { lookup } from "./lookup.js";
import { whyNot } from "./parts.js";

/** @param {string} rules @param {Sheet} sheet @returns {Promise<Printed>} */
export function printed(rules, sheet) {
  return post(at("campaign/stat-block", { rules }), { sheet });
}

/** Gives a view of one sheet at a time. @param {Campaign} campaign */
export function printer(campaign) {
  const find = lookup((/** @type {string} */ rules, /** @type {Sheet} */ sheet, /** @type {number} */ _) =>
    printed(rules, sheet),
  );
  /** @param {string} rules @param {Sheet} sheet @param {Parameters<typeof statBlock>[1]} [extras] */
  return (rules, sheet, extras) => {
    const found = find(rules, sheet, campaign.version);
    // Another sheet's figures must never stand under this one's name and buttons.
    const block = !found.refusal && found.value?.block.name === sheet.name && found.value?.block;
    return [statBlock(block || { name: sheet.name }, extras), whyNot(found)];
  };
}
