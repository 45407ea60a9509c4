"""Gaining a level, and saying what came with it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, TypeVar

from msgspec.structs import replace

from roundlog.core.rulesets.srd5.heroes import building, suggesting
from roundlog.core.rulesets.srd5.heroes.career import Career, Training
from roundlog.core.rulesets.srd5.heroes.hero import Hero
from roundlog.core.rulesets.srd5.heroes.names import CHOICES, OPTIONS

S = TypeVar("S", bound=Hero)

_IMPROVEMENT, _EPIC_BOON_AT = "ability score improvement", 19


def raised(hero: Hero, name: str | None) -> dict[str, Any]:
    """The fields that change with a level in that class, which may be a new one, or in none."""
    if not name:
        return {"level": hero.level + 1}
    levels = hero.class_levels
    levels[name] = levels.get(name, 0 if levels else hero.level) + 1
    if len(levels) == 1 and not hero.classes:
        return {"class_": hero.class_ or name, "level": levels[name]}
    return {"class_": None, "level": 1, "classes": levels}


def one_more_die(hit_dice: str, sides: int) -> str:
    """Written hit dice, as in "3d10+2d6", with another."""
    dice = Counter({sides: 1})
    for count, size in (each.split("d") for each in hit_dice.split("+")):
        dice[int(size)] += int(count)
    return "+".join(f"{dice[size]}d{size}" for size in sorted(dice, reverse=True))


def with_a_level(hero: S, name: str | None) -> S:
    return replace(hero, **raised(hero, name))


def hp_from_features(before: Career, after: Career) -> int:
    return sum(hp for hp, _ in suggesting.hardiness(after)) - sum(
        hp for hp, _ in suggesting.hardiness(before)
    )


def gains(before: Career, after: Career) -> Iterator[str]:
    """Each new number, feature and spell."""
    was, now = building.build(before), building.build(after)
    if after.proficiency > before.proficiency:
        yield f"a proficiency bonus of +{after.proficiency}"
    for level, (had, has) in enumerate(zip_longest(was.slots, now.slots, fillvalue=0), 1):
        if has > had:
            yield f"a level {level} slot" if has - had == 1 else f"{has - had} level {level} slots"
    yield from (name for name in after.features if name not in before.features and name not in CHOICES)
    yield from (f"the spell {name}" for name in after.spells if name not in before.spells)


def choices(career: Career, training: Training) -> Iterator[str]:
    """What the level just gained leaves to the player, and the field of the sheet that it goes in."""
    level = training.level
    names = [*training.table.gains.get(level, ()), *training.subclass.gains.get(level, ())]
    if level in training.table.improvements:
        names.append("epic boon" if (career.edition, level) == (2024, _EPIC_BOON_AT) else _IMPROVEMENT)
    return _still_open(career, [name for name in names if name != "subclass" or not training.subclass.gains])


def species_choices(career: Career, level: int) -> Iterator[str]:
    """The same for what a species gives at a character's level."""
    return _still_open(career, career.species[1].gains.get(level, ()) if career.species else ())


def _still_open(career: Career, names: Iterable[str]) -> Iterator[str]:
    for name in names:
        if name in CHOICES and (name not in OPTIONS or name in career.features):
            yield name if name == CHOICES[name] else f"{name} ({CHOICES[name]})"
