"""Matching names as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from roundlog.projections.narration.lists import listed as listed  # messages list as narration does

JOINERS = "\u200c\u200d"  # invisible, but emoji and some scripts need them
_APOSTROPHES = dict.fromkeys(map(ord, "'‘’ʼ`´′‛"))
_SPELLINGS = {
    "armor": "armour",
    "defense": "defence",
    "maneuver": "manoeuvre",
    "manoeuver": "manoeuvre",
    "manœuvre": "manoeuvre",
    "paralyzed": "paralysed",
    "stabilize": "stabilise",
    "traveller": "traveler",
}


def printable(text: str) -> str:
    """With a space for each character that could break a line or reverse what follows it."""
    return "".join(each if each.isprintable() or each in JOINERS else " " for each in text)


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """A name in lower case with hyphens, whatever its script, Unicode form or style of apostrophe."""
    folded = unicodedata.normalize("NFKC", name.translate(_APOSTROPHES)).casefold()
    spaced = "".join(map(_letter_or_space, unicodedata.normalize("NFKC", folded)))
    return "-".join(spaced.split())


def _letter_or_space(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf":  # invisible, so it must not tell two names apart
        return ""
    return character if category[0] in "LMN" or category == "So" else " "


@lru_cache(maxsize=4096)
def keyword(word: str) -> str:
    """As `slug`, and the same for British and American spellings."""
    return "-".join(_SPELLINGS.get(part, part) for part in slug(word).split("-"))


def find_keyword(word: str, known: Iterable[str]) -> str | None:
    wanted = keyword(word)
    return next((name for name in known if keyword(name) == wanted), None)


def key_in(table: Iterable[object], name: str) -> str:
    """A key as this table spells it, or as given if it has none such."""
    return find_keyword(name, (key for key in table if isinstance(key, str))) or name


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion with a space after it, or nothing."""
    by_keyword = {keyword(name): name for name in known}
    close = closest(keyword(word[:200]), by_keyword)
    return f"Did you mean {by_keyword[close]}? " if close else ""


def closest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """What a word may be a slip for."""
    from difflib import get_close_matches  # here, because few commands need it

    return next(iter(get_close_matches(word, known, 1, likeness)), None)


def numbered(name: str) -> tuple[str, int | None]:
    """`Goblin 3` is `("Goblin", 3)`."""
    copy = re.fullmatch(r"(.+) ([0-9]{1,6})", name, re.DOTALL)
    return (copy[1], int(copy[2])) if copy else (name, None)


def one_or_more(names: Iterable[str]) -> tuple[str, ...]:
    """A lone name is not a list of its letters."""
    return (names,) if isinstance(names, str) else tuple(names)
