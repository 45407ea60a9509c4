"""A Spellcasting trait or action, read as a sheet's slots and spells."""

import re
from itertools import pairwise
from typing import Any

from roundlog.core.language.names import slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.importers.fifth.blocks import ABILITIES, modifier
from roundlog.importers.fifth.typography import SPELL_LIST

_FIGURES = {
    "level": re.compile(r"\b([1-9]|1\d|20)(?:st|nd|rd|th)[ -]level spellcaster"),
    "spell_dc": re.compile(r"save DC ([1-9]\d?)"),
    "spell_attack": re.compile(r"([+-]\d{1,2}) to hit"),
}
_ABILITY = re.compile("|".join(ABILITIES), re.IGNORECASE)
_ONE_SPELL = re.compile(r"innately cast (?!the following)([\w' ]{1,40})")
_ASIDE = re.compile(r"\([^()]{0,200}+\)")


def add_spells(sheet: dict[str, Any], text: str, uses: int) -> list[str]:
    """Put those that are built in on the sheet, and give back the names of the rest."""
    for field, pattern in _FIGURES.items():
        if figure := pattern.search(text):
            sheet.setdefault(field, int(figure[1]))
    if ability := _ABILITY.search(text):
        sheet.setdefault("spell_bonus", modifier(sheet.get("abilities", {}).get(ability[0][:3].lower(), 10)))
    if "spell_dc" in sheet:
        sheet.setdefault("spell_attack", sheet["spell_dc"] - 8)  # the rules make both of the same bonuses
    lists: list[tuple[int | None, str]] = [(uses, one[1]) for one in _ONE_SPELL.finditer(text)]
    for label, following in pairwise([*SPELL_LIST.finditer(text), None]):
        assert label
        if label["level"]:
            level, slots = int(label["level"]), sheet.setdefault("slots", [])
            slots += [0] * (level - len(slots))
            slots[level - 1] = int(label["slots"])
        a_day = 0 if label["will"] else int(label["uses"]) if label["uses"] else None
        lists.append((a_day, text[label.end() : following.start() if following else None]))
    taken = {slug(action["name"]) for action in sheet.get("actions", ())}
    unknown = []
    for a_day, names in lists:
        # A footnote may follow the last list.
        for name in re.split(r"\.| The ", _ASIDE.sub("", names))[0].split(","):
            spell = packs.action("spells", slug(name))
            if spell is None or slug(name) in taken:
                unknown += [name.strip().lower()] if slug(name) else []
            elif a_day is not None:
                sheet.setdefault("innate", {})[spell.name] = a_day
            elif spell.name not in sheet.setdefault("spells", []):
                sheet["spells"].append(spell.name)
    return unknown if lists else ["its spells"]
