// Everything at the table that is not wanted every turn.

import { openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { hrefOf } from "../common/links.js";
import { switchShade } from "../common/masthead.js";
import { kept } from "../common/redraw.js";
import { outlet } from "../forms/outlet.js";
import { seats } from "../lobby/seats.js";
import { endTheNight, openVerdict } from "../witness/verdict.js";
import { KEYS } from "./keys.js";
import { setChime, wantsChime } from "./nudge.js";
import { button, framed } from "./parts.js";
import { commandLine, nextTurn, undoAndRedo } from "./top-bar.js";
import { wordList } from "./words.js";

/** @param {import("./table.js").Table} table @returns {import("./table.js").Panel} */
export function morePanel(table) {
  const { fight } = table;
  const refusals = outlet(() => true);

  async function invite() {
    const dialog = openDialog("Seats", (await seats(fight.me, fight.status.fighters)).element);
    dialog.addEventListener("close", () => refusals.attempt(() => fight.readSeats()));
  }

  function view() {
    const { isGm, me, witness, status } = fight;
    const tools = [
      isGm && [button("Seats", () => refusals.attempt(invite)), button("End the night", endTheNight)],
      witness && button("What this page has witnessed", () => openVerdict(witness)),
      me.role === "player" &&
        button("Chime on my move", () => setChime(!wantsChime()), { "aria-pressed": String(wantsChime()) }),
      table.isPhone && [
        h("a", { class: "button", href: hrefOf({ replay: status.fight }) }, "Replay"),
        h("a", { class: "button", href: "#fights" }, "All fights"),
      ],
      button("Light or dark", switchShade),
    ];
    const hasControls = table.isPhone && me.role !== "spectator";
    return [
      framed(
        table,
        { title: "More", subtitle: `${status.title} · you sit as ${isGm ? "the GM" : me.name}` },
        hasControls &&
          h("div", { class: "minor" }, undoAndRedo(table, refusals), isGm && nextTurn(table, refusals)),
        h("div", { class: "minor" }, tools),
        !table.isPhone &&
          h(
            "details",
            {},
            h("summary", {}, "Keys"),
            h(
              "dl",
              { class: "key-list" },
              KEYS.map(([key, use]) => [h("dt", {}, h("kbd", {}, key)), h("dd", {}, use)]),
            ),
          ),
        isGm && wordList(table),
      ),
      h(
        "footer",
        { class: !hasControls && "empty" },
        kept(refusals.element),
        hasControls && commandLine(table, refusals),
      ),
    ];
  }

  return { key: "more", view };
}
