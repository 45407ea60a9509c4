"""Damage, hits, defences and dice for each fighter, over any number of fights."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean
from typing import TypeVar

from msgspec import Struct

from roundlog.campaign.reports import cache
from roundlog.campaign.reports.roll_records import rolls
from roundlog.events import vocabulary as ev
from roundlog.library.fight import Fight
from roundlog.library.internals import events_seen
from roundlog.library.viewers import Viewer, seat_of
from roundlog.projections.sight import GM, Seat
from roundlog.projections.statistics import counted_in, nobodys_rolls

K = TypeVar("K")
_DICE = ("dice", "void_dice")


class DieStats(Struct, frozen=True):
    """One size of die. Faces that the GM set are not counted, since nobody rolled them."""

    sides: int
    """The die's sides."""
    count: int
    """How many were rolled."""
    mean: float
    """Their mean face."""
    faces: dict[int, int]
    """How often each face came up."""


class FighterStats(Struct, frozen=True):
    """One fighter's figures. A rate is None until it has whole figures to divide."""

    id: str
    """Their id."""
    name: str
    """Their name."""
    side: str
    """Their side."""
    fights: int
    """How many fights they were in."""
    damage_dealt: int
    """The damage that they dealt."""
    damage_taken: int | None
    """The damage that they took, or None if the viewer did not see it all."""
    attacks: int
    """How many attacks they made."""
    hits: int
    """How many of those hit."""
    hit_rate: float | None
    """The share that hit."""
    defences: int
    """How many attacks they tried to stop."""
    stopped: int
    """How many of those they stopped."""
    defence_rate: float | None
    """The share that they stopped."""
    rolls: int
    """How many of their rolls stand."""
    dice: tuple[DieStats, ...]
    """The dice of those rolls, by size."""
    void_rolls: int
    """How many of their rolls are void."""
    void_dice: tuple[DieStats, ...]
    """The dice of those rolls, by size."""
    partial: tuple[str, ...] = ()
    """The fields that count only what this viewer saw, and so are lower bounds."""


class Stats(Struct, frozen=True):
    """Statistics for a fight or a campaign."""

    fights: tuple[str, ...]
    """The ids of the fights that were counted."""
    fighters: tuple[FighterStats, ...]
    """Each fighter's figures."""


class Totals(Struct):
    """What one viewer can count of one fighter. Faces are by size of die, then by face."""

    name: str
    side: str
    counts: dict[str, int] = {}  # by the names of FighterStats' fields
    dice: dict[int, dict[int, int]] = {}
    void_dice: dict[int, dict[int, int]] = {}
    partial: set[str] = set()

    def add(self, later: "Totals") -> None:
        self.name, self.side = later.name, later.side
        self.partial |= later.partial
        _add_up(self.counts, later.counts)
        for mine, theirs in ((self.dice, later.dice), (self.void_dice, later.void_dice)):
            for sides, faces in theirs.items():
                _add_up(mine.setdefault(sides, {}), faces)


def stats(fights: Iterable[Fight], viewer: Viewer = None) -> Stats:
    """Over the live line of each fight. Namesakes in different fights are counted as one fighter."""
    fights, seat = list(fights), seat_of(viewer)
    ids = [fight.id for fight in fights]
    summed: dict[str, Totals] = {}
    for each in cache.each_of(fights, seat, "totals", dict[str, Totals], lambda fight: _totals(fight, seat)):
        for id, own in each.items():
            summed.setdefault(id, Totals(own.name, own.side)).add(own)
    return Stats(tuple(ids), tuple(_figures(id, own) for id, own in summed.items()))


def _totals(fight: Fight, seat: Seat) -> dict[str, Totals]:
    # By the GM's sight, since a player is not told which action a roll was for.
    nobodys = set(nobodys_rolls(event for _, events in events_seen(fight, GM) for event in events))
    seen = _count(fight, seat, nobodys)
    if seat.role != "gm":
        for id, whole in _count(fight, GM, nobodys).items():
            if own := seen.get(id):
                own.partial |= {
                    name for name, count in whole.counts.items() if own.counts.get(name, 0) != count
                }
                own.partial |= {name for name in _DICE if getattr(own, name) != getattr(whole, name)}
    return seen


def _count(fight: Fight, seat: Seat, nobodys: set[int]) -> dict[str, Totals]:
    fighters = fight.status(viewer=seat).fighters
    found = {each.id: Totals(each.name, each.side, {"fights": 1}) for each in fighters}
    secret = {each.id for each in fighters if each.hp is None}
    # Marked whether or not anything is missing, or the mark would tell that a blow got through.
    for id in secret:
        found[id].partial |= {"damage_taken", "defences", "stopped", *_DICE}
    for _, events in events_seen(fight, seat, live=True):
        for event in events:
            for id, name, count in counted_in(event):
                if id in found:
                    _add_up(found[id].counts, {name: count})
            if isinstance(event, ev.AttackResolved) and event.target in secret:
                found[event.attacker].partial.add("damage_dealt")
    for each in rolls(fight, seat):
        if each.roll.roll not in nobodys and (own := found.get(each.roll.fighter)):
            _add_up(own.counts, {"void_rolls" if each.void else "rolls": 1})
            if each.roll.source != "gm" and each.roll.faces:
                for sides, face in zip(each.roll.dice, each.roll.faces, strict=True):
                    _add_up((own.void_dice if each.void else own.dice).setdefault(sides, {}), {face: 1})
    return found


def _add_up(counts: dict[K, int], more: dict[K, int]) -> None:
    for key, count in more.items():
        counts[key] = counts.get(key, 0) + count


def _figures(id: str, own: Totals) -> FighterStats:
    counts = Counter(own.counts)

    def rate(part: str, whole: str) -> float | None:
        return counts[part] / counts[whole] if counts[whole] and not own.partial & {part, whole} else None

    return FighterStats(
        id=id,
        name=own.name,
        side=own.side,
        fights=counts["fights"],
        damage_dealt=counts["damage_dealt"],
        damage_taken=None if "damage_taken" in own.partial else counts["damage_taken"],
        attacks=counts["attacks"],
        hits=counts["hits"],
        hit_rate=rate("hits", "attacks"),
        defences=counts["defences"],
        stopped=counts["stopped"],
        defence_rate=rate("stopped", "defences"),
        rolls=counts["rolls"],
        dice=_by_size(own.dice),
        void_rolls=counts["void_rolls"],
        void_dice=_by_size(own.void_dice),
        partial=tuple(sorted(own.partial)),
    )


def _by_size(dice: dict[int, dict[int, int]]) -> tuple[DieStats, ...]:
    return tuple(
        DieStats(
            sides, sum(faces.values()), fmean(list(faces), list(faces.values())), dict(sorted(faces.items()))
        )
        for sides, faces in sorted(dice.items())
    )
