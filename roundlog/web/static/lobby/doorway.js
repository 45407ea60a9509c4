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
    h("p", {}, "Players: ask your GM for a link or a QR code."),
    h(
      "p",
      { class: "quiet" },
      "GMs: the server showed your link when it first started. To add this browser, open Seats in one that you ",
      "have used before, and invite yourself as a GM. If there is none, the server says how to get a new link ",
      "each time that it starts.",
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
