"""One character's story so far."""

from collections import Counter

from msgspec import Struct

from roundlog.campaign.acts import Act, acts_in
from roundlog.campaign.reports import cache
from roundlog.campaign.reports.statistics import FighterStats, stats
from roundlog.campaign.reports.summaries import summary
from roundlog.events import vocabulary as ev
from roundlog.library.fight import Fight
from roundlog.library.internals import events_seen
from roundlog.library.log import Log, store_of
from roundlog.projections.campaign.state import Member
from roundlog.projections.sight import Seat
from roundlog.replay.campaign.timeline import CampaignTimeline

_BEST = 3


class Wound(Struct, frozen=True):
    """One loss of HP."""

    fight: str
    """The fight's id."""
    round: int
    """The round."""
    damage: int
    """The HP that were lost."""
    other: str | None
    """The fighter who dealt it or took it, if the viewer knows of one."""


class Outing(Struct, frozen=True):
    """One fight, and how it left a character."""

    fight: str
    """The fight's id."""
    title: str
    """Its title."""
    started: str
    """When it began."""
    result: str
    """How it came out for them."""
    hp: int | None
    """The HP that it left them with."""
    max_hp: int | None
    """Their full HP then."""
    status: ev.CombatantStatus
    """The status that it left them with."""
    falls: int
    """How many times they went down."""
    blows: tuple[Wound, ...]
    """The worst few wounds that they dealt."""
    wounds: tuple[Wound, ...]
    """The worst few that they took."""


class History(Struct, frozen=True):
    """One character's career. Only what the viewer may see is counted."""

    id: str
    """Their id."""
    name: str
    """Their name."""
    fights: tuple[Outing, ...]
    """Each fight that they were in."""
    best_blows: tuple[Wound, ...]
    """The most damage that they dealt at a blow."""
    worst_wounds: tuple[Wound, ...]
    """The most that they took."""
    luck: float | None
    """Their mean face, from 0 if every die showed 1 to 1 if every die showed its most."""
    totals: FighterStats | None
    """Their statistics over all those fights."""
    acts: tuple[Act, ...]
    """What was done to them between fights."""


def history(log: Log, campaign: str, member: Member, seat: Seat) -> History:
    store = store_of(log)
    timeline = CampaignTimeline(store, campaign)
    uids = {member.fight, *timeline.careers(timeline.latest().record.head).of[member.id].stays}
    fights = [fight for fight in log.fights(campaign) if fight.uid in uids]
    everyones = cache.each_of(fights, seat, "outings", dict[str, Outing], lambda fight: _outings(fight, seat))
    outings = [each[member.id] for each in everyones if member.id in each]
    totals = next((each for each in stats(fights, seat).fighters if each.id == member.id), None)
    dice = [size for size in totals.dice if size.sides > 1] if totals else []
    rolled = sum(size.count for size in dice)
    return History(
        id=member.id,
        name=member.name,
        fights=tuple(outings),
        best_blows=_worst([blow for outing in outings for blow in outing.blows]),
        worst_wounds=_worst([wound for outing in outings for wound in outing.wounds]),
        luck=sum(d.count * (d.mean - 1) / (d.sides - 1) for d in dice) / rolled if rolled else None,
        totals=totals,
        acts=tuple(act for act in acts_in(store, campaign, seat, member.id) if act.lines),
    )


def _outings(fight: Fight, seat: Seat) -> dict[str, Outing]:
    about, fighters = summary(fight, seat), {each.id: each for each in fight.status(viewer=seat).fighters}
    blows: dict[str, list[Wound]] = {id: [] for id in fighters}
    wounds: dict[str, list[Wound]] = {id: [] for id in fighters}
    round, falls, down = 0, Counter[str](), set[str]()
    for event in (event for _, events in events_seen(fight, seat, live=True) for event in events):
        match event:
            case ev.RoundStarted():
                round = event.round
            case ev.HpChanged(outright=False) if (
                damage := event.excess - event.change
            ) > 0 and event.fighter in fighters:
                by = fighters.get(event.by or "")
                wounds[event.fighter].append(Wound(fight.id, round, damage, by.name if by else None))
                if by:
                    blows[by.id].append(Wound(fight.id, round, damage, fighters[event.fighter].name))
            case ev.StatusChanged(status="up" | "left"):
                down.discard(event.fighter)
            case ev.StatusChanged() if event.fighter not in down:
                down.add(event.fighter)
                falls[event.fighter] += 1
    return {
        id: Outing(
            fight=fight.id,
            title=about.title,
            started=about.started,
            result=about.result,
            hp=each.hp,
            max_hp=each.max_hp,
            status=each.status,
            falls=falls[id],
            blows=_worst(blows[id]),
            wounds=_worst(wounds[id]),
        )
        for id, each in fighters.items()
    }


def _worst(wounds: list[Wound]) -> tuple[Wound, ...]:
    return tuple(sorted(wounds, key=lambda wound: -wound.damage)[:_BEST])
