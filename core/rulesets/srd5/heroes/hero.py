"""The fields of a sheet that say who a hero is."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from enum import IntEnum
from typing import Annotated, Literal

from msgspec import field

from roundlog.core.kit import Fields, between, described, slug
from roundlog.core.rulesets.srd5.heroes import gear, tables
from roundlog.core.rulesets.srd5.heroes.tables import TOP_LEVEL
from roundlog.core.rulesets.srd5.language.words import Ability, Edition

Skill = Literal[
    "acrobatics", "animal handling", "arcana", "athletics", "deception", "history", "insight", "intimidation",
    "investigation", "medicine", "nature", "perception", "performance", "persuasion", "religion",
    "sleight of hand", "stealth", "survival",
]  # fmt: skip
Bonus = Literal[
    "saves", "initiative", "spell_attack", "spell_dc",
    "melee_attack", "melee_damage", "ranged_attack", "ranged_damage",
]  # fmt: skip
Names = tuple[str, ...]


class Usual(IntEnum):
    """Defaults for the numbers that a class can change.

    A stored sheet leaves out a field only if it holds the very object that is its default. So with these, a
    written `attacks = 1` is kept, and wins over Extra Attack.
    """

    ZERO, ONE, TEN, TWENTY = 0, 1, 10, 20


class Hero(Fields, frozen=True, kw_only=True, omit_defaults=True):
    class_: Annotated[str | None, described("Gives saves, hit dice, attacks, slots and features.")] = field(
        default=None, name="class"
    )
    level: Annotated[int, between(1, 30), described("For the class, cantrips and hit dice.")] = 1
    classes: Annotated[
        dict[str, Annotated[int, between(1, TOP_LEVEL)]],
        described("The level in each of several classes. The first gives the saves."),
    ] = {}
    subclass: Annotated[Names, described("One, or one for each class.")] = ()
    species: Annotated[str | None, described('As in "hill dwarf". It gives traits, size and speed.')] = None
    size: Annotated[str | None, described("From tiny to gargantuan; medium by default.")] = None
    edition: Annotated[Edition | None, described("The rules it was made for; the fight's by default.")] = None
    abilities: Annotated[
        dict[Ability, Annotated[int, between(1, 30)]], described("Scores, each 10 by default.")
    ] = {}
    features: Annotated[Names, described("Feats, traits and choices, such as a fighting style.")] = ()
    weapons: Annotated[Names, described('From the weapon table, as in "longsword" or "+1 longbow".')] = ()
    masteries: Annotated[Names, described("The weapons whose mastery it can use.")] = ()
    armor: Annotated[Names, described('What it wears, as in "chain mail" and "shield". `ac` is typed.')] = ()
    proficient: Annotated[
        tuple[Literal[Skill, Ability], ...], described("Skills, and any saves beyond those of its class.")
    ] = ()
    expertise: Annotated[tuple[Skill, ...], described("Skills that add twice the proficiency bonus.")] = ()
    spellcasting: Annotated[Ability | None, described("What it casts with, if not its class's own.")] = None
    cast_with: Annotated[dict[str, Ability], described("The spells that use some other ability.")] = {}
    bonuses: Annotated[
        dict[Bonus, Annotated[int, between(-20, 20)]], described("From magic items, as in saves = 1.")
    ] = {}
    origin: Annotated[str | None, described("Its id in the program that it was imported from.")] = None

    def unlisted(self, field: str) -> int | None:
        return {"abilities": 10, "bonuses": 0, "classes": 0}.get(field)

    def modifier(self, ability: Ability) -> int:
        return self.abilities.get(ability, 10) // 2 - 5

    @property
    def class_levels(self) -> dict[str, int]:
        written = self.classes or ({self.class_: self.level} if self.class_ else {})
        return {name.lower(): level for name, level in written.items()}

    def faults(self) -> Iterable[tuple[str, str]]:
        total = sum(self.class_levels.values())
        if self.class_ and self.classes:
            yield "class", "there is `classes` too. Keep one of them."
        elif total > TOP_LEVEL:
            yield "classes" if self.classes else "level", f"a hero's levels come to {TOP_LEVEL} at most."
        elif self.classes and self.level not in (1, total):
            yield "level", f"the `classes` come to {total}. Change those, and leave `level` out."
        yield from self._gear_faults()

    def _gear_faults(self) -> Iterator[tuple[str, str]]:
        for where, names in (("weapons", self.weapons), ("masteries", self.masteries)):
            for name in names:
                if not gear.weapon_named(name):
                    way = "Write it under `actions`." if where == "weapons" else "Name a weapon."
                    yield (
                        where,
                        f'"{name}" is not in the weapon table. {guess(name, tables.weapons(2014)) or way}',
                    )
        for place, name in enumerate(self.weapons):
            if slug(name) in map(slug, self.weapons[:place]):
                yield "weapons", f'"{name}" is there twice. Once is enough, even for a pair.'
        for name in self.armor:
            if not gear.armor_named(name):
                way = guess(name, gear.ARMOR) or f"It has {', '.join(gear.ARMOR)}."
                yield "armor", f'"{name}" is not in the armour table. {way}'


def guess(name: str, known: Iterable[str]) -> str:
    """A question that names what it may be a slip for, or nothing."""
    near = get_close_matches(name.lower(), known, 1, 0.8)
    return f'Did you mean "{near[0]}"?' if near else ""
