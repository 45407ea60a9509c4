// The scrubber, its buttons, and the keys that do the same.

import { openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { icon, iconButton } from "../common/icons.js";

/** @typedef {import("./playhead.js").Playhead} Playhead */

const KEYS = [
  [["←", "→"], "One blow back or on"],
  [["Shift ←", "Shift →"], "One turn"],
  [["Page Up", "Page Down"], "One round; so do [ and ]"],
  [["Home", "End"], "The start or the end"],
  [["Space"], "Play or pause"],
];

/** @param {Playhead} head @param {import("./reel.js").Reel} reel */
export function transport(head, reel) {
  const scrubber = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Moment in the fight",
    oninput: () => void head.go(scrubber.valueAsNumber),
  });
  const play = h("button", { type: "button", class: "primary play", onclick: () => head.toggle() });
  const where = h("p", { class: "where" });
  const pace = h(
    "select",
    { "aria-label": "Autoplay speed", onchange: () => void (head.pace = Number(pace.value)) },
    [0.5, 1, 2, 4, 16].map((times) => h("option", { value: times, selected: times === 1 }, `${times}×`)),
  );
  const element = h(
    "div",
    { class: "transport", role: "group", "aria-label": "Replay controls" },
    scrubber,
    where,
    h(
      "div",
      { class: "strides" },
      iconButton("first", "Previous round", { onclick: () => head.step("round", -1) }),
      iconButton("farBack", "Previous turn", { onclick: () => head.step("turn", -1) }),
      iconButton("back", "Previous blow", { onclick: () => head.step("blow", -1) }),
      play,
      iconButton("on", "Next blow", { onclick: () => head.step("blow", 1) }),
      iconButton("farOn", "Next turn", { onclick: () => head.step("turn", 1) }),
      iconButton("last", "Next round", { onclick: () => head.step("round", 1) }),
    ),
    h(
      "div",
      { class: "extras" },
      pace,
      iconButton("keys", "Keys", { class: "bare wide-only", onclick: showKeys }),
    ),
  );

  function show() {
    scrubber.max = String(reel.last);
    scrubber.value = String(head.place);
    scrubber.setAttribute("aria-valuetext", `Blow ${head.place + 1}, round ${reel.blows[head.place].round}`);
    fill(
      where,
      head.aside ? `Entry ${head.aside}` : ["Blow ", h("b", {}, head.place + 1), ` of ${reel.blows.length}`],
    );
    const name = head.playing ? "Pause" : "Play";
    if (play.ariaLabel !== name) fill(play, icon(head.playing ? "pause" : "play"));
    play.ariaLabel = play.title = name;
  }

  return { element, show };
}

/**
 * A control keeps its own keys only for someone who came to it by the keyboard, and not after a click.
 * @param {Playhead} head @param {AbortSignal} signal
 */
export function takeKeys(head, signal) {
  let byKeyboard = false;
  addEventListener("pointerdown", () => (byKeyboard = false), { signal, capture: true });
  addEventListener(
    "keydown",
    (event) => {
      byKeyboard ||= event.key === "Tab";
      const within = (/** @type {string} */ what) =>
        event.target instanceof Element && event.target.closest(what);
      const keepers = event.key === " " ? "button, a, summary, select" : "[role=tab], select";
      if (event.ctrlKey || event.metaKey || event.altKey || within("dialog")) return;
      if (!(byKeyboard && within(keepers))) press(head, event);
    },
    { signal, capture: true },
  );
  // Firefox presses a button when the space bar comes up, whatever became of its going down.
  const spare = (/** @type {KeyboardEvent} */ event) =>
    event.key === " " && !byKeyboard && !document.querySelector("dialog") && event.preventDefault();
  addEventListener("keyup", spare, { signal });
}

/** @param {Playhead} head @param {KeyboardEvent} event */
function press(head, event) {
  const stride = event.shiftKey ? "turn" : "blow";
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    ArrowLeft: () => head.step(stride, -1),
    ArrowRight: () => head.step(stride, 1),
    PageUp: () => head.step("round", -1),
    PageDown: () => head.step("round", 1),
    "[": () => head.step("round", -1),
    "]": () => head.step("round", 1),
    Home: () => head.go(0),
    End: () => head.go(Infinity),
    " ": () => head.toggle(),
    "?": showKeys,
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

function showKeys() {
  const rows = KEYS.map(([keys, does]) => [
    h(
      "dt",
      {},
      [keys].flat().map((key) => h("kbd", {}, key)),
    ),
    h("dd", {}, does),
  ]);
  openDialog("Keys", h("dl", { class: "keys" }, rows));
}
