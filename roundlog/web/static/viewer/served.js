// The replay viewer on a fight from the server.

import { cause } from "../common/advice.js";
import { get, save } from "../api.js";
import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { icon, tool } from "../common/icons.js";
import { outlet } from "../forms/outlet.js";
import { viewer } from "./viewer.js";

/** @param {string} fight @param {Seat} me @returns {Promise<View>} */
export async function replay(fight, me) {
  const path = `fights/${encodeURIComponent(fight)}`;

  function offerFiles() {
    const { element: refusals, attempt } = outlet();
    /** @param {string} text @param {string} query @param {string} name */
    const offer = (text, query, name) =>
      h(
        "button",
        { type: "button", onclick: () => attempt(() => save(`${path}/page${query}`, name)) },
        icon("save"),
        text,
      );
    openDialog(
      "Save this replay",
      h(
        "p",
        {},
        "One file that opens in any browser, with no server and no network. It can take a few seconds to make.",
      ),
      offer("The players’ view", "?view=players", `${fight}.html`),
      me.role === "gm" && offer("The GM’s view, with every secret", "", `${fight}-gm.html`),
      refusals,
    );
  }

  const shown = viewer(await get(`${path}/review?odds=false`), {
    home: "#fights",
    tools: [
      tool("save", "Save", { onclick: offerFiles }),
      tool("people", "Table", { href: `#${new URLSearchParams({ fight })}` }),
    ],
  });
  // The odds take a few seconds, and the replay is whole without them.
  const absent = (/** @type {string} */ note) => shown.addOdds({ sides: [], points: [], swings: [], note });
  absent("Working out the odds…");
  get(`${path}/turning-points`).then(shown.addOdds, (refusal) => absent(cause(refusal.message)));
  return shown;
}
