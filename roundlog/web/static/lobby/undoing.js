// The campaign's undo and redo. Each names the change on its label, and can act on no other.

import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { redraw } from "../common/redraw.js";
import { button } from "./parts.js";

/** The second tap of a slow double tap must not land on the next label. */
const SETTLING_MS = 600;

/** @param {Campaign} campaign */
export function undoAndRedo(campaign) {
  let [labels, timer, isSettling] = ["", 0, false];

  /** @param {"undo" | "redo"} type @param {string} verb @param {Act | null} act */
  function offer(type, verb, act) {
    if (!act) return null;
    const text = `${verb}: ${act.lines.join("; ")}`;
    const press = campaign.pressed(() => campaign.change({ type, entry: act.entry }));
    return button([icon(type), h("span", {}, text)], () => isSettling || press(), {
      class: "bare",
      title: text,
      "data-key": type,
      "aria-disabled": isSettling,
    });
  }

  return () => {
    const { undo, redo } = campaign.roster;
    const now = `${undo?.entry} ${redo?.entry}`;
    if (labels && now !== labels) {
      isSettling = true;
      clearTimeout(timer);
      timer = setTimeout(() => ((isSettling = false), redraw()), SETTLING_MS);
    }
    labels = now;
    return h("div", { class: "undoing" }, offer("redo", "Redo", redo), offer("undo", "Undo", undo));
  };
}
