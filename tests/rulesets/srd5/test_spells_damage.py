"""Spells that add to damage, or answer it."""

import pytest

from .arena import arena, cast
from .props import BOW, REVISED, breath, knows, told

FIST = {"name": "fist", "to_hit": 5, "damage": "1d4 bludgeoning", "properties": ["unarmed"]}


def test_a_hex_adds_nothing_to_a_miss():
    lines = "Ana: end; until Ana; Ana: cast acid arrow Orc; 2; all 1"
    cast("hex", "Orc", lines, ana=knows("hex", "acid arrow"), **REVISED).has(orc=98).asks(orc="+attack")


def test_a_curse_adds_to_a_fireball_for_its_bearer_alone():
    lines = "2; until Ana; Ana: cast fireball Imp, Orc; 2; 2; all 1; 5"
    cast("bestow curse", "Orc wounds", lines, ana=knows("bestow curse", "fireball")).has(orc=87, imp=92)


@pytest.mark.parametrize("spell", ["divine favor", "magic weapon"])
def test_a_fist_is_no_weapon_in_2024(spell):
    how = "Ana" * (spell == "magic weapon")
    cast(spell, how, "Ana: attack Orc; 15; 1", ana={"actions": [FIST]}, **REVISED).has(orc=99)


def test_small_differences_of_2024():
    cast("entangle", "Orc, Ana", **REVISED).asks(orc="1d20")
    cast("vicious mockery", "Orc", before="gm: condition Orc invisible", **REVISED).asks(orc="1d20")
    cast("gaseous form", "Bo", "until Bo; Bo: use own shape", **REVISED).has(bo="-gaseous form")


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_a_fist_is_no_magic_weapon(edition):
    cast("magic weapon", "Ana", "Ana: attack Orc; 10; 2", ana={"actions": [FIST]}, **edition).has(orc=98)


def test_each_of_divine_words_conditions_stands_alone():
    table = cast("divine word", "Orc", "2", orc={"hp": 25, "immune": ["stunned"]})
    table.has(orc="blinded, deafened")
    table = cast("divine word", "Orc", "2; Ana: end; Bo: cast heal Orc", orc={"hp": 25}, bo=knows("heal"))
    table.has(orc="stunned, -blinded")


def test_a_fallen_casters_bead_still_goes_off():
    cast("delayed blast fireball", "", "Ana: end; gm: kill Ana; Ana: catch Orc; 2; all 1").has(orc=87)


def test_hellish_rebuke_answers_damage():
    table = arena(bo={"spells": ["hellish rebuke"]}).play("Ana: end; Orc: attack Bo; 10; 4")
    table.play("Bo: hellish rebuke level=2; 2; 3 3 3").has(orc=91)


def test_a_curse_adds_nothing_to_what_is_neither_an_attack_nor_a_spell():
    table = cast("bestow curse", "Orc wounds", "2; until Ana", ana=breath("dex", damage="1d6 fire"))
    table.play("Ana: use breath Orc; 2; 4").has(orc=96)


@pytest.mark.parametrize(
    ("spell", "attack", "orc"),
    [("produce flame", "use produce flame Orc", 95), ("shillelagh", "attack Orc with=shillelagh", 96)],
)
def test_a_hurled_flame_is_a_cantrips_damage_and_a_clubs_is_not(spell, attack, orc):
    druid = {"features": ["potent spellcasting"], "abilities": {"wis": 18}}
    cast(spell, "", f"Ana: {attack}; 15; 1", ana=druid, **REVISED).has(orc=orc)


def test_true_strike_takes_the_weapon_that_its_caster_has():
    cast("true strike", "Orc", "10; 4", ana=BOW, **REVISED).has(orc=93)
    assert "has no weapon for true strike" in told(cast("true strike", "Orc melee", ana=BOW, **REVISED))


def test_a_shillelagh_does_not_use_strength():
    table = cast("shillelagh", before="gm: condition Ana weakened")
    table.play("Ana: attack Orc with=shillelagh").asks(ana="1d20")
    table.play("2; until Ana; Ana: attack Orc with=sword").asks(ana="2d20 dis")
