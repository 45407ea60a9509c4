"""A turn: the attack, the defender's choice, the rolls and the degrees of success."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from roundlog.core.kit import Decision, MenuItem, Next, Option, Result, Roll, Step, Throw, Together
from roundlog.core.rulesets.degrees import describing
from roundlog.core.rulesets.degrees.character import Character
from roundlog.core.rulesets.degrees.weapons import Weapon

if TYPE_CHECKING:
    from roundlog.core.rulesets.degrees.rules import Degrees

BASE = 4  # the number to reach when the target rolls nothing
PASS = Option("pass", lambda: None, "passes")


class Turn(Decision, frozen=True):
    phase = "attack"
    purpose = "turn"

    fighter: Character

    def options(self) -> Iterator[Option]:
        me, weapons = self.fighter, self.fighter.sheet.choice_of_weapon
        attack = Option("attack", self.attack, "attacks {foe} with {with_}", foe=me.foes(), with_=weapons)
        yield attack.shown(lambda: describing.attacks(me.sheet))
        yield PASS

    def attack(self, foe: Character, with_: str) -> Next:
        return Defend(foe, self.fighter, self.fighter.sheet.armoury[with_])


class Defend(Decision, frozen=True):
    """Chosen before any die is rolled."""

    phase = "defend"
    purpose = "defence"

    fighter: Character
    attacker: Character
    weapon: Weapon

    def options(self) -> Iterator[Option]:
        sheet = self.fighter.sheet
        take = Option("take", self.meet, "does not defend")
        yield take.shown(lambda: MenuItem("Take it", figures=f"they must reach {BASE}"))
        dodge = Option("dodge", lambda: self.meet(Dodge), "tries to dodge")
        yield dodge.shown(lambda: MenuItem("Dodge", figures=f"they must reach your {sheet.coordination}"))
        if sheet.armour != "none":
            armour = Option("armour", lambda: self.meet(Armour), "trusts to armour")
            yield armour.shown(lambda: MenuItem("Armour", figures=f"they must reach your {sheet.armour}"))

    def meet(self, defence: type[Defence] | None = None) -> Next:
        me, attacker = self.fighter, self.attacker
        me.defence = None
        attack = Attack(attacker, me, self.weapon)
        if defence is None:
            return attack, Compare(attacker, me, self.weapon)
        return Together([attack, defence(me, attacker)]), Compare(attacker, me, self.weapon, defence.purpose)


class Attack(Roll, frozen=True):
    purpose = "attack"

    fighter: Character
    target: Character
    weapon: Weapon

    def throw(self) -> Throw:
        return Throw(f"1{self.fighter.sheet.attack_die(self.weapon)}")

    def rolled(self, result: Result) -> None:
        self.fighter.attack = result.total


class Defence(Roll, frozen=True):
    """It replaces the base number, even if it is lower."""

    fighter: Character
    attacker: Character

    def rolled(self, result: Result) -> None:
        self.fighter.defence = result.total


class Dodge(Defence, frozen=True):
    purpose = "dodge"

    def throw(self) -> Throw:
        return Throw(f"1{self.fighter.sheet.coordination}")


class Armour(Defence, frozen=True):
    purpose = "armour"

    def applies(self) -> bool:
        return self.fighter.sheet.armour != "none"

    def throw(self) -> Throw:
        return Throw(f"1{self.fighter.sheet.armour}")


class Compare(Step, frozen=True):
    attacker: Character
    target: Character
    weapon: Weapon
    defence: str = ""

    def play(self, rules: Degrees) -> Next:
        attacker, target, rolled = self.attacker, self.target, self.target.defence
        against, number = ("", BASE) if rolled is None else (self.defence, rolled)
        degrees = attacker.attack - number
        verb = "shoots at" if self.weapon.ranged else "strikes at"
        attacker.resolve_attack(
            target,
            verb,
            hit=degrees >= 0,
            against=against,
            number=number,
            defended=rolled is not None,
            weapon=self.weapon.name,
        )
        return Damage(attacker, target, degrees, self.weapon.multiplier) if degrees >= 0 else None


class Damage(Step, frozen=True):
    phase = "damage"

    attacker: Character
    target: Character
    degrees: int
    multiplier: int

    def play(self, rules: Degrees) -> Next:
        damage = self.degrees * self.multiplier
        working = f"{self.degrees} degree{'' if self.degrees == 1 else 's'} × {self.multiplier}"
        if rules.options.minimum == "added":
            damage, working = damage + 1, f"{working}, plus 1"
        elif not damage:
            damage, working = 1, "the least that a hit does"
        return self.target.wound(damage, by=self.attacker, working=working)
