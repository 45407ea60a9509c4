"""Dice of one size, and what is done to them once thrown: keeping, rerolling, exploding and minimums."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from roundlog.events import limits

EXPLODE = re.compile(r"(?:!|e(?=[0-9<>=]))((?:[<>]=?|=)?[0-9]+)?")
RULE = re.compile(
    r"(?P<keep>k[hl]?|[dp][hl])([0-9]*)|"
    r"(?P<reroll>r[or])((?:(?<=o)[1-9](?=[<>=]))?(?:[<>]=?|=)?[0-9]+)"
    rf"|(?P<bound>min?|max?)([0-9]+)|{EXPLODE.pattern}"
)
_MOST_DICE = re.compile(r"[0-9]+(?=[<>=])")
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Wanted(Exception):
    """More dice must be thrown."""

    def __init__(self, dice: tuple[int, ...]) -> None:
        self.dice = dice


class Thrown:
    """The faces of one roll: those of the dice as written, then each further one as it was called for."""

    __slots__ = ("dice", "dropped", "faces")

    def __init__(self, dice: tuple[int, ...], faces: Sequence[int]) -> None:
        self.dice, self.faces = dice, faces
        self.dropped: tuple[int, ...] = ()

    def more(self, count: int, sides: int) -> list["Die"]:
        """Fewer than were asked for, if the roll reaches the limit on dice."""
        start = len(self.dice)
        end = min(start + count, limits.DICE)
        self.dice += (sides,) * (min(end, len(self.faces)) - start)
        if end > len(self.faces):
            raise Wanted((sides,) * (end - len(self.faces)))
        return [Die(place, self.faces[place]) for place in range(start, end)]


class Die(NamedTuple):
    place: int  # among the roll's faces
    value: int


Rule = Callable[[list[Die], Thrown], list[Die]]


class Pool:
    """It keeps count of how many dice may be left, and of what they may be worth, as rules are added."""

    def __init__(self, start: int, count: int, sides: int) -> None:
        self._places, self._sides = range(start, start + count), sides
        self._fewest = self._most = count
        self._worth = (1, sides)
        self.rules: list[Rule] = []
        self.never_ends = False

    @property
    def bounds(self) -> tuple[int, int]:
        return self._fewest * self._worth[0], self._most * self._worth[1]

    def value(self, thrown: Thrown) -> int:
        if not self.rules:
            return sum(thrown.faces[self._places.start : self._places.stop])
        dice = [Die(place, thrown.faces[place]) for place in self._places]
        for rule in self.rules:
            before, dice = len(thrown.dice), rule(was := dice, thrown)
            seen = {*(die.place for die in was), *range(before, len(thrown.dice))}
            thrown.dropped += tuple(seen.difference(die.place for die in dice))
        return sum(die.value for die in dice)

    def add(self, written: re.Match[str]) -> None:
        """A match of `RULE`."""
        if written["keep"]:
            self.rules.append(self._keep(written["keep"], int(written[2] or 1)))
        elif written["bound"]:
            self.rules.append(self._bound(max if written["bound"][1] == "i" else min, int(written[6])))
        elif written["reroll"]:
            self.rules.append(self._again(written[4], replaces=True, once=written["reroll"] == "ro"))
        else:
            self._most = limits.DICE
            self.rules.append(self._again(written[7] or str(self._sides), replaces=False, once=False))

    def _keep(self, how: str, named: int) -> Rule:
        def kept(count: int) -> int:
            return min(named, count) if how[0] == "k" else max(count - named, 0)

        sign = -1 if how in ("k", "kh", "dl", "pl") else 1
        self._fewest, self._most = kept(self._fewest), kept(self._most)
        return lambda dice, _: sorted(sorted(dice, key=lambda die: sign * die.value)[: kept(len(dice))])

    def _bound(self, pick: Callable[[int, int], int], bound: int) -> Rule:
        self._worth = pick(self._worth[0], bound), pick(self._worth[1], bound)
        return lambda dice, _: [Die(place, pick(value, bound)) for place, value in dice]

    def _again(self, condition: str, *, replaces: bool, once: bool) -> Rule:
        """Each die that meets the condition calls for another, in its place or beside it.

        A number before the condition, as in `ro1=1`, is the most dice that do so.
        """
        count = _MOST_DICE.match(condition)
        most, condition = (int(count[0]), condition[count.end() :]) if count else (None, condition)
        sign = condition.rstrip("0123456789")
        meets, number = _COMPARISONS.get(sign, operator.eq), int(condition[len(sign) :])
        self.never_ends |= not once and meets(1, number) and meets(self._sides, number)
        self._worth = min(self._worth[0], 1), max(self._worth[1], self._sides)

        def rule(dice: list[Die], thrown: Thrown) -> list[Die]:
            dice, latest = list(dice), dice
            while calling := [die for die in latest if meets(die.value, number)][:most]:
                dice += (latest := thrown.more(len(calling), self._sides))
                for die in calling[: len(latest)] if replaces else ():
                    dice.remove(die)
                if once:
                    break
            return dice

        return rule
