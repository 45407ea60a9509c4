// The campaign's fights: those that are prepared, those on or over, and those put away.

import { fightPath, get, post } from "../api.js";
import { labelled } from "../forms/controls.js";
import { outlet } from "../forms/outlet.js";
import { fill, h } from "../common/dom.js";
import { icon, iconButton } from "../common/icons.js";
import { hrefOf } from "../common/links.js";
import { action, ask, card, dated, resultOf, row } from "./parts.js";

/** @typedef {{fights: Listing[], next: string | null}} Page */

/** @param {Seat} me @param {Page} first @param {() => Promise<void>} tidied Putting a fight away frees its heroes. */
export function fightList(me, first, tidied) {
  const [list, refusals] = [h("ul", { class: "listing" }), outlet()];
  const none = h("small", {});
  let [{ next }, putAway] = [first, false];
  const older = h("button", { type: "button", onclick: () => refusals.attempt(more) }, "Older fights");
  const fetchPage = (/** @type {Record<string, string>} */ query) =>
    get(`fights?${new URLSearchParams({ put_away: `${putAway}`, ...query })}`);
  const more = async () => add(await fetchPage({ after: next ?? "" }));
  const shelf = action(
    "Show those put away",
    () => refusals.attempt(() => ((putAway = !putAway), refresh())),
    {
      "aria-pressed": "false",
    },
  );

  async function refresh() {
    const page = await fetchPage({});
    shelf.ariaPressed = `${putAway}`;
    fill(list);
    add(page);
  }

  /** @param {Page} page */
  function add(page) {
    list.append(
      ...page.fights.map((fight) => fightRow(fight, me.role === "gm" ? () => refresh().then(tidied) : null)),
    );
    next = page.next;
    older.hidden = !next;
    none.textContent = list.children.length ? "" : putAway ? "None has been put away." : "None yet.";
  }

  add(first);
  return card("Fights", me.role === "gm" && shelf, list, none, older, refusals.element);
}

/** @param {Listing} listing @param {(() => Promise<void>) | null} changed Null for a seat that may change nothing. */
function fightRow(listing, changed) {
  const { id: fight, title, rules, phase, started } = listing;
  const link = (
    /** @type {Record<string, string>} */ address,
    /** @type {string} */ kind,
    /** @type {string} */ name,
    /** @type {Child} */ face,
  ) =>
    h(
      "a",
      { class: `button ${kind}`, href: hrefOf(address), "aria-label": `${name} ${title}`, title: name },
      face,
    );
  return row(
    h("a", { class: "title", href: hrefOf({ fight }) }, title),
    `${resultOf(listing)} · ${dated(started)} · ${rules}`,
    changed && iconButton("more", `Rename or put away ${title}`, { onclick: () => tidy(listing, changed) }),
    link({ replay: fight }, "bare", "Replay", icon("chart")),
    phase !== "ended" && link({ fight }, "primary", "Play", "Play"),
    phase === "ended" && recap(fight),
  );
}

/** @param {string} fight */
function recap(fight) {
  const [lines, refusals] = [h("div", { class: "recap" }), outlet()];
  async function read() {
    /** @type {{lines: Line[]}} */
    const told = await get(`${fightPath(fight)}/recap`);
    fill(
      lines,
      told.lines.map(({ text }) => h("p", {}, text)),
    );
  }
  const ontoggle = () => lines.childElementCount || refusals.attempt(read);
  return h("details", { ontoggle }, h("summary", {}, "Recap"), lines, refusals.element);
}

/** @param {Listing} listing @param {() => Promise<void>} changed */
function tidy({ id, title, put_away }, changed) {
  const name = h("input", { required: true, maxlength: 100, value: title });
  const away = h("input", { type: "checkbox", checked: put_away });
  const help = "It leaves the list. Nothing is deleted, and it can be brought back.";
  const save = () => {
    const change = {
      ...(name.value !== title && { title: name.value }),
      ...(away.checked !== put_away && { put_away: away.checked }),
    };
    if (!Object.keys(change).length) return changed();
    return post(fightPath(id), change, { method: "PATCH" }).then(changed);
  };
  ask(title, "Save", save, labelled("Title", name), labelled("Put away", away, help));
}

/** The fights that are kept for later. */
export async function prepared() {
  const list = h("ul", { class: "listing", "aria-label": "Prepared fights" });

  async function refresh() {
    /** @type {{plans: {id: string, saved: string, file: {title?: string, rules: string}}[]}} */
    const { plans } = await get("plans");
    fill(
      list,
      plans.map(({ id, saved, file: { rules, title = `A ${rules} fight` } }) => {
        const drop = () => get(`plans/${encodeURIComponent(id)}`, { method: "DELETE" }).then(refresh);
        return row(
          title,
          `Prepared ${dated(saved)} · ${rules}`,
          iconButton("cross", `Discard ${title}`, {
            onclick: () => ask(`Discard ${title}?`, "Discard it", drop),
          }),
          h(
            "a",
            { class: "button", href: hrefOf({ new: rules, plan: id }), "aria-label": `Open ${title}` },
            "Open",
          ),
        );
      }),
    );
  }

  await refresh();
  return list;
}
