"""A small NEMISIS campaign, for the tests of everything that a roster touches."""

import runpy

from roundlog.campaign import Bestiary, Party

from support import PLAIN_SHEETS, ROOT

check_export = runpy.run_path(str(ROOT / "examples" / "verify_export.py"))["check"]

PISTOL = {"name": "pistol", "damage": "1d6", "shots": 6}
HEROES = [
    PLAIN_SHEETS["nemisis"] | {"name": "Ana", "hp": 10, "speed": 6},
    PLAIN_SHEETS["nemisis"] | {"name": "Sister Ivy", "hp": 12, "speed": 5},
]
GOBLIN = PLAIN_SHEETS["nemisis"] | {"name": "Goblin", "hp": 4}


def enrolled(log, heroes=HEROES, campaign="main"):
    party = Party(log, campaign)
    party.add(heroes, rules="nemisis")
    Bestiary(log, campaign).add([GOBLIN], rules="nemisis")
    return party


def next_fight(party=True, **top):
    return {"rules": "nemisis", "dice": "table", "party": party, "fighters": [{"from": "Goblin"}], **top}


def fought(log, *words, party=True, **top):
    """A fight in which the GM says these things, and which the party then wins."""
    fight = log.start(next_fight(party, **top))
    for word in (*words, "kill Goblin"):
        fight.do(f"gm: {word}")
    assert fight.status().phase == "ended"
    return fight


def hp(party):
    return {each.id: each.hp for each in party.characters()}
