// How a fight that is being put together is likely to go.

import { post } from "../api.js";
import { cause } from "../common/advice.js";
import { h } from "../common/dom.js";
import { counted, listed, percent } from "../common/wording.js";
import { lookup } from "./lookup.js";

const PAUSE_MS = 500;
const WORTH_TELLING = 0.005;
const MOST_FATES = 4;

/** @typedef {Answer<"/v1/campaign/chance", "post">} Simulation */

/** Gives a view of the chances in a file, which is null while a side is empty. @param {Campaign} campaign */
export function forecast(campaign) {
  const find = lookup(
    async (/** @type {FightFile | null} */ file, /** @type {number} */ _) =>
      file && /** @type {Simulation} */ (await post("campaign/chance", file)),
    PAUSE_MS,
  );
  /** @param {FightFile | null} file @param {string} side The party's. */
  return (file, side) => {
    const { value, refusal, isStale } = find(file && { ...file, title: undefined }, campaign.version);
    const unready =
      file && isStale ? "Working out the chances…" : "The chances show here once both sides are ready.";
    const why = refusal && refusal.code !== "bad_fight_file" ? cause(refusal.message) : unready;
    return h(
      "div",
      { class: "forecast", role: "status", "aria-label": "Chances", "aria-busy": isStale },
      file && value && !refusal ? told(value, side) : h("small", {}, why),
    );
  };
}

/** @param {Simulation} simulation @param {string} side */
function told({ chances, mean_rounds, fighters }, side) {
  const risks = fighters
    .filter((each) => each.side === side && each.falls.share >= WORTH_TELLING)
    .sort((one, other) => other.dies.share - one.dies.share || other.falls.share - one.falls.share)
    .slice(0, MOST_FATES)
    .map(
      ({ name, falls, dies }) =>
        `${name} falls ${percent(falls.share)}${dies.share >= WORTH_TELLING ? `, dies ${percent(dies.share)}` : ""}`,
    );
  const length = mean_rounds !== null && `, in about ${counted(Math.round(mean_rounds), "round")}`;
  return [
    h("p", {}, h("b", {}, percent(chances[side]?.share ?? 0)), " that the heroes win", length),
    h("small", {}, risks.join(" · ") || "None of them is likely to fall"),
    leftOut(fighters),
  ];
}

/** What the tactics never used. Copies with the same list share a line. @param {Simulation["fighters"]} fighters */
function leftOut(fighters) {
  const idle = fighters.filter(({ unused }) => unused?.length);
  const lines = [...new Set(idle.map(({ unused }) => unused?.join(", ")))].map((powers) => {
    const names = idle.filter(({ unused }) => unused?.join(", ") === powers).map(({ name }) => name);
    return h("li", {}, h("b", {}, listed(names, 2)), `: ${powers}`);
  });
  const summary = h("summary", {}, "This leaves out what the tactics never used");
  return lines.length > 0 && h("details", {}, summary, h("ul", {}, lines));
}
