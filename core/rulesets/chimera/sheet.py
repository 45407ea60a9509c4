"""What a Chimera fight file holds."""

from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from roundlog.core.kit import DiceText, Fields, OneOf, between, described, slug

Attribute = Literal["primary", "secondary", "tertiary"]
Points = Annotated[int, between(0)]

TARGET_NUMBERS: dict[Attribute, int] = {"primary": 12, "secondary": 16, "tertiary": 20}


class Skill(NamedTuple):
    name: str
    rank: int
    attribute: Attribute

    @property
    def target_number(self) -> int:
        return TARGET_NUMBERS[self.attribute if self.rank else "tertiary"]


class Weapon(Fields, frozen=True):
    name: Annotated[str, described("What it is called.", "sword")]
    damage: Annotated[DiceText, described("Its damage dice.")]
    ranged: Annotated[bool, described("Whether it takes Shoot in place of Hand-to-hand.")] = False


class Trait(Fields, frozen=True):
    name: Annotated[str, described("What it is called.", "tough")]
    damage: Annotated[int, described("Added to the damage that the fighter deals.")] = 0
    resistance: Annotated[int, described("Added to the fighter's resistance.")] = 0


class Sheet(Fields, frozen=True, dict=True, eq=False):  # so that it can be a cache's key
    weapons: Annotated[
        tuple[Weapon, ...],
        Meta(min_length=1),
        described("One or more; the first is the default.", [{"name": "sword", "damage": "1d8"}]),
    ]
    strength: Annotated[Attribute, described("Sets the number to hit hand to hand.", "primary")] = "tertiary"
    dexterity: Annotated[Attribute, described("Sets the number to hit with a ranged weapon.")] = "tertiary"
    hand_to_hand: Annotated[Points, described("Ranks, each +1 to hit. With none, it takes a 20.", 2)] = 0
    shoot: Annotated[Points, described("The same for ranged weapons.")] = 0
    armour: Annotated[Points, described("Points of resistance, taken off each hit.")] = 0
    traits: Annotated[tuple[Trait, ...], described("Whatever changes damage or resistance.")] = ()
    level: Annotated[int, between(1), described("Raised with `gm: level`.")] = 1
    hit_die: Annotated[
        Literal["d4", "d6", "d8", "d10", "d12", "d20"], described("Rolled for HP on a Hit Dice award.")
    ] = "d6"

    def faults(self) -> Iterable[tuple[str, str]]:
        if len({slug(weapon.name) for weapon in self.weapons}) < len(self.weapons):
            yield "weapons", "each needs a name of its own."

    @cached_property
    def armoury(self) -> dict[str, Weapon]:
        return {weapon.name: weapon for weapon in self.weapons}

    @cached_property
    def choice_of_weapon(self) -> OneOf:
        return OneOf(self.armoury, default=next(iter(self.armoury)))

    @cached_property
    def resistance(self) -> int:
        return self.armour + sum(trait.resistance for trait in self.traits)

    def skill_with(self, weapon: Weapon) -> Skill:
        return self._shooting if weapon.ranged else self._fighting

    @cached_property
    def _shooting(self) -> Skill:
        return Skill("Shoot", self.shoot, self.dexterity)

    @cached_property
    def _fighting(self) -> Skill:
        return Skill("Hand-to-hand", self.hand_to_hand, self.strength)
