// Tabs, with the keys that a screen reader's user expects of them.

import { freshId, h } from "../common/dom.js";

/** @param {string} name @param {[string, HTMLElement][]} pages @param {() => void} switched */
export function tabs(name, pages, switched) {
  const parts = pages.map(([title, content], place) => {
    const [id, panelId] = [freshId(), freshId()];
    return {
      tab: h(
        "button",
        { type: "button", role: "tab", id, "aria-controls": panelId, onclick: () => open(place) },
        title,
      ),
      panel: h("div", { role: "tabpanel", id: panelId, "aria-labelledby": id }, content),
    };
  });
  let chosen = 0;

  /** @param {number} place */
  function open(place) {
    mark((chosen = place));
    switched();
  }

  /** @param {number} place */
  function mark(place) {
    parts.forEach(({ tab, panel }, n) => {
      tab.setAttribute("aria-selected", String(n === place));
      tab.tabIndex = n === place ? 0 : -1;
      panel.hidden = n !== place;
    });
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    open((chosen + way + parts.length) % parts.length);
    parts[chosen].tab.focus();
  }

  mark(0);
  const list = h(
    "div",
    { role: "tablist", "aria-label": name, onkeydown },
    parts.map(({ tab }) => tab),
  );
  return {
    element: h(
      "div",
      { class: "tabs" },
      list,
      parts.map(({ panel }) => panel),
    ),
    open,
  };
}
