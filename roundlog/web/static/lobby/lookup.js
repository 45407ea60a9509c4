// What a view needs beyond the campaign itself: answers that it asks for, and parts that are made once.

import { Refusal } from "../api.js";
import { redraw } from "../common/redraw.js";

/**
 * A view calls the result with what it wants to know. The server is asked whenever that changes, one question at
 * a time, and the last answer stands until the next has come.
 * @template {unknown[]} Question @template Value
 * @param {(...question: Question) => Promise<Value>} ask @param {number} [pause] How long typing must stop for, in ms.
 */
export function lookup(ask, pause = 0) {
  /** @type {{value?: Value, refusal?: Refusal, isStale: boolean, settled: Promise<unknown>}} */
  const found = { isStale: true, settled: Promise.resolve() };
  let wanted = "";
  return (/** @type {Question} */ ...question) => {
    const key = JSON.stringify(question);
    if (key === wanted) return found;
    const waited = new Promise((resume) => setTimeout(resume, wanted ? pause : 0));
    [wanted, found.isStale] = [key, true];
    found.settled = Promise.allSettled([found.settled, waited]).then(async () => {
      if (key !== wanted) return;
      try {
        [found.value, found.refusal] = [await ask(...question), undefined];
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        found.refusal = error;
      }
      found.isStale = key !== wanted;
      redraw();
    });
    return found;
  };
}

/** A place for one part, such as a form, that is made again only when its key changes. */
export function slot() {
  /** @type {[string, any] | undefined} */
  let held;
  /** @template Part @param {string} key @param {() => Part} make @returns {Part} */
  return (key, make) => {
    if (held?.[0] !== key) held = [key, make()];
    return held[1];
  };
}
