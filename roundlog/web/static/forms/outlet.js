// Where a control's refusals are explained: beside the control.

import { Refusal } from "../api.js";
import { fill, h } from "../common/dom.js";
import { icon } from "../common/icons.js";

const READING_MS = 4000;

// The server words these for a terminal.
const OWN_HINTS = new Map([
  ["stale_prompt", "Someone else got there first. Nothing was rolled or recorded."],
  ["not_your_turn", "Nothing was rolled or recorded."],
]);

export function outlet() {
  const element = h("div", { class: "outlet", role: "alert" });
  let [busy, explainedAt] = [false, 0];

  /** Do something, unless the last thing is still under way. @param {() => Promise<unknown>} work */
  async function attempt(work) {
    if (busy) return;
    busy = true;
    clear();
    const around = element.parentElement;
    around?.setAttribute("aria-busy", "true");
    try {
      await work();
    } catch (error) {
      explain(error);
    } finally {
      busy = false;
      around?.removeAttribute("aria-busy");
    }
  }

  /** @param {unknown} error */
  function explain(error) {
    if (!(error instanceof Refusal)) throw error;
    fill(element, refusalNote(error));
    explainedAt = performance.now();
    element.scrollIntoView({ block: "nearest" });
  }

  function clear() {
    fill(element);
  }

  /** The fight has moved on. That may be just what a refusal is about, so a new one stays to be read. */
  function expire() {
    if (performance.now() - explainedAt > READING_MS) clear();
  }

  return { element, attempt, clear, expire };
}

/** @param {Refusal} refusal */
export function refusalNote({ code, message, hint }) {
  const advice = (OWN_HINTS.get(code) ?? hint ?? "")
    .split("`")
    .map((part, n) => (n % 2 ? h("code", {}, part) : part));
  return h(
    "div",
    { class: "refusal" },
    icon("warning"),
    h("div", {}, h("p", {}, message), h("p", { class: "hint" }, advice)),
  );
}
