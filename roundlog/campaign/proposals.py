"""Heroes that players have made or imported, for the GM to accept or turn down."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from roundlog.campaign import enrolment, sheets
from roundlog.campaign.acts import Act, CampaignAccess
from roundlog.core.language.names import listed
from roundlog.core.sheets.lineup import Common
from roundlog.events import campaign as ev
from roundlog.events import limits
from roundlog.events.refusal import Refusal, impossible
from roundlog.events.stores import seats
from roundlog.library.arguments import checks_arguments
from roundlog.library.namesakes import others_ids
from roundlog.loading import systems
from roundlog.projections.campaign.narration import hears_of, knows
from roundlog.projections.sight import Seat, sent_by
from roundlog.replay.campaign.view import CampaignView


class Proposal(Struct, frozen=True):
    """A player's hero, waiting for the GM."""

    id: int
    """What `accept` and `decline` know it by. A sheet that is sent again gets a new one."""
    seat: str
    """The name of the seat that sent it, and will play them."""
    rules: str
    """The rule system."""
    sheet: dict[str, Any]
    """The sheet, as a fight file would have it."""
    updates: str | None
    """The id of the seat's own character whose sheet it would replace, if it is not a new one."""
    warnings: tuple[str, ...]
    """What the player's file held that was not read."""


@checks_arguments
class Proposals(CampaignAccess):
    """A player sees only their own, and has at most one waiting."""

    def waiting(self) -> list[Proposal]:
        """Oldest first."""
        proposals = self._view().held.proposals.values()
        return [_shown(each) for each in proposals if hears_of(self._seat, each)]

    def propose(
        self, source: sheets.Source, *, rules: str | None = None, name: str = "", id: str | None = None
    ) -> Act:
        """Send one hero, in place of any that this seat has waiting. `rules` is by default the party's.

        Their side, their dice and what others see of them are for the GM to say.
        """
        if self._seat.role != "player":
            hint = "A GM adds characters to the party directly."
            raise Refusal("forbidden", "Only a player's seat can propose a hero.", hint)
        held = self._view().held
        if not (rules := rules or next((member.enrolled.rules for member in held.party), None)):
            raise impossible("The campaign has no party to tell its rule system by.", "Name the rule system.")
        system, side = systems.load(rules), enrolment.side_of([m for m in held.party if knows(self._seat, m)])
        checked, warnings = sheets.read(source, name, system, side, "character", held)
        if len(checked) > 1 or (checked[0].common.count or 1) > 1:
            raise impossible("That is more than one hero.", "Send one at a time.")
        [(common, sheet)] = checked
        allowed: dict[str, Any] = {
            k: v for k, v in system.party_defaults.items() if k in Common.__struct_fields__
        }
        [hero] = enrolment.from_sheets(
            [sheets.Checked(replace(Common(common.name, side, common.hp), **allowed), sheet)], system, held
        )
        if len(msgspec.json.encode(hero)) > limits.FILE_BYTES // 10:
            raise limits.over_limit("That sheet", limits.FILE_BYTES // 10, "bytes")

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            enrolment.check_rules(view.held, [hero])
            own = enrolment.same_as(hero, [m for m in view.held.party if m.id in self._seat.plays])
            if own is None:  # a clash with a hidden character is left for the GM, since it would tell of them
                enrolment.check_free(
                    hero.name, [m for m in view.held.members.values() if knows(self._seat, m)]
                )
            number = view.moment.record.seq + 1
            name, person = self._seat.name, self._seat.person
            return [ev.Proposed(number, name, hero, own.id if own else "", warnings[:50], person)]

        return replace(self._write_as_anyone(decide, id, "propose", hero), warnings=warnings)

    def accept(self, proposal: int, *, id: str | None = None) -> Act:
        """Enrol the hero and give them to the player's seat, or update the player's own character."""
        warnings = []

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            found = self._find(view, proposal)
            answer = ev.ProposalAnswered(proposal, accepted=True)
            if found.updates:
                return [answer, *enrolment.update(view, view.named([found.updates])[0], found.hero)]
            seat = self._proposer(found)
            [hero] = enrolment.enrol(view, [found.hero], others_ids(self._store, self.campaign, seat))
            if seat:
                self._give(seat, hero.character)
            else:
                warnings.append(f"{found.seat} no longer has a player's seat, so nobody plays {hero.name}.")
            return [answer, hero]

        return replace(self._write(decide, id, "accept", proposal), warnings=tuple(warnings))

    def decline(self, proposal: int, reason: str = "", *, id: str | None = None) -> Act:
        """Turn it down, and tell the player why. A player may withdraw their own."""
        if len(reason) > limits.NOTE_LENGTH:
            raise limits.over_limit("That reason", limits.NOTE_LENGTH, "characters")

        def decide(view: CampaignView) -> list[ev.CampaignEvent]:
            self._find(view, proposal)
            return [ev.ProposalAnswered(proposal, reason=reason, withdrawn=self._seat.role != "gm")]

        return self._write_as_anyone(decide, id, "decline", proposal, reason)

    def _find(self, view: CampaignView, number: int) -> ev.Proposed:
        numbers = [each.id for each in self.waiting()]
        if number not in numbers:
            hint = f"Those waiting are {listed(map(str, numbers), 'and')}." if numbers else "None is waiting."
            raise Refusal(
                "no_such_proposal", "That proposal has been answered or replaced, or never was.", hint
            )
        return view.held.proposals[number]

    def _proposer(self, proposed: ev.Proposed) -> seats.SeatRow | None:
        for row in seats.in_campaign(self._store, self.campaign):
            is_held = row.role == "player" and row.revoked is None
            if is_held and sent_by(Seat(row.name, person=row.person or ""), proposed.seat, proposed.person):
                return row
        return None

    def _give(self, seat: seats.SeatRow, character: str) -> None:
        plays = list(dict.fromkeys([*msgspec.json.decode(seat.plays), character]))
        seats.update(self._store, seat._replace(plays=msgspec.json.encode(plays).decode()))


def _shown(proposed: ev.Proposed) -> Proposal:
    hero = proposed.hero
    sheet = sheets.written(Common(hero.name, hero.side, hero.state.max_hp), hero.state.sheet)
    return Proposal(
        proposed.proposal, proposed.seat, hero.rules, sheet, proposed.updates or None, proposed.warnings
    )
