"""Dice notation: a small, bounded parser, and the arithmetic on faces that are already rolled."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted

_HINT = "Write dice such as 2d6+1, d%, 4d6kh3 or (1d8+2)*2."
_TOKEN = re.compile(r"([0-9]*)d([0-9]+|%)(?:(kh|kl|dh|dl)([0-9]+))?|([0-9]+)|([-+*/()])")
_SIGNS = str.maketrans("−–×÷", "--*/")
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_LARGEST = 10**12  # leaves room to add up totals and still be exact in JavaScript


@dataclass(frozen=True, slots=True)
class _Term:
    """Part of an expression: how to work it out from the faces in order, and the range of its value."""

    value: Callable[[Iterator[int]], int]
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class Expression:
    text: str
    dice: tuple[int, ...]  # the sides of each die, in the order written
    may_divide_by_zero: bool
    _term: _Term

    @property
    def middle(self) -> float:
        return (self._term.low + self._term.high) / 2

    def total(self, faces: Sequence[int]) -> int:
        try:
            return self._term.value(iter(faces))
        except ZeroDivisionError:
            raise Refusal("bad_dice", f"{self.text} divides by zero.", "Change the divisor.") from None


@lru_cache(maxsize=2048)
def parse(text: str) -> Expression:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise limits.over_limit("That dice expression", limits.EXPRESSION_LENGTH, "characters")
    return _Parser(text).expression()


def average(dice: str) -> float:
    """Halfway between the least and the most that some dice can come to: exact unless some are dropped."""
    return parse(dice).middle


def check_faces(dice: Sequence[int], faces: Sequence[int]) -> None:
    hint = f"Give one face for each die of {describe(dice)}, before any bonus." if dice else "Give none."
    if len(faces) != len(dice):
        count = f"{len(dice)} face{'' if len(dice) == 1 else 's'}"
        raise Refusal("impossible_face", f"That roll takes {count}, not {len(faces)}.", hint)
    for sides, face in zip(dice, faces, strict=True):
        if not 1 <= face <= sides:
            raise Refusal("impossible_face", f"A d{sides} has no {face}.", hint)


def describe(dice: Sequence[int]) -> str:
    """Such as `2d6 + 1d4`."""
    runs: list[list[int]] = []
    for sides in dice:
        if runs and runs[-1][1] == sides:
            runs[-1][0] += 1
        else:
            runs.append([1, sides])
    return " + ".join(f"{count}d{sides}" for count, sides in runs)


def step(sides: int, steps: int, ladder: Sequence[int]) -> int:
    """A die moved along a ladder, stopping at its ends. One that is above it comes down onto its top."""
    if sides in ladder:
        place = ladder.index(sides)
    elif ladder and sides > ladder[-1] and steps < 0:
        place = len(ladder)
    else:
        return sides
    return ladder[min(max(place + steps, 0), len(ladder) - 1)]


def stepped(expression: Expression, steps: int, ladder: Sequence[int]) -> Expression:
    """An expression with every die moved along a ladder."""
    return parse(re.sub(r"(?<=d)[0-9]+", lambda die: str(step(int(die[0]), steps, ladder)), expression.text))


class _Parser:
    def __init__(self, written: str) -> None:
        self.written = written
        plain = unicodedata.normalize("NFKC", written).translate(_SIGNS).lower()
        if re.search(r"[0-9]\s+[0-9]", plain):
            raise self.fault("has two numbers with no sign between them")
        self.text = "".join(plain.split())
        self.at = 0
        self.dice: list[int] = []
        self.may_divide_by_zero = False

    def expression(self) -> Expression:
        term = self.sum(0)
        if self.at < len(self.text):
            raise self.unexpected()
        return Expression(self.text, tuple(self.dice), self.may_divide_by_zero, term)

    def sum(self, depth: int) -> _Term:
        term = self.product(depth)
        while sign := self.take("+-"):
            term = self.combine(term, sign, self.product(depth))
        return term

    def product(self, depth: int) -> _Term:
        term = self.factor(depth)
        while sign := self.take("*/"):
            term = self.combine(term, sign, self.factor(depth))
        return term

    def factor(self, depth: int) -> _Term:
        if depth > limits.DEPTH:
            raise limits.over_limit("That dice expression's nesting", limits.DEPTH, "levels")
        if sign := self.take("+-"):
            return self.combine(_constant(0), sign, self.factor(depth + 1))
        if self.take("("):
            term = self.sum(depth + 1)
            if not self.take(")"):
                raise self.unexpected()
            return term
        token = _TOKEN.match(self.text, self.at)
        if token is None or token[6]:
            raise self.unexpected()
        self.at = token.end()
        if not token[5]:
            return self.pool(
                int(token[1] or 1), 100 if token[2] == "%" else int(token[2]), token[3], token[4]
            )
        if int(token[5]) > limits.WHOLE:
            raise limits.over_limit("A number in that dice expression", limits.WHOLE)
        return _constant(int(token[5]))

    def pool(self, count: int, sides: int, rule: str | None, how_many: str | None) -> _Term:
        if len(self.dice) + count > limits.DICE:
            raise limits.over_limit("That roll", limits.DICE, "dice")
        if sides > limits.SIDES:
            raise limits.over_limit("That die", limits.SIDES, "sides")
        if sides < 1:
            raise self.fault(f"has a die with no sides; a die has 1 to {limits.SIDES:,}")
        self.dice += [sides] * count
        if rule is None or how_many is None:
            if count == 1:
                return _Term(next, 1, sides)
            return _Term(lambda faces: sum([next(faces) for _ in range(count)]), count, count * sides)
        named = min(int(how_many), count)
        kept = named if rule[0] == "k" else count - named
        highest = rule in ("kh", "dl")

        def keep(faces: Iterator[int]) -> int:
            return sum(sorted([next(faces) for _ in range(count)], reverse=highest)[:kept])

        return _Term(keep, kept, kept * sides)

    def combine(self, left: _Term, sign: str, right: _Term) -> _Term:
        apply, ends = _OPERATORS[sign], [right.low, right.high]
        if sign == "/" and right.low <= 0 <= right.high:
            self.may_divide_by_zero, ends = True, [-1, 1]
        extremes = [apply(a, b) for a in (left.low, left.high) for b in ends]
        if max(map(abs, extremes)) > _LARGEST:
            raise limits.over_limit("What that dice expression could come to", _LARGEST)
        return _Term(lambda faces: apply(left.value(faces), right.value(faces)), min(extremes), max(extremes))

    def take(self, signs: str) -> str:
        sign = self.text[self.at : self.at + 1]
        if sign and sign in signs:
            self.at += 1
            return sign
        return ""

    def unexpected(self) -> Refusal:
        rest = self.text[self.at :]
        return self.fault(f"cannot be read from {quoted(rest)} on" if rest else "ends too soon")

    def fault(self, what: str) -> Refusal:
        return Refusal("bad_dice", f"The dice expression {quoted(self.written)} {what}.", _HINT)


def _constant(number: int) -> _Term:
    return _Term(lambda faces: number, number, number)
