"""Every attacker's Combat Roll, the two-handed rerolls, and which attacks succeed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from roundlog.core.kit import Context, Decision, Next, Option, Result, Roll, Step, Throw, Together
from roundlog.core.rulesets.stepdice.ladder import die
from roundlog.core.rulesets.stepdice.warrior import TO_HIT, Warrior

if TYPE_CHECKING:
    from roundlog.core.rulesets.stepdice.rules import StepDice

SCALED_REROLLS = {4: 1, 6: 2}  # the highest face that may be rerolled, by die; 3 on any larger


class Engage(Step, frozen=True):
    """The declarations are open: helpers take their places, and all attackers roll."""

    def play(self, rules: StepDice) -> Next:
        helpers: defaultdict[Warrior, list[Warrior]] = defaultdict(list)
        rolls = []
        for fighter in rules.order:
            plan = fighter.plan
            if plan.assist:
                helpers[plan.assist].append(fighter)
            if plan.foe:
                rolls.append(CombatRoll(fighter, plan.foe))
        for ally, theirs in helpers.items():
            ally.helpers = tuple(theirs)
        return Together(rolls), OfferRerolls(), Judge()


class CombatRoll(Roll, frozen=True):
    purpose = "attack"

    fighter: Warrior
    foe: Warrior
    again: bool = False

    def throw(self) -> Throw:
        me = self.fighter
        return Throw(die(me.combat_die(self.foe) + (me.plan.stance == "aggressive")))

    def rolled(self, result: Result) -> None:
        me = self.fighter
        me.combat_roll = result.total
        if me.sheet.weapon.two_handed and not self.again:
            scaled = me.rules.options.two_handed_reroll == "scaled"
            me.may_reroll = result.faces[0] <= (SCALED_REROLLS.get(result.dice[0], 3) if scaled else 1)


class OfferRerolls(Step, frozen=True):
    """One at a time. A place in file order is safe to keep, because nobody ever loses theirs."""

    place: int = 0

    def play(self, rules: StepDice) -> Next:
        for place, fighter in enumerate(rules.fighters[self.place :], self.place):
            if fighter.may_reroll and (foe := fighter.plan.foe):
                return Reroll(fighter, foe), OfferRerolls(place + 1)
        return None


class Reroll(Decision, frozen=True):
    purpose = "two-handed reroll"

    fighter: Warrior
    foe: Warrior

    def context(self) -> Context:
        return Context("A two-handed weapon may attack again", f"you have {self.fighter.combat_roll}")

    def options(self) -> Iterator[Option]:
        yield Option("reroll", lambda: CombatRoll(self.fighter, self.foe, again=True), "rolls again")
        yield Option("keep", lambda: None, "keeps the roll")


class Judge(Step, frozen=True):
    def play(self, rules: StepDice) -> Next:
        for fighter in rules.order:
            if foe := fighter.plan.foe:
                fighter.is_striking = fighter.succeeds_against(foe)
                if not fighter.is_striking:
                    fighter.resolve_attack(foe, "strikes at", hit=False, number=TO_HIT)
        return rules.next_strike()
