"""Spells that leave a zone."""

import pytest

from .arena import cast
from .props import REVISED, knows


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_webs_catch_someone_whom_something_else_restrains(edition):
    cast("web", "Orc", "2 2", before="gm: condition Orc restrained", **edition).has(orc="webbed")


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_a_zone_bites_on_the_first_entering_of_a_turn(edition):
    enter, leave = "gm: condition Orc spirit guardians", "gm: clear Orc spirit guardians"
    table = cast("spirit guardians", "Imp", f"until Orc; {enter}; 2; all 1; {leave}; {enter}", **edition)
    table.asks(orc="+attack").has(orc=97).play("Orc: end").asks(bo="+attack")
    table.play(f"{leave}; {enter}; 2; all 1").has(orc=94)


def test_spikes_bite_on_every_entering():
    enter = "gm: condition Orc spike growth; 1 1"
    cast("spike growth", "Imp", f"{enter}; gm: clear Orc spike growth; {enter}").has(orc=96)


def test_the_save_at_a_casting_is_that_turns_one():
    lines = "2; all 1; Ana: zone cloudkill; Ana: zone cloudkill Orc"
    cast("cloudkill", "Orc", lines, ana={"features": ["potion of healing"]}, **REVISED).asks(ana="+end")


def test_an_aura_of_life_comes_before_a_death_save():
    cast("aura of life", "Bo", "Orc: end", before="gm: hurt Bo 100", **REVISED).has(bo=1).asks(bo="+attack")


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_a_zone_goes_on_without_its_caster(edition):
    lines = "Ana: end; Orc: cast maze Ana; until Imp; Imp: end"
    cast("flaming sphere", "Imp", lines, orc=knows("maze"), **edition).asks(imp="1d20")


def test_spirit_guardians_leave_with_their_caster():
    cast("spirit guardians", "Imp", "Orc: cast maze Ana; until Imp", orc=knows("maze")).asks(imp="+attack")


def test_nobody_is_caught_in_their_own_zone_from_another_plane():
    lines = "Orc: cast maze Ana; until Ana"
    cast("cloudkill", "Ana", lines, orc={"features": ["blindsight"], **knows("maze")}).asks(ana="+escape")


def test_a_second_grease_leaves_the_first():
    lines = "19; until Imp; 19; until Ana; Ana: cast grease Imp; 19"
    cast("grease", "Orc", lines).has(orc="grease", imp="grease")


def test_the_webs_of_2024_catch_only_on_a_turns_first_entering():
    lines = "gm: condition Orc web; 19; gm: clear Orc web; gm: condition Orc web"
    cast("web", "Imp", lines, **REVISED).asks(orc="+attack")


def test_a_zone_does_not_reach_the_banished():
    lines = "until Bo; Bo: cast banishment Imp; 2"
    cast("spirit guardians", "Imp", lines, bo=knows("banishment")).asks(ana="+attack")


@pytest.mark.parametrize("spell", ["spirit guardians", "moonbeam", "cloudkill", "incendiary cloud"])
def test_a_zone_that_comes_to_a_creature_is_not_entered_in_2014(spell):
    def moved(how="", **edition):
        return cast(spell, "", "until Orc; until Ana", **edition).play(f"Ana: zone {spell} Orc {how}")

    moved().has(orc=f"100, {spell}").asks(ana="+attack")
    moved("pushed").asks(orc="1d20")
    moved(**REVISED).asks(orc="1d20")


def test_walking_up_to_a_foe_with_spirit_guardians_hurts_it_once():
    lines = "until Ana; Ana: zone spirit guardians Orc; Ana: end; 2; all 1"
    cast("spirit guardians", "", lines).has(orc=97).asks(orc="+attack")
