"""Fights that release 1 left open play on.

In the first, Ana holds the orc, Cle has blessed Bo, and the imp has three levels of exhaustion. Bo has
marked the imp and missed it once, and his second attack has hit and waits for its damage. Those in `mid-
action.jsonl` have the example's fighters, and each stops in the middle of what it is named for.
"""

from pathlib import Path

import pytest

import roundlog
from roundlog import audit

from .arena import Arena


@pytest.fixture
def table(path):
    audit.import_(path, Path(__file__).with_name("first_version") / "half-played.jsonl")
    with roundlog.open(path, create=False) as log:
        yield Arena(log.fight())
        assert audit.verify(log).ok


def test_the_hit_gets_its_damage_and_a_new_attack_has_its_blessing_and_its_mark(table):
    table.play("gm: restore Bo action").asks(bo="1d8").play("4; 3").has(imp=33)
    table.play("Bo: attack Imp").asks(bo="1d20+1d4").play("15 1; 4; 3").has(imp=26)


def test_a_hold_still_gives_its_save_and_ends_with_its_concentration(table):
    table.play("4; 3; 13").has(orc="-paralyzed", ana="-concentrating", bo="blessed")
    table.play("gm: clear Cle concentrating").has(bo="-blessed")


def test_exhaustion_keeps_its_level(table):
    table.play("4; 3; 2; Imp: attack Bo").asks(imp="2d20 dis")


@pytest.fixture(scope="module")
def left_open():
    with roundlog.open(":memory:") as log:
        audit.import_(log, Path(__file__).with_name("first_version") / "mid-action.jsonl")
        yield lambda id: Arena(log.fight(id))
        assert audit.verify(log).ok


def test_only_the_rays_that_were_left_are_fired_and_a_ruling_keeps_their_dice(left_open):
    table = left_open("second-ray").play("2; 18; 5 5").has(fen_drake=136, yara="level 2 slots=2")
    table.play("gm: insert r7 note before the spell").has(fen_drake=136)


def test_a_bite_that_has_done_its_damage_waits_only_for_its_save(left_open):
    left_open("bite-save").asks(kit="1d20").play("2").has(kit="26, prone")


def test_a_sneak_attack_that_was_added_is_dealt(left_open):
    left_open("sneak-attack").play("4; 1 2 3").has(fen_drake=138)


def test_a_concentration_save_is_still_owed(left_open):
    left_open("concentration").play("2").has(oswin="-concentrating", kit="-blessed")


def test_the_save_at_the_end_of_a_turn_is_still_owed(left_open):
    left_open("end-of-turn").play("19").has(marsh_wolf="-paralyzed")


def test_a_spell_keeps_the_level_that_was_paid_for(left_open):
    left_open("upcast").play("18").asks(oswin="6d6").has(oswin="level 3 slots=1")


def test_a_reaction_that_hit_does_its_damage(left_open):
    left_open("reaction").play("1 1; 2").has(yara=24)
