"""Fifth-edition fights that version 1 left waiting for a roll."""

import pytest

import roundlog
from roundlog import audit

from released.freezing import HERE
from support import asked, fighter, play


@pytest.fixture
def log(path):
    audit.import_(path, HERE / "format-2-more" / "open-rolls.jsonl")
    with roundlog.open(path) as log:
        yield log
        assert audit.verify(log).ok


def test_a_rage_still_adds_to_the_damage_that_was_asked_for(log):
    fight = log.fight("raging")
    play(fight, "Ana: roll 4")
    assert fighter(fight, "orc").hp == 40 - (4 + 3 + 2)


def test_a_trap_that_only_some_have_saved_against_still_burns_them_all(log):
    fight = log.fight("trap")
    for line in ("Orc: roll 4 4", "Imp: roll 4", "Imp: roll 4 4"):
        play(fight, line)
    assert [fighter(fight, each).hp for each in ("orc", "imp")] == [36, 32]
    assert list(asked(fight)) == ["ana"]
