"""A blow that has landed: the trade, the Weapon Roll and the Armour Roll."""

from collections.abc import Iterator

from roundlog.core.kit import Context, Decision, Next, Number, Option, Result, Roll, Throw
from roundlog.core.rulesets.stepdice.ladder import D4, NO_DIE, die
from roundlog.core.rulesets.stepdice.warrior import Warrior


class Trade(Decision, frozen=True):
    """The target may take the weapon die and the armour die down together."""

    purpose = "trade"

    fighter: Warrior
    attacker: Warrior
    braced: bool = False

    @property
    def most(self) -> int:
        return min(self.attacker.weapon_die - D4, self.fighter.armour_die(self.attacker, braced=self.braced))

    def applies(self) -> bool:
        return self.fighter.rules.options.armour_mode == "roll" and self.most > 0

    def context(self) -> Context:
        return Context("It lands. Each step shrinks both their weapon die and your armour die")

    def options(self) -> Iterator[Option]:
        yield Option("trade", self.trade, "trades both dice down by {steps}", steps=Number(0, self.most))

    def trade(self, steps: int) -> Next:
        return WeaponRoll(self.attacker, self.fighter, self.braced, steps)

    def otherwise(self) -> Next:
        return self.trade(0)


class WeaponRoll(Roll, frozen=True):
    phase = "damage"
    purpose = "damage"
    stepped = True

    fighter: Warrior
    target: Warrior
    braced: bool = False
    traded: int = 0
    second: bool = False

    def throw(self) -> Throw:
        me = self.fighter
        return Throw(die((me.second_die if self.second else me.weapon_die) - self.traded))

    def rolled(self, result: Result) -> Next:
        armour = ArmourRoll(self.target, self.fighter, result.total, self.braced, self.traded)
        return armour if self.second else OfferSecondWeapon(self.fighter, self.target, armour)


class ArmourRoll(Roll, frozen=True):
    """Armour that beats the blow stops all of it. As a house rule, it takes off a point for each rung."""

    purpose = "armour"
    stepped = True

    fighter: Warrior
    attacker: Warrior
    blow: int
    braced: bool = False
    traded: int = 0

    @property
    def rung(self) -> int:
        return self.fighter.armour_die(self.attacker, braced=self.braced) - self.traded

    @property
    def reduces(self) -> bool:
        return self.fighter.rules.options.armour_mode == "reduce"

    def applies(self) -> bool:
        return self.rung > NO_DIE

    def throw(self) -> Throw:
        return Throw(str(self.rung) if self.reduces else die(self.rung))

    def rolled(self, result: Result) -> Next:
        me, armour = self.fighter, result.total
        if self.reduces:
            armour = max(armour, 0)
            return me.wound(
                self.blow - armour, by=self.attacker, working=f"{self.blow} less {armour} for armour"
            )
        if armour > self.blow:
            return me.wound(0, by=self.attacker, working=f"armour {armour} beats {self.blow}")
        return me.wound(self.blow, by=self.attacker)

    def otherwise(self) -> Next:
        me = self.fighter
        if me.steps(self.purpose):  # the GM's steps counted towards this blow, though nothing is rolled
            me.spend_modifiers(self.purpose)
        return me.wound(self.blow, by=self.attacker)


class OfferSecondWeapon(Decision, frozen=True):
    purpose = "second weapon"

    fighter: Warrior
    target: Warrior
    kept: ArmourRoll  # what follows if the first roll stands

    def applies(self) -> bool:
        return self.fighter.second_die > NO_DIE

    def context(self) -> Context:
        return Context("Your other hand may roll the damage instead", f"you have {self.kept.blow}")

    def options(self) -> Iterator[Option]:
        yield Option("keep", self.otherwise, "keeps the roll")
        yield Option("reroll", self.reroll, "strikes with the other hand")

    def reroll(self) -> Next:
        return WeaponRoll(self.fighter, self.target, self.kept.braced, self.kept.traded, second=True)

    def otherwise(self) -> Next:
        return self.kept
