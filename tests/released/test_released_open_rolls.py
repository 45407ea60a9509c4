"""Fifth-edition fights that version 1 left waiting for a roll."""

import pytest

import roundlog
from roundlog import audit

from released.freezing import HERE
from support import asked, fighter, play


@pytest.fixture
def log(path):
    for name in ("open-rolls", "left-open"):
        audit.import_(path, HERE / "format-2-more" / f"{name}.jsonl")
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


def test_a_trap_that_was_sprung_after_the_fight_still_burns(log):
    fight = log.fight("after")
    play(fight, "Ana: roll 15; Ana: roll 4 4")
    assert (fighter(fight, "ana").hp, fight.status().phase, list(asked(fight))) == (36, "ended", [])


def test_an_open_healing_roll_is_asked_for_plainly(log):
    fight = log.fight("heal")
    assert [each.question for each in fight.status().prompts] == ["Roll 1d8 for healing (+3 is added)."]
    play(fight, "Ana: roll 4")
    assert fighter(fight, "ana").hp == 20 + 4 + 3


def test_a_preview_finds_no_change_in_the_gms_old_conditions(log):
    fight = log.fight("weary")
    for _ in ("as it was left", "once it is migrated"):
        assert [fate for case in fight.preview("gm: bonus r4 +1").cases for fate in case.fates] == []
        fight.do("gm: note later")
