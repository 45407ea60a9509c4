"""Rolls that the table gives by their result, such as "23 to hit". Nothing is added to one."""

from collections.abc import Sequence
from typing import Any, NamedTuple, NoReturn

from roundlog.core.dice.notation import Expression
from roundlog.core.kit import Result
from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.refusal import Refusal

_ORDINARY = 2, 17  # the faces of a d20 on which no fumble or critical hit turns


class Total(NamedTuple):
    final: int
    natural: int | None = None


class Expected(NamedTuple):
    """How the roll would have been worked out from faces."""

    own: Expression  # the rules' dice
    whole: Expression  # with those of any modifiers
    bonuses: Sequence[ev.Bonus]

    @property
    def plus(self) -> int:
        return sum([bonus.value for bonus in self.bonuses])

    @property
    def has_natural(self) -> bool:
        """Whether one d20 decides it, whose face a total does not tell."""
        return set(self.own.dice) == {20} and self.own.highest - self.own.lowest == 19

    def check(self, total: Total) -> None:
        if total.natural is not None and not self.has_natural:
            raise Refusal("impossible_face", "That roll has no d20 to be natural.", "Give its total alone.")
        if total.natural is not None and not 1 <= total.natural <= 20:
            raise Refusal("impossible_face", f"A d20 has no {total.natural}.", "Give the face that counted.")

    def could_give(self, total: Total) -> bool:
        lowest, highest = self.whole.lowest, self.whole.highest
        if total.natural is not None:
            lowest, highest = lowest + total.natural - 1, highest + total.natural - 20
        return lowest <= total.final - self.plus <= highest

    def result(self, total: Total, with_rulings: int) -> Result:
        """What the rules are shown. They get no 1 or 20 unless it was said, or the total is the bare die."""
        own, implied = self.own, total.final - self.plus
        face = implied - own.lowest + 1  # if it is one die and a number
        if total.natural is not None:
            face = total.natural
        elif self.has_natural and (
            self.bonuses or self.whole is not own or not 1 <= total.final == face <= 20
        ):
            face = _within(face, *_ORDINARY)
        natural = own.lowest + face - 1 if self.has_natural else _within(implied, own.lowest, own.highest)
        if len(own.dice) == 1 and own.highest - own.lowest == own.dice[0] - 1:
            return Result(with_rulings, (_within(face, 1, own.dice[0]),), own.dice, natural, own.text)
        return Result(with_rulings, _UnknownFaces(), own.dice, natural, own.text)


def total_in(given: cmd.Roll, *, by_habit: bool) -> Total | None:
    """The total that a command gives, if it gives one. `by_habit`, a lone number is one."""
    final, faces = given.final, given.faces
    if final is None and len(faces) == 1 and (given.natural is not None or (by_habit and not given.by_face)):
        final, faces = faces[0], ()
    if final is None and given.natural is None:
        return None
    if final is None or faces or given.engine or given.total is not None:
        hint = "Write `roll final=23`, or `roll final=25 natural=20`."
        raise Refusal("bad_command", "A result is one number, with no faces beside it.", hint)
    return Total(final, given.natural)


def needs_faces() -> Refusal:
    return Refusal("impossible_face", "The rules need each face of that roll.", "Give each die's face.")


class _UnknownFaces(tuple[int, ...]):
    """Rule code that reads these has the command refused, so that the table is asked for the faces."""

    def _refuse(self, *_: Any) -> NoReturn:
        raise needs_faces()

    __iter__ = __len__ = __getitem__ = __contains__ = count = index = _refuse


def _within(number: int, lowest: int, highest: int) -> int:
    return min(max(number, lowest), highest)
