"""Which side goes first: a d6 for each, with ties rolled off."""

from __future__ import annotations

from functools import lru_cache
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
        if tied := _tied(tuple(ranks.items())):
            return Together([Initiative(leaders[so_far.side], so_far) for so_far in tied]), self
        rules.set_order(sorted(order, key=lambda fighter: ranks[fighter.side], reverse=True))
        return None


@lru_cache(maxsize=1024)
def _tied(ranks: tuple[tuple[str, tuple[int, ...]], ...]) -> list[SideRolls]:
    """A side must roll while another side's rolls begin with all of its own."""
    beginnings = [rank[:length] for _, rank in ranks for length in range(len(rank) + 1)]
    return [SideRolls(side, rank) for side, rank in ranks if beginnings.count(rank) > 1]


class Initiative(Roll, frozen=True):
    purpose = "initiative"
    for_side = True

    fighter: Character
    so_far: SideRolls

    def applies(self) -> bool:
        return self.fighter.side == self.so_far.side

    def throw(self) -> Throw:
        return Throw("1d6")

    def rolled(self, result: Result) -> None:
        self.fighter.rolled_for = SideRolls(self.so_far.side, (*self.so_far.totals, result.total))
