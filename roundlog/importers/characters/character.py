"""A character as their file has them, whatever program it came from."""

from collections import Counter
from typing import Any, TypeVar

from msgspec import Struct, convert, field

from roundlog.core.language.names import slug
from roundlog.core.rulesets.srd5.heroes.tables import Caster
from roundlog.core.rulesets.srd5.language.words import Ability, Edition

T = TypeVar("T")

GAITS = ("walk", "burrow", "climb", "fly", "swim")
# By their words in any order, since both programs also write "Potion of Healing (Greater)".
_POTIONS = {
    frozenset(name.split()): name
    for name in (f"potion of {strength}healing" for strength in ("", "greater ", "superior ", "supreme "))
}


class Class(Struct):
    name: str
    level: int
    hit_die: int
    subclass: str = ""
    caster: Caster | None = None
    ability: Ability | None = None


class Weapon(Struct, kw_only=True):
    name: str
    base: str  # what kind of weapon it is, such as "longsword"
    dice: str
    kind: str
    ranged: bool = False
    finesse: bool = False
    trained: bool = True
    enchantment: int = 0
    qualities: list[str] = []  # "magical", "silvered" or "adamantine"
    extra_damage: list[str] = []  # each as in "2d6 fire"
    # These are its owner's own changes, with which it is no longer the weapon of the table.
    ability: Ability | None = None
    to_hit: int = 0
    damage: int = 0


class Character(Struct, kw_only=True):
    name: str
    origin: str | None
    edition: Edition
    classes: list[Class]  # the first that was taken comes first
    abilities: dict[Ability, int]
    species: str = ""
    hp: int = 0
    ac: int = 0
    speeds: dict[str, int] = {}  # in feet, by each of `GAITS` that the file gives
    speed_is_whole: bool = False  # whether the walking one counts any class feature already
    potions: Counter[str] = field(default_factory=Counter)
    armor: list[str] = []
    weapons: list[Weapon] = []
    masteries: list[str] = []
    proficient: list[str] = []  # skills, and the abilities of saves
    expertise: list[str] = []
    bonuses: Counter[str] = field(default_factory=Counter)  # as `Hero.bonuses`, and as in "wis saves"
    features: list[str] = []
    spellcasting: Ability | None = None
    spells: list[str] = []
    cast_with: dict[str, Ability] = {}  # by spell, where the file says
    innate: dict[str, int] = {}
    defences: dict[str, list[str]] = field(
        default_factory=lambda: {"resist": [], "immune": [], "vulnerable": []}
    )
    left_out: dict[str, list[str]] = {}  # by the reason

    @property
    def level(self) -> int:
        return sum(each.level for each in self.classes)

    @property
    def proficiency(self) -> int:
        return 2 + (self.level - 1) // 4

    def modifier(self, ability: Ability) -> int:
        return self.abilities.get(ability, 10) // 2 - 5

    def carry(self, name: str, quantity: int) -> bool:
        """Keep an item if it is a potion that the packs play, and say whether it is."""
        potion = _POTIONS.get(frozenset(slug(name).split("-")))
        if potion and quantity > 0:
            self.potions[potion] += quantity
        return bool(potion)

    def leave_out(self, reason: str, name: str) -> None:
        self.left_out.setdefault(reason, []).append(name)


NOT_PREPARED = "These spells are not prepared, and are left out"
FROM_ITEMS = "These spells are cast from items, and are left out"
NOT_PLAYED = "What these do is left to the GM"
NOT_READ = "These could not be read, so check the numbers that they bear on"


def typed(document: Any, kind: type[T]) -> T:
    """Both programs write null for whatever is not set, so a null is taken as a field's default."""
    return convert(_without_nulls(document), kind, strict=False)


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value if each is not None] if isinstance(value, list) else value
