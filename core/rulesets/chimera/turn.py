"""A turn: the choice, the combat roll and the damage."""

from collections.abc import Iterator
from functools import lru_cache

from roundlog.core.kit import Decision, Next, Option, Result, Roll, Throw
from roundlog.core.rulesets.chimera import describing
from roundlog.core.rulesets.chimera.character import Character
from roundlog.core.rulesets.chimera.sheet import Skill, Weapon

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
        return Attack(self.fighter, foe, self.fighter.sheet.armoury[with_])


@lru_cache(maxsize=1024)
def _d20_with(skill: Skill) -> Throw:
    return Throw("1d20").plus(skill.rank, skill.name)


class Attack(Roll, frozen=True):
    """There are no criticals, and the target has no say."""

    phase = "attack"
    purpose = "attack"

    fighter: Character
    target: Character
    weapon: Weapon

    def throw(self) -> Throw:
        return _d20_with(self.fighter.sheet.skill_with(self.weapon))

    def rolled(self, result: Result) -> Next:
        me, weapon = self.fighter, self.weapon
        number = me.sheet.skill_with(weapon).target_number
        hit = result.total >= number
        verb = "shoots at" if weapon.ranged else "strikes at"
        me.resolve_attack(
            self.target, verb, hit=hit, against="target number", number=number, weapon=weapon.name
        )
        return Damage(me, self.target, weapon) if hit else None


class Damage(Roll, frozen=True):
    phase = "damage"
    purpose = "damage"

    fighter: Character
    target: Character
    weapon: Weapon

    def throw(self) -> Throw:
        throw = Throw(self.weapon.damage)
        for trait in self.fighter.sheet.traits:
            throw = throw.plus(trait.damage, trait.name)
        return throw

    def rolled(self, result: Result) -> Next:
        resistance = self.target.sheet.resistance
        working = f"{result.total} against resistance {resistance}" if resistance else ""
        return self.target.wound(result.total - resistance, by=self.fighter, working=working)
