"""The start of a round: everyone says what they will do, unheard until all have."""

from collections.abc import Iterator
from typing import Any

from roundlog.core.kit import Decision, Flag, OneOf, Option, Text
from roundlog.core.rulesets.stepdice import describing
from roundlog.core.rulesets.stepdice.warrior import Plan, Warrior

STANCE = OneOf(("aggressive", "defensive"), required=False)
BASH = Flag()
MANOEUVRE = Text(required=False)
PASS = Option("pass", lambda: None, "passes")


class Declare(Decision, frozen=True):
    purpose = "turn"
    sealed = True

    fighter: Warrior

    def options(self) -> Iterator[Option]:
        me, sheet = self.fighter, self.fighter.sheet
        moves: dict[str, Flag] = {}
        if sheet.weapon.two_handed:
            moves["charge"] = Flag(foe=[me.last_foe] if me.last_foe else [])
        if sheet.shield:
            moves["bash"] = BASH
        yield Option(
            "attack",
            self.attack,
            "attacks {foe}",
            foe=me.foes(),
            stance=STANCE,
            **moves,
            assist=me.allies().optional(),
            manoeuvre=MANOEUVRE,
        ).shown(lambda: describing.attack(me))
        yield PASS

    def attack(self, **declared: Any) -> None:
        self.fighter.plan = Plan(**declared)
