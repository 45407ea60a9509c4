// The start of the one-file replay, whose fight is in the page itself.

import { viewer } from "./viewer.js";

document.body.append(viewer(JSON.parse(document.getElementById("review")?.textContent ?? "")).element);
