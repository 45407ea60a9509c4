"""A step-dice round, in which everything happens at once."""

from collections.abc import Mapping

from roundlog.core.kit import Card, Choice, Decision, Fact, Next, Option, Rules, StatBlock, Together
from roundlog.core.rulesets.stepdice import describing, tactics
from roundlog.core.rulesets.stepdice.blocks import (
    DefensiveBlock,
    Dexterity,
    Dodge,
    Manoeuvre,
    RaiseShields,
    Shield,
)
from roundlog.core.rulesets.stepdice.combat_rolls import CombatRoll, Engage, Judge, OfferRerolls, Reroll
from roundlog.core.rulesets.stepdice.damage import ArmourRoll, OfferSecondWeapon, Trade, WeaponRoll
from roundlog.core.rulesets.stepdice.declarations import Declare
from roundlog.core.rulesets.stepdice.ladder import LADDER, die
from roundlog.core.rulesets.stepdice.sheet import HouseRules, Sheet
from roundlog.core.rulesets.stepdice.warrior import Warrior


class StepDice(Rules[Warrior, HouseRules]):
    """Step dice: simultaneous rounds, sealed declarations, and dice that grow and shrink."""

    name = "stepdice"
    steps = (
        *(Declare, Engage, CombatRoll, OfferRerolls, Reroll, Judge),
        *(DefensiveBlock, RaiseShields, Shield, Dexterity, Dodge, Manoeuvre),
        *(Trade, WeaponRoll, OfferSecondWeapon, ArmourRoll),
    )
    hp_alias = "stamina"
    simultaneous = True
    ladder = LADDER
    standing = ("dodge", "brace", "reroll", "keep", "accept", "refuse", "pass")

    stage: Fact[str] = Fact("")  # "declaring", then "fighting", and empty between rounds

    def initiative(self) -> Next:
        for fighter in self.fighters:
            fighter.last_foe = fighter.plan.foe
            fighter.start_afresh()
        self.stage = "declaring"
        return Together([Declare(fighter) for fighter in self.order])

    def next_turn(self) -> Next:
        if self.stage == "fighting":
            return self.next_strike()
        self.stage = "fighting"
        return Engage()

    def next_strike(self) -> Next:
        """Each successful attack is a turn."""
        attacker = self.next_up(lambda fighter: fighter.is_striking)
        if attacker is None or attacker.plan.foe is None:
            return None
        return DefensiveBlock(attacker, attacker.plan.foe)

    def wounded(self, fighter: Warrior, damage: int, by: Warrior | None) -> None:
        if by is None and fighter.hp <= 0:
            fighter.become("out")

    def end_round(self) -> None:
        self.stage = ""
        for fighter in self.fighters:
            if fighter.hp <= 0 and fighter.up:
                fighter.become("out")

    def disengage(self, fighter: Warrior) -> None:
        if not self.stage:
            return
        for other in self.order:
            if other is fighter or other.plan.foe is fighter:
                other.call_off_attack()
        if not fighter.up:
            fighter.start_afresh()

    def named_rolls(self, fighter: Warrior) -> Mapping[str, str]:
        return {"speed": die(fighter.sheet.speed_die)}

    def card(self, fighter: Warrior) -> Card:
        return describing.card(fighter)

    @classmethod
    def stat_block(cls, sheet: Sheet) -> StatBlock:
        return describing.stat_block(sheet)

    def tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        return tactics.choose(decision, options)
