"""Improved Initiative's creatures, alone or in a list, and its export of a user's data."""

import re
from typing import Any

from msgspec import Struct, convert, field, json

from roundlog.importers.fifth.blocks import ABILITIES, Feature, Section, StatBlock, modifier
from roundlog.importers.fifth.typography import feature, plain

_KEY = re.compile(r"(?:ImprovedInitiative\.)?(?:Creatures|(?P<hero>PersistentCharacters|PlayerCharacters))\.")


class _Figure(Struct, rename="pascal"):
    value: int
    notes: str = ""


class _Bonus(Struct, rename="pascal"):
    name: str
    modifier: int = 0


class _Feature(Struct, rename="pascal"):
    name: str
    content: str = ""
    usage: str = ""


class _Creature(Struct, rename="pascal", kw_only=True):
    name: str
    hp: _Figure = field(name="HP")
    ac: _Figure = field(name="AC")
    type: str = ""
    player: str = ""
    initiative_modifier: int | None = None  # on top of the Dexterity modifier
    initiative_special_roll: str | None = None
    initiative_advantage: bool = False
    speed: list[str] = []
    abilities: dict[str, int] = {}
    saves: list[_Bonus] = []
    skills: list[_Bonus] = []
    damage_vulnerabilities: list[str] = []
    damage_resistances: list[str] = []
    damage_immunities: list[str] = []
    condition_immunities: list[str] = []
    senses: list[str] = []
    languages: list[str] = []
    challenge: str | int = ""  # a character's level
    traits: list[_Feature] = []
    actions: list[_Feature] = []
    bonus_actions: list[_Feature] = []
    reactions: list[_Feature] = []
    legendary_actions: list[_Feature] = []
    mythic_actions: list[_Feature] = []


def is_creature(written: object) -> bool:
    return isinstance(written, dict) and isinstance(written.get("HP"), dict) and "AC" in written


def exported(document: object) -> dict[str, Any]:
    """The creatures and characters of an export, by their keys."""
    return (
        {key: value for key, value in document.items() if _KEY.match(key)}
        if isinstance(document, dict)
        else {}
    )


def block_of(written: Any, place: str) -> StatBlock:
    if isinstance(written, str):
        written = json.decode(written)
    current = None
    if isinstance(written, dict) and "StatBlock" in written:  # a character, with how it stands now
        current = convert(written.get("CurrentHP"), int | None, strict=False)
        written = written["StatBlock"]
    creature, key = convert(written, _Creature, strict=False), _KEY.match(place)
    scores = {name.lower(): score for name, score in creature.abilities.items()}
    block = StatBlock(
        states_legendary=False,
        name=plain(creature.name),
        place=place[:100],
        lines={label: plain(line) for label, line in _lines(creature).items()},
        abilities={name[:3]: scores[name[:3]] for name in ABILITIES if name[:3] in scores},
        hero=creature.player == "player" or bool(key and key["hero"] and creature.player != "npc"),
    )
    block.lines["initiative"] = str(modifier(scores.get("dex", 10)) + (creature.initiative_modifier or 0))
    if block.hero:
        block.lines |= {"level": block.lines.pop("cr"), "hp": str(creature.hp.value)}
    if current is not None and current < creature.hp.value:
        block.doubts.append(
            f"it has {current} of its {creature.hp.value} HP there, and comes in unhurt. Set its HP to match."
        )
    _special_roll(block, creature.initiative_special_roll or "advantage" * creature.initiative_advantage)
    sections: dict[Section, list[_Feature]] = {
        "trait": creature.traits + creature.mythic_actions,
        "action": creature.actions,
        "bonus": creature.bonus_actions,
        "reaction": creature.reactions,
        "legendary": creature.legendary_actions,
    }
    for section, features in sections.items():
        for each in features:
            title = f"{each.name} ({each.usage.strip('()')})" if each.usage else each.name
            block.features += feature(section, title, each.content)
    return block


def _special_roll(block: StatBlock, roll: str) -> None:
    if roll in ("advantage", "disadvantage"):
        block.features.append(Feature("trait", "Initiative", f"It has {roll} on initiative rolls."))
    elif roll:
        block.doubts.append(f'its initiative is rolled as usual, and not by "{roll[:40]}".')


def _lines(creature: _Creature) -> dict[str, str]:
    lists = {
        "speed": creature.speed,
        "saves": [f"{each.name} {each.modifier:+}" for each in creature.saves],
        "skills": [f"{each.name} {each.modifier:+}" for each in creature.skills],
        "vulnerable": creature.damage_vulnerabilities,
        "resist": creature.damage_resistances,
        "immune": creature.damage_immunities,
        "conditions": creature.condition_immunities,
        "senses": creature.senses,
        "languages": creature.languages,
    }
    return {label: ", ".join(items) for label, items in lists.items()} | {
        "type": creature.type,
        "ac": f"{creature.ac.value} {creature.ac.notes}",
        "hp": f"{creature.hp.value} {creature.hp.notes}",
        "cr": str(creature.challenge),
    }
