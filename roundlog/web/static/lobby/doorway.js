// The pages for someone who has no seat, or whose page could not be shown.

import { form, labelled, submitButton } from "../forms/controls.js";
import { refusalNote } from "../forms/outlet.js";
import { h } from "../common/dom.js";
import { masthead } from "../common/masthead.js";

/** @param {string} [why] @returns {View} */
export function doorway(why) {
  const input = h("input", { required: true, autocapitalize: "none", spellcheck: "false" });
  const enter = () => {
    const address = new URLSearchParams(location.hash.slice(1));
    address.set("token", input.value.trim().replace(/^.*[#&]token=/, ""));
    location.replace(`#${address}`);
  };
  return alone(
    h("h2", {}, "Take a seat"),
    why && h("p", { role: "alert" }, why),
    h(
      "p",
      { class: "quiet" },
      "Players: ask your GM for a link or a QR code. GMs: the server printed yours when it first started.",
    ),
    form({}, enter, labelled("Link or token", input), submitButton("Sit down")),
  );
}

/** @param {import("../api.js").Refusal} refusal @param {() => void} retry @returns {View} */
export function notice(refusal, retry) {
  return alone(
    h("div", { role: "alert" }, refusalNote(refusal)),
    h(
      "div",
      { class: "actions" },
      h("a", { class: "button", href: "#fights" }, "All fights"),
      h("button", { type: "button", onclick: retry }, "Try again"),
    ),
  );
}

/** One card in the middle of the page. @param {...Child} content @returns {View} */
export function alone(...content) {
  return {
    element: h(
      "div",
      { class: "lobby" },
      masthead({ title: "roundlog" }),
      h("main", { class: "card stack narrow" }, content),
    ),
  };
}
