// The keyboard. A control names its own key in `aria-keyshortcuts`, and pressing that key uses it.

/** @type {[string, string][]} */
export const KEYS = [
  ["1 to 9", "Open that move"],
  ["← →", "Choose a target"],
  ["Enter", "Make the move"],
  ["A", "Make the whole multiattack"],
  ["P", "Play it for me"],
  ["N", "Next turn"],
  ["U, R", "Undo, redo"],
  ["H, E, C", "Hurt, heal, condition"],
  ["O, S", "Go to the order or the story; then ↑ ↓"],
  ["/", "Type a command"],
  ["Esc", "Back to the turn"],
];

const TYPING = "textarea, select, input:not([type=radio], [type=checkbox])";
const STEPS = { ArrowUp: -1, ArrowDown: 1 };

/** @param {HTMLElement} page @returns {() => void} Stops it. */
export function listenForKeys(page) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const [{ key }, target] = [event, /** @type {HTMLElement} */ (event.target)];
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const leavesField = key === "Escape" || (key === "/" && target.matches(".dice-pad input"));
    if (!leavesField && target.matches(TYPING)) return;
    if (key in STEPS) return step(event, target, Reflect.get(STEPS, key));
    if (event.repeat) return;
    /** @type {NodeListOf<HTMLElement>} */
    const named = page.querySelectorAll(`[aria-keyshortcuts="${CSS.escape(key)}" i]`);
    const control = [...named].find((each) => !each.closest("[inert]"));
    if (!control) return void (key === "Escape" && target.blur());
    event.preventDefault();
    control.focus();
    if (!control.matches("[data-row]")) control.click();
  }

  addEventListener("keydown", press);
  return () => removeEventListener("keydown", press);
}

/** Move up or down a list whose rows have `data-row`. @param {Event} event @param {HTMLElement} from @param {number} by */
function step(event, from, by) {
  if (!from.matches("[data-row]")) return;
  const rows = [...(from.closest(".pane")?.querySelectorAll(`[data-row="${from.dataset.row}"]`) ?? [])];
  event.preventDefault();
  /** @type {HTMLElement | undefined} */ (rows[rows.indexOf(from) + by])?.focus();
}
