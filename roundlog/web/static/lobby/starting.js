// Starting a fight from a bundled example or from a file.

import { get, newId, persistently, post } from "../api.js";
import { outlet } from "../forms/outlet.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";

/** Start a fight and go to its table. @param {object | string | Blob} file @param {Record<string, string>} [headers] */
export async function start(file, headers = {}) {
  const once = { ...headers, "Idempotency-Key": newId() };
  const { fight } = await persistently((signal) => post("fights", file, { signal, headers: once }));
  location.hash = `${new URLSearchParams({ fight })}`;
}

export async function starters() {
  /** @type {{rules: {name: string, summary: string, fault: string | null}[]}} */
  const { rules } = await get("rules");
  const refusals = outlet();

  /** @param {string} name */
  async function example(name) {
    const { example, starter } = await get(`rules/${encodeURIComponent(name)}`);
    await start(example ?? starter);
  }

  function upload() {
    const [file] = chooser.files ?? [];
    if (!file) return;
    /** @type {Record<string, string>} */
    const headers = /\.json$/i.test(file.name) ? { "Content-Type": "application/json" } : {};
    // Emptied, so that choosing the same file again once it is mended counts as a change.
    refusals.attempt(() => start(file, headers).finally(() => (chooser.value = "")));
  }

  const chooser = h("input", { type: "file", class: "spoken", accept: ".toml,.json", onchange: upload });
  const systems = rules.map(({ name, summary, fault }) =>
    h(
      "li",
      { class: "system" },
      h("h3", {}, name),
      h("p", { class: "quiet" }, fault ?? summary),
      h(
        "div",
        { class: "actions", hidden: fault !== null },
        h(
          "button",
          {
            type: "button",
            "aria-label": `Play the ${name} example`,
            onclick: () => refusals.attempt(() => example(name)),
          },
          "Play the example",
        ),
        h(
          "a",
          {
            class: "button bare",
            "aria-label": `Build a ${name} fight`,
            href: `#${new URLSearchParams({ new: name })}`,
          },
          "Build one",
        ),
      ),
    ),
  );
  return [
    h("ul", { class: "systems" }, systems),
    h("label", { class: "button upload" }, chooser, icon("upload"), "Upload a fight file, in TOML or JSON"),
    refusals.element,
  ];
}
