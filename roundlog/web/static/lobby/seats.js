// Seats: making one, naming it and choosing whom it plays, handing over its link, and revoking it.

import { Refusal, fightPath, get, post } from "../api.js";
import { cause } from "../common/advice.js";
import { copyable, openDialog } from "../common/dialog.js";
import { h } from "../common/dom.js";
import { draft } from "../common/drafts.js";
import { kept, live } from "../common/redraw.js";
import { listed } from "../common/wording.js";
import { chip, chipGroup, form, submitButton } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { lookup } from "./lookup.js";
import { ask, button, caption, column, row, whyNot } from "./parts.js";

const ROLES = { player: "Player", spectator: "Spectator", gm: "GM" };
const MOST_OFFERED = 24;

/**
 * @typedef {{id: string, name: string}} Playable
 * @typedef {import("../common/drafts.js").Draft<{name: string, role: string, plays: string[], others: string}>} SeatDraft
 */

/** @param {Campaign} campaign */
export function seatsScreen(campaign) {
  const { list, invite } = seating(campaign.me, () => campaign.version);
  return () =>
    h(
      "div",
      { class: "spread overview" },
      column({ name: "Seats", kind: "wide", top: h("h2", {}, "Seats") }, list()),
      column({ name: "Invite someone", kind: "aside", top: h("h2", {}, "Invite someone") }, invite()),
    );
}

/** The same, for a dialog at the table. @param {Seat} me @param {Playable[]} present */
export async function seats(me, present) {
  const { list, invite } = seating(me, () => 0, present);
  return { element: live(() => h("div", { class: "stack" }, list(), caption("Invite someone"), invite())) };
}

/** @param {Seat} me @param {() => number} version @param {Playable[]} [present] The fighters at the table; by default the latest fight's. */
function seating(me, version, present) {
  const refusals = outlet();
  const invited = draft("invitation", {
    name: "",
    role: "player",
    plays: /** @type {string[]} */ ([]),
    others: "",
  });
  let [changes, taken] = [0, { name: "", message: "" }];
  const find = lookup(async (/** @type {number} */ _) => {
    /** @type {[{seats: Seat[]}, {characters: Playable[]}]} */
    const [{ seats }, { characters }] = await Promise.all([get("seats"), get("party")]);
    const others = present ?? (characters.length ? [] : await latestFighters());
    return { seats, cast: new Map([...characters, ...others].map(({ id, name }) => [id, name])) };
  });
  const found = () => find(version() + changes);
  const cast = () => found().value?.cast ?? new Map();

  /** @param {SeatDraft} typed @param {string} id */
  function nameField(typed, id) {
    const fault = taken.name && taken.name === typed.values.name && taken.message;
    return h(
      "div",
      { class: "field", "data-key": "name" },
      h("label", { for: id }, "Their name"),
      h("input", {
        id,
        required: true,
        maxlength: 100,
        "aria-invalid": Boolean(fault),
        "aria-describedby": `${id}-fault`,
        ...typed.field("name"),
      }),
      fault && h("p", { class: "fault", id: `${id}-fault`, role: "alert" }, fault),
    );
  }

  /** @param {SeatDraft} typed */
  function playsFields(typed) {
    const { plays, others, role } = typed.values;
    if (role !== "player") return null;
    const chips = [...new Set([...[...cast().keys()].slice(0, MOST_OFFERED), ...plays])].map((id) => {
      const checked = plays.includes(id);
      const oninput = () =>
        typed.set({ plays: checked ? plays.filter((each) => each !== id) : [...plays, id] });
      return chip({ type: "checkbox", checked, oninput }, cast().get(id) ?? id);
    });
    const named = h("input", {
      "aria-label": "Not listed",
      placeholder: "Names, with commas between",
      ...typed.field("others"),
    });
    return [
      chips.length > 0 && chipGroup("Plays", chips),
      h(
        "details",
        { open: Boolean(others) || undefined },
        h("summary", {}, "Someone who is not listed"),
        named,
      ),
      h("p", { class: "hint" }, "With nobody ticked, they can make their own hero from their link."),
    ];
  }

  /** @param {SeatDraft} typed */
  function playsIn({ values: { role, plays, others } }) {
    return role === "player"
      ? [
          ...plays,
          ...others
            .split(",")
            .map((name) => name.trim())
            .filter(Boolean),
        ]
      : [];
  }

  /** @param {Seat} seat */
  function edit({ name, role, plays, person }) {
    const id = person ?? name;
    const path = `seats/${encodeURIComponent(id)}`;
    const typed = draft(`seat ${id} ${plays}`, { name, role: `${role}`, plays: [...plays], others: "" });
    /** @param {string} question @param {string} yes @param {() => Promise<unknown>} work */
    const endLink = (question, yes, work) =>
      button(yes, () => {
        dialog.close();
        const words = "The link that they have stops working at once. What they did stays on the record.";
        ask(question, yes, () => work().then(() => changes++), h("p", {}, words));
      });
    async function save() {
      const change = {
        ...(typed.values.name !== name && { name: typed.values.name }),
        ...(role === "player" && { plays: playsIn(typed) }),
      };
      return sendNamed(typed, () => post(path, change, { method: "PATCH" }));
    }
    const links = h(
      "div",
      { class: "toolbar" },
      endLink(`Make ${name} a new link?`, "Make a new link", () =>
        post(`${path}/renewal`, {}).then(invitation),
      ),
      endLink(`Revoke ${name}’s seat?`, "Revoke the seat", () => get(path, { method: "DELETE" })),
    );
    const fields = live(() =>
      h("div", { class: "stack" }, nameField(typed, "seat-renamed"), playsFields(typed)),
    );
    /** @type {HTMLDialogElement} */
    const dialog = ask(`${name}’s seat`, "Save", save, fields, id !== (me.person ?? me.name) && links);
  }

  /** @param {Seat} seat */
  function seatRow(seat) {
    const { name, role, plays, person } = seat;
    const names = plays.map((id) => cast().get(id) ?? `“${id}”, who is not here`);
    const amiss = role === "player" && !plays.some((id) => cast().has(id));
    const duty = role === "player" ? `Plays ${listed(names) || "nobody yet"}` : ROLES[role];
    return row(
      name,
      name,
      h("span", { class: amiss && "amiss" }, duty),
      (person ?? name) === (me.person ?? me.name) && h("span", { class: "tag" }, "you"),
      button("Edit", () => edit(seat), { class: "bare", "aria-label": `Edit ${name}’s seat` }),
    );
  }

  /** Whether it went through. A name that is taken is told at its field. @param {SeatDraft} typed @param {() => Promise<unknown>} send */
  async function sendNamed(typed, send) {
    const { name } = typed.values;
    try {
      await send();
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "seat_taken")) throw error;
      taken = { name, message: cause(error.message) };
      return false;
    }
    typed.clear();
    changes++;
    return true;
  }

  function add() {
    const { name, role } = invited.values;
    return sendNamed(invited, () => post("seats", { name, role, plays: playsIn(invited) }).then(invitation));
  }

  const role = (/** @type {[string, string]} */ [value, text]) =>
    chip(
      {
        type: "radio",
        name: "role",
        checked: invited.values.role === value,
        oninput: () => invited.set({ role: value }),
      },
      text,
    );
  return {
    list: () => [
      whyNot(found()),
      h("ul", { class: "listing", "aria-label": "Seats taken" }, found().value?.seats.map(seatRow)),
    ],
    invite: () =>
      form(
        {},
        () => refusals.attempt(add),
        nameField(invited, "seat-name"),
        chipGroup("Role", Object.entries(ROLES).map(role)),
        playsFields(invited),
        kept(refusals.element),
        submitButton("Make a link"),
      ),
  };
}

/** @returns {Promise<Playable[]>} */
async function latestFighters() {
  const [latest] = (await get("fights?limit=1")).fights;
  return latest ? (await get(fightPath(latest.id))).fighters : [];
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
