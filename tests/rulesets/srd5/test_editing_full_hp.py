"""The GM edits a sheet's own HP, and effects go on adding to that or taking from it."""

import pytest

from roundlog import audit

from support import fighter


@pytest.fixture
def fight(log):
    ana = {"name": "Ana", "side": "party", "hp": 44, "ac": 10, "slots": [0, 2], "spells": ["aid"]}
    rat = {"name": "Rat", "side": "foes", "hp": 5, "ac": 5}
    script = "Ana: roll 20\nRat: roll 1"
    yield log.start({"rules": "srd5", "dice": "table", "fighters": [ana, rat], "script": script})
    assert audit.verify(log).faults == ()


def hp(fight):
    ana = fighter(fight, "ana")
    return ana.hp, ana.max_hp


@pytest.mark.parametrize(
    ("edit", "halved", "whole"),
    [("hp=60", (22, 30), 60), ("hp+=6", (22, 25), 50), ("hp=20", (10, 10), 20), ("ac=12", (22, 22), 44)],
)
def test_exhaustion_halves_the_new_hp_and_gives_back_no_more(fight, edit, halved, whole):
    fight.do("gm: exhaustion Ana 4")
    fight.do(f"gm: edit Ana {edit}")
    assert hp(fight) == halved
    fight.do("gm: exhaustion Ana 3")
    assert hp(fight) == (halved[0], whole)


def test_aid_adds_to_the_new_hp_and_takes_back_no_more(fight):
    fight.do("Ana: cast aid Ana")
    fight.do("gm: edit Ana hp=60")
    assert hp(fight) == (49, 65)
    fight.do("gm: clear Ana aid")
    assert hp(fight) == (49, 60)
