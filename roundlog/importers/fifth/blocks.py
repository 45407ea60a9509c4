"""A stat block as it is printed, whatever it came from."""

from typing import Literal

from msgspec import Struct

RULES = "srd5"
ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")

Section = Literal["trait", "action", "bonus", "reaction", "legendary", "lair"]


class Feature(Struct, frozen=True):
    """A trait or an action: one paragraph under a bold name."""

    section: Section
    title: str  # with any brackets, as in "Fire Breath (Recharge 5-6)"
    text: str


class StatBlock(Struct, kw_only=True):
    name: str
    place: str
    # The lines above the traits, by the keys of `labels.LABELS`, as in {"hp": "7 (2d6)"}.
    lines: dict[str, str] = {}
    features: list[Feature] = []
    abilities: dict[str, int] = {}  # by their first three letters
    legendary: int | None = None
    states_legendary: bool = True  # whether its format has a place for that number
    forms: list["StatBlock"] = []  # each of its shapes, itself among them, where each has a block
    hero: bool = False
    doubts: list[str] = []  # what its reader had to assume


def modifier(score: int) -> int:
    return score // 2 - 5


def rating(number: float) -> str:
    return {0.125: "1/8", 0.25: "1/4", 0.5: "1/2"}.get(number, f"{number:g}")
