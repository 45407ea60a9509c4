"""What a step-dice fight file holds."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal

from msgspec import field

from roundlog.core.kit import Fields, between, described
from roundlog.core.rulesets.stepdice.ladder import NO_DIE, RUNGS

Die = Literal["d4", "d6", "d8", "d10", "d12"]
Limit = Literal["d4", "d6", "d8"]

COMBAT_DICE = {"fighting-man": "d6", "traveler": "d4"}
ARMOUR_DICE = {"none": NO_DIE, "light": RUNGS["d4"], "medium": RUNGS["d6"], "heavy": RUNGS["d8"]}
SPEED_STEPS = {"none": 0, "light": 0, "medium": -1, "heavy": -2}


class SecondWeapon(Fields, frozen=True):
    name: Annotated[str, described("What it is called.", "dagger")]
    die: Annotated[Die, described("The largest die that it can roll before any steps.", "d4")]


class Weapon(Fields, frozen=True):
    name: Annotated[str, described("What it is called.", "sword")]
    die: Annotated[Die, described("The largest die that it can roll before any steps.", "d8")]
    two_handed: Annotated[bool, described("One step up, a reroll of a poor Combat Roll, and charges.")] = (
        False
    )
    reach: Annotated[int, between(0), described("Higher is longer, which tells in round 1.")] = 0
    pierce: Annotated[int, between(0), described("Steps taken off the target's armour die.")] = 0


class Sheet(Fields, frozen=True, dict=True):
    weapon: Annotated[Weapon, described("What the fighter strikes with.", {"name": "sword", "die": "d8"})]
    class_: Annotated[
        Literal["fighting-man", "traveler"] | None,
        described("Gives the Combat die: d6 for a fighting-man, d4 for a traveler.", "fighting-man"),
    ] = field(default=None, name="class")
    combat: Annotated[Die | None, described("The Combat die, in place of a class's.")] = None
    level: Annotated[int, between(1), described("Steps the Combat die up against a lower level.")] = 1
    strong: Annotated[bool, described("Above-average Strength: the weapon die is one step up.")] = False
    quick: Annotated[bool, described("Above-average Dexterity: may dodge or brace.")] = False
    weapon_limit: Annotated[Limit, described("The class's largest weapon die, before any steps.")] = "d8"
    armour_limit: Annotated[Limit, described("The class's largest armour die, before any steps.")] = "d8"
    second_weapon: Annotated[SecondWeapon | None, described("Allows a reroll of the damage.")] = None
    shield: Annotated[bool, described("Rolls a d6 to block each attack.")] = False
    armour: Annotated[
        Literal["none", "light", "medium", "heavy"], described("Light is a d4, medium a d6 and heavy a d8.")
    ] = "none"
    speed: Annotated[Die, described("The die for Speed Rolls, before armour slows it.")] = "d6"

    def faults(self) -> Iterable[tuple[str, str]]:
        if self.class_ is None and self.combat is None:
            yield "class", "it is missing. It must be fighting-man or traveler, unless `combat` gives a die."
        allowed = "Keep only one of a two-handed weapon, a second weapon and a shield."
        if self.weapon.two_handed and self.second_weapon:
            yield "second_weapon", f"the {self.weapon.name} takes both hands. {allowed}"
        if self.weapon.two_handed and self.shield:
            yield "shield", f"the {self.weapon.name} takes both hands. {allowed}"
        elif self.second_weapon and self.shield:
            yield "shield", f"the {self.second_weapon.name} is in that hand. {allowed}"

    @cached_property
    def combat_die(self) -> int:
        return RUNGS[self.combat or COMBAT_DICE[self.class_ or ""]]

    @cached_property
    def armour_die(self) -> int:
        return min(ARMOUR_DICE[self.armour], RUNGS[self.armour_limit])

    @property
    def speed_die(self) -> int:
        return RUNGS[self.speed] + SPEED_STEPS[self.armour]

    def wielding(self, die: Die) -> int:
        """A weapon's die in this fighter's hand: within the class's limit, then up for Strength."""
        return min(RUNGS[die], RUNGS[self.weapon_limit]) + self.strong


class HouseRules(Fields, frozen=True):
    level_steps: Annotated[
        Literal["one", "each"], described("One step for any lead in levels, or a step for each level of it.")
    ] = "one"
    two_handed_reroll: Annotated[
        Literal["one", "scaled"],
        described("Reroll a 1; or also a 2 on a d6, and a 2 or 3 on anything larger."),
    ] = "one"
    charge_matches: Annotated[
        bool, described("Whether a charge also succeeds by matching the target's Combat Roll.")
    ] = False
    armour_mode: Annotated[
        Literal["roll", "reduce"],
        described("Armour is rolled to stop a blow, or takes a fixed amount off it."),
    ] = "roll"
