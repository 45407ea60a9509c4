"""Which side goes first: a d6 for each, with ties rolled off."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roundlog.core.kit import Next, Result, Roll, Step, Throw, Together
from roundlog.core.rulesets.chimera.character import Character, SideRolls

if TYPE_CHECKING:
    from roundlog.core.rulesets.chimera.rules import Chimera


class SettleOrder(Step, frozen=True):
    def play(self, rules: Chimera) -> Next:
        order = rules.order
        leaders: dict[str, Character] = {}
        for fighter in order:
            leaders.setdefault(fighter.side, fighter)
        ranks: dict[str, tuple[int, ...]] = dict.fromkeys(leaders, ())
        for fighter in rules.fighters:  # a side keeps its rolls even if whoever made them has fallen
            if (rolls := fighter.rolled_for) and rolls.side in ranks:
                ranks[rolls.side] = max(ranks[rolls.side], rolls.totals)
        # A side must roll while another side's rolls begin with all of its own.
        beginnings = [rank[:length] for rank in ranks.values() for length in range(len(rank) + 1)]
        if tied := [side for side, rank in ranks.items() if beginnings.count(rank) > 1]:
            return Together([Initiative(leaders[side], SideRolls(side, ranks[side])) for side in tied]), self
        rules.set_order(sorted(order, key=lambda fighter: ranks[fighter.side], reverse=True))
        return None


class Initiative(Roll, frozen=True):
    purpose = "initiative"

    fighter: Character
    so_far: SideRolls

    def applies(self) -> bool:
        return self.fighter.side == self.so_far.side

    def throw(self) -> Throw:
        return Throw("1d6")

    def rolled(self, result: Result) -> None:
        self.fighter.rolled_for = SideRolls(self.so_far.side, (*self.so_far.totals, result.total))
