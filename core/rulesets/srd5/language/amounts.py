"""Amounts: dice notation that may name figures, as in `1d8+mod`, `{(level+1)/2}d6` or `{level 1:2 9:3}`."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from msgspec import Struct

from roundlog.core.dice.notation import is_dice
from roundlog.core.kit import MOST_DICE, average
from roundlog.core.rulesets.srd5.language.words import ABILITIES, CHOICE, KINDS

Amount = int | str
Figures = Callable[[str], int]

_OF_ANYONE = (*ABILITIES, "level", "prof", "hp", "max_hp", "cr", "size")
NAMES = frozenset({
    *(whose + name for whose in ("", "own_", "target_") for name in _OF_ANYONE),
    "mod", "dc", "attack", "ability", "slot", "up", "amount", "dealt", "count", "margin", "spell_level",
    "used", "needed", "cast_level", "watch", "eighths", "form_size", "round", "began",
    *(f"dealt_{kind}" for kind in KINDS),
})  # fmt: skip
_NAME = re.compile(r"\b(?:" + "|".join(sorted(NAMES)) + r")\b")
_BRACES = re.compile(r"\{([^{}]*)\}")
_LADDER = re.compile(r"(\w+)((?: +\d+:[^\s:]+)+)")
_BOUND = re.compile(r"(.+) at (least|most) (.+)")
_DICE = re.compile(r"(?<![a-z])(\d*)d(\d+)")
_ADDED_DICE = re.compile(r"(?<![a-z\d-])(\d*)d(\d+)")
_NO_DICE = re.compile(r"(?<!\d)0d\d+")
_DAMAGE = re.compile(rf"(.+?)(?: ({'|'.join((*KINDS, CHOICE))}))?(?: damage)?")
_MOST_DICE = MOST_DICE // 2  # a critical hit doubles them


def names_in(text: str) -> set[str]:
    return set(_NAME.findall(text))


@lru_cache(maxsize=4096)
def _figures_in(amount: str) -> tuple[str, ...]:
    return tuple(names_in(amount))


def dice(amount: Amount, figures: Figures) -> str:
    """Plain dice notation, with every figure filled in."""
    if isinstance(amount, int) or not ((names := _figures_in(amount)) or "{" in amount):
        return str(amount)
    return _filled(amount, *[(name, figures(name)) for name in names])


@lru_cache(maxsize=4096)
def _filled(amount: str, *values: tuple[str, int]) -> str:
    figures = defaultdict(int, values).__getitem__
    text = _BRACES.sub(lambda braces: _braced(braces[1].strip(), figures), amount)
    text = _NO_DICE.sub("0", _NAME.sub(lambda name: str(figures(name[0])), text))
    return re.sub(r"[+-]0(?![\d*/])", "", text.replace(" ", "").replace("+-", "-")) or "0"


def number(amount: Amount, figures: Figures) -> int:
    """An amount that has no dice, such as a DC or a count of uses."""
    return amount if isinstance(amount, int) else int(average(dice(amount, figures)))


def _braced(text: str, figures: Figures) -> str:
    if ladder := _LADDER.fullmatch(text):
        rungs, reached = [rung.split(":") for rung in ladder[2].split()], figures(ladder[1])
        return next((value for start, value in reversed(rungs) if int(start) <= reached), "0")
    if bound := _BOUND.fullmatch(text):
        pick = max if bound[2] == "least" else min
        return str(pick(number(_braced(bound[1], figures), figures), number(bound[3], figures)))
    return str(number(text, figures))


@lru_cache(maxsize=4096)
def is_amount(amount: Amount) -> bool:
    if any(ladder[1] not in NAMES for ladder in _LADDER.finditer(str(amount))):
        return False
    if not all(is_dice(_NAME.sub("9", part)) for part in _arithmetic(str(amount))):
        return False
    filled = dice(amount, lambda _: 9)
    counts = [int(count or 1) for count, _ in _DICE.findall(filled)]
    return is_dice(filled) and 0 not in counts and sum(counts) <= _MOST_DICE


def _arithmetic(amount: str) -> list[str]:
    """The sums inside an amount's braces."""
    inside = [each.strip() for each in _BRACES.findall(amount) if not _LADDER.fullmatch(each.strip())]
    return [part for each in inside for part in re.split(r" at (?:least|most) ", each)]


class Harm(Struct, frozen=True, omit_defaults=True):
    """One roll of damage. `of` names what it comes from, where that is not the action itself."""

    dice: str
    kind: str = ""
    of: str = ""


@lru_cache(maxsize=2048)
def harms(damage: str) -> tuple[Harm, ...]:
    """Damage as a stat block writes it: `1d8+3 slashing plus 1d6 fire`. Nothing, if it cannot be read."""
    found = []
    for written in " ".join(damage.lower().split()).split(" plus "):
        match = _DAMAGE.fullmatch(written)
        if not match or not is_amount(match[1]):
            return ()
        found.append(Harm(match[1] if "{" in match[1] else match[1].replace(" ", ""), match[2] or ""))
    return tuple(found)


@lru_cache(maxsize=2048)
def doubled(notation: str, more: int = 0, times: int = 2) -> str:
    """Twice the dice, or more `times`, and the same bonus. The first of them gain `more`.

    Dice that are taken away are no damage dice, and stay as they are.
    """
    twice = _ADDED_DICE.sub(lambda die: f"{times * int(die[1] or 1)}d{die[2]}", notation)
    return _ADDED_DICE.sub(lambda die: f"{int(die[1]) + more}d{die[2]}", twice, count=1)


def times(notation: str, count: int) -> str:
    """`1d4+1` three times is `3d4+3`."""
    if not re.fullmatch(r"[\dd+-]+", notation):
        return "+".join([f"({notation})"] * count)
    return re.sub(
        r"(\d*)(d\d+)|\d+",
        lambda term: f"{count * int(term[1] or 1)}{term[2]}" if term[2] else str(count * int(term[0])),
        notation,
    )


def grown(notation: str, more: str, count: int = 1) -> str:
    """`8d6` and `1d6` twice is `10d6`."""
    if not (more and count > 0):
        return notation
    own, added = _DICE.match(notation), _DICE.fullmatch(more)
    if own and added and own[2] == added[2]:
        total = min(int(own[1] or 1) + int(added[1] or 1) * count, _MOST_DICE)
        return f"{total}d{own[2]}{notation[own.end() :]}"
    return f"{notation}+{times(more, count)}".replace("+-", "-").replace("++", "+")


def maximum(notation: str) -> str:
    """As if every die showed its highest face."""
    return re.sub(r"(\d*)d(\d+)[a-z<>=\d]*", lambda die: str(int(die[1] or 1) * int(die[2])), notation)


def with_rule(notation: str, rule: str) -> str:
    """`2d6+3` with `ro<3` is `2d6ro<3+3`."""
    return _DICE.sub(lambda die: die[0] + rule, notation)


def has_dice(notation: str) -> bool:
    return bool(_DICE.search(notation))


@lru_cache(maxsize=2048)
def takes_dice_away(notation: str) -> bool:
    return bool(re.search(r"-\d*d\d", notation))
