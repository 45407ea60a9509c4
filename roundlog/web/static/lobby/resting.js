// Rests, for the whole party or for one character.

import { Refusal } from "../api.js";
import { askFor, button } from "./parts.js";

/** @param {Campaign} campaign @param {Character} [character] */
export function restButtons(campaign, character) {
  const { isGm, party, roster } = campaign;
  if (!isGm || !party.length) return [];
  const names = character ? [character.id] : [];
  return [
    roster.short_rests && button("Short rest…", () => shortRest(campaign, character)),
    button(
      roster.short_rests ? "Long rest" : "Rest",
      campaign.pressed(() => campaign.change({ type: "rest", names })),
    ),
  ];
}

/** @param {Campaign} campaign @param {Character} [character] */
function shortRest(campaign, character) {
  /** @type {Record<string, Schema>} */
  const properties = {
    hit_dice_to_spend: {
      type: "integer",
      minimum: 0,
      description: "Each spends up to this many, and stops at full HP.",
    },
  };
  // Among several, nobody could tell whose face is whose.
  if (character)
    properties.real_dice = {
      type: "string",
      examples: ["4 7"],
      description: "The faces that fell, if you rolled.",
    };

  /** @param {{hit_dice_to_spend?: number, real_dice?: string}} given */
  async function rest({ hit_dice_to_spend, real_dice }) {
    if (hit_dice_to_spend === undefined && !real_dice)
      throw new Refusal("bad_request", "", "", [
        { path: ["hit_dice_to_spend"], message: "Say how many, or 0 for none." },
      ]);
    if (real_dice && !/^[\d\s,]+$/.test(real_dice))
      throw new Refusal("bad_request", "", "", [
        { path: ["real_dice"], message: "Give a number for each die." },
      ]);
    const faces = real_dice?.match(/\d+/g)?.map(Number);
    const names = character ? [character.id] : [];
    return campaign.change({
      type: "rest",
      names,
      short: true,
      dice: faces?.length ?? hit_dice_to_spend,
      faces,
    });
  }

  askFor(`${character?.name ?? "The party"}: short rest`, "Rest", { properties }, rest);
}
