"""Fights that were amended after a character had moved on from them."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import campaign as ev
from roundlog.events.refusal import impossible
from roundlog.projections.campaign.narration import differences
from roundlog.projections.campaign.state import Member
from roundlog.replay.campaign.aftermath import Aftermath
from roundlog.replay.campaign.downtime import as_kept
from roundlog.replay.campaign.settling import amended
from roundlog.replay.campaign.view import CampaignView


class Difference(Struct, frozen=True):
    """How an amended fight would change a character who has moved on from it."""

    character: str
    """The character's id."""
    name: str
    """The character's name."""
    fight: str
    """The id of the fight that was amended."""
    then: tuple[str, ...]
    """How that fight now leaves them otherwise."""
    now: tuple[str, ...]
    """What applying it would change, once their later rests and fights are played again."""


def found_in(
    view: CampaignView, members: Iterable[Member], fight: str | None = None
) -> Iterator[tuple[Difference, ev.Settled]]:
    """A character's are in order, and each supposes that those before it have been applied."""
    careers, lengths = view.timeline.careers(view.moment.record.head), view.lengths()

    def fight_at(place: ev.Bookmark) -> Aftermath:
        return Aftermath(view.store, view.fight(place.fight).row, place.entry)

    for member in members:
        if (rules := view.rules_of(member)) is None:
            continue
        career = careers.of[member.id]
        grown = [
            (uid, stay)
            for uid, stay in career.stays.items()
            if fight in (None, uid) and lengths.get(uid, 0) > stay.place.entry
            if not view.fight(uid).is_half_replayed
        ]
        if grown:
            careers.note(view.returns([member.id], unfinished=True))
        for uid, stay in grown:
            after = view.fight(uid)
            left = after.leaves(member.id, rules, stay.took) or stay.taken
            then = _differences(stay.taken, stay.counts_as(left), rules, view)
            # Today's rules may take more from a fight than an earlier release did, which is no amendment.
            if then and _differences(
                fight_at(stay.place).leaves(member.id, rules, stay.took) or stay.taken, left, rules, view
            ):
                was, settled = careers.held.members[member.id].state, ev.Settled(member.id, after.place, left)
                state = amended(career, settled, rules, fight_at)
                careers.note([settled := replace(settled, state=state)])
                now = _differences(was, state, rules, view)
                yield Difference(member.id, member.name, after.row.id, tuple(then), tuple(now)), settled


def worth_settling(view: CampaignView) -> list[Difference]:
    """Leave out a character whose later rests make up for it all. Otherwise each may bear on the next."""
    found = [difference for difference, _ in found_in(view, view.held.party)]
    changed = {each.character for each in found if each.now}
    return [each for each in found if each.character in changed]


def _differences(was: ev.State, now: ev.State, rules: AnyRules, view: CampaignView) -> list[str]:
    """Today's rules may make more of a fact, such as exhaustion, or less, than the release that stored it."""
    if was == now:
        return []
    return differences(*(as_kept(rules, each, view.held) for each in (was, now)))


def settle(
    view: CampaignView, names: Sequence[str], fight: str | None, *, apply: bool
) -> list[ev.CampaignEvent]:
    members = view.named(names) if names else view.held.party
    due = [settled for _, settled in found_in(view, members, fight)]
    if not due:
        careers = view.timeline.careers(view.moment.record.head)
        for uid in dict.fromkeys(uid for member in members for uid in careers.of[member.id].stays):
            if fight in (None, uid) and (waiting := view.fight(uid)).is_half_replayed:
                raise impossible(
                    f"A ruling in {waiting.row.id} is waiting for an answer.",
                    "Give that first, so that the rest of the fight is played again.",
                )
        raise impossible("No amended fight leaves them otherwise.", "There is nothing to settle.")
    if not apply:
        return [ev.Settled(each.character, each.place, each.left) for each in due]
    return [*view.returns(dict.fromkeys(each.character for each in due)), *due]
