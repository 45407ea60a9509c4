// Where a control's refusals are explained: beside the control.

import { Refusal } from "../api.js";
import { fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";

// The server words these for a terminal.
const OWN_HINTS = new Map([
  ["stale_prompt", "Someone else got there first. Nothing was rolled or recorded."],
  ["not_your_turn", "Nothing was rolled or recorded."],
]);

export function outlet() {
  const element = h("div", { class: "outlet", role: "alert" });
  let busy = false;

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
    element.scrollIntoView({ block: "nearest" });
  }

  function clear() {
    fill(element);
  }

  return { element, attempt, explain, clear };
}

/** @param {Refusal} refusal */
export function refusalNote({ code, message, hint }) {
  const advice = (OWN_HINTS.get(code) ?? hint ?? "").split("`").map((part, n) => (n % 2 ? h("code", {}, part) : part));
  return h("div", { class: "refusal" }, icon("warning"), h("div", {}, h("p", {}, message), h("p", { class: "hint" }, advice)));
}
