"""Open5e's JSON, in the first version of its API: one monster, a list, or a page of results."""

from typing import Any

from msgspec import Struct, convert

from roundlog.importers.fifth.blocks import ABILITIES, Section, StatBlock
from roundlog.importers.fifth.typography import feature, plain

_SECTIONS: dict[Section, str] = {
    "trait": "special_abilities",
    "action": "actions",
    "bonus": "bonus_actions",
    "reaction": "reactions",
    "legendary": "legendary_actions",
}
_LINES = {
    "vulnerable": "damage_vulnerabilities",
    "resist": "damage_resistances",
    "immune": "damage_immunities",
    "conditions": "condition_immunities",
    "senses": "senses",
    "languages": "languages",
    "cr": "challenge_rating",
}


class _Feature(Struct):
    name: str
    desc: str = ""


class _Monster(Struct):
    name: str
    hit_points: int
    armor_class: int
    hit_dice: str = ""
    size: str = ""
    type: str = ""
    subtype: str | None = None
    speed: dict[str, int | bool | str] = {}
    skills: dict[str, int] = {}


def is_monster(written: object) -> bool:
    """Its lists of damage are plain text, where 5e-database has arrays."""
    return (
        isinstance(written, dict)
        and "hit_points" in written
        and isinstance(written.get("damage_immunities"), str)
    )


def is_of_the_second_version(written: object) -> bool:
    if not isinstance(written, dict):
        return False
    return str(written.get("model")).startswith("api_v2.") or {"key", "ability_scores"} <= written.keys()


def block_of(written: Any, place: str) -> StatBlock:
    monster = convert(written, _Monster, strict=False)
    saves = {name[:3]: convert(written.get(f"{name}_save"), int | None, strict=False) for name in ABILITIES}
    lines = {label: convert(written.get(key) or "", str) for label, key in _LINES.items()} | {
        "type": f"{monster.size} {monster.type}" + (f" ({monster.subtype})" if monster.subtype else ""),
        "ac": str(monster.armor_class),
        "hp": f"{monster.hit_points} ({monster.hit_dice})",
        "speed": ", ".join(
            way if far is True else f"{way} {far} ft." for way, far in monster.speed.items() if far
        ),
        "saves": ", ".join(f"{name} {bonus:+}" for name, bonus in saves.items() if bonus is not None),
        "skills": ", ".join(f"{name} {bonus:+}" for name, bonus in monster.skills.items()),
    }
    block = StatBlock(
        states_legendary=False,
        name=plain(monster.name),
        place=place,
        lines={label: plain(line) for label, line in lines.items()},
        abilities={
            name[:3]: convert(written[name], int, strict=False) for name in ABILITIES if name in written
        },
    )
    for section, key in _SECTIONS.items():
        for each in convert(written.get(key) or [], list[_Feature]):
            block.features += feature(section, each.name, each.desc)
    return block
