import tomllib

import pytest

import roundlog
from roundlog.rules import example
from roundlog.testing import check_corrections, check_rules


def play(fight, lines):
    for line in lines.split(";"):
        fight.do(line)
    return fight.status()


@pytest.fixture
def fight():
    """It is Brenna's turn, and then each bandit's."""
    with roundlog.open(":memory:") as log:
        fight = log.start(tomllib.loads(example("d20")) | {"dice": "table"})
        play(fight, "Brenna: roll 15; Bandit 1: roll 9; Bandit 2: roll 9")
        yield fight


@pytest.mark.parametrize(("face", "hits"), [(7, True), (6, False)])
def test_an_attack_must_reach_the_armour_class(fight, face, hits):
    status = play(fight, f"Brenna: attack Bandit 1; Brenna: roll {face}")
    assert (status.phase == "damage") == hits


def test_a_natural_1_misses_whatever_the_bonus(fight):
    status = play(fight, "gm: modifier Brenna attack +20; Brenna: attack Bandit 1; Brenna: roll 1")
    assert status.turn == "bandit-1"


def test_a_critical_rolls_the_dice_twice_and_adds_the_bonus_once(fight):
    status = play(fight, "Brenna: attack Bandit 1; Brenna: roll 20; Brenna: roll 2 4")
    assert status.fighters[1].hp == 11 - (2 + 4 + 3)


def test_it_keeps_the_engines_promises():
    assert check_rules("d20", runs=3).options["attack"]
    corrected = check_corrections("d20", runs=3)
    assert corrected.carried and set(corrected.options) == {"attack", "pass"}
