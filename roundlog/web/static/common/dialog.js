// Modal dialogs, and copying text out of the page.

import { freshId, h } from "./dom.js";
import { iconButton } from "./icons.js";

/** Open a dialog, which is thrown away when it closes. @param {string} title @param {...Child} content */
export function openDialog(title, ...content) {
  const id = freshId();
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, onclose: () => void dialog.remove() },
    h("h2", { id }, title),
    h("div", { class: "stack" }, content),
    iconButton("cross", "Close", { class: "bare close", onclick: () => void dialog.close() }),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** A text with a button to copy it. @param {string} name @param {string} text */
export function copyable(name, text) {
  const input = h("input", {
    readonly: true,
    value: text,
    "aria-label": name,
    onfocus: () => void input.select(),
  });
  const copy = async () => {
    input.select();
    // A page served over plain HTTP, as on a home network, has no `navigator.clipboard`.
    const copied = await (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(
      () => true,
      () => document.execCommand("copy"),
    );
    button.textContent = copied ? "Copied" : "Copy it by hand";
  };
  const button = h("button", { type: "button", "aria-live": "polite", onclick: copy }, "Copy");
  return h("div", { class: "copyable" }, input, button);
}
