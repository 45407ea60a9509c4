// Seats: making one, choosing whom it plays, handing over its link, and revoking it.

import { fightPath, get, post } from "../api.js";
import { chip, chipGroup, form, labelled, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { cause } from "../common/advice.js";
import { copyable, openDialog } from "../common/dialog.js";
import { fill, h } from "../common/dom.js";
import { listed } from "../common/wording.js";
import { action, ask, row } from "./parts.js";

const ROLES = { player: "Player", spectator: "Spectator", gm: "GM" };
const MOST_OFFERED = 24;

/** @typedef {{id: string, name: string}} Playable */

/** @param {Seat} me @param {Playable[]} [present] The fighters at the table; by default the latest fight's. */
export async function seats(me, present) {
  const [list, refusals, playing] = [
    h("ul", { class: "listing", "aria-label": "Seats taken" }),
    outlet(),
    h("fieldset", { class: "stack" }),
  ];
  /** @type {Map<string, string>} The names of those who can be played, by id. */
  let cast = new Map();

  async function refresh() {
    /** @type {[{seats: Seat[]}, {characters: Playable[]}]} */
    const [{ seats }, { characters }] = await Promise.all([get("seats"), get("party")]);
    const others = present ?? (characters.length ? [] : await latestFighters());
    cast = new Map([...characters, ...others].map(({ id, name }) => [id, name]));
    fill(list, seats.map(seatRow));
    fill(playing, playsFields(cast, []));
  }

  /** @param {Seat} seat */
  function seatRow(seat) {
    const { name, role, plays } = seat;
    const names = plays.map((id) => cast.get(id) ?? `“${id}”, who is not here`);
    const amiss = role === "player" && !plays.some((id) => cast.has(id));
    const duty = role === "player" ? `Plays ${listed(names) || "nobody yet"}` : ROLES[role];
    return row(
      name,
      h("span", { class: amiss && "amiss" }, duty),
      name === me.name
        ? h("span", { class: "tag" }, "you")
        : action("Edit", () => edit(seat), { "aria-label": `Edit ${name}’s seat` }),
    );
  }

  /** @param {Seat} seat */
  function edit({ name, role, plays }) {
    const path = `seats/${encodeURIComponent(name)}`;
    /** @param {string} question @param {string} yes @param {() => Promise<unknown>} work */
    const endLink = (question, yes, work) =>
      action(
        yes,
        () => {
          dialog.close();
          ask(
            question,
            yes,
            work,
            h("p", {}, "The link that they have stops working at once. What they did stays on the record."),
          );
        },
        { class: "" },
      );
    const choice = h("fieldset", { class: "stack" }, playsFields(cast, plays));
    const save = () => post(path, { plays: playsIn(choice) }, { method: "PATCH" }).then(refresh);
    const links = h(
      "div",
      { class: "actions" },
      endLink(`Make ${name} a new link?`, "Make a new link", () =>
        post(`${path}/renewal`, {}).then(invitation),
      ),
      endLink(`Revoke ${name}’s seat?`, "Revoke the seat", () =>
        get(path, { method: "DELETE" }).then(refresh),
      ),
    );
    /** @type {HTMLDialogElement} */
    const dialog =
      role === "player"
        ? ask(`${name}’s seat`, "Save", save, choice, links)
        : openDialog(`${name}’s seat`, links);
  }

  async function add() {
    const data = new FormData(fields);
    const made = await post("seats", {
      name: data.get("name"),
      role: data.get("role"),
      plays: playing.hidden ? [] : playsIn(playing),
    });
    fields.reset();
    playing.hidden = false;
    invitation(made);
    await refresh();
  }

  /** @type {HTMLFormElement} */
  const fields = form(
    { oninput: () => (playing.hidden = new FormData(fields).get("role") !== "player") },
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
  return { element: [list, fields], refresh: () => refusals.attempt(refresh) };
}

/** @returns {Promise<Playable[]>} */
async function latestFighters() {
  const [latest] = (await get("fights?limit=1")).fights;
  return latest ? (await get(fightPath(latest.id))).fighters : [];
}

/** @param {Map<string, string>} cast @param {string[]} plays */
function playsFields(cast, plays) {
  const offered = new Set([...[...cast.keys()].slice(0, MOST_OFFERED), ...plays]);
  const chips = [...offered].map((id) =>
    chip({ type: "checkbox", value: id, checked: plays.includes(id) }, cast.get(id) ?? id),
  );
  const typed = labelled("Not listed", h("input"), "Fighters’ names, with commas between them.");
  return chips.length
    ? [chipGroup("Plays", chips), h("details", {}, h("summary", {}, "Someone else"), typed)]
    : labelled("Plays", h("input"), "Fighters’ names, with commas between them.");
}

/** @param {HTMLElement} fields */
function playsIn(fields) {
  const given = [...fields.querySelectorAll("input")].filter((box) => box.checked || box.type === "text");
  return given.flatMap((box) => box.value.split(",").map((name) => name.trim())).filter(Boolean);
}

/** @param {{seat: Seat, link: string, qr: string, local: boolean, warnings?: string[]}} made */
function invitation({ seat, link, qr, local, warnings = [] }) {
  const atHome =
    "It works on this computer alone, since the server was not opened to the network. The manual’s page on hosting says how to let phones in.";
  openDialog(
    `${seat.name}’s link`,
    warnings.map((warning) =>
      h(
        "p",
        { class: "carrying", role: "alert" },
        cause(warning),
        " You can edit the seat, and this link will still work.",
      ),
    ),
    h("img", { class: "qr", src: qr, alt: "The link as a QR code" }),
    copyable("Link", link),
    h("p", { class: "quiet" }, `Whoever has it sits as ${seat.name}. It is shown only this once.`),
    local && h("p", { class: "carrying" }, atHome),
  );
}
