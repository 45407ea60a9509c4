"""What a NEMISIS fight file holds."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

from roundlog.core.kit import DiceText, Fields, between, described, slug

HANDS = "hands"

Level = Annotated[int, between(0)]
Skill = tuple[str, int]


class Weapon(Fields, frozen=True):
    name: Annotated[str, described("What it is called.", "club")]
    damage: Annotated[DiceText, described("Its damage dice.")]
    skill: Annotated[
        tuple[str, ...], described("Its skills, of which the best counts; default its name.")
    ] = ()
    ranged: Annotated[bool, described("Whether it shoots or is thrown.")] = False
    blockable: Annotated[bool | None, described("Whether it can be blocked; default unless ranged.")] = None
    shots: Annotated[
        Annotated[int, between(1)] | None, described("Shots when full; leave it out if it needs no loading.")
    ] = None

    @property
    def can_be_blocked(self) -> bool:
        return not self.ranged if self.blockable is None else self.blockable


class Sheet(Fields, frozen=True, dict=True, eq=False):  # so that it can be a cache's key
    speed: Annotated[int, between(1), described("Sets the order, attacks and movement.", 6)]
    dexterity: Annotated[Level, described("Half of it adds to a dodge or an escape.", 7)]
    endurance: Annotated[Level, described("Each d20 rolled below 0 HP must not exceed it.", 10)]
    defense: Annotated[Level, described("What an undefended attack must reach.", 10)]
    fighting: Annotated[
        dict[str, Level], described("Hand-to-hand skills and their levels.", {"boxing": 1})
    ] = {}
    martial_arts: Annotated[dict[str, Level], described("Hand-to-hand skills that also allow a chop.")] = {}
    skills: Annotated[dict[str, Level], described("Weapon skills and their levels.", {"club": 2})] = {}
    weapons: Annotated[
        tuple[Weapon, ...], described("What the fighter carries.", [{"name": "club", "damage": "1d6"}])
    ] = ()
    ready: Annotated[str | None, described('A weapon\'s name or "hands"; default the first weapon.')] = None
    powers: Annotated[tuple[str, ...], described("Abilities, whose effects the GM applies.")] = ()

    def faults(self) -> Iterable[tuple[str, str]]:
        names = [slug(name) for name in self.wieldable]
        if len(set(names)) < len(names):
            yield "weapons", 'each needs a name of its own, and none can be "hands".'
        if self.ready is not None and slug(self.ready) not in names:
            yield "ready", f'"{self.ready}" is not carried. It must be one of {", ".join(self.wieldable)}.'

    @cached_property
    def wieldable(self) -> tuple[str, ...]:
        return (*[weapon.name for weapon in self.weapons], HANDS)

    @cached_property
    def first_ready(self) -> str:
        return next(name for name in self.wieldable if self.ready is None or slug(name) == slug(self.ready))

    @cached_property
    def armoury(self) -> dict[str, Weapon]:
        return {weapon.name: weapon for weapon in self.weapons}

    @cached_property
    def hand_skill(self) -> Skill:
        return _best([*self.fighting.items(), *self.martial_arts.items()])

    @cached_property
    def skill_with(self) -> dict[str, Skill]:
        """The best skill for each weapon, and for hands."""
        best = {HANDS: self.hand_skill}
        for weapon in self.weapons:
            fitting = {slug(name) for name in weapon.skill or (weapon.name,)}
            best[weapon.name] = _best(skill for skill in self.skills.items() if slug(skill[0]) in fitting)
        return best

    @cached_property
    def trained(self) -> bool:
        return self.hand_skill[1] >= 1

    @cached_property
    def martial_artist(self) -> bool:
        return any(self.martial_arts.values())


class HouseRules(Fields, frozen=True):
    dodge_debt: Annotated[
        Literal["carry", "forgive"], described("Whether attacks owed for dodging last into the next round.")
    ] = "carry"
    endurance_bonus: Annotated[int, described("Added to everyone's Endurance.")] = 0


class Setup(Fields, frozen=True):
    surprise: Annotated[str | None, described("The side that strikes first, in a round 0.")] = None


def _best(skills: Iterable[Skill]) -> Skill:
    return max(skills, key=lambda skill: skill[1], default=("untrained", 0))
