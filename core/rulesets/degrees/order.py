"""Who goes first: the highest Awareness roll, with ties in file order."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roundlog.core.kit import Result, Roll, Step, Throw
from roundlog.core.rulesets.degrees.character import Character

if TYPE_CHECKING:
    from roundlog.core.rulesets.degrees.rules import Degrees


class Initiative(Roll, frozen=True):
    purpose = "initiative"

    fighter: Character

    def throw(self) -> Throw:
        return Throw(f"1{self.fighter.sheet.awareness}")

    def rolled(self, result: Result) -> None:
        self.fighter.initiative = result.total


class SettleOrder(Step, frozen=True):
    def play(self, rules: Degrees) -> None:
        rules.set_order(sorted(rules.order, key=lambda fighter: -fighter.initiative))
