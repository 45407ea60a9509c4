"""Weapons and armour as a sheet names them, such as "+1 longbow" or "Ember (longsword plus 2d6 fire)"."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5.heroes import tables
from roundlog.core.rulesets.srd5.language.amounts import harms

_ENCHANTMENT = re.compile(r"\+\s?(\d)\b")
_NAMED = re.compile(r"[^()]+\(([^()]+)\)")
_QUALITIES = frozenset({"magical", "silvered", "adamantine", "mithral", "untrained"})


class Armor(NamedTuple):
    ac: int
    weight: Literal["light", "medium", "heavy", "shield"]
    is_noisy: bool = False


ARMOR = {
    "padded": Armor(11, "light", is_noisy=True),
    "leather": Armor(11, "light"),
    "studded leather": Armor(12, "light"),
    "hide": Armor(12, "medium"),
    "chain shirt": Armor(13, "medium"),
    "scale mail": Armor(14, "medium", is_noisy=True),
    "breastplate": Armor(14, "medium"),
    "half plate": Armor(15, "medium", is_noisy=True),
    "ring mail": Armor(14, "heavy", is_noisy=True),
    "chain mail": Armor(16, "heavy", is_noisy=True),
    "splint": Armor(17, "heavy", is_noisy=True),
    "plate": Armor(18, "heavy", is_noisy=True),
    "shield": Armor(2, "shield"),
}


class Item(NamedTuple):
    base: str  # its row in the table
    bonus: int
    qualities: frozenset[str]
    extra_damage: str


def weapon_named(written: str) -> Item | None:
    return _item(written, tables.weapons(2014))


def armor_named(written: str) -> Item | None:
    return _item(written, ARMOR)


def armor_as_written(name: str, base: str, bonus: int) -> str:
    """For a sheet, from what another program calls it."""
    enchantment = f"+{bonus} " * (0 < bonus < 10)
    return f"{enchantment}{'mithral ' * ('mithral' in name.lower())}{base}"


def _item(written: str, table: Iterable[str]) -> Item | None:
    described = named[1] if (named := _NAMED.fullmatch(written)) else written
    item, _, extra = described.lower().partition(" plus ")
    if extra and not harms(extra):
        return None
    enchantment = _ENCHANTMENT.search(item)
    words = [word for word in slug(_ENCHANTMENT.sub("", item)).split("-") if word not in ("armor", "armour")]
    plain = [word for word in words if word not in _QUALITIES]
    spellings = "".join(plain), "".join(reversed(plain))  # "long sword", and "crossbow, light"
    for base in table:
        if base.replace(" ", "") in spellings:
            return Item(
                base, int(enchantment[1]) if enchantment else 0, _QUALITIES.intersection(words), extra
            )
    return None
