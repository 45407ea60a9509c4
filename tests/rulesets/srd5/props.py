"""The sheets and lines that the tests of features and spells share."""

from .arena import arena

REVISED = {"options": {"edition": 2024}}
STRONG = {"abilities": {"str": 16}}
UNDEAD = {"type": "undead"}


def breath(ability, **stakes):
    return {"actions": [{"name": "breath", "save": ability, "dc": 15, **stakes}]}


BOW = {"actions": [{"name": "bow", "to_hit": 5, "damage": "1d8 piercing", "ranged": True}]}
BEAR = {"name": "moss bear", "hp": 20, "ac": 11, "type": "beast", "cr": "1/2", "actions": BOW["actions"]}
CHARMING = {"abilities": {"cha": 16}}
SCARE, FIRE = breath("wis", condition="frightened"), breath("dex", damage="20 fire", half=True)
ORC_HITS = "until Orc; Orc: attack Ana; 15"
ORC_BREATHES = "until Orc; Orc: use breath Ana"


def having(features, level=1, orc=(), bo=(), imp=(), **sheet):
    return arena({"features": features.split(", "), "level": level, **sheet}, orc, bo, imp)


def knows(*spells, **sheet):
    return {"spells": list(spells), **sheet}


def told(table):
    return "\n".join(blow.text for blow in table.fight.story().blows)
