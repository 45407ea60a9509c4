"""What stands between a successful attack and its target, tried in order until something works."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from roundlog.core.kit import Context, Decision, MenuItem, Next, Option, Result, Roll, Step, Throw
from roundlog.core.rulesets.stepdice.damage import Trade
from roundlog.core.rulesets.stepdice.warrior import TO_HIT, Warrior

if TYPE_CHECKING:
    from roundlog.core.rulesets.stepdice.rules import StepDice

SHIELD_SIDES = 6
DODGE_SIDES = 4


class DefensiveBlock(Step, frozen=True):
    phase = "defend"

    attacker: Warrior
    target: Warrior

    def play(self, rules: StepDice) -> Next:
        attacker, target = self.attacker, self.target
        for guard in (target, *target.helpers):
            if guard.can_block(attacker.total) and guard.guards(target):
                guard.has_blocked = True
                if guard is not target:
                    guard.remark(f"steps in to guard {target.name}", target)
                stop(attacker, target, "defensive block", guard.total)
                return None
        return RaiseShields(attacker, target)


class RaiseShields(Step, frozen=True):
    """It waits behind each shield's roll, so the attack goes on even if that shield's owner falls."""

    attacker: Warrior
    target: Warrior
    tried: int = 0

    def play(self, rules: StepDice) -> Next:
        attacker, target = self.attacker, self.target
        if not attacker.is_striking:
            return None
        if attacker.total <= SHIELD_SIDES:
            for tried, guard in enumerate((target, *target.helpers)[self.tried :], self.tried + 1):
                if guard.has_shield_up and guard.guards(target):
                    return Shield(guard, attacker, target), RaiseShields(attacker, target, tried)
        if target.sheet.quick:
            return Dexterity(target, attacker, defended=self.tried > 0)
        return land(attacker, target, defended=self.tried > 0)


class Shield(Roll, frozen=True):
    purpose = "shield"

    fighter: Warrior
    attacker: Warrior
    target: Warrior

    def applies(self) -> bool:
        return self.fighter.has_shield_up

    def throw(self) -> Throw:
        return Throw(f"1d{SHIELD_SIDES}")

    def rolled(self, result: Result) -> None:
        if result.total >= self.attacker.total:
            stop(self.attacker, self.target, "shield", result.total)


class Dexterity(Decision, frozen=True):
    purpose = "defence"

    fighter: Warrior
    attacker: Warrior
    defended: bool = False

    def applies(self) -> bool:
        return self.fighter.sheet.quick

    def options(self) -> Iterator[Option]:
        if self.attacker.total <= DODGE_SIDES:
            dodge = Option("dodge", lambda: Dodge(self.fighter, self.attacker), "tries to dodge")
            yield dodge.shown(lambda: MenuItem("Dodge", figures=f"d{DODGE_SIDES} to match the attack"))
        if self.fighter.sheet.armour_die:
            brace = Option("brace", self.brace, "braces")
            yield brace.shown(lambda: MenuItem("Brace", figures="your armour die is one step up"))

    def brace(self) -> Next:
        return land(self.attacker, self.fighter, defended=self.defended, braced=True)

    def otherwise(self) -> Next:
        return land(self.attacker, self.fighter, defended=self.defended)


class Dodge(Roll, frozen=True):
    purpose = "dodge"

    fighter: Warrior
    attacker: Warrior

    def throw(self) -> Throw:
        return Throw(f"1d{DODGE_SIDES}")

    def rolled(self, result: Result) -> Next:
        if result.total < self.attacker.total:
            return land(self.attacker, self.fighter, defended=True)
        stop(self.attacker, self.fighter, "dodge", result.total)
        return None


def stop(attacker: Warrior, target: Warrior, block: str, number: int) -> None:
    attacker.is_striking = False
    attacker.resolve_attack(target, "strikes at", hit=False, against=block, number=number, defended=True)


def land(attacker: Warrior, target: Warrior, *, defended: bool, braced: bool = False) -> Next:
    against, number = ("", TO_HIT) if attacker.total >= TO_HIT else ("a matching", attacker.total)
    attacker.resolve_attack(
        target,
        "strikes at",
        hit=True,
        against=against,
        number=number,
        defended=defended,
        weapon=attacker.sheet.weapon.name,
    )
    return (Manoeuvre if attacker.plan.manoeuvre else Trade)(target, attacker, braced)


class Manoeuvre(Decision, frozen=True):
    """The target suffers either the manoeuvre or the weapon."""

    purpose = "manoeuvre"

    fighter: Warrior
    attacker: Warrior
    braced: bool = False

    def context(self) -> Context:
        return Context(f'It lands. You suffer either "{self.attacker.plan.manoeuvre}" or the weapon')

    def options(self) -> Iterator[Option]:
        yield Option("accept", self.accept, "accepts the manoeuvre")
        yield Option(
            "refuse", lambda: Trade(self.fighter, self.attacker, self.braced), "refuses the manoeuvre"
        )

    def accept(self) -> None:
        self.fighter.add_condition(self.attacker.plan.manoeuvre)
