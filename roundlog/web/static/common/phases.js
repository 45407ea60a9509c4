// The round, and where it stands among its five phases.

import { fill, h } from "./dom.js";
import { capital } from "./wording.js";

const PHASES = ["initiative", "attack", "defend", "damage", "repeat"];

export function phaseTrack() {
  const element = h("div", { class: "phase-track" });

  /** @param {Scene} scene */
  function show({ round, phase, winner, seconds }) {
    const reached = PHASES.indexOf(phase);
    const heading = round ? `Round ${round}` : phase === "setup" ? "Line-up" : "Surprise round";
    const steps = PHASES.map((name, place) =>
      h("li", { class: place < reached && "past", "aria-current": name === phase && "step" }, capital(name)),
    );
    fill(
      element,
      h("h2", {}, heading, seconds ? h("small", { class: "roomy" }, ` ${clock(seconds)} in`) : null),
      phase === "ended"
        ? h("p", { class: "outcome" }, winner === null ? "Nobody wins" : `Victory to ${winner}`)
        : h("ol", { "aria-label": "Phases" }, steps),
    );
  }

  return { element, show };
}

/** @param {number} seconds */
function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
