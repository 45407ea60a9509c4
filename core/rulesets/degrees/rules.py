"""A round under degrees of success."""

from collections.abc import Mapping

from roundlog.core.kit import Card, Choice, Decision, Next, Option, Rules, StatBlock, Together
from roundlog.core.rulesets.degrees import describing, tactics
from roundlog.core.rulesets.degrees.character import Character
from roundlog.core.rulesets.degrees.order import Initiative, SettleOrder
from roundlog.core.rulesets.degrees.sheet import ATTRIBUTES, HouseRules, Sheet
from roundlog.core.rulesets.degrees.turn import Armour, Attack, Compare, Damage, Defend, Dodge, Turn


class Degrees(Rules[Character, HouseRules]):
    """Degrees of success: step dice, where the margin of a hit is multiplied by the weapon."""

    name = "degrees"
    steps = (Initiative, SettleOrder, Turn, Defend, Attack, Dodge, Armour, Compare, Damage)
    ladder = (4, 6, 8, 10, 12)
    standing = ("take", "dodge", "armour", "pass")

    def initiative(self) -> Next:
        return Together([Initiative(fighter) for fighter in self.order]), SettleOrder()

    def next_turn(self) -> Next:
        fighter = self.next_up()
        return Turn(fighter) if fighter else None

    def named_rolls(self, fighter: Character) -> Mapping[str, str]:
        return {attribute: f"1{getattr(fighter.sheet, attribute)}" for attribute in ATTRIBUTES}

    def card(self, fighter: Character) -> Card:
        return describing.card(fighter)

    @classmethod
    def stat_block(cls, sheet: Sheet) -> StatBlock:
        return describing.stat_block(sheet)

    def tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        return tactics.choose(decision)
