// The start of the one-file replay, whose fight is in the page itself. It takes the plain story's place.

import { viewer } from "./viewer.js";

const { textContent, dataset } = /** @type {HTMLElement} */ (document.getElementById("review"));
const { element } = viewer(JSON.parse(textContent ?? ""), { entry: Number(dataset.entry) });
document.getElementById("plain")?.replaceWith(element);
