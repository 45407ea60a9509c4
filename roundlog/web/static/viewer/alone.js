// The start of the one-file replay, whose fight is in the page itself.

import { viewer } from "./viewer.js";

const { textContent, dataset } = /** @type {HTMLElement} */ (document.getElementById("review"));
document.body.append(viewer(JSON.parse(textContent ?? ""), { entry: Number(dataset.entry) }).element);
