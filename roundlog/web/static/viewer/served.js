// The replay viewer on a fight from the server, which it follows as it is played.

import { cause } from "../common/advice.js";
import { Refusal, fightPath, get, save } from "../api.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { icon, tool } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { outlet } from "../forms/outlet.js";
import { follow } from "../table/stream.js";
import { verdictStrip } from "../witness/verdict.js";
import { Witness } from "../witness/witness.js";
import { NO_ODDS, viewer } from "./viewer.js";

const RETRY_MS = 3000;
const PASSING = ["no_answer", "log_busy", "store_fault", "too_many_reports"];

/** @param {string} fight @param {Seat} me @returns {Promise<View>} */
export async function replay(fight, me) {
  const path = fightPath(fight);

  function offerFiles() {
    const { element: refusals, attempt } = outlet();
    /** @param {string} text @param {string} query @param {string} name */
    const offer = (text, query, name) =>
      h(
        "button",
        { type: "button", onclick: () => attempt(() => save(`${path}/page${query}`, name)) },
        icon("save"),
        text,
      );
    openDialog(
      "Save this replay",
      h(
        "p",
        {},
        "One file that opens in any browser, with no server and no network. It can take a few seconds to make.",
      ),
      offer("The players’ view", "?view=players", `${fight}.html`),
      me.role === "gm" && offer("The GM’s view, with every secret", "", `${fight}-gm.html`),
      refusals,
    );
  }

  const reviewed = () => get(`${path}/review?odds=false&checks=false`);
  /** @type {Review} */
  let review = await reviewed();
  const witness = me.role === "gm" ? undefined : new Witness(me);
  witness?.review();
  const shown = viewer(review, {
    warning: witness && verdictStrip(witness, fight),
    home: "#fights",
    tools: [
      tool("save", "Save", { onclick: offerFiles }),
      tool("people", "Table", { href: hrefOf({ fight }) }),
    ],
  });
  let [heard, hasChecks, hasOdds, isBusy, hasLeft] = [review.steps.length, false, false, false, false];

  /** One request at a time: the fight if it has moved on, then its checks, then its odds until they settle. */
  async function catchUp() {
    if (isBusy) return;
    isBusy = true;
    try {
      for (let read = review.steps.length; !hasLeft && (read < heard || !hasOdds);) {
        if (read < heard) {
          [read, hasChecks, hasOdds] = [heard, false, false];
          shown.update((review = await reviewed()));
        } else if (!hasChecks) {
          shown.showChecks(await get(`${path}/verify`));
          hasChecks = true;
        } else {
          const odds = await get(`${path}/turning-points?wait=false`);
          if (read === heard && !hasLeft) shown.showOdds(odds);
          hasOdds = odds.settled;
        }
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!hasChecks) shown.showUnchecked(`The fight has not been checked. ${cause(error.message)}`);
      shown.showOdds({ ...NO_ODDS, note: cause(error.message), settled: true });
      if (PASSING.includes(error.code)) setTimeout(catchUp, RETRY_MS);
    } finally {
      isBusy = false;
    }
  }

  const stop = follow(path, {
    after: () => heard,
    told: (entries) => ((heard = Math.max(heard, ...entries.map(({ seq }) => seq))), void catchUp()),
    linked: (connected) => void (connected || witness?.review()), // the log may have been put back
    glance: () => {},
  });
  catchUp();
  return { element: shown.element, leave: () => ((hasLeft = true), stop(), shown.leave()) };
}
