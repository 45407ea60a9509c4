"""Who goes first: Speed plus the ready skill, with ties rolled off."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from roundlog.core.kit import Next, Result, Roll, Step, Throw, Together
from roundlog.core.rulesets.nemisis.brawler import Brawler

if TYPE_CHECKING:
    from roundlog.core.rulesets.nemisis.rules import Nemisis


class SettleOrder(Step, frozen=True):
    def play(self, rules: Nemisis) -> Next:
        fighters = [f for f in rules.order if not rules.is_surprise or rules.is_ambusher(f)]
        # The ambushers keep their order for round 1, ahead of everyone else.
        ahead = [f for f in rules.ambush_order if f in fighters] if rules.round == 1 else []
        ranks = {f: (f.sheet.speed + f.ready_skill, *f.tiebreaks) for f in fighters if f not in ahead}
        as_one = rules.copies_share_initiative  # such copies have no tie to roll off among themselves
        rivals = {(f.original, rank) for f, rank in ranks.items()} if as_one else ranks.items()
        sharing = Counter([rank for _, rank in rivals])
        if tied := [fighter for fighter, rank in ranks.items() if sharing[rank] > 1]:
            return Together([Tiebreak(fighter) for fighter in tied]), self
        order = [*ahead, *sorted(ranks, key=ranks.__getitem__, reverse=True)]
        rules.set_order(order)
        rules.ambush_order = tuple(order) if rules.is_surprise else ()
        return None


class Tiebreak(Roll, frozen=True):
    purpose = "initiative"

    fighter: Brawler

    def throw(self) -> Throw:
        return Throw("1d20")

    def rolled(self, result: Result) -> None:
        self.fighter.tiebreaks += (result.total,)
