"""A campaign in format 2, whose fighters took conditions and wounds from fight to fight."""

import shutil

import pytest

import roundlog
from roundlog import audit, odds
from roundlog.campaign import Party

from released.freezing import HERE
from support import asked, fighter, play


@pytest.fixture
def log(path):
    audit.import_(path, HERE / "format-2-more" / "lasting.jsonl")
    with roundlog.open(path) as log:
        yield log
        found = audit.verify(log)
    doubts = {each.reason for part in (*found.fights, *found.campaigns) for each in part.unchecked}
    assert found.faults == () and doubts.isdisjoint({"other_revision", "survivors"})


def test_a_fight_that_began_with_survivors_still_opens(log):
    assert fighter(log.fight("second"), "orc-2").hp == 7


def test_what_lasted_then_lasts_now(log):
    play(log.fight("third"), "gm: kill Orc")
    assert [each.conditions for each in Party(log).characters()] == [("blessed",), ("cursed",)]


def test_the_gm_renews_an_old_condition_and_clears_it_with_its_modifiers(log):
    fight = log.fight("third")
    play(fight, "gm: condition Ana blessed rounds=2")
    assert [each.purpose for each in fighter(fight, "ana").modifiers] == ["attack", "damage"]
    play(fight, "gm: clear Ana blessed")
    assert (fighter(fight, "ana").conditions, fighter(fight, "ana").modifiers) == ((), ())


def test_a_fifth_edition_fight_left_in_mid_bite_goes_on_with_one_die_for_its_blessing(path):
    audit.import_(path, HERE / "format-2-more" / "blessed.jsonl")
    with roundlog.open(path) as log:
        fight = log.fight()
        assert asked(fight) == {"wolf": [6]}
        assert odds.odds(fight, fights=2).decision is None
        play(fight, "Wolf: roll 3")
        assert asked(fight) == {"ana": [20, 4]}
        play(fight, "gm: clear Cle concentrating")
        assert asked(fight) == {"ana": [20]}
        assert audit.verify(log).ok


def test_verify_names_the_word_that_reveals_a_secret_which_made_hidden_rolls_too(path):
    shutil.copy(HERE / "format-2-more" / "secret-roll.db", path)
    with roundlog.open(path) as log:
        [doubt] = [e for e in audit.verify(log).fights[0].unchecked if e.reason == "secret_not_revealed"]
        assert "`gm: unveil`" in doubt.message
        play(log.fight(), "gm: unveil")
        assert "secret_not_revealed" not in {e.reason for e in audit.verify(log).fights[0].unchecked}
