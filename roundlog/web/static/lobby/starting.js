// Starting a fight from a bundled example or from a file.

import { get, postOnce, rulebook } from "../api.js";
import { outlet } from "../forms/outlet.js";
import { cause } from "../common/advice.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { goTo, hrefOf } from "../common/links.js";

/** @param {string | File} file */
async function start(file) {
  const named = file instanceof File ? `?${new URLSearchParams({ name: file.name })}` : "";
  goTo({ fight: (await postOnce(`fights${named}`, file)).fight });
}

export async function starters() {
  /** @type {{rules: {name: string, summary: string, fault: string | null}[]}} */
  const { rules } = await get("rules");
  const refusals = outlet();

  function upload() {
    const [file] = chooser.files ?? [];
    if (!file) return;
    // Emptied, so that choosing the same file again once it is mended counts as a change.
    refusals.attempt(() => start(file).finally(() => (chooser.value = "")));
  }

  const chooser = h("input", { type: "file", class: "spoken", onchange: upload });
  const systems = rules.map(({ name, summary, fault }) =>
    h(
      "li",
      { class: "system" },
      h("h3", {}, name),
      h("p", { class: "quiet" }, cause(fault ?? summary)),
      h(
        "div",
        { class: "actions", hidden: fault !== null },
        h(
          "button",
          {
            type: "button",
            "aria-label": `Play the ${name} example`,
            onclick: () => refusals.attempt(() => rulebook(name).then(({ example }) => start(example))),
          },
          "Play the example",
        ),
        h(
          "a",
          {
            class: "button bare",
            "aria-label": `Build a ${name} fight`,
            href: hrefOf({ new: name }),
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
