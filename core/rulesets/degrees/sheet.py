"""What a fight file holds for degrees of success."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal

from roundlog.core.kit import Fields, OneOf, described, slug
from roundlog.core.rulesets.degrees.weapons import TABLE, Weapon

ATTRIBUTES = ("melee", "coordination", "brawn", "fortitude", "intellect", "awareness", "willpower")

Die = Literal["d4", "d6", "d8", "d10", "d12", "d20"]
if TYPE_CHECKING:
    WeaponName = str
else:
    WeaponName = Literal[*TABLE]


class Sheet(Fields, frozen=True, dict=True, eq=False):  # so that it can be a cache's key
    melee: Annotated[Die, described("Rolled to attack at close quarters.", "d8")] = "d6"
    coordination: Annotated[Die, described("Rolled to shoot and to dodge.")] = "d6"
    brawn: Annotated[Die, described("Strength, rolled when the GM calls for it.")] = "d6"
    fortitude: Annotated[Die, described("Toughness, rolled when the GM calls for it.")] = "d6"
    intellect: Annotated[Die, described("Wits, rolled when the GM calls for it.")] = "d6"
    awareness: Annotated[Die, described("Rolled for the order of each round.")] = "d6"
    willpower: Annotated[Die, described("Nerve, rolled when the GM calls for it.")] = "d6"
    armour: Annotated[Literal["none", Die], described("A die that may be rolled in defence.")] = "none"
    weapons: Annotated[
        tuple[WeaponName | Weapon, ...],
        described("Names from the table, or weapons of your own; the first is the default.", ["short sword"]),
    ] = ("hands",)

    def faults(self) -> Iterable[tuple[str, str]]:
        if len({slug(name) for name in self.armoury}) < len(self.weapons):
            yield "weapons", "each needs a name of its own."

    @cached_property
    def armoury(self) -> dict[str, Weapon]:
        weapons = [TABLE[each] if isinstance(each, str) else each for each in self.weapons or ("hands",)]
        return {weapon.name: weapon for weapon in weapons}

    @cached_property
    def choice_of_weapon(self) -> OneOf:
        return OneOf(self.armoury, default=next(iter(self.armoury)))

    def attack_die(self, weapon: Weapon) -> Die:
        return self.coordination if weapon.ranged else self.melee


class HouseRules(Fields, frozen=True):
    minimum: Annotated[
        Literal["floor", "added"],
        described("Whether a hit does at least 1, or 1 more than its degrees give."),
    ] = "floor"
