// What a command would change, shown before the GM sends it.

import { refusalNote } from "../forms/outlet.js";
import { Refusal } from "../api.js";
import { fill, h } from "../common/dom.js";
import { capital } from "../common/wording.js";

const MOST_DROPPED = 6;

/**
 * Keeps a preview true to a form and to the fight, until the dialog that it is in closes.
 * @param {import("./live-fight.js").LiveFight} fight
 * @param {() => Command | null} command Null while the form is unfinished.
 */
export function previewer(fight, command) {
  const element = h("section", { class: "preview", "aria-label": "Preview", "aria-live": "polite" });
  let asked = "";
  /** @type {Promise<number>} */
  let shownAt = Promise.resolve(fight.status.entry);

  function refresh() {
    const [wanted, entry] = [command(), fight.status.entry];
    const request = JSON.stringify([wanted, entry]);
    if (request === asked) return;
    asked = request;
    element.ariaBusy = "true"; // what it shows is of the form as it was
    const show = (/** @type {Child} */ content) => {
      if (request !== asked) return entry;
      element.ariaBusy = null;
      fill(element, content);
      keepFocusInView();
      return entry;
    };
    shownAt = wanted
      ? fight
          .preview(wanted)
          .then(
            (preview) => described(preview, "roll" in wanted || "where" in wanted),
            (error) => (error instanceof Refusal ? refusalNote(error) : Promise.reject(error)),
          )
          .then(show)
      : Promise.resolve(show(h("p", { class: "quiet" }, "Fill it in to see what would change.")));
  }

  /** A preview that grows would cover the field that is being typed in. */
  function keepFocusInView() {
    const [field, dialog] = [document.activeElement?.closest(".field, .faces"), element.closest("dialog")];
    if (!field || !dialog || element.hidden) return;
    dialog.scrollTop += Math.max(0, field.getBoundingClientRect().bottom + 12 - element.getBoundingClientRect().top);
  }

  /** @param {Preview} preview @param {boolean} isRuling Of these it is news that they change nothing. */
  function described({ changes, voided, dropped, narration, status, unsettled }, isRuling) {
    const name = (/** @type {string} */ id) =>
      status.fighters.find((each) => each.id === id)?.name ?? fight.nameOf(id);
    /** @param {unknown} value @param {string | null} fighter @param {Status} scene */
    const worded = (value, fighter, scene) =>
      value === "coma" && scene.order.includes(fighter ?? "") ? "dying" : (value ?? "none");
    const changed = changes.map(({ fighter, what, before, after }) =>
      h(
        "li",
        {},
        fighter ? `${name(fighter)}, ${what === "hp" ? "HP" : what}` : capital(what),
        ": ",
        h("b", {}, `${worded(before, fighter, fight.status)} → ${worded(after, fighter, status)}`),
      ),
    );
    return [
      h("h3", {}, "What would change"),
      h("p", {}, narration[0]),
      h(
        "ul",
        {},
        changed,
        isRuling && !changed.length && !unsettled.length && h("li", {}, "Nobody’s health or standing"),
        voided.length > 0 && h("li", {}, `Void: ${voided.map((roll) => `r${roll}`).join(", ")}`),
        dropped.slice(0, MOST_DROPPED).map((line) => h("li", {}, line)),
        dropped.length > MOST_DROPPED && h("li", {}, `And ${dropped.length - MOST_DROPPED} more are dropped`),
      ),
      unsettled.length > 0 && [
        h("h3", {}, unsettled[0]),
        h(
          "ul",
          {},
          unsettled.slice(1).map((line) => h("li", {}, line)),
        ),
      ],
      narration.length > 1 &&
        h(
          "details",
          {},
          h("summary", {}, "How it would be told"),
          narration.map((line) => h("p", {}, line)),
        ),
    ];
  }

  /** @param {HTMLDialogElement} dialog */
  function watch(dialog) {
    fight.watchers.add(refresh);
    dialog.addEventListener("input", refresh);
    dialog.addEventListener("close", () => fight.watchers.delete(refresh));
    refresh();
  }

  /** The entry that the latest preview is of, so that what is sent is what was shown. */
  return { element, watch, entry: () => shownAt };
}
