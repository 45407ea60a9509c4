"""A step-dice fighter: this round's plan, and the dice that follow from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from roundlog.core.kit import Fact, Fighter
from roundlog.core.rulesets.stepdice.ladder import D4, NO_DIE, on_ladder
from roundlog.core.rulesets.stepdice.sheet import Sheet

if TYPE_CHECKING:
    from roundlog.core.rulesets.stepdice.rules import StepDice

TO_HIT = 4


class Plan(Struct, frozen=True, omit_defaults=True):
    """What a fighter declared. With no foe, they passed or their attack was called off."""

    foe: Warrior | None = None
    stance: str = ""
    charge: bool = False
    bash: bool = False
    assist: Warrior | None = None
    manoeuvre: str = ""


class Warrior(Fighter[Sheet]):
    rules: StepDice

    plan: Fact[Plan] = Fact(Plan())
    last_foe: Fact[Warrior | None] = Fact(None)
    helpers: Fact[tuple[Warrior, ...]] = Fact(())  # the allies who assist this fighter, in file order
    combat_roll: Fact[int | None] = Fact(None)
    may_reroll: Fact[bool] = Fact(False)
    is_striking: Fact[bool] = Fact(False)  # the attack has succeeded, and nothing has blocked it yet
    has_blocked: Fact[bool] = Fact(False)

    def start_afresh(self) -> None:
        self.plan, self.helpers, self.combat_roll = Plan(), (), None
        self.may_reroll = self.is_striking = self.has_blocked = False

    def call_off_attack(self) -> None:
        """A stance, a bash or an assist still holds for the round."""
        self.plan = replace(self.plan, foe=None)
        self.may_reroll = self.is_striking = False

    def stepped(self, rung: int, purpose: str, lowest: int = D4) -> int:
        """The die that the rules give, and then the GM's steps."""
        rung, steps = on_ladder(rung, lowest), self.steps(purpose)
        return on_ladder(rung + steps, lowest) if steps else rung

    # Attacking

    def combat_die(self, foe: Warrior) -> int:
        """Before any stance."""
        lead = max(self.sheet.level - foe.sheet.level, 0)
        return self.sheet.combat_die + (lead if self.rules.options.level_steps == "each" else min(lead, 1))

    @property
    def total(self) -> int:
        """The Combat Roll of a fighter who is known to have made one."""
        total = self.combat_roll
        assert total is not None
        return total

    def succeeds_against(self, foe: Warrior) -> bool:
        return self.total >= TO_HIT or (self.total == foe.combat_roll and self.may_match(foe))

    def may_match(self, foe: Warrior) -> bool:
        outreaches = self.rules.round == 1 and self.sheet.weapon.reach > foe.sheet.weapon.reach
        return outreaches or (self.is_charging and self.rules.options.charge_matches)

    @property
    def is_charging(self) -> bool:
        return self.plan.charge and self.sheet.weapon.two_handed

    @property
    def weapon_die(self) -> int:
        sheet, weapon = self.sheet, self.sheet.weapon
        return self.stepped(sheet.wielding(weapon.die) + weapon.two_handed + self.is_charging, "damage")

    @property
    def second_die(self) -> int:
        """The second weapon's, or the shield's in a bash."""
        sheet = self.sheet
        if sheet.second_weapon is None and not (sheet.shield and self.plan.bash):
            return NO_DIE
        die = sheet.second_weapon.die if sheet.second_weapon else "d4"
        return self.stepped(sheet.wielding(die), "damage")

    # Defending

    def guards(self, target: Warrior) -> bool:
        """Whether this fighter's defensive block and shield are the target's this round."""
        return (self.plan.assist or self) is target and self.side == target.side

    def can_block(self, attack: int) -> bool:
        if self.plan.stance != "defensive" or self.has_blocked:
            return False
        return self.combat_roll is not None and self.combat_roll > attack

    @property
    def has_shield_up(self) -> bool:
        return self.sheet.shield and not self.plan.bash

    def armour_die(self, attacker: Warrior, *, braced: bool) -> int:
        return self.stepped(self.sheet.armour_die + braced - attacker.sheet.weapon.pierce, "armour", NO_DIE)
