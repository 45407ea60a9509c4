"""A caster who is caught in their own spell, or whose blows a spell weakens."""

import pytest

from .arena import arena, cast
from .props import REVISED, knows, told


@pytest.mark.parametrize("targets", ["Ana, Orc", "Orc, Ana"])
def test_a_pattern_that_entrances_its_caster_ends_on_everyone(targets):
    table = cast("hypnotic pattern", targets, "2; 2")
    table.has(ana="-concentrating, -entranced", orc="-entranced")
    assert "loses the spell by being caught in it" in told(table)


@pytest.mark.parametrize(("save", "sign"), [(2, "-"), (19, "")])
def test_tentacles_that_break_their_casters_concentration_hold_nobody(save, sign):
    table = cast("black tentacles", "Ana, Orc", f"2; 2; all 1; {save}", **REVISED)
    table.has(ana=f"97, {sign}concentrating, {sign}restrained", orc=f"97, {sign}restrained")


def test_a_caster_takes_their_own_later_acid_after_their_next_turn():
    table = cast("vitriolic sphere", "Ana", "2; all 1; until Orc; until Ana", **REVISED).has(ana=90)
    table.play("Ana: end; all 1").has(ana="85, -drenched in acid")


@pytest.mark.parametrize(
    ("spell", "how", "edition", "dice", "hp"),
    [
        ("enlarge/reduce", "Orc reduce", {}, "20; 6 6 2", 90),
        ("ray of enfeeblement", "Orc", REVISED, "20 20; 6 6 5", 93),
    ],
)
def test_a_critical_hit_does_not_double_a_die_that_is_taken_away(spell, how, edition, dice, hp):
    cast(spell, how, f"2; until Orc; Orc: attack Bo; {dice}", **edition).has(bo=hp)


def test_the_story_says_once_that_a_globe_holds_a_zone_off():
    story = told(cast("globe of invulnerability", "Bo", "Orc: cast silence Bo", orc=knows("silence")))
    assert "has silence held off by globe of invulnerability" in story
    assert "not affected" not in story


def test_the_story_of_a_burnt_troll():
    table = arena(orc={"regeneration": 10, "regeneration_stopped_by": ["fire"]})
    assert "is now unable to regenerate" in told(table.play("Ana: hit Orc 5 fire"))
