"""The tables of classes, species and weapons, as each edition has them."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from msgspec import Struct, convert

from roundlog.core.rulesets.srd5.language.words import Ability, Edition

Caster = Literal["full", "half", "third", "pact"]
ByLevel = dict[int, tuple[str, ...]]

TOP_LEVEL = 20


class Subclass(Struct, frozen=True, forbid_unknown_fields=True):
    gains: ByLevel
    spells: ByLevel = {}  # always prepared
    also: tuple[str, ...] = ()  # its other names


class Class(Struct, frozen=True, forbid_unknown_fields=True):
    hit_die: int = 8
    saves: tuple[Ability, ...] = ()
    caster: Caster | None = None
    ability: Ability | None = None  # that it casts with
    improvements: tuple[int, ...] = (4, 8, 12, 16, 19)  # the levels that give an ability score or a feat
    gains: ByLevel = {}
    spells: ByLevel = {}
    subclasses: dict[str, Subclass] = {}


class Lineage(Struct, frozen=True, forbid_unknown_fields=True):
    speed: int | None = None
    resist: tuple[str, ...] = ()  # in place of its species' own
    also: tuple[str, ...] = ()  # its other names
    gains: ByLevel = {}


class Species(Struct, frozen=True, forbid_unknown_fields=True):
    size: Literal["small", "medium"] = "medium"
    speed: int = 30
    resist: tuple[str, ...] = ()
    proficient: tuple[str, ...] = ()  # the skills that it gives with no choice
    also: tuple[str, ...] = ()  # the lineages whose names stand for it
    gains: ByLevel = {}
    lineages: dict[str, Lineage] = {}


class Weapon(Struct, frozen=True, forbid_unknown_fields=True):
    dice: str
    kind: str
    properties: tuple[str, ...] = ()
    mastery: str = ""


@cache
def classes(edition: Edition) -> dict[str, Class]:
    return convert(_table("classes", edition), dict[str, Class], str_keys=True)


@cache
def species(edition: Edition) -> dict[str, Species]:
    return convert(_table("species", edition), dict[str, Species], str_keys=True)


@cache
def weapons(edition: Edition) -> dict[str, Weapon]:
    return convert(_table("weapons", edition), dict[str, Weapon])


def given_features(edition: Edition) -> set[str]:
    """Every feature that comes with some class, subclass or species."""
    gains: list[ByLevel] = []
    for class_ in classes(edition).values():
        gains += [class_.gains, *(each.gains for each in class_.subclasses.values())]
    for kind in species(edition).values():
        gains += [kind.gains, *(each.gains for each in kind.lineages.values())]
    return {name for table in gains for name in up_to(TOP_LEVEL, table)}


def up_to(level: int, table: ByLevel) -> list[str]:
    """All that has been gained by a level, in the order that it came."""
    return [name for at in sorted(table) if at <= level for name in table[at]]


def _table(name: str, edition: Edition) -> Any:
    return _as_of(tomllib.loads((files(__package__) / f"{name}.toml").read_text("utf-8")), edition)


def _as_of(table: dict[str, Any], edition: Edition) -> dict[str, Any]:
    """A table with each of its `2024` parts laid over it, or left out."""
    own = {
        key: _as_of(value, edition) if isinstance(value, dict) else value
        for key, value in table.items()
        if key != "2024"
    }
    for key, value in table.get(str(edition), {}).items():
        own[key] = own.get(key, {}) | value if isinstance(value, dict) else value
    return own
