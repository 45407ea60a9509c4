"""The JSON of 5e-database and its API: one monster, or a list of them.

Its figures for actions leave out most of what follows a hit, so only their wording is read.
"""

from typing import Any

from msgspec import Struct, convert

from roundlog.importers.fifth.blocks import ABILITIES, Section, StatBlock, rating
from roundlog.importers.fifth.typography import feature, plain


class _Named(Struct):
    name: str


class _Proficiency(Struct):
    value: int
    proficiency: _Named


class _Armour(Struct):
    value: int
    type: str = ""
    spell: _Named | None = None
    condition: _Named | None = None

    def __str__(self) -> str:
        cause = self.spell or self.condition
        return f"{self.value} with {cause.name if cause else self.type}"


class _Usage(Struct):
    type: str = ""
    times: int = 1
    min_value: int = 6
    rest_types: tuple[str, ...] = ()

    def __str__(self) -> str:
        return {
            "per day": f"{self.times}/Day",
            "recharge on roll": f"Recharge {self.min_value}{'-6' * (self.min_value < 6)}",
            "recharge after rest": f"Recharges after a {'Short or ' * ('short' in self.rest_types)}Long Rest",
        }.get(self.type, self.type)


class _Spell(Struct):
    usage: _Usage | None = None


class _Casting(Struct, frozen=True):
    spells: tuple[_Spell, ...] = ()


class _Feature(Struct):
    name: str
    desc: str = ""
    usage: _Usage | None = None
    spellcasting: _Casting = _Casting()

    @property
    def title(self) -> str:
        """With its limit as that is printed. For a lone spell, the file keeps it beside the spell."""
        spells = self.spellcasting.spells
        daily = [each.usage for each in spells if each.usage and each.usage.type == "per day"]
        usage = self.usage or (daily[0] if daily and len(spells) == 1 else None)
        return f"{self.name} ({usage})" if usage else self.name


class _Monster(Struct):
    name: str
    hit_points: int
    armor_class: int | list[_Armour]
    strength: int
    dexterity: int
    constitution: int
    intelligence: int
    wisdom: int
    charisma: int
    size: str = ""
    type: str = ""
    subtype: str | None = None
    alignment: str = ""
    hit_points_roll: str = ""
    speed: dict[str, str | bool] = {}
    proficiencies: list[_Proficiency] = []
    damage_vulnerabilities: list[str] = []
    damage_resistances: list[str] = []
    damage_immunities: list[str] = []
    condition_immunities: list[_Named] = []
    senses: dict[str, str | int] = {}
    languages: str = ""
    challenge_rating: float | None = None
    special_abilities: list[_Feature] = []
    actions: list[_Feature] = []
    bonus_actions: list[_Feature] = []
    reactions: list[_Feature] = []
    legendary_actions: list[_Feature] = []


def is_monster(written: object) -> bool:
    return isinstance(written, dict) and "hit_points" in written and "armor_class" in written


def block_of(written: Any, place: str) -> StatBlock:
    monster = convert(written, _Monster, strict=False)
    block = StatBlock(
        states_legendary=False,
        name=plain(monster.name),
        place=place,
        lines={key: plain(line) for key, line in _lines(monster).items()},
        abilities={name[:3]: getattr(monster, name) for name in ABILITIES},
    )
    sections: dict[Section, list[_Feature]] = {
        "trait": monster.special_abilities,
        "action": monster.actions,
        "bonus": monster.bonus_actions,
        "reaction": monster.reactions,
        "legendary": monster.legendary_actions,
    }
    for section, features in sections.items():
        for each in features:
            block.features += feature(section, each.title, each.desc)
    return block


def _lines(monster: _Monster) -> dict[str, str]:
    def bonuses(kind: str) -> str:
        named = [(each.proficiency.name, each.value) for each in monster.proficiencies]
        return ", ".join(
            f"{name.removeprefix(kind)} {value:+}" for name, value in named if name.startswith(kind)
        )

    armour = [_Armour(monster.armor_class)] if isinstance(monster.armor_class, int) else monster.armor_class
    if worn := [each for each in armour[1:] if each.type == "armor"]:  # a shield, listed after a bare hide
        armour = [worn[-1], *[each for each in armour[1:] if each.type != "armor"]]
    kind = f"{monster.size} {monster.type}" + (f" ({monster.subtype})" if monster.subtype else "")
    return {
        "type": ", ".join(filter(None, [kind.strip(), monster.alignment])),
        "ac": " ".join([*[str(each.value) for each in armour[:1]], *[f"({each})" for each in armour[1:]]]),
        "hp": f"{monster.hit_points} ({monster.hit_points_roll})",
        "speed": ", ".join(
            way if far is True else f"{way} {far}".removeprefix("walk ") for way, far in monster.speed.items()
        ),
        "saves": bonuses("Saving Throw: "),
        "skills": bonuses("Skill: "),
        "vulnerable": "; ".join(monster.damage_vulnerabilities),
        "resist": "; ".join(monster.damage_resistances),
        "immune": "; ".join(monster.damage_immunities),
        "conditions": ", ".join(each.name for each in monster.condition_immunities),
        "senses": ", ".join(f"{sense} {far}" for sense, far in monster.senses.items()),
        "languages": monster.languages,
        "cr": "" if monster.challenge_rating is None else rating(monster.challenge_rating),
    }
