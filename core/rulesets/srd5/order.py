"""Initiative: rolled once, and kept from round to round."""

from typing import TYPE_CHECKING

from roundlog.core.kit import Next, Result, Roll, Step, Throw
from roundlog.core.rulesets.srd5.creature import Creature

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5


class Initiative(Roll, frozen=True):
    purpose = "initiative"

    fighter: Creature

    def throw(self) -> Throw:
        me = self.fighter
        return Throw(me.d20_for("initiative", dis=me.checks_badly)).plus(
            me.sheet.initiative_bonus, "initiative"
        )

    def rolled(self, result: Result) -> None:
        self.fighter.initiative = result.total
        for copy in _came_with(self.fighter):
            if copy.initiative is None:
                copy.initiative = result.total


class LineUp(Step, frozen=True):
    """Whoever has no place takes one by their roll. The rest keep theirs, even if the GM moved them."""

    mid_round: bool = False

    def play(self, rules: "Srd5") -> None:
        rolled = dict.fromkeys(f for f in rules.fighters if f.is_present and f.initiative is not None)
        order = [each for each in (rules.order if self.mid_round else rules.last_order) if each in rolled]
        placed = set(order)
        for newcomer in sorted([each for each in rolled if each not in placed], key=_rank):
            slower = (place for place, other in enumerate(order) if _rank(other) > _rank(newcomer))
            order.insert(next(slower, len(order)) if placed else len(order), newcomer)
        rules.set_order(order)


def arrive(fighter: Creature) -> Next:
    """Copies that join together share a roll."""
    fighter.arrived = fighter.rules.round
    first = next(iter(_came_with(fighter)), fighter)
    if first is fighter:
        return Initiative(fighter), LineUp(mid_round=True)
    fighter.initiative = first.initiative
    return None if first.initiative is None else LineUp(mid_round=True)


def _came_with(late: Creature) -> list[Creature]:
    if not (late.arrived and late.rules.copies_share_initiative):
        return []
    return [f for f in late.rules.fighters if f.arrived == late.arrived and f.original is late.original]


def _rank(fighter: Creature) -> tuple[int, int]:
    return -(fighter.initiative or 0), -fighter.sheet.initiative_bonus
