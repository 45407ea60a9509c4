"""The game's fixed words."""

from typing import Literal, get_args

Ability = Literal["str", "dex", "con", "int", "wis", "cha"]
Cost = Literal["action", "bonus", "reaction", "legendary", "lair", "free", "hit"]
Edition = Literal[2014, 2024]

# What a trigger can answer. Those that begin with "would" come while the outcome can still be changed.
When = Literal[
    "initiative", "turn start", "turn end", "source turn start", "source turn end",
    "targeted", "attacking", "attacked", "would miss", "would be hit", "hit", "hit by", "miss", "missed by",
    "rolled damage", "would be damaged", "dealt damage", "damaged", "would drop", "dropped", "death", "kill",
    "incapacitated", "heals", "healed", "dispelled", "wrestled by",
    "would fail", "casting", "cast", "uses", "enter", "ended", "fight end", "short rest",
    "long rest",
]  # fmt: skip
# What a change can bear on.
Changed = Literal[
    "attack", "defence", "save", "death save", "check", "initiative", "forced save",
    "damage", "damage taken", "healing", "healed", "action", "condition", "targets",
]  # fmt: skip
Bar = Literal[
    "take turns", "act", "take actions", "react", "take bonus actions", "take both actions", "attack",
    "multiattack", "cast", "concentrate", "move", "stand", "see", "hear", "be seen", "be invisible",
    "be lit", "be reached", "harm source", "harm source's side", "change shape", "gain temporary hp",
    "make opportunity attacks", "attack with an action", "cast with an action", "reach past source",
    "stand its ground", "cast aloud", "gain from a short rest", "gain from a long rest",
]  # fmt: skip
Knack = Literal[
    "see invisible", "see in darkness", "bonus dash", "bonus disengage", "bonus hide", "react each turn",
    "escape freely", "strike the unseen", "cast quickly", "cast unnoticed", "cast in any shape",
    "sense the unseen", "sense the adjacent", "sense by ear", "see through illusions", "strike with magic",
    "attack allies",
]  # fmt: skip

ABILITIES: dict[Ability, str] = {
    "str": "Strength", "dex": "Dexterity", "con": "Constitution",
    "int": "Intelligence", "wis": "Wisdom", "cha": "Charisma",
}  # fmt: skip
SKILLS: dict[str, Ability] = {
    "acrobatics": "dex", "animal handling": "wis", "arcana": "int", "athletics": "str", "deception": "cha",
    "history": "int", "insight": "wis", "intimidation": "cha", "investigation": "int", "medicine": "wis",
    "nature": "int", "perception": "wis", "performance": "cha", "persuasion": "cha", "religion": "int",
    "sleight of hand": "dex", "stealth": "dex", "survival": "wis",
}  # fmt: skip
KINDS = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic",
    "piercing", "poison", "psychic", "radiant", "slashing", "thunder",
)  # fmt: skip
CONDITIONS = (
    "blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated", "invisible",
    "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious",
)  # fmt: skip
TYPES = (
    "aberration", "beast", "celestial", "construct", "dragon", "elemental", "fey", "fiend", "giant",
    "humanoid", "monstrosity", "ooze", "plant", "undead",
)  # fmt: skip
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
PROPERTIES = (
    "ammunition", "finesse", "heavy", "light", "loading", "monk", "reach", "special", "thrown", "two-handed",
    "unarmed", "versatile",
)  # fmt: skip
MASTERIES = ("cleave", "graze", "nick", "push", "sap", "slow", "topple", "vex")
COSTS: tuple[Cost, ...] = get_args(Cost)

# "nonmagical slashing" is slashing from an attack that is not magical. "unsilvered" and "nonadamantine"
# are the same, and let that metal through too. "mundane" needs no attack, and "spell" is from a spell.
QUALIFIERS = ("nonmagical", "unsilvered", "nonadamantine", "mundane", "magical", "spell")
ALL, CHOICE = "all", "choice"  # in place of a kind: every kind, and the one that the user chose
DEFENCES = tuple(
    f"{qualifier} {kind}".strip() for qualifier in ("", *QUALIFIERS) for kind in (*KINDS, ALL, CHOICE)
)

DISEASE = "disease"  # something to be immune to, though it is no condition
# What a creature has done or suffered since its last turn, on which a rage or a flurry depends.
STRUCK, WRESTLED, THREATENED, WOUNDED = "struck", "wrestled", "threatened", "wounded"
SWUNG = "swung"  # any attack roll in this turn of its own, whatever paid for it
LATELY = STRUCK, WRESTLED, THREATENED, WOUNDED, SWUNG
UNLIMITED = 99  # uses that are only counted, as for a DC that rises with each

MINUTE = 10  # rounds
HOUR = 60 * MINUTE
