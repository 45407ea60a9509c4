"""Fights that the first version recorded. In each, a bonus to `r3`, the orc's initiative, changes nothing."""

from pathlib import Path

import pytest

import roundlog
from roundlog import audit

from .arena import Arena


@pytest.fixture(scope="module")
def log():
    with roundlog.open(":memory:") as log:
        audit.import_(log, Path(__file__).with_name("first_version") / "played-on.jsonl")
        yield log
        assert audit.verify(log).faults == ()


@pytest.fixture
def ruled_on(log):
    return lambda id: Arena(log.fight(id)).play("gm: bonus r3 +1")


def test_an_opportunity_attack_and_the_healing_after_it_are_kept(ruled_on):
    ruled_on("cut-in").has(ana=58)


def test_a_shield_still_stops_magic_missile(ruled_on):
    assert ruled_on("darts").has(orc=60).has(orc="shielded").fight.status().turn == "bo"


def test_a_rebuke_that_was_cast_unasked_answers_todays_question_with_its_dice(ruled_on):
    ruled_on("rebuke").has(orc=57, ana=45)


def test_a_rebuke_that_was_cast_in_the_next_turn_stays_there(ruled_on):
    ruled_on("late-rebuke").play("Orc: take").has(orc=57, ana=45)


def test_the_attacks_beyond_a_new_question_keep_their_dice(ruled_on):
    assert ruled_on("beyond").play("Orc: take; Orc: take").has(orc=50).fight.status().turn == "orc"


def test_a_reaction_within_a_legendary_action_keeps_its_dice(ruled_on):
    assert ruled_on("nested").has(orc=55).fight.status().turn == "bo"


def test_help_that_named_nobody_still_takes_the_action(ruled_on):
    ruled_on("help").has(orc=57)


def test_a_mark_that_now_counts_does_not_take_another_parts_dice(ruled_on):
    """Bo's mark used to replace Ana's. Her torch rolled 1, and the table added 5 and 6."""
    ruled_on("marks").asks(ana="1d6").play("2").has(orc=46)


def test_a_grapple_whose_dc_is_only_in_its_wording_can_be_escaped(log):
    table = Arena(log.fight("croc")).play("Ana: escape; 12").has(ana="-grappled").has(ana="-restrained")
    table.play("until Orc; Orc: attack Ana; 15; 1; Ana: escape; 11").has(ana="grappled")
    table.play("until Ana; Ana: escape; 12").has(ana="-restrained")


def test_a_burnt_troll_misses_one_regeneration_and_a_dead_one_shows_nothing(log):
    troll = Arena(log.fight("troll")).has(orc="not regenerating").play("until Orc").has(orc=56)
    troll.has(orc="-not regenerating").play("until Ana; until Orc").has(orc=60)
    assert log.fight("dead-troll").status().fighters[-1].chips == ()


def test_old_saves_are_told_apart(log):
    told = " ".join([blow.text for blow in log.fight("saves").blows()])
    assert "fails a save (rolled 4), and fails a second save (rolled 5)" in told
    assert "Bo makes a Constitution save against losing concentration (rolled 18)" in told


def test_verify_checks_an_exhausted_heros_fight_and_names_the_campaign_entry_that_it_cannot(log):
    found = audit.verify(log)
    [tired] = [each for each in found.fights if each.fight == "tired"]
    assert "other_revision" not in [each.reason for each in tired.unchecked]
    assert "gave entry 2, " in found.campaigns[0].unchecked[0].message
