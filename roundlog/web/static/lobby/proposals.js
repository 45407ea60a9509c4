// A hero that a player has sent, and the answer to it.

import { h } from "../common/dom.js";
import { moveOn } from "./campaign.js";
import { askFor, button, column, warningList, wayUp } from "./parts.js";
import { printer } from "./printing.js";

/** @param {Campaign} campaign @param {Proposal} proposal */
export function proposalPane(campaign, { id, seat, rules, sheet, updates, warnings }) {
  const print = printer(campaign);
  /** @param {string} verb @param {object} [body] */
  const answer = (verb, body) =>
    campaign.send(`proposals/${id}/${verb}`, body).then(() => moveOn({ party: "" }));
  const reason = { type: "string", description: `${seat} is told this.` };
  const decline = () =>
    askFor(`Turn down ${sheet.name}?`, "Turn it down", { properties: { reason } }, (why) =>
      answer("decline", why),
    );

  return () => {
    const replaced = campaign.roster.characters.find((each) => each.id === updates);
    const what = replaced
      ? `a new sheet for ${replaced.name}, who keeps their wounds and history`
      : "this hero";
    const foot = campaign.isGm
      ? [
          button("Turn down…", decline),
          button(
            `Accept ${sheet.name}`,
            campaign.pressed(() => answer("accept")),
            { class: "primary" },
          ),
        ]
      : button(
          "Withdraw it",
          campaign.pressed(() => answer("decline")),
        );
    return column(
      { name: `${sheet.name}`, kind: "detail", foot },
      wayUp("Party", { party: "" }),
      h(
        "p",
        { class: "callout" },
        campaign.isGm ? `${seat} sends ${what}.` : `You have sent ${what}. The GM has yet to answer.`,
      ),
      warningList(warnings),
      print(rules, sheet),
    );
  };
}
