"""Gaining a level, which adds HP only with the Hit Dice award."""

from roundlog.core.kit import Next, Result, Roll, Throw
from roundlog.core.rulesets.chimera.character import Character

HIT_DICE = "hit-dice"
AWARDS = (HIT_DICE, "other")


def gain_level(fighter: Character, award: str) -> Next:
    fighter.edit_sheet(level=fighter.sheet.level + 1)
    taken = "the Hit Dice award" if award == HIT_DICE else "an award that adds no HP"
    fighter.remark(f"gains a level, and takes {taken}", working=f"level {fighter.sheet.level}")
    return HitDice(fighter) if award == HIT_DICE else None


class HitDice(Roll, frozen=True):
    purpose = "hit dice"

    fighter: Character

    def throw(self) -> Throw:
        return Throw(f"1{self.fighter.sheet.hit_die}")

    def rolled(self, result: Result) -> None:
        me, gain = self.fighter, max(result.total, 0)
        me.edit_sheet(max_hp=me.max_hp + gain)
        me.heal(gain)
