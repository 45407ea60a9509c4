// The served app: takes a seat from the link, and shows whichever page the address names.

import { Refusal, gmToken, hasToken, recoverSeat, useToken, whoAmI } from "./api.js";
import { h } from "./common/dom.js";
import { useDraftsOf } from "./common/drafts.js";
import { hrefOf } from "./common/links.js";
import { redraw } from "./common/redraw.js";
import { doorway, notice } from "./lobby/doorway.js";
import { isHome, lobby, waitingRoom } from "./lobby/lobby.js";
import { table } from "./table/table.js";
import { replay } from "./viewer/served.js";

/** @type {View | undefined} */
let current;
let showing = ""; // the fight whose replay is on show
let visits = 0;

async function route() {
  const address = new URLSearchParams(location.hash.slice(1));
  if (address.has("token")) {
    useToken(address.get("token"));
    address.delete("token");
    history.replaceState(null, "", location.pathname + (address.size ? `#${address}` : ""));
  } else if (address.has("replay") && address.get("replay") === showing) {
    return; // another entry of the same replay, which the viewer sees to
  } else if (!document.body.ariaBusy && current?.moved?.(address)) {
    return;
  }
  const visit = ++visits;
  showing = "";
  document.body.ariaBusy = "true";
  const view = await pageFor(address).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    return notice(error, afresh);
  });
  if (visit !== visits) return view.leave?.();
  show(view);
  showing = address.get("replay") ?? "";
}

function afresh() {
  showing = "";
  route();
}

/** @param {URLSearchParams} address @returns {Promise<View>} */
async function pageFor(address) {
  await recoverSeat();
  if (!hasToken()) return doorway();
  const me = await whoAmI();
  useDraftsOf(me);
  const [fight, replayed] = [address.get("fight"), address.get("replay")];
  if (fight) return table(fight, me);
  if (replayed) return replay(replayed, me);
  return me.role === "gm" || isHome(address) ? lobby(me) : waitingRoom(me);
}

/** @param {View} view */
function show(view) {
  const first = !current;
  current?.leave?.();
  current = view;
  document.body.ariaBusy = null;
  document.body.replaceChildren(view.element, ...wayBack());
  redraw();
  scrollTo(0, 0);
  if (!first) view.element.querySelector("h1")?.focus();
}

/** For a GM who has opened someone else's link. */
function wayBack() {
  const token = gmToken();
  const onclick = () => location.replace(hrefOf({ token: `${token}`, fights: "" }));
  return token
    ? [h("button", { type: "button", class: "primary way-back", onclick }, "Back to the GM’s seat")]
    : [];
}

// A wheel would change the number in a focused field, unnoticed by whoever is only scrolling.
addEventListener(
  "wheel",
  ({ target }) => target instanceof HTMLInputElement && target.type === "number" && target.blur(),
  {
    passive: true,
  },
);
addEventListener("hashchange", route);
addEventListener("rewritten", afresh);
addEventListener("vanished", () => location.replace("#fights")); // where a player's witness tells of it
addEventListener("unseated", () => {
  visits++;
  showing = "";
  show(doorway("That link does not work here. Its seat may have been revoked."));
});
route();
