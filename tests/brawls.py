"""Small NEMISIS fights with table dice.

Unless a test says otherwise, Mara has Speed 3 and Thug Speed 2, so each has one attack and she goes first.
Both have 30 HP, Dexterity 5, Endurance 8, Defense 11 and no skills.
"""

from roundlog.events.vocabulary import Rolled

from support import fight_file, fighter, sheet

SWORD = {"name": "sword", "damage": "1d8"}
PISTOL = {"name": "pistol", "damage": "2d6", "ranged": True, "shots": 2}
MISS = "Mara: roll 1; Thug: take"
HOLD = "Mara: hold Thug; Mara: roll 14; Thug: take"


def brawl(log, mara=(), thug=(), others=(), **top):
    sheets = [sheet("Mara", "crew", 30) | dict(mara), sheet("Thug", "gang", 30, speed=2) | dict(thug)]
    return log.start(fight_file("nemisis", *sheets, *others, **top))


def events(fight, kind):
    return [event for entry in fight.entries() for event in entry.events if isinstance(event, kind)]


def left(fight, id):
    """Base and bonus attacks still to spend."""
    gauges = fighter(fight, id).gauges
    return gauges.get("attacks", 0), gauges.get("bonus attacks", 0)


def owed(fight, id):
    return fighter(fight, id).gauges.get("dodges owed", 0)


def conditions(fight, id):
    return [condition.name for condition in fighter(fight, id).conditions]


def turn(fight):
    status = fight.status()
    return status.round, status.turn


def bonus(fight):
    """What was added to the latest roll."""
    roll = events(fight, Rolled)[-1]
    return roll.total - sum(roll.faces)
