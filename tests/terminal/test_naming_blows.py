"""In `play`, a ruling can name the last blow, or a fighter's."""

import pytest

from roundlog.cli.interactive.blows import with_numbers

from support import fight_file, play, refused, sheet


@pytest.fixture
def fight(log):
    fight = log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Orc 2", "orcs")))
    play(fight, "Ana: roll 5; Orc 2: roll 2; Ana: attack Orc; Ana: roll 15; Ana: roll 6; gm: heal Ana 1")
    play(fight, "Orc 2: attack Ana; Orc 2: roll 3")
    return fight


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bonus last +2", "bonus r5 +2"),
        ("gm: correct Ana 17", "gm: correct r3 17"),
        ("correct Ana's last damage 2", "correct r4 2"),
        ("correct Orc 2 17", "correct r5 17"),
        ("amend an pass", "amend r3 pass"),
        ("erase last", "erase 7"),
        ("dispute last the last one was cocked", "dispute r5 the last one was cocked"),
        ("correct r3 1", "correct r3 1"),
    ],
)
def test_a_blow_is_named_without_its_number(fight, typed, meant):
    assert with_numbers(typed, fight.status(), fight).strip() == meant


def test_a_miss_has_no_damage_to_rule_on(fight):
    with refused("no_such_roll", "No damage"):
        with_numbers("reroll last damage", fight.status(), fight)


def test_a_damage_roll_is_known_by_its_purpose_and_not_by_its_words(log):
    fight = log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Ivo rolls for damage", "orcs")))
    play(fight, "Ana: roll 2; Ivo: roll 5; Ivo: attack Ana; Ivo: roll 3")
    with refused("no_such_roll", "No damage"):
        with_numbers("reroll last damage", fight.status(), fight)


def test_the_last_blow_is_not_the_ending_of_its_turn(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "party", attacks=2), sheet("Orc", "orcs")))
    play(fight, "Ana: roll 20; Orc: roll 2; Ana: attack Orc; Ana: roll 3; Ana: end")
    assert with_numbers("insert last condition Orc prone", fight.status(), fight).startswith("insert r3 ")
    fight.do("Orc: end")
    assert with_numbers("amend last dodge", fight.status(), fight) == "amend 7 dodge"
