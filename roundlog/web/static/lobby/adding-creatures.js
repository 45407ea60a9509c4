// The ways into the bestiary. None of them replaces a creature without asking.

import { Refusal } from "../api.js";
import { h } from "../common/dom.js";
import { kept } from "../common/redraw.js";
import { outlet } from "../forms/outlet.js";
import { address, at, moveOn } from "./campaign.js";
import { editor } from "./editor.js";
import { readyMade, sources, wayPicker } from "./importing.js";
import { slot } from "./lookup.js";
import { ask, blank, button, column, link } from "./parts.js";

export const UNASKED = ["side", "count", "origin"];

let isFetching = false;

/** @param {Campaign} campaign @param {Rulebook} book */
export function addingCreatures(campaign, book) {
  const { rules } = campaign;
  const pane = slot();
  const ways = { file: "Import", form: "Type one in", ready: "Ready-made" };
  const way = () => Object.keys(ways).find((each) => each === address().get("add")) ?? "file";
  const above = () => wayPicker("bestiary", ways, way());
  const top = () => [link("Back", { bestiary: "" }, "bare way-up"), h("h2", {}, "Add creatures"), above()];
  /** @param {Sheet[]} fighters @param {boolean} [replace] */
  const keep = (fighters, replace = false) =>
    campaign
      .send(at("bestiary", { rules, replace: `${replace}` }), { fighters })
      .then(() => moveOn({ bestiary: `${fighters[0].name}` }));

  function importing() {
    const refusals = outlet();
    const given = sources(
      "creatures",
      "Stat blocks as text, a spreadsheet with a row for each, or TOML or JSON.",
      false,
    );
    async function send() {
      for (const source of given.all()) {
        const isKept = await unlessReplacing(async (replace) => {
          const path = at("bestiary", { rules, name: source.name, replace: `${replace}` });
          await campaign.send(path, source.body, { type: "application/octet-stream" });
          given.drop(source);
          if (!given.all().length && address().has("add")) moveOn({ bestiary: "" });
        });
        if (!isKept) return;
      }
    }
    return () => {
      const add = button("Add to the bestiary", () => refusals.attempt(send), {
        class: "primary",
        disabled: !given.all().length,
      });
      return column(
        { name: "Import", kind: "detail", top: top(), foot: [kept(refusals.element), add] },
        given.view(),
        srdOffer(campaign, rules),
      );
    };
  }

  function make() {
    if (way() === "file") return importing();
    if (way() === "ready")
      return readyMade(campaign, book.creatures, top, (chosen) =>
        unlessReplacing((replace) => keep(chosen, replace)),
      );
    return editor(campaign, {
      key: "new creature",
      title: "Add creatures",
      book,
      base: {},
      unasked: UNASKED,
      back: { bestiary: "" },
      verb: ({ name }) => `Add ${name ?? "to the bestiary"}`,
      keep: (sheet) => keep([sheet]),
      above,
      ifTaken: (sheet, done) =>
        button("Replace it…", () =>
          askToReplace(`The bestiary already has ${sheet.name}.`, () => keep([sheet], true).then(done)),
        ),
    });
  }

  return () => pane(way(), make)();
}

/** @param {Campaign} campaign @param {string} rules */
export function emptyBestiary(campaign, rules) {
  const add = rules === campaign.rules && link("Import or type your own", { bestiary: "", add: "" });
  return [
    blank("No creatures yet", "Keep your monsters here, and any fight is a few clicks away.", add),
    srdOffer(campaign, rules),
  ];
}

/** @param {Campaign} campaign @param {string} rules */
function srdOffer(campaign, rules) {
  if (!campaign.game(rules)?.has_classes) return null;
  /** @param {boolean} replace */
  async function fetchAll(replace) {
    isFetching = true;
    await campaign.send(at("bestiary/srd", { replace: `${replace}` })).finally(() => (isFetching = false));
    if (address().has("add")) moveOn({ bestiary: "" });
  }
  const press = campaign.pressed(() => unlessReplacing(fetchAll));
  const text = isFetching ? "Getting the monsters…" : "Get the SRD’s 334 monsters";
  return h(
    "div",
    { class: "offer" },
    button(text, press, { class: "primary", "aria-disabled": isFetching }),
    h("small", {}, "The server downloads 1.3 MB from GitHub, which takes a few seconds."),
  );
}

/** Whether it was kept at once. If a name is taken, the GM is asked. @param {(replace: boolean) => Promise<unknown>} keep */
async function unlessReplacing(keep) {
  try {
    await keep(false);
    return true;
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "name_taken")) throw error;
    askToReplace(error.message, () => keep(true));
    return false;
  }
}

/** @param {string} clash @param {() => Promise<unknown>} replace */
function askToReplace(clash, replace) {
  const cost =
    "Replacing loses all of the old sheet, its attacks included. To change a figure, edit the creature instead.";
  ask(
    "Replace what the bestiary has?",
    "Replace",
    replace,
    h("p", {}, clash),
    h("p", { class: "quiet" }, cost),
  );
}
