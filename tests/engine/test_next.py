"""`gm: next`, and an `end` that comes late."""

import pytest

import roundlog
from roundlog import audit

from support import asked, fight_file, fighter, play, refused, sheet


@pytest.fixture(autouse=True)
def all_verifies(log):
    yield
    assert audit.verify(log).faults == ()


@pytest.fixture
def three(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "party"), sheet("Orc", "foes"), sheet("Imp", "foes")))
    play(fight, "Ana: roll 19; Orc: roll 12; Imp: roll 3")
    return fight


def test_next_ends_a_turn_in_mid_attack_and_says_what_was_let_go(three):
    three.do("Ana: attack Orc")
    told = " ".join(three.do("gm: next").narration)
    assert "ends Ana's turn" in told and "no longer asked for attack" in told
    assert three.status().waiting == ("orc",)


def test_next_spends_what_passing_would(log):
    fight = log.start(fight_file("nemisis", sheet("Ana", "a", speed=4), sheet("Bo", "b", speed=1)))
    turns = [fight.do("gm: next").status for _ in range(3)]
    assert [(each.round, each.turn) for each in turns] == [(1, "bo"), (1, "ana"), (2, "ana")]


def test_next_passes_for_all_who_have_yet_to_declare(log):
    fight = log.start(fight_file("stepdice", sheet("Ana", "a"), sheet("Bo", "b"), sheet("Cy", "b")))
    play(fight, "Ana: attack Bo; gm: next")
    assert asked(fight) == {"ana": [6]}
    with refused("not_possible", "nobody's turn"):
        fight.do("gm: next")


def test_next_waits_for_initiative(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "a"), sheet("Bo", "b")))
    with refused("not_possible", "nobody's turn"):
        fight.do("gm: next")


def test_a_second_tap_that_names_the_turn_ends_no_other(three):
    three.do("gm: next whose=Ana")
    with refused("not_possible", "not Ana's turn"):
        three.do("gm: next whose=Ana")


def test_a_carried_next_ends_nobody_elses_turn(three):
    play(three, "Ana: attack Imp; Ana: roll 19; Ana: roll 1; gm: next; gm: insert r4 kill Orc")
    assert (three.status().round, three.status().turn) == (1, "imp")


def test_a_late_end_changes_nothing_and_undo_goes_past_it(three):
    play(three, "Ana: attack Orc; Ana: roll 19; Ana: roll 3")
    before = three.status()
    after = three.do("Ana: end", seat=roundlog.Seat("Ann", "player", frozenset({"ana"})))
    assert (after.events, after.narration, three.status().prompts) == ((), (), before.prompts)
    three.undo()
    assert fighter(three, "orc").hp == 10


@pytest.mark.parametrize("lines", ["Ana: attack Orc; Ana: roll 2; Orc: attack Ana", "Ana: end; Orc: end"])
def test_an_end_is_refused_once_someone_else_has_chosen(three, lines):
    play(three, lines)
    with refused("not_your_turn"):
        three.do("Ana: end")


def test_an_end_is_refused_while_her_attack_waits_for_its_dice(three):
    three.do("Ana: attack Orc")
    with refused("illegal_option", "must roll"):
        three.do("Ana: end")
