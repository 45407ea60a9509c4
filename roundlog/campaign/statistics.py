"""Damage, hits, defences and dice for each fighter, over any number of fights."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from roundlog.campaign.roll_records import rolls
from roundlog.library.fight import Fight
from roundlog.library.viewers import Viewer
from roundlog.projections.statistics import Tally, tally
from roundlog.projections.status import FighterStatus


class DieStats(Struct, frozen=True):
    """One size of die. Faces that the GM set are not counted, since nobody rolled them."""

    sides: int
    count: int
    mean: float
    faces: dict[int, int]


class FighterStats(Struct, frozen=True):
    """A rate is None until there is something to divide by. `defences` are attacks they tried to stop."""

    id: str
    name: str
    side: str
    fights: int
    damage_dealt: int
    damage_taken: int | None  # None for a secret fighter, in a player's view
    attacks: int
    hits: int
    hit_rate: float | None
    defences: int
    stopped: int
    defence_rate: float | None
    rolls: int
    dice: tuple[DieStats, ...]
    void_rolls: int
    void_dice: tuple[DieStats, ...]


class Stats(Struct, frozen=True):
    fights: tuple[str, ...]
    fighters: tuple[FighterStats, ...]


class _Dice:
    def __init__(self) -> None:
        self.rolls = 0
        self.faces: defaultdict[int, Counter[int]] = defaultdict(Counter)

    def by_size(self) -> tuple[DieStats, ...]:
        return tuple(
            DieStats(sides, faces.total(), sum(faces.elements()) / faces.total(), dict(sorted(faces.items())))
            for sides, faces in sorted(self.faces.items())
        )


def stats(fights: Iterable[Fight], viewer: Viewer = None) -> Stats:
    """Over the live line of each fight. Namesakes in different fights are counted as one fighter."""
    ids: list[str] = []
    appearances: defaultdict[str, list[FighterStatus]] = defaultdict(list)
    tallies: defaultdict[str, Tally] = defaultdict(Tally)
    dice: defaultdict[tuple[str, bool], _Dice] = defaultdict(_Dice)
    for fight in fights:
        ids.append(fight.id)
        for fighter in fight.status(viewer=viewer).fighters:
            appearances[fighter.id].append(fighter)
        for entry in fight.entries(viewer=viewer, live=True):
            tally(tallies, entry.events)
        for each in rolls(fight, viewer):
            own = dice[each.roll.fighter, each.void]
            own.rolls += 1
            if each.roll.source != "gm":
                for sides, face in zip(each.roll.dice, each.roll.faces, strict=True):
                    own.faces[sides][face] += 1
    fighters = (_of(seen, tallies[id], dice[id, False], dice[id, True]) for id, seen in appearances.items())
    return Stats(tuple(ids), tuple(fighters))


def _of(appearances: list[FighterStatus], tally: Tally, live: _Dice, void: _Dice) -> FighterStats:
    latest = appearances[-1]
    return FighterStats(
        id=latest.id,
        name=latest.name,
        side=latest.side,
        fights=len(appearances),
        damage_dealt=tally.dealt,
        damage_taken=None if any(seen.hp is None for seen in appearances) else tally.taken,
        attacks=tally.attacks,
        hits=tally.hits,
        hit_rate=tally.hits / tally.attacks if tally.attacks else None,
        defences=tally.defences,
        stopped=tally.stopped,
        defence_rate=tally.stopped / tally.defences if tally.defences else None,
        rolls=live.rolls,
        dice=live.by_size(),
        void_rolls=void.rolls,
        void_dice=void.by_size(),
    )
