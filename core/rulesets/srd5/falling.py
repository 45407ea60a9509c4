"""Dropping to 0 HP, death saves, and getting up again."""

from roundlog.core.kit import Result, Roll, Throw
from roundlog.core.rulesets.srd5.creature import Creature


class DeathSave(Roll, frozen=True):
    purpose = "death save"

    fighter: Creature

    def applies(self) -> bool:
        return self.fighter.status == "coma"

    def throw(self) -> Throw:
        return Throw(self.fighter.d20_for("death save", dis=self.fighter.exhaustion >= 3))

    def rolled(self, result: Result) -> None:
        me = self.fighter
        me.use_up("save")
        if result.natural == 20:
            me.heal(1)
        elif result.natural == 1 or result.total < 10:
            _fail(me, 2 if result.natural == 1 else 1)
        elif me.successes < 2:
            me.successes += 1
            me.remark("holds on", working=f"{me.successes} of 3 successes")
        else:
            me.become("stable")


def drop(fighter: Creature, left_over: int, *, critical: bool) -> None:
    """After damage that leaves a creature at 0 HP."""
    if not fighter.sheet.hero or left_over >= fighter.max_hp:
        fighter.become("dead")
    elif fighter.up:
        fighter.become("coma")
        if "prone" not in fighter.conditions:
            fighter.add_condition("prone")
    else:
        fighter.become("coma")
        _fail(fighter, 2 if critical else 1)


def _fail(fighter: Creature, count: int) -> None:
    if fighter.failures + count >= 3:
        fighter.become("dead")
    else:
        fighter.failures += count
        fighter.remark("slips closer to death", working=f"{fighter.failures} of 3 failures")
