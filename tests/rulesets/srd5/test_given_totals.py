"""Features and conditions at a table that gives its rolls as totals."""

import pytest

from support import fight_file, fighter, play, sheet

FLAME = {"name": "flame", "to_hit": 5, "damage": "3d6 fire"}
MAGE = {"level": 5, "slots": [2], "spells": ["burning hands"], "spell_dc": 13}


def duel(log, **ana):
    sheets = sheet("Ana", "party", 40, **ana), sheet("Orc", "foes", 40, actions=[FLAME])
    fight = log.start(fight_file("srd5", *sheets, dice="totals"))
    play(fight, "Ana: roll 19; Orc: roll 3")
    return fight


def test_cutting_words_come_off_a_total_of_several_dice(log):
    fight = duel(log, level=3, features=["bardic inspiration", "cutting words"])
    play(fight, "Ana: end; Orc: attack Ana; Orc: roll 24; Orc: roll 12; Ana: cutting words; Ana: roll 5")
    assert fighter(fight, "ana").hp == 33


@pytest.mark.parametrize(
    ("rolls", "hp"), [("Ana: roll 9", 31), ("Ana: roll 1 4 4; Ana: empowered spell; Ana: roll face=6", 26)]
)
def test_a_sorcerer_can_give_a_total_or_the_faces_to_empower(log, rolls, hp):
    fight = duel(log, features=["sorcery points", "empowered spell"], **MAGE)
    play(fight, f"Ana: cast burning hands Orc; Orc: roll 2; {rolls}")
    assert fighter(fight, "orc").hp == hp


def test_whoever_gives_a_save_is_told_of_cover(log):
    fight = duel(log, **MAGE)
    play(fight, "gm: condition Orc half cover; Ana: cast burning hands Orc")
    assert "+ 2 half cover" in fight.status().prompts[0].question
