"""What the lines at the top of a stat block are called, in both layouts and in spreadsheets."""

import re

from roundlog.importers.fifth.blocks import Section

LABELS = {
    "ac": "Armou?r Class|AC",
    "hp": "Hit Points|HP",
    "initiative": "Initiative|Init",
    "speed": "Speed",
    "saves": "Saving Throws|Saves",
    "skills": "Skills",
    "vulnerable": "(?:Damage )?Vulnerabilit(?:ies|y)",
    "resist": "(?:Damage )?Resistances?",
    "conditions": "Condition Immunit(?:ies|y)",
    "immune": "(?:Damage )?Immunit(?:ies|y)",
    "gear": "Gear",
    "senses": "Senses",
    "languages": "Languages",
    "cr": "Challenge(?: Rating)?|CR",
    "proficiency": "Proficiency Bonus",
}

_HEADINGS: dict[str, Section] = {
    "traits": "trait",
    "special abilities": "trait",
    "special traits": "trait",
    "actions": "action",
    "bonus actions": "bonus",
    "reactions": "reaction",
    "legendary actions": "legendary",
    "lair actions": "lair",
    # The rules play none of these, so they are shown with the traits.
    "mythic actions": "trait",
    "regional effects": "trait",
    "description": "trait",
}
_UNSPACED = {heading.replace(" ", ""): section for heading, section in _HEADINGS.items()}


def label_of(words: str) -> str | None:
    return next((key for key, label in LABELS.items() if re.fullmatch(label, words, re.IGNORECASE)), None)


def section_of(heading: str) -> Section | None:
    """Small capitals come out of a PDF with spaces in them: "A ctions"."""
    return _UNSPACED.get(heading[:40].rstrip(":").replace(" ", "").lower())
