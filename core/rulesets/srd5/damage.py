"""Damage as a stat block writes it: `1d8+3 slashing plus 1d6 fire`."""

import re
from functools import lru_cache

from msgspec import Struct

from roundlog.core.kit import MOST_DICE

KINDS = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic",
    "piercing", "poison", "psychic", "radiant", "slashing", "thunder",
)  # fmt: skip
NONMAGICAL = "nonmagical "

_TERM = r"(?:\d{0,3}d[1-9]\d{0,2}|\d{1,4})"
_PART = re.compile(rf"({_TERM}(?: ?[+-] ?{_TERM}){{0,9}})(?: ({'|'.join(KINDS)}))?(?: damage)?")
_DICE = re.compile(r"(\d*)d(\d+)")
_MOST_DICE = MOST_DICE // 2  # a critical hit doubles them


class Part(Struct, frozen=True, omit_defaults=True):
    """One roll of damage."""

    dice: str
    kind: str = ""

    def doubled(self) -> "Part":
        """Twice the dice, and the same bonus."""
        return Part(_DICE.sub(lambda dice: f"{2 * int(dice[1] or 1)}d{dice[2]}", self.dice), self.kind)

    def times(self, count: int) -> "Part":
        """`1d4+1` three times is `3d4+3`."""
        terms = re.sub(
            r"(\d*)(d\d+)|\d+",
            lambda t: f"{count * int(t[1] or 1)}{t[2]}" if t[2] else str(count * int(t[0])),
            self.dice,
        )
        return Part(terms, self.kind)

    def plus(self, more: str, times: int = 1) -> "Part":
        """`8d6` plus `1d6` twice is `10d6`."""
        if not (more and times > 0):
            return self
        own, added = _DICE.match(self.dice), _DICE.fullmatch(more)
        if own and added and own[2] == added[2]:
            count = min(int(own[1] or 1) + int(added[1] or 1) * times, _MOST_DICE)
            return Part(f"{count}d{own[2]}{self.dice[own.end() :]}", self.kind)
        return Part((self.dice + f"+{more}" * times).replace("+-", "-"), self.kind)


class Defences(Struct, frozen=True):
    """What a creature's sheet and conditions make of each kind of damage."""

    immune: tuple[str, ...]
    resist: tuple[str, ...]
    vulnerable: tuple[str, ...]
    stone: bool = False

    def weigh(self, amount: int, kind: str, *, magical: bool = False) -> tuple[int, str]:
        """Damage after immunity, resistance and vulnerability, and which of them told."""
        names = {kind} if magical else {kind, NONMAGICAL + kind}
        if not names.isdisjoint(self.immune) or (self.stone and kind == "poison"):
            return 0, "immune"
        notes = []
        if self.stone or not names.isdisjoint(self.resist):
            amount //= 2
            notes.append("resisted")
        if not names.isdisjoint(self.vulnerable):
            amount *= 2
            notes.append("vulnerable")
        return amount, " and ".join(notes)


@lru_cache(maxsize=1024)
def parts_of(damage: str) -> tuple[Part, ...]:
    """Nothing, if any of it cannot be read."""
    parts = []
    for written in " ".join(damage.lower().split()).split(" plus "):
        part = _PART.fullmatch(written)
        if not part:
            return ()
        counts = [int(count or 1) for count, _ in _DICE.findall(part[1])]
        if 0 in counts or sum(counts) > _MOST_DICE:
            return ()
        parts.append(Part(part[1].replace(" ", ""), part[2] or ""))
    return tuple(parts)
