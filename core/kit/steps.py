"""The steps of a rule system's procedure.

A step is a small frozen struct, so the referee can put it in the log at a prompt and pick it up again
in another process. Its fields hold what it needs; fighters among them are the ones it involves.
"""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

from msgspec import Struct

from roundlog.core.kit.options import Option
from roundlog.events.vocabulary import Bonus, Phase

if TYPE_CHECKING:
    from roundlog.core.kit.fighter import Fighter

Next: TypeAlias = "Step | Together | Sequence[Step | Together] | None"


class Step(Struct, frozen=True, tag=True, tag_field="step", omit_defaults=True):
    """Something that happens with no question asked. Its class name is stored, so keep it."""

    phase: ClassVar[Phase | None] = None  # where it happens; None stays in the present phase

    def play(self, rules: Any) -> Next:
        """Do it, and return what follows."""
        raise NotImplementedError


class Question(Step, frozen=True):
    """A step that waits for one fighter. Its first field must be `fighter`."""

    purpose: ClassVar[str] = ""  # what it is for, in a word or two

    if TYPE_CHECKING:

        @property
        def fighter(self) -> "Fighter[Any]": ...

    @property
    def attack_number(self) -> int | None:
        """Which of its action's attacks it belongs to, from 1, or 0 if it is for the whole action.

        A ruling gives each old die back to the same attack. With None, the referee counts attack rolls.
        """
        return None

    @property
    def part(self) -> str:
        """What tells it from others of the same fighter, purpose and attack, such as `sneak attack`."""
        return ""

    def applies(self) -> bool:
        """Checked when it is about to be asked, and again after each of the GM's words."""
        return True

    def otherwise(self) -> Next:
        """What follows when it does not apply, or has nothing to offer."""
        return None

    def context(self) -> "Context | None":
        """What whoever is asked should know. It must change nothing."""
        return None


class Context(NamedTuple):
    """`Context("against the drake's breath", "DC 13")`. Numbers from a sheet belong in `working`."""

    text: str
    working: str = ""


class Decision(Question, frozen=True):
    """A choice. With one option and nothing to fill in it is automatic, unless `purpose` is `"turn"`."""

    sealed: ClassVar[bool] = False  # kept from others until everyone asked with it has answered

    def options(self) -> Iterable[Option]:
        """What may be chosen now, most usual first. It must change nothing."""
        raise NotImplementedError

    def forbidden(self) -> Iterable[tuple[Option, str]]:
        """What the rules do not allow now, each with the reason in words that follow the fighter's name.

        None of it is offered. It is refused with its reason, unless it has a flag `free` and that is given.
        """
        return ()


class OutOfTurn(Decision, frozen=True):
    """What the tactics are given after each turn, for a fighter who has `Rules.out_of_turn` options."""

    purpose = "out of turn"

    fighter: Any  # of the rule system's own type

    def options(self) -> Iterable[Option]:
        options: Iterable[Option] = self.fighter.rules.out_of_turn(self.fighter)
        return options

    def forbidden(self) -> Iterable[tuple[Option, str]]:
        barred: Iterable[tuple[Option, str]] = self.fighter.rules.forbidden_out_of_turn(self.fighter)
        return barred


class Throw:
    """The dice for a roll, and the named bonuses on it: `Throw("1d20").plus(2, "karate")`."""

    __slots__ = ("bonuses", "more", "notation")

    def __init__(self, notation: str, bonuses: tuple[Bonus, ...] = (), more: str = "") -> None:
        self.notation = notation
        self.bonuses = bonuses
        self.more = more

    def with_dice(self, dice: str) -> "Throw":
        """Dice such as `+1d4` or `-1d4` that count as a bonus, and so not towards `Result.natural`."""
        return Throw(self.notation, self.bonuses, self.more + (dice if dice[0] in "+-" else f"+{dice}"))

    @property
    def text(self) -> str:
        """All of it as one expression."""
        return f"{self.notation}{self.more}{sum([each.value for each in self.bonuses]):+}"

    def plus(self, value: int, name: str, *, of: "Fighter[Any] | None" = None) -> "Throw":
        """Name `of` when the value is from another fighter's sheet, which may be secret."""
        if not value:
            return self
        return Throw(self.notation, (*self.bonuses, Bonus(name, value, of.id if of else None)), self.more)


class Result(NamedTuple):
    total: int  # with every bonus, the GM's included
    faces: tuple[int, ...]
    dice: tuple[int, ...]
    natural: int  # what the dice came to before any bonus
    notation: str = ""  # the dice as they were thrown, without any bonus

    @property
    def has_faces(self) -> bool:
        """False if the table gave only a total, so that reading `faces` would have it asked again."""
        return type(self.faces) is tuple


class Roll(Question, frozen=True):
    """A roll, by the engine or at the table. An attack roll's `purpose` is `"attack"`."""

    stepped: ClassVar[bool] = False  # True if `throw` has already allowed for `fighter.steps()`
    needs_faces: ClassVar[bool] = False  # True if `rolled` reads each face, so that a total will not do
    heeds_natural: ClassVar[bool] = True  # False if a d20's 1 or 20 is a number like any other
    for_side: ClassVar[bool] = False  # True for initiative that one fighter rolls for their whole side
    _plain: ClassVar[bool] = False  # the engine's roll of an amount, which takes no modifiers

    def throw(self) -> Throw:
        """The dice to roll now. It must change nothing."""
        raise NotImplementedError

    def rolled(self, result: Result) -> Next:
        raise NotImplementedError


class Together(Struct, frozen=True):
    """Questions asked at once and answered in any order. What follows waits for them all."""

    questions: Sequence[Question]
