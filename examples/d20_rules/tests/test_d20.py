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


@pytest.mark.parametrize(
    ("edge", "faces", "hits"),
    [
        ("", "7", True),
        ("", "6", False),
        ("advantage", "2 7", True),
        ("disadvantage", "20 6", False),
        ("advantage disadvantage", "7", True),
    ],
)
def test_an_attack_must_reach_the_armour_class(fight, edge, faces, hits):
    status = play(fight, f"Brenna: attack Bandit 1 {edge}; Brenna: roll {faces}")
    assert (status.phase == "damage") == hits


def test_a_natural_1_misses_whatever_the_bonus(fight):
    status = play(fight, "gm: modifier Brenna attack +20; Brenna: attack Bandit 1; Brenna: roll 1")
    assert status.turn == "bandit-1"


def test_a_critical_rolls_the_dice_twice_and_adds_the_bonus_once(fight):
    status = play(fight, "Brenna: attack Bandit 1; Brenna: roll 20; Brenna: roll 2 4")
    assert status.fighters[1].hp == 11 - (2 + 4 + 3)


def test_dodging_gives_attackers_disadvantage_until_your_next_turn(fight):
    assert play(fight, "Brenna: dodge; Bandit 1: attack Brenna").prompts[0].dice == (20, 20)
    status = play(fight, "Bandit 1: roll 20 2; Bandit 2: pass; Brenna: pass; Bandit 1: attack Brenna")
    assert (status.round, status.prompts[0].dice) == (2, (20,))


def test_it_keeps_the_engines_promises():
    assert check_rules("d20", runs=3).options["attack"]
    corrected = check_corrections("d20", runs=3)
    assert corrected.carried and set(corrected.options) == {"attack", "dodge", "pass"}
