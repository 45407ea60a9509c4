// Seats: making one, handing over its link, and revoking it.

import { get, post } from "../api.js";
import { chip, chipGroup, form, labelled, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { copyable, openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { listed } from "../common/wording.js";

const ROLES = { player: "Player", spectator: "Spectator", gm: "GM" };
const MOST_OFFERED = 24;

/** @param {Seat} me @param {Fighter[]} fighters Those that a new seat is likely to play. */
export async function seats(me, fighters) {
  const [list, refusals] = [h("ul", { class: "listing", "aria-label": "Seats taken" }), outlet()];
  const nameOf = (/** @type {string} */ id) => fighters.find((fighter) => fighter.id === id)?.name ?? id;

  async function refresh() {
    /** @type {{seats: Seat[]}} */
    const { seats } = await get("seats");
    fill(list, seats.map(row));
  }

  /** @param {Seat} seat */
  function row({ name, role, plays }) {
    const duty = plays.length ? `Plays ${listed(plays.map(nameOf))}` : ROLES[role];
    const path = `seats/${encodeURIComponent(name)}`;
    const renew = () =>
      confirmFirst(`Make ${name} a new link?`, "Make a new link", async () =>
        invitation(await post(`${path}/renewal`, {})),
      );
    const revoke = () =>
      confirmFirst(`Revoke ${name}’s seat?`, "Revoke the seat", () =>
        get(path, { method: "DELETE" }).then(refresh),
      );
    const buttons = [
      h(
        "button",
        { type: "button", class: "bare", "aria-label": `New link for ${name}`, onclick: renew },
        "New link",
      ),
      h(
        "button",
        { type: "button", class: "bare", "aria-label": `Revoke ${name}’s seat`, onclick: revoke },
        "Revoke",
      ),
    ];
    return h(
      "li",
      {},
      h("div", {}, h("strong", { class: "title" }, name), h("small", {}, duty)),
      name === me.name ? h("span", { class: "tag" }, "you") : buttons,
    );
  }

  async function add() {
    const data = new FormData(fields);
    const typed = String(data.get("others") ?? "")
      .split(",")
      .map((name) => name.trim());
    const plays = [...data.getAll("plays"), ...typed].filter(Boolean);
    const made = await post("seats", { name: data.get("name"), role: data.get("role"), plays });
    fields.reset();
    playing.hidden = playing.disabled = false;
    invitation(made);
    await refresh();
  }

  const offered = fighters
    .slice(0, MOST_OFFERED)
    .map(({ id, name }) => chip({ type: "checkbox", name: "plays", value: id }, name));
  const playing = h(
    "fieldset",
    { class: "stack" },
    offered.length > 0 && chipGroup("Plays", offered),
    labelled(
      offered.length ? "Other fighters" : "Plays",
      h("input", { name: "others" }),
      "Fighters’ names, with commas between them.",
    ),
  );
  /** @type {HTMLFormElement} */
  const fields = form(
    { oninput: () => (playing.hidden = playing.disabled = new FormData(fields).get("role") !== "player") },
    () => refusals.attempt(add),
    h("h3", {}, "Invite someone"),
    labelled("Their name", h("input", { name: "name", required: true, maxlength: 100 })),
    chipGroup(
      "Role",
      Object.entries(ROLES).map(([value, text], n) =>
        chip({ type: "radio", name: "role", value, checked: !n }, text),
      ),
    ),
    playing,
    refusals.element,
    submitButton("Make a link"),
  );
  await refresh();
  return [list, fields];
}

/** @param {{seat: Seat, link: string, qr: string, local: boolean}} made */
function invitation({ seat, link, qr, local }) {
  openDialog(
    `${seat.name}’s link`,
    h("img", { class: "qr", src: qr, alt: "The link as a QR code" }),
    copyable("Link", link),
    h("p", { class: "quiet" }, `Whoever has it sits as ${seat.name}. It is shown only this once.`),
    local &&
      h(
        "p",
        { class: "carrying" },
        "It works on this computer alone. For phones, start the server with ",
        h("code", {}, "--host 0.0.0.0"),
        ".",
      ),
  );
}

/** @param {string} question @param {string} yes @param {() => Promise<void>} work */
function confirmFirst(question, yes, work) {
  const refusals = outlet();
  const dialog = openDialog(
    question,
    h("p", {}, "The link that they have stops working at once. What they did stays on the record."),
    form(
      {},
      () => refusals.attempt(() => work().then(() => dialog.close())),
      refusals.element,
      submitButton(yes),
    ),
  );
}
