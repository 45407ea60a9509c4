// Showing what is wrong with a form at the fields themselves.

import { cause } from "../common/advice.js";
import { freshId, h } from "../common/dom.js";
import { capital } from "../common/wording.js";
import { ROW } from "./schema-form.js";

const CONTROLS = "input, select, textarea, button";

/** Whether the browser finds every field sound. If not, each fault is shown at its field. @param {HTMLFormElement} form */
export function isSound(form) {
  /** @type {NodeListOf<HTMLInputElement>} */
  const wrong = form.querySelectorAll(":is(input, select, textarea):invalid");
  const noted = [...wrong].map((control) => {
    const { valueMissing, rangeUnderflow } = control.validity;
    const ours = valueMissing ? "This is needed." : rangeUnderflow && `It must be ${control.min} or more.`;
    return { field: control.closest(".field") ?? control, message: ours || control.validationMessage };
  });
  mark(form, noted);
  return !noted.length;
}

/** Show the server's faults, and give back those that belong to no field. @param {Element} form @param {Fault[]} faults */
export function placeFaults(form, faults) {
  const placed = faults.map(({ path, message }) => ({
    field: fieldAt(form, path),
    message: capital(cause(message)),
  }));
  mark(
    form,
    placed.filter(({ field }) => field !== form),
  );
  return faults.filter((_, n) => placed[n].field === form);
}

/** @param {Element} form @param {{field: Element, message: string}[]} faults */
function mark(form, faults) {
  for (const old of form.querySelectorAll(".fault")) old.dispatchEvent(new Event("mended"));
  for (const { field, message } of faults.toReversed()) {
    const control = /** @type {HTMLElement} */ (field.querySelector(CONTROLS) ?? field);
    const note = h("p", { class: "fault", id: freshId() }, message);
    const help = control.getAttribute("aria-describedby") ?? "";
    const mended = () => {
      if (!note.isConnected) return;
      note.remove();
      control.ariaInvalid = null;
      control.setAttribute("aria-describedby", help);
    };
    note.addEventListener("mended", mended);
    field.addEventListener("input", mended, { once: true });
    field === control ? field.after(note) : field.append(note);
    control.ariaInvalid = "true";
    control.setAttribute("aria-describedby", `${note.id} ${help}`);
    for (let fold = field.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
      fold.open = true;
    control.focus(); // last of all, the first
  }
}

/** The field that a path leads to, or the nearest that the form has. @param {Element} within @param {Fault["path"]} path @returns {Element} */
function fieldAt(within, [step, ...rest]) {
  if (step === undefined) return within;
  const [key, place] = typeof step === "number" ? [ROW, step] : [step, 0];
  const isOwn = (/** @type {Element} */ each) => {
    const around = each.parentElement?.closest("[data-key]") ?? null;
    return around === within || !within.contains(around);
  };
  const found = [...within.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)].filter(isOwn)[place];
  return found ? fieldAt(found, rest) : within;
}
