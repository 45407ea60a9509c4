// Where a control's refusals are explained: beside the control.

import { Refusal } from "../api.js";
import { advice, cause } from "../common/advice.js";
import { fill, h } from "../common/dom.js";
import { icon } from "../common/icons.js";

const READING_MS = 4000;

// What there is to do about these at a page.
const OWN_HINTS = new Map([
  ["stale_prompt", "Someone else got there first. Nothing was rolled or recorded."],
  ["bad_request", "Check what is filled in, and try again."],
  ["no_such_fight", "Choose one from the list of fights."],
  ["no_such_creature", "Take it off this fight, or add it to the bestiary."],
  ["seat_taken", "Choose another name, or give that seat a new link."],
]);

/** @param {() => boolean} [typed] Whether the control is for typing a command line. */
export function outlet(typed = () => false) {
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
    fill(element, refusalNote(error, typed()));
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

  return { element, attempt, explain, clear, expire };
}

/** Take down every note that the server is not answering, now that it is. */
export function reconnected() {
  for (const note of document.querySelectorAll('.outlet > [data-code="no_answer"]')) note.remove();
}

/** @param {Refusal} refusal @param {boolean} [typed] */
export function refusalNote({ code, message, hint }, typed = false) {
  const wayOut = OWN_HINTS.get(code) ?? advice(hint ?? "", { typed });
  return h(
    "div",
    { class: "refusal", "data-code": code },
    icon("warning"),
    h("div", {}, h("p", {}, cause(message)), h("p", { class: "hint" }, wayOut)),
  );
}
