"""Blows that the table has settled by itself, such as `hit Orc 14`, which the referee takes on trust."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from roundlog.core.dice import notation
from roundlog.core.kit.options import Move, Param, Text
from roundlog.core.kit.steps import Next, Roll
from roundlog.events.refusal import Refusal

if TYPE_CHECKING:
    from roundlog.core.kit.fighter import Fighter
    from roundlog.core.kit.rules import Rules


class Amount(Text):
    """As a parameter: a number or dice, which the option is given as text, such as `"14"` or `"2d6+1"`."""

    __slots__ = ()

    def __init__(self) -> None:
        super().__init__(accepts=is_amount, example="7")


class TableOption(Move):
    """The tactics are not offered it, and a player is only with real dice or after `gm: allow`."""

    __slots__ = ("fighter",)

    def __init__(
        self, fighter: "Fighter[Any]", name: str, then: Callable[..., Next], says: str, /, **params: Param
    ) -> None:
        super().__init__(name, then, says, **params)
        self.fighter = fighter.id


class AmountRoll(Roll, frozen=True):
    """The roll of an `Amount`. It takes no modifiers.

    A plain number asks nobody, and goes on the record as a total, so that it can be disputed and corrected.
    """

    _plain = True


def is_amount(text: str) -> bool:
    try:
        expression = notation.parse(text)
    except Refusal:
        return False
    return not expression.may_divide_by_zero and expression.highest >= 0 and text.lstrip()[0] not in "+-−"


def check_has_tactics(rules: "Rules[Any, Any] | type[Rules[Any, Any]]") -> None:
    if not rules.has_tactics:
        message = f"In {rules.name} the table settles each blow, so it has no odds and cannot play by itself."
        raise Refusal("no_tactics", message, "Play the fight at the table, or use a fuller rule system.")
