"""Dice notation: a small, bounded parser, and the arithmetic on faces that are already rolled."""

import operator
import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, NamedTuple

from roundlog.core.dice import wording
from roundlog.core.dice.pools import EXPLODE, RULE, Pool, Thrown, Wanted
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted

_HINT = "Write dice such as 2d6+1, d%, 4d6kh3, 1d6!, 2d6ro<3, d20 adv or (1d8+2)*2."
_TOKEN = re.compile(r"([0-9]*)d([0-9]+|%)|([0-9]+)")
_ONE_OF_SOME = re.compile(r"[1-9][0-9]*d[0-9]+k([hl])1")
_AS_PRINTED = {(10, 0): 10, (100, 0): 100}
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
    """Part of an expression: how to work it out from the faces, and the range of its value."""

    value: Callable[[Thrown], int]
    low: int
    high: int
    # What it depends on: no dice, their sum give or take a number, their sum in some other way, or each face.
    needs: Literal["nothing", "sum", "scaled sum", "faces"]


_new = tuple.__new__  # twice as fast as calling a named tuple


class Reading(NamedTuple):
    """What some faces come to."""

    total: int  # 0 while more dice are wanted
    dice: tuple[int, ...]  # the sides of the die that each face is on
    dropped: tuple[int, ...] = ()  # the places of the faces that do not count
    wanted: tuple[int, ...] = ()  # the dice that an explosion or a reroll calls for next


@dataclass(frozen=True, slots=True)
class Expression:
    text: str
    dice: tuple[int, ...]  # the sides of each die, in the order written
    may_divide_by_zero: bool
    _term: _Term
    label: str = ""
    may_want_more: bool = False  # whether it explodes or rerolls
    _added: int | None = None  # to the sum of its dice, if that is all there is to it
    _pick: Callable[[Sequence[int]], int] | None = None  # of its faces, if it is only the best or the worst

    @property
    def takes_a_sum(self) -> bool:
        return self._term.needs != "faces"

    @property
    def lowest(self) -> int:
        return self._term.low

    @property
    def highest(self) -> int:
        return self._term.high

    @property
    def middle(self) -> float:
        term = parse(EXPLODE.sub("", self.text))._term if EXPLODE.search(self.text) else self._term
        return (term.low + term.high) / 2

    def total(self, faces: Sequence[int]) -> int:
        if self._added is not None and len(faces) == len(self.dice):
            return sum(faces) + self._added
        if self._pick and len(faces) == len(self.dice):
            return self._pick(faces)
        reading = self.read(faces)
        if reading.wanted:
            message = f"With those faces, {self.text} calls for {describe(reading.wanted)} more."
            raise Refusal("impossible_face", message, "Give the further faces too, after the others.")
        return reading.total

    def read(self, faces: Sequence[int]) -> Reading:
        """The faces are one for each of `dice`, and then any that were called for, in turn."""
        if self._added is not None:
            return _new(Reading, (sum(faces[: len(self.dice)]) + self._added, self.dice, (), ()))
        thrown = Thrown(self.dice, faces)
        try:
            total = self._term.value(thrown)
        except Wanted as wanted:
            return Reading(0, thrown.dice, (), wanted.dice)
        except ZeroDivisionError:
            raise Refusal("bad_dice", f"{self.text} divides by zero.", "Change the divisor.") from None
        return Reading(total, thrown.dice, tuple(sorted(thrown.dropped)))

    def checked(self, faces: Sequence[int]) -> tuple[int, ...]:
        """Faces as typed from real dice, on which a 0 is a d10's 10. They may still call for more."""
        shown = as_shown(self.dice, faces[: len(self.dice)])
        while len(shown) < len(faces) and (wanted := self.read(shown).wanted):
            further = faces[len(shown) : len(shown) + len(wanted)]
            shown += as_shown(wanted[: len(further)], further)
        if len(shown) < len(faces):
            check_faces(self.read(shown).dice, faces)  # there are too many
        return shown

    def total_of_sum(self, summed: int) -> int:
        """What it comes to when only the sum of its dice is known."""
        if not self.takes_a_sum:
            raise Refusal(
                "impossible_face", f"{self.text} turns on more than a sum.", "Give each die's face."
            )
        if not len(self.dice) <= summed <= sum(self.dice):
            message = f"{describe(self.dice)} cannot add up to {summed}."
            raise Refusal("impossible_face", message, "Give the sum of the dice alone, before any bonus.")
        return self.total([summed, *[0] * (len(self.dice) - 1)])


@lru_cache(maxsize=2048)
def parse(text: str) -> Expression:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise limits.over_limit("That dice expression", limits.EXPRESSION_LENGTH, "characters")
    return _Parser(text).expression()


def parse_labelled(text: str) -> Expression:
    """As `parse`, where words after the dice are their label: `1d20+4 perception`."""
    try:
        return parse(text)
    except Refusal:
        for gap in reversed(list(re.finditer(r"\s+", text[: limits.EXPRESSION_LENGTH]))):
            label = text[gap.end() :].strip()
            if len(label) > 1 and wording.may_be_a_label(label):
                with suppress(Refusal):
                    return replace(parse(text[: gap.start()]), label=label)
        raise


@lru_cache(maxsize=2048)
def average(dice: str) -> float:
    """Halfway between the least and the most that some dice can come to: exact for plain dice."""
    return parse(dice).middle


def is_dice(text: str) -> bool:
    """Whether it is a number or dice that can always be rolled."""
    try:
        return not parse(text).may_divide_by_zero
    except Refusal:
        return False


def check_faces(dice: Sequence[int], faces: Sequence[int]) -> None:
    hint = f"Give one face for each die of {describe(dice)}, before any bonus." if dice else "Give none."
    if len(faces) != len(dice):
        count = f"{len(dice)} face{'' if len(dice) == 1 else 's'}"
        raise Refusal("impossible_face", f"That roll takes {count}, not {len(faces)}.", hint)
    for sides, face in zip(dice, faces, strict=True):
        if not 1 <= face <= sides:
            raise Refusal("impossible_face", f"A d{sides} has no {face}.", hint)


def as_shown(dice: Sequence[int], faces: Sequence[int]) -> tuple[int, ...]:
    """A checked face for each die. A d10 has 0 printed for its 10, and percentile dice 00 for 100."""
    if len(faces) == len(dice):
        faces = [_AS_PRINTED.get(die, die[1]) for die in zip(dice, faces, strict=True)]
    check_faces(dice, faces)
    return tuple(faces)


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
        plain, self.label = wording.without_labels(unicodedata.normalize("NFKC", written))
        plain = wording.without_advantage(wording.without_averages(plain.translate(_SIGNS).lower(), average))
        if re.search(r"[0-9]\s+[0-9]", plain):
            raise self.fault("has two numbers with no sign between them")
        self.text = "".join(plain.split())
        if len(self.text) > limits.EXPRESSION_LENGTH:
            raise limits.over_limit("That dice expression", limits.EXPRESSION_LENGTH, "characters")
        self.at = 0
        self.dice: list[int] = []
        self.may_divide_by_zero = self.may_want_more = False

    def expression(self) -> Expression:
        term = self.sum(0)
        if self.at < len(self.text):
            raise self.unexpected()
        added = term.low - len(self.dice) if term.needs == "sum" and "/" not in self.text else None
        pick = {"h": max, "l": min}[one[1]] if (one := _ONE_OF_SOME.fullmatch(self.text)) else None
        dice, wants_more = tuple(self.dice), self.may_want_more
        return Expression(self.text, dice, self.may_divide_by_zero, term, self.label, wants_more, added, pick)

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
        if token is None:
            raise self.unexpected()
        self.at = token.end()
        if not token[3]:
            return self.pool(int(token[1] or 1), 100 if token[2] == "%" else int(token[2]))
        if int(token[3]) > limits.WHOLE:
            raise limits.over_limit("A number in that dice expression", limits.WHOLE)
        return _constant(int(token[3]))

    def pool(self, count: int, sides: int) -> _Term:
        if len(self.dice) + count > limits.DICE:
            raise limits.over_limit("That roll", limits.DICE, "dice")
        if sides > limits.SIDES:
            raise limits.over_limit("That die", limits.SIDES, "sides")
        if sides < 1:
            raise self.fault(f"has a die with no sides; a die has 1 to {limits.SIDES:,}")
        pool = Pool(len(self.dice), count, sides)
        self.dice += [sides] * count
        while rule := RULE.match(self.text, self.at):
            if rule["bound"] and not 1 <= int(rule[6]) <= sides:
                raise self.fault(f"has {rule[0]}, and a d{sides} has no {rule[6]}")
            pool.add(rule)
            self.may_want_more |= not (rule["keep"] or rule["bound"])
            self.at = rule.end()
            if self.text.startswith("!!", rule.start()):
                raise self.fault("has !!; one ! explodes, and gives the same total")
        if pool.never_ends:
            raise self.fault("would be thrown again for ever")
        if re.match(r"r[0-9<>=]", self.text[self.at :]):
            raise self.fault("does not say how often to reroll: ro is once, and rr as often as it takes")
        return _Term(pool.value, *pool.bounds, "faces" if pool.rules else "sum")

    def combine(self, left: _Term, sign: str, right: _Term) -> _Term:
        apply, ends = _OPERATORS[sign], [right.low, right.high]
        if sign == "/" and right.low <= 0 <= right.high:
            self.may_divide_by_zero, ends = True, [-1, 1]
        extremes = [apply(a, b) for a in (left.low, left.high) for b in ends]
        if max(map(abs, extremes)) > _LARGEST:
            raise limits.over_limit("What that dice expression could come to", _LARGEST)
        needs = max(left.needs, right.needs, key=("nothing", "sum", "scaled sum", "faces").index)
        if "nothing" not in (left.needs, right.needs) and (sign, needs) != ("+", "sum"):
            needs = "faces"
        elif needs == "sum" and sign != "+" and (sign, right.needs) != ("-", "nothing"):
            needs = "scaled sum"
        return _Term(
            lambda thrown: apply(left.value(thrown), right.value(thrown)), min(extremes), max(extremes), needs
        )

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
    return _Term(lambda thrown: number, number, number, "nothing")
