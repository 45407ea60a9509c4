"""Fights that several of the engine's tests start from."""

from roundlog.campaign import rolls

from support import fight_file, play, sheet

OPENING = "Ana: roll 5; Orc: roll 2"
ANAS, BOS = "Ana: attack Orc; Ana: roll 15; Ana: roll 4", "Bo: attack Orc; Bo: roll 16; Bo: roll 2"
ORCS = "Orc: attack Ana; Orc: roll 14; Orc: roll 3"


def three_hits(log):
    """Entries 4 to 12: Ana hits for 4 (r3, r4), Bo for 2 (r5, r6), and the orc hits Ana for 3 (r7, r8)."""
    sheets = sheet("Ana", "a"), sheet("Bo", "a"), sheet("Orc", "b", 20), sheet("Imp", "b")
    fight = log.start(fight_file("chimera", *sheets))
    play(fight, f"{OPENING}; {ANAS}; {BOS}; {ORCS}")
    return fight


def crew_and_horde(log):
    """Ana is asked first."""
    crew = sheet("Ana", "crew", speed=9), sheet("Cy", "crew", speed=2), sheet("Sister Ivy", "crew", speed=1)
    foes = sheet("Goblin", "horde", count=3, speed=5, dice="engine"), sheet("Orc", "horde", speed=4)
    return log.start(fight_file("nemisis", *crew, *foes, sheet("Orc Boss", "horde", speed=3)), seed=1)


def hp(fight):
    return [each.hp for each in fight.status().fighters]


def in_play(fight):
    return [(each.roll.roll, each.roll.faces, each.roll.total) for each in rolls(fight) if not each.void]
