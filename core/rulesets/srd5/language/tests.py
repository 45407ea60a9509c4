"""Tests: when something applies, as in `melee, weapon, target undead or fiend`.

Every clause between commas must hold. A clause is a subject, perhaps `not`, and words of which any will do.
With no subject it is about the roll or action at hand.
"""

import re
from difflib import get_close_matches
from functools import lru_cache

from msgspec import Struct

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5.language import amounts, words

SUBJECTS = {"self": "self", "source": "source", "target": "target", "attacker": "target"}
OF_A_CREATURE = frozenset({
    *words.TYPES, *words.SIZES, *words.CONDITIONS, "self", "source", "ally", "foe", "hero", "up", "down",
    "dead", "hurt", "bloodied", "acting", "acted", "flanked", "seen", "concentrating", "transformed",
    "sustaining", "attacked", "summoned", "rated", "bonus spent", "charging", "grappling", *words.LATELY,
    "immobile", "undeceived", "watching", "sightless", "quarry just fell", "ambushed", "exposed",
    "swallowing", "metamagic spent", "swept",
})  # fmt: skip
OF_A_ROLL = frozenset({
    *words.ABILITIES, *words.SKILLS, *words.KINDS, *words.PROPERTIES, *words.MASTERIES, *words.COSTS,
    "attack", "save", "check", "melee", "ranged", "weapon", "spell", "cantrip", "magical", "silvered",
    "adamantine", "off-hand", "critical", "advantage", "disadvantage", "area", "harmful", "concentration",
    "death save", "initiative", "disease", "nonlethal", "two hands", "choice", "halved",
    "outright", "proficient", "granted", "follow-up", "lone target", "more targets", "missed", "diverted",
    "ranged weapon", "two weapons", "skill", "from a slot", "already bloodied", "already down",
    "advantage forgone",
})  # fmt: skip
# These are followed by any name, as in `has rage` or `named longsword`.
NAMING_A_CREATURE = ("has", "my", "given", "type", "immune", "keeps", "left", "spent")
NAMING_A_ROLL = ("named", "against", "chose", "school")
_FIGURES = (*words.ABILITIES, "hp", "max_hp", "temp_hp", "level", "cr", "size", "dead_for", "others_held")
_COMPARISON = re.compile(r"(\w+) ?(<=|>=|<|>|=) ?(.+)")


class Test(Struct, frozen=True):
    """One clause. It either looks for any of some words, or compares a figure with an amount."""

    subject: str
    negated: bool
    words: frozenset[str] = frozenset()
    figure: str = ""
    sign: str = ""
    amount: str = ""


@lru_cache(maxsize=4096)
def tests(written: str, about: str = "") -> tuple[Test, ...]:
    """`about` is the subject of a clause that names none. A `ValueError` says what cannot be read."""
    clauses = filter(None, [" ".join(each.split()) for each in written.lower().split(",")])
    return tuple([_clause(clause, about) for clause in clauses])


def fault_in(written: str, about: str = "") -> str:
    try:
        tests(written, about)
    except ValueError as error:
        return str(error)
    return ""


def _clause(clause: str, about: str) -> Test:
    first, _, rest = clause.partition(" ")
    subject, rest = (SUBJECTS[first], rest) if first in SUBJECTS and rest else (about, clause)
    rest = rest.removeprefix("is ")
    negated, rest = rest.startswith("not "), rest.removeprefix("not ")
    if not (compared := _COMPARISON.fullmatch(rest)):
        return Test(subject, negated, _any_of(rest, subject, is_bare=bool(about) and rest == clause))
    figure, sign, amount = compared.groups()
    if figure == "size" and amount in words.SIZES:
        amount = str(words.SIZES.index(amount))
    known = _FIGURES if subject else sorted(amounts.NAMES)
    if figure not in known or not amounts.is_amount(amount):
        raise ValueError(f'"{clause}" cannot be read. Compare one of {", ".join(known)} with a number.')
    return Test(subject, negated, figure=figure, sign=sign, amount=amount)


def _any_of(written: str, subject: str, *, is_bare: bool) -> frozenset[str]:
    known, naming = (OF_A_CREATURE, NAMING_A_CREATURE) if subject else (OF_A_ROLL, NAMING_A_ROLL)
    found, prefix = set(), ""
    for word in written.split(" or "):
        first, _, name = word.partition(" ")
        if first in naming and name:
            prefix = first
            found.add(f"{prefix} {slug(name)}")
        elif prefix:  # `has rage or frenzy`
            found.add(f"{prefix} {slug(word)}")
        elif word in known:
            found.add(word)
        elif is_bare and not get_close_matches(word, known, 1, 0.8):  # as in `only = "elf"`
            found.add(f"type {slug(word)}")
        else:
            near = "".join(f' Did you mean "{each}"?' for each in get_close_matches(word, known, 1, 0.8))
            what = "a creature" if subject else "a roll; for a creature, begin with self, target or source"
            raise ValueError(f'"{word}" is not a test of {what}.{near}')
    return frozenset(found)
