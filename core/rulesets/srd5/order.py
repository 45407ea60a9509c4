"""Initiative: rolled once, and kept from round to round."""

from typing import TYPE_CHECKING

from roundlog.core.kit import Next, Result, Roll, Step, Throw
from roundlog.core.rulesets.srd5 import d20
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.moments import Moment
from roundlog.core.rulesets.srd5.performing import responses

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5


class Initiative(Roll, frozen=True):
    purpose = "initiative"

    fighter: Creature

    def applies(self) -> bool:
        return not self.fighter.follows

    def throw(self) -> Throw:
        me = self.fighter
        standing, words = me.standing, ("check", "dex", "initiative")
        changes = standing.bearing_on("check", None, words) + standing.bearing_on("initiative", None, words)
        is_caught_out = me.rules.is_revised and not me.arrived and me in me.rules.surprised()
        given = [*me.tags("initiative"), *["disadvantage"] * is_caught_out]
        return d20.throw(changes, given, me.sheet.initiative_bonus, "initiative")

    def rolled(self, result: Result) -> None:
        self.fighter.initiative = result.total
        for copy in _came_with(self.fighter):
            if copy.initiative is None:
                copy.initiative = result.total


class LineUp(Step, frozen=True):
    """Each round goes by the rolls. In mid-round a latecomer takes a place, and the rest keep theirs."""

    mid_round: bool = False

    def play(self, rules: "Srd5") -> None:
        rolled = dict.fromkeys(f for f in rules.fighters if f.is_present and f.initiative is not None)
        order = [each for each in rules.order if each in rolled] if self.mid_round else []
        placed = set(order)
        for newcomer in sorted([each for each in rolled if each not in placed], key=_rank):
            slower = (place for place, other in enumerate(order) if _rank(other) > _rank(newcomer))
            order.insert(next(slower, len(order)) if placed else len(order), newcomer)
        rules.set_order(order)


def arrive(fighter: Creature) -> Next:
    """Copies that join together share a roll. Whatever answers rolling initiative does so now."""
    fighter.arrived = fighter.rules.round
    opening = responses(Moment("initiative", fighter))
    first = next(iter(_came_with(fighter)), fighter)
    if first is fighter:
        return Initiative(fighter), LineUp(mid_round=True), *opening
    fighter.initiative = first.initiative
    return opening if first.initiative is None else (LineUp(mid_round=True), *opening)


def _came_with(late: Creature) -> list[Creature]:
    if not (late.arrived and late.rules.copies_share_initiative):
        return []
    return [f for f in late.rules.fighters if f.arrived == late.arrived and f.original is late.original]


def _rank(fighter: Creature) -> tuple[int, int]:
    """A tie goes by the true form's bonus, so that a change of shape moves nobody."""
    if fighter.follows and (summoner := fighter.summoner):
        return _rank(summoner)
    return -(fighter.initiative or 0), -fighter.own_sheet.initiative_bonus
