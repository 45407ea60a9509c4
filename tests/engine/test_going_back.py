"""Going back to a blow, with the rulings up to it kept."""

import pytest

from roundlog import audit, commands

from .openings import hp, in_play, three_hits
from support import asked, fight_file, fighter, play, refused, sheet


@pytest.fixture
def fight(log):
    yield three_hits(log)
    assert audit.verify(log).faults == ()


def test_going_back_to_a_blow_keeps_the_rulings_up_to_it_and_can_be_redone(fight):
    play(fight, "gm: bonus r8 +1; gm: bonus r6 +3; gm: bonus r4 +2")
    preview = fight.preview("undo to 1.bo.1")
    assert preview.headline == "Play goes back to just after Bo's attack on Orc"
    assert [(f.blow, f.words) for case in preview.cases for f in case.fates] == [("1.orc.1", "never happens")]
    assert [(each.fighter, each.after) for each in preview.changes] == [("ana", 10)]
    fight.undo("1.bo.1")
    assert (hp(fight), list(asked(fight))) == ([10, 10, 9, 10], ["orc"])
    assert [ruling.id for blow in fight.story().blows for ruling in blow.rulings] == [15, 14]
    fight.redo()
    assert hp(fight) == [6, 10, 9, 10]


def test_with_no_ruling_since_going_back_to_a_blow_is_a_plain_undo(fight):
    fight.do("undo to 1.ana.1")
    fight.undo()
    assert asked(fight) == {"ana": [8]}


def test_what_a_ruling_dropped_does_not_return_from_beyond_a_blow_gone_back_to(fight):
    play(fight, "gm: bonus r6 +30; Imp: attack Ana; Imp: roll 1; undo to 1.bo.1; gm: erase 13")
    assert (hp(fight), list(asked(fight))) == ([10, 10, 14, 10], ["orc"])


@pytest.mark.parametrize("roll", ["r3", "r4"])
def test_going_back_to_a_blow_waits_for_the_die_that_a_ruling_on_it_needs(fight, roll):
    fight.do(f"gm: bonus {roll} +1d4")
    with refused("nothing_to_undo", "still playing that blow"):
        fight.do("undo to 1.ana.1")
    play(fight, "Ana: roll 1; undo to 1.ana.1")
    assert (fighter(fight, "orc").hp, list(asked(fight))) == (16 if roll == "r3" else 15, ["bo"])


def test_going_back_past_a_waiting_ruling_says_that_the_held_play_goes(fight):
    fight.do("gm: bonus r5 +1d4")
    assert "that a ruling is holding is undone" in fight.preview("undo to 1.ana.1").detail


def test_going_back_names_a_blow_in_play_with_something_after_it(fight):
    with refused("no_such_entry", "1.imp.1"):
        fight.do("undo to 1.imp.1")
    with refused("nothing_to_undo"):
        fight.do("undo to 1.orc.1")
    with refused("bad_usage"):
        fight.undo("1")
    with refused("bad_command"):
        fight.do(commands.Undo(3, blow="1.ana.1"))


def test_going_back_into_automatic_play_stops_there(log):
    sheets = sheet("Ana", "a", 40, auto=True), sheet("Orc", "b", 40, auto=True)
    fight = log.start(fight_file("chimera", *sheets, dice="engine"), seed=1)
    blow, board = [pair for pair in fight.replay() if pair[0].actor][2]
    status = fight.undo(blow.id).status
    assert [each.hp for each in status.fighters] == [each.hp for each in board.fighters]
    assert [each.id for each in fight.blows() if each.actor][2:] == [blow.id]
    assert audit.verify(log).faults == ()


@pytest.fixture
def brawl(log):
    """The imp misses Ana (r3), she hits the orc for 1 (r1, r4), and it hits her for 6 (r2, r5)."""
    sheets = sheet("Ana", "a", 40), sheet("Orc", "b", 40), sheet("Imp", "b", 40)
    fight = log.start(fight_file("stepdice", *sheets, dice="engine"), seed=1)
    play(fight, "Ana: attack Orc; Orc: attack Ana; Imp: attack Ana")
    yield fight
    assert audit.verify(log).faults == ()


def test_going_back_past_an_inserted_word_keeps_the_engines_dice_behind_it(brawl):
    brawl.do("gm: insert r5 hurt Imp 3")
    preview = brawl.preview("undo to 1.ana.1")
    assert (preview.sure, preview.voided) == (True, ())
    assert [(each.fighter, each.after) for each in preview.changes] == [("imp", 40)]
    brawl.undo("1.ana.1")
    assert (hp(brawl), [roll for roll, *_ in in_play(brawl)]) == ([34, 39, 40], [1, 2, 3, 4, 5])


def test_going_back_is_not_sure_if_the_engine_must_roll_what_a_word_prevented(brawl):
    brawl.do("gm: insert r5 kill Orc")
    preview = brawl.preview("undo to 1.ana.1")
    assert (preview.sure, preview.changes) == (False, ())
    assert preview.rest.startswith("The engine then rolls Orc's damage")
