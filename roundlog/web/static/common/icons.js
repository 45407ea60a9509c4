// Line icons, and the buttons that wear them.

import { h, svg } from "./dom.js";

const PATHS = {
  die: "M12 2l8.7 5v10L12 22l-8.7-5V7zM12 7l5 8.5H7z",
  first: "M6 5v14M18 6l-8 6 8 6z",
  last: "M18 5v14M6 6l8 6-8 6z",
  back: "M15 5l-7 7 7 7",
  on: "M9 5l7 7-7 7",
  farBack: "M12 6l-6 6 6 6M19 6l-6 6 6 6",
  farOn: "M12 6l6 6-6 6M5 6l6 6-6 6",
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  scales: "M12 4v16M8 20h8M5 7h14M5 7l-3 7a3 2 0 0 0 6 0zM19 7l-3 7a3 2 0 0 0 6 0z",
  branch: "M7 3v18M7 16c0-5 10-3 10-9M14 9l3-3 3 3",
  link: "M9 15l6-6M11 6l1-1a5 5 0 0 1 7 7l-1 1M13 18l-1 1a5 5 0 0 1-7-7l1-1",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  tick: "M5 13l4 4L19 7",
  cross: "M6 6l12 12M18 6L6 18",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
  plus: "M12 5v14M5 12h14",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  people:
    "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM2 20c0-8 14-8 14 0M16 4.5a3.5 3.5 0 0 1 0 6M19 15c2 1 3 2.5 3 5",
  word: "M4 5h16v11H11l-4 4v-4H4z",
  erase: "M9 5h12v14H9l-6-7zM12 9l6 6M18 9l-6 6",
  shade: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 3v18M12 9l5-4M12 14l8-6M12 19l9-7",
  keys: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  minus: "M5 12h14",
  more: "M5 12h.5M12 12h.5M19 12h.5",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true },
    svg("path", { d: PATHS[name] }),
  );
}

/** @param {IconName} name @param {string} text @param {Attributes} attributes */
export function iconButton(name, text, attributes) {
  return h(
    "button",
    { type: "button", class: "bare", "aria-label": text, title: text, ...attributes },
    icon(name),
  );
}

/**
 * A button, or a link if it has an `href`, whose words give way to its icon on a narrow screen.
 * @param {IconName} name @param {string} text @param {Attributes} attributes
 */
export function tool(name, text, attributes) {
  const parts = [icon(name), h("span", { class: "roomy" }, text)];
  return "href" in attributes
    ? h("a", { class: "button bare", ...attributes }, parts)
    : h("button", { type: "button", class: "bare", ...attributes }, parts);
}
