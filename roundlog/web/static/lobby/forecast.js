// How a fight that is being put together is likely to go.

import { Refusal, post } from "../api.js";
import { cause } from "../common/advice.js";
import { fill, h } from "../common/dom.js";
import { counted, percent } from "../common/wording.js";

const PAUSE_MS = 400;
const WORTH_TELLING = 0.005;
const MOST_FATES = 6;

/**
 * @typedef {{share: number}} Chance
 * @typedef {{chances: Record<string, Chance>, mean_rounds: number | null, fighters: {id: string, name: string, side: string, falls: Chance, dies: Chance}[]}} Simulation
 */

export function forecast() {
  const element = h("div", { class: "forecast", role: "status", "aria-label": "Chances" });
  /** @type {object | null} */
  let wanted = null;
  let [asked, timer, working] = ["", 0, false];

  /** @param {{title?: unknown} | null} file Null while it is unfinished. */
  function show(file) {
    wanted = file && { ...file, title: undefined };
    clearTimeout(timer);
    timer = setTimeout(work, PAUSE_MS);
  }

  /** One at a time, since each keeps the server busy. */
  async function work() {
    if (working || asked === JSON.stringify(wanted)) return;
    [working, asked, element.ariaBusy] = [true, JSON.stringify(wanted), "true"];
    const unready = h("small", {}, "The chances show here once both sides are ready.");
    fill(
      element,
      wanted
        ? await post("campaign/chance", wanted).then(told, (error) => whyNot(error) ?? unready)
        : unready,
    );
    [working, element.ariaBusy] = [false, null];
    work();
  }

  return { element, show };
}

/** @param {unknown} error */
function whyNot(error) {
  if (!(error instanceof Refusal)) throw error;
  return error.code === "bad_fight_file" ? undefined : h("small", {}, cause(error.message));
}

/** The first fighter's side is the party's. @param {Simulation} simulation */
function told({ chances, mean_rounds, fighters }) {
  const { side } = fighters[0];
  const risks = fighters
    .filter((each) => each.side === side && each.falls.share >= WORTH_TELLING)
    .sort((one, other) => other.dies.share - one.dies.share || other.falls.share - one.falls.share)
    .slice(0, MOST_FATES)
    .map(
      ({ name, falls, dies }) =>
        `${name} falls ${percent(falls.share)}${dies.share >= WORTH_TELLING ? `, dies ${percent(dies.share)}` : ""}`,
    );
  return [
    h(
      "p",
      {},
      h("b", {}, percent(chances[side]?.share ?? 0)),
      ` for ${side}`,
      mean_rounds !== null && `, in about ${counted(Math.round(mean_rounds), "round")}`,
    ),
    h("small", {}, risks.join(" · ") || "None of them is likely to fall"),
  ];
}
