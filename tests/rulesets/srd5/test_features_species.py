"""The traits of species in 2014. Ana has each, and acts first."""

import pytest

from .props import ORC_BREATHES, SCARE, breath, having


def test_dwarven_resilience():
    fight = (
        having("dwarven resilience", orc=breath("con", damage="20 poison"))
        .play(ORC_BREATHES)
        .asks(ana="2d20 adv")
    )
    fight.play("1 1").has(ana=90)


def test_fey_ancestry_and_gnome_cunning():
    having("fey ancestry", orc=breath("wis", condition="charmed")).play(ORC_BREATHES).asks(ana="2d20 adv")
    having("gnome cunning", orc={"spells": ["bane"]}).play("until Orc; Orc: cast bane Ana").asks(
        ana="2d20 adv"
    )
    having("gnome cunning", orc=SCARE).play(ORC_BREATHES).asks(ana="1d20")


def test_a_halfling_rerolls_a_one():
    having("halfling luck").play("Ana: attack Orc; 1; 15; 4").has(orc=96)


def test_relentless_endurance_does_not_stop_an_outright_death():
    having("relentless endurance").play("gm: hurt Ana 150").has(ana="1, up").play("gm: hurt Ana 1").has(
        ana="coma"
    )
    having("relentless endurance").play("gm: hurt Ana 200").has(ana="dead")


def test_adrenaline_rush_large_form_and_powerful_build():
    having("adrenaline rush", 5).play("Ana: use adrenaline rush").has(ana="temp 3, adrenaline rush=2")
    having("large form").play("Ana: use large form; Ana: check athletics").asks(ana="2d20 adv")
    having("powerful build").play("until Orc; Orc: grapple Ana; 20; 1; until Ana; Ana: escape").asks(
        ana="2d20 adv"
    )


@pytest.mark.parametrize("kind", ["acid", "cold", "fire", "lightning", "poison"])
def test_a_breath_weapon(kind):
    fight = having(f"breath weapon ({kind})", 6, imp={"resist": [kind]})
    fight.play(f"Ana: use breath weapon {kind} Orc, Imp; 11; 10; 4 4 4").has(orc=94, imp=94)
