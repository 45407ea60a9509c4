// The bar across the top of every page.

import { h } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { recall, remember } from "./memory.js";

const root = document.documentElement;
root.dataset.shade = recall("localStorage", "shade") ?? "";

/** @param {{title: string, detail?: Child, home?: string}} about @param {...Child} tools */
export function masthead({ title, detail, home }, ...tools) {
  document.title = title === "roundlog" ? title : `${title} · roundlog`;
  return h(
    "header",
    { class: "masthead" },
    home
      ? h("a", { class: "logo", href: home, "aria-label": "All fights", title: "All fights" }, icon("die"))
      : h("span", { class: "logo" }, icon("die")),
    h("div", { class: "titles" }, h("h1", { tabindex: -1 }, title), detail && h("p", {}, detail)),
    h("div", { class: "tools" }, tools, iconButton("shade", "Switch between light and dark", { onclick: switchShade })),
  );
}

export function switchShade() {
  const dark = root.dataset.shade
    ? root.dataset.shade === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.shade = dark ? "light" : "dark";
  remember("localStorage", "shade", root.dataset.shade);
}
