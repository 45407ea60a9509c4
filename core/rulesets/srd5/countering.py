"""Counterspell: asked of each foe who could cast it, between a spell's casting and its effect."""

from roundlog.core.kit import Context, Decision, Next, Option, Result, Roll, Step, Throw
from roundlog.core.rulesets.srd5 import casting
from roundlog.core.rulesets.srd5.creature import Creature

COUNTERSPELL = "counterspell"


def chances_to_counter(caster: Creature, spell: str, level: int) -> list[Step]:
    """None for a cantrip, which is not worth stopping the table for."""
    foes = [foe for foe in caster.foes() if foe.can_react_with(COUNTERSPELL)] if level else []
    if foes:
        caster.comes_off(spell)  # forget an earlier one that the GM's word cut short
    return [Counterspell(foe, caster, spell, level) for foe in foes]


class Counterspell(Decision, frozen=True):
    purpose = "spell"

    fighter: Creature
    caster: Creature
    spell: str
    level: int

    def applies(self) -> bool:
        return self.fighter.can_react_with(COUNTERSPELL) and self.spell not in self.caster.countered

    def context(self) -> Context:
        return Context(f"against {self.spell}", f"level {self.level}")

    def options(self) -> list[Option]:
        slot = casting.slot_choice(self.fighter, self.fighter.sheet.repertoire[COUNTERSPELL])
        return [
            Option(COUNTERSPELL, self.counter, "casts counterspell", **slot),
            Option("allow", self.otherwise, "lets it be cast"),
        ]

    def counter(self, level_: str = "") -> Next:
        me = self.fighter
        me.reacted = True
        slot = casting.pay(me, me.sheet.repertoire[COUNTERSPELL], int(level_ or 0))
        attempt = Countering(me, self.caster, self.spell, self.level, slot)
        return [*chances_to_counter(me, COUNTERSPELL, slot), attempt]


class Countering(Step, frozen=True):
    """It is sure to work from a slot as high as the spell's, unless it was countered in its turn."""

    user: Creature
    caster: Creature
    spell: str
    level: int
    slot: int

    def play(self, rules: object) -> Next:
        if not self.user.comes_off(COUNTERSPELL):
            return None
        check = CounterCheck(self.user, self.caster, self.spell, 10 + self.level)
        return check if self.slot < self.level else check.succeed()


class CounterCheck(Roll, frozen=True):
    purpose = COUNTERSPELL

    fighter: Creature
    caster: Creature
    spell: str
    dc: int

    def context(self) -> Context:
        return Context(f"against {self.spell}", f"DC {self.dc}")

    def throw(self) -> Throw:
        me = self.fighter
        return Throw(me.d20_for(COUNTERSPELL, dis=me.checks_badly)).plus(me.sheet.spell_bonus, "spellcasting")

    def rolled(self, result: Result) -> Next:
        if result.total >= self.dc:
            return self.succeed()
        self.fighter.remark(f"cannot stop the {self.spell}", working=f"DC {self.dc}")
        return None

    def succeed(self) -> Next:
        self.caster.countered += (self.spell,)
        self.fighter.remark(f"stops the {self.spell}")
        return None
