"""Who goes first: the best initiative, with ties to the higher bonus and then in file order."""

from typing import TYPE_CHECKING

from roundlog.core.kit import Result, Roll, Step, Throw
from roundlog.core.rulesets.tracker.sheet import Tracked

if TYPE_CHECKING:
    from roundlog.core.rulesets.tracker.rules import Tracker


class Initiative(Roll, frozen=True):
    purpose = "initiative"

    fighter: Tracked

    def throw(self) -> Throw:
        me = self.fighter
        return Throw(me.rules.options.initiative_die).plus(me.sheet.initiative, "initiative")

    def rolled(self, result: Result) -> None:
        self.fighter.initiative = result.total


class LineUp(Step, frozen=True):
    def play(self, rules: "Tracker") -> None:
        rules.set_order(sorted([each for each in rules.order if each.initiative is not None], key=_rank))


class TakePlace(Step, frozen=True):
    """One fighter goes where their initiative puts them. The rest stay as they are."""

    fighter: Tracked

    def play(self, rules: "Tracker") -> None:
        me = self.fighter
        if me.up and me.initiative is not None:
            order = [each for each in rules.order if each is not me]
            slower = (n for n, each in enumerate(order) if each.initiative is None or _rank(each) > _rank(me))
            order.insert(next(slower, len(order)), me)
            rules.set_order(order)


def _rank(fighter: Tracked) -> tuple[int, int]:
    initiative = fighter.initiative or 0
    return initiative if fighter.rules.options.lowest_first else -initiative, -fighter.sheet.initiative
