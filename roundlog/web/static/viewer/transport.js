// The scrubber, its buttons, and the keys that do the same.

import { openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { icon, iconButton } from "../common/icons.js";

/** @typedef {import("./playhead.js").Playhead} Playhead */

const KEYS = [
  [["←", "→"], "One entry back or on"],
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
      iconButton("back", "Previous entry", { onclick: () => head.step("entry", -1) }),
      play,
      iconButton("on", "Next entry", { onclick: () => head.step("entry", 1) }),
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
    scrubber.max = String(head.path.length - 1);
    scrubber.value = String(head.place);
    scrubber.setAttribute("aria-valuetext", `Entry ${head.seq}, round ${reel.rounds[head.seq]}`);
    fill(where, "Entry ", h("b", {}, head.seq), ` of ${reel.last}`);
    const name = head.playing ? "Pause" : "Play";
    if (play.ariaLabel !== name) fill(play, icon(head.playing ? "pause" : "play"));
    play.ariaLabel = play.title = name;
  }

  return { element, show };
}

/** Act on a key, unless whatever has the focus has its own use for it. @param {Playhead} head @param {KeyboardEvent} event */
export function press(head, event) {
  const within = (/** @type {string} */ what) =>
    event.target instanceof Element && event.target.closest(what);
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || within("dialog, select"))
    return;
  if (event.key === " " && within("button, a, summary, [type=checkbox]")) return;
  const stride = event.shiftKey ? "turn" : "entry";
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
