// What adding heroes and adding creatures share: picking a way, taking files or pasted text, and ready-made sheets.

import { h } from "../common/dom.js";
import { draft } from "../common/drafts.js";
import { icon, iconButton } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { fileButton } from "../forms/controls.js";
import { button, column } from "./parts.js";
import { printer } from "./printing.js";

/** @typedef {{key: string, name: string, body: File | string}} Source */

/** @type {Map<string, File[]>} A browser cannot keep a chosen file over a reload, but these outlast a change of tab. */
const chosenFiles = new Map();

/** @param {string} screen @param {Record<string, string | undefined>} ways @param {string} here */
export function wayPicker(screen, ways, here) {
  const links = Object.entries(ways).map(([add, text]) =>
    h("a", { href: hrefOf({ [screen]: "", add }), "aria-current": add === here }, text),
  );
  return h("nav", { class: "ways", "aria-label": "How" }, links);
}

/** @param {string} what @param {string} help @param {boolean} several */
export function sources(what, help, several) {
  const pasted = draft(`pasted ${what}`, { text: "" });
  const files = () => chosenFiles.get(what) ?? [];
  const without = (/** @type {unknown} */ file) =>
    chosenFiles.set(
      what,
      files().filter((each) => each !== file),
    );
  const take = (/** @type {File[]} */ more) => {
    const others = files().filter(({ name }) => !more.some((each) => each.name === name));
    chosenFiles.set(what, several ? [...others, ...more] : more.slice(0, 1));
  };
  const token = (/** @type {File} */ file) =>
    h(
      "span",
      { class: "token" },
      file.name,
      iconButton("cross", `Remove ${file.name}`, { onclick: () => without(file) }),
    );

  return {
    /** @returns {Source[]} */
    all() {
      const { text } = pasted.values;
      const uploads = files().map((body) => ({
        key: `${body.name} ${body.size} ${body.lastModified}`,
        name: body.name,
        body,
      }));
      return text.trim() ? [...uploads, { key: text, name: "The text", body: text }] : uploads;
    },

    /** @param {Source} source */
    drop: ({ body }) => (body instanceof File ? without(body) : pasted.clear()),

    view: () =>
      h(
        "div",
        {
          class: "sources",
          ondragover: (event) => event.preventDefault(),
          ondrop: (event) =>
            event.dataTransfer.files.length && (event.preventDefault(), take([...event.dataTransfer.files])),
        },
        h(
          "div",
          { class: "drop" },
          fileButton([icon("upload"), several ? "Choose files" : "Choose a file"], take, {
            multiple: several,
          }),
          h("small", {}, help),
          h("div", { class: "toolbar" }, files().map(token)),
        ),
        h("textarea", {
          rows: 4,
          spellcheck: "false",
          "aria-label": "Or paste it",
          placeholder: "Or paste it here",
          ...pasted.field("text"),
        }),
      ),
  };
}

/** The sheets of the rule system's example fight. @param {Campaign} campaign @param {Sheet[]} sheets @param {() => Child} top @param {(chosen: Sheet[]) => Promise<unknown>} keep */
export function readyMade(campaign, sheets, top, keep) {
  const left = new Set();
  const printers = sheets.map(() => printer(campaign));
  return () => {
    const chosen = sheets.filter((each) => !left.has(each));
    const add = button(
      `Add ${chosen.length === 1 ? chosen[0].name : `these ${chosen.length}`}`,
      campaign.pressed(() => keep(chosen)),
      {
        class: "primary",
        disabled: !chosen.length,
      },
    );
    const blocks = sheets.map((sheet, n) => {
      const oninput = () => left.delete(sheet) || left.add(sheet);
      const beside = h("input", {
        type: "checkbox",
        "aria-label": sheet.name,
        checked: !left.has(sheet),
        oninput,
      });
      return h("div", {}, printers[n](campaign.rules, sheet, { beside }));
    });
    return column(
      { name: "Ready-made", kind: "detail", top: top(), foot: add },
      h("div", { class: "read-sheets" }, blocks),
    );
  };
}
