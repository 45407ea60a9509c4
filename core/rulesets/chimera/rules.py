"""A Chimera round."""

from collections.abc import Iterable, Mapping
from functools import partial

from roundlog.core.kit import Card, Choice, Decision, Fields, MenuItem, Next, OneOf, Option, Rules, StatBlock
from roundlog.core.rulesets.chimera import describing, tactics
from roundlog.core.rulesets.chimera.character import Character
from roundlog.core.rulesets.chimera.levels import AWARDS, HitDice, gain_level
from roundlog.core.rulesets.chimera.order import Initiative, SettleOrder
from roundlog.core.rulesets.chimera.sheet import Sheet
from roundlog.core.rulesets.chimera.turn import Attack, Damage, Turn


class Chimera(Rules[Character, Fields]):
    """Chimera: a d20 against a target number, and damage less resistance."""

    name = "chimera"
    steps = (SettleOrder, Initiative, Turn, Attack, Damage, HitDice)
    fallen = "dead"
    standing = ("pass",)

    def initiative(self) -> Next:
        for fighter in self.fighters:
            fighter.rolled_for = None
        return SettleOrder()

    def next_turn(self) -> Next:
        fighter = self.next_up()
        return Turn(fighter) if fighter else None

    def gm_words(self, fighter: Character) -> Iterable[Option]:
        level = Option("level", partial(gain_level, fighter), "has earned a level", award=OneOf(AWARDS))
        yield level.shown(partial(MenuItem, "Raise a character by a level."))

    def card(self, fighter: Character) -> Card:
        return describing.card(fighter)

    @classmethod
    def stat_block(cls, sheet: Sheet) -> StatBlock:
        return describing.stat_block(sheet)

    def tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        return tactics.choose(decision)
