"""Spell slots, for one class or several."""

from collections.abc import Iterable
from itertools import zip_longest
from math import ceil

from roundlog.core.rulesets.srd5.heroes.tables import TOP_LEVEL, Caster
from roundlog.core.rulesets.srd5.language.words import Edition

# For each level of spell, the levels at which a full caster gains a slot of it.
_GAINED_AT = ((1, 1, 2, 3), (3, 3, 4), (5, 5, 6), (7, 8, 9), (9, 10, 18), (11, 19), (13, 20), (15,), (17,))
_PACT_GAINED_AT = (1, 2, 11, 17)
_SHARE: dict[Caster, int] = {"full": 1, "half": 2, "third": 3}


def spell_slots(casters: Iterable[tuple[Caster, int]], edition: Edition) -> tuple[int, ...]:
    """By level of spell, for these kinds of caster at these levels. Pact slots are among them."""
    casters = list(casters)
    level = min(_caster_level(casters, edition), TOP_LEVEL)
    ordinary = [count for gained in _GAINED_AT if (count := sum(at <= level for at in gained))]
    return tuple(map(sum, zip_longest(ordinary, pact_slots(casters), fillvalue=0)))


def pact_slots(casters: Iterable[tuple[Caster, int]]) -> tuple[int, ...]:
    """Those that a short rest gives back. They are all of one level."""
    level = sum(level for caster, level in casters if caster == "pact")
    if not level:
        return ()
    return (0,) * min((level - 1) // 2, 4) + (sum(at <= level for at in _PACT_GAINED_AT),)


def _caster_level(casters: list[tuple[Caster, int]], edition: Edition) -> int:
    def rounds_up(caster: Caster) -> bool:
        return caster == "half" and edition == 2024

    casting = [
        (caster, level)
        for caster, level in casters
        if caster != "pact" and (level >= _SHARE[caster] or rounds_up(caster))
    ]
    alone = len(casting) == 1  # one class follows its own table, which rounds up
    return sum(
        ceil(level / _SHARE[caster]) if alone or rounds_up(caster) else level // _SHARE[caster]
        for caster, level in casting
    )
