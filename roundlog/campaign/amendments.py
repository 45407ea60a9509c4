"""Fights that were amended after a character had moved on from them."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from roundlog.events import campaign as ev
from roundlog.events.refusal import impossible
from roundlog.projections.campaign.narration import differences
from roundlog.replay.campaign.aftermath import amended
from roundlog.replay.campaign.view import CampaignView


class Difference(Struct, frozen=True):
    """`then` is how that fight now leaves a character otherwise, and `now` what applying it would change."""

    character: str
    name: str
    fight: str
    then: tuple[str, ...]
    now: tuple[str, ...]


def found_in(roster: CampaignView) -> Iterator[tuple[Difference, ev.Settled]]:
    """A character's are in order, and each supposes that those before it have been applied."""
    lengths: dict[str, int] = {}
    for member in roster.held.party:
        rules, state = roster.rules_of(member), roster.now(member).state
        if rules is None:
            continue
        for stay in member.stays:
            uid = stay.place.fight
            if uid not in lengths:
                row = roster.store.fight_with_uid(uid)
                lengths[uid] = roster.store.last(row.id)[0] if row else 0
            if lengths[uid] <= stay.place.entry:
                continue
            after = roster.fight(uid)
            left = after.leaves(member.id, rules, stay.took) or stay.left
            if then := differences(stay.left, left):
                was, state = state, amended(state, stay, left, rules.fallen)
                told = Difference(
                    member.id, member.name, after.row.id, tuple(then), tuple(differences(was, state))
                )
                yield told, ev.Settled(member.id, after.place, left, state)


def settle(
    roster: CampaignView, names: Sequence[str], fight: str | None, *, apply: bool
) -> list[ev.CampaignEvent]:
    members = {member.id: member for member in roster.named(names or [m.id for m in roster.held.party])}
    due = [e for _, e in found_in(roster) if e.character in members and fight in (None, e.place.fight)]
    if not due:
        raise impossible("No amended fight leaves them otherwise.", "There is nothing to settle.")
    if not apply:
        return [ev.Settled(each.character, each.place, each.left) for each in due]
    events: list[ev.CampaignEvent] = [*roster.returns(dict.fromkeys(each.character for each in due))]
    states = {id: member.state for id, member in members.items()}
    for each in due:
        member = members[each.character]
        stay, rules = (
            next(s for s in member.stays if s.place.fight == each.place.fight),
            roster.rules_of(member),
        )
        assert rules is not None
        states[member.id] = amended(states[member.id], stay, each.left, rules.fallen)
        events.append(ev.Settled(member.id, each.place, each.left, states[member.id]))
    return events
