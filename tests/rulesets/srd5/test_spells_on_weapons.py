"""Cantrips that are cast on a hero's own weapon."""

import pytest

from roundlog import Refusal

from .arena import cast
from .props import REVISED, told

DRUID = {"class": "druid", "level": 1, "abilities": {"str": 8, "wis": 18}, "actions": None}
DRUID |= dict.fromkeys(("spell_attack", "spell_dc", "spell_bonus"))


def holding(weapon, **more):
    return DRUID | {"weapons": [weapon], "masteries": ["quarterstaff", "greatsword"]} | more


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_a_shillelagh_keeps_its_staffs_magic_and_a_fighting_style(edition):
    ana = holding("Ash (+1 quarterstaff)", features=["dueling"], masteries=[])
    table = cast("shillelagh", "", "Ana: attack Orc; 5; 3", ana=ana, orc={"ac": 12}, **edition)
    table.has(orc=90)  # 5 + 7 hits, for 3 + 4 Wisdom + 1 + 2


@pytest.mark.parametrize(
    ("spell", "how", "attack"), [("shillelagh", "", "Ana: attack Orc"), ("true strike", "Orc", "")]
)
def test_a_topple_goes_by_the_spellcasting_ability(spell, how, attack):
    table = cast(spell, how, f"{attack}; 15; 3; 13", ana=holding("quarterstaff"), **REVISED)
    table.has(orc=93).has(orc="prone")
    assert "DC 14" in told(table)


def test_a_true_strike_grazes_by_the_spellcasting_ability():
    ana = holding("greatsword", abilities={"str": 13, "wis": 18})
    cast("true strike", "Orc", "2", ana=ana, **REVISED).has(orc=96)


@pytest.mark.parametrize("edition", [{}, REVISED])
def test_a_wolf_bites_and_does_not_swing_the_druids_shillelagh(edition):
    lines = "Ana: end; until Ana; Ana: use wild shape wolf; Ana: end; until Ana; Ana: attack Orc"
    table = cast("shillelagh", "", lines, ana=holding("club", level=2), orc={"ac": 1}, **edition)
    table.play("10 10; all 1").has(orc=96)  # 2d4+2


def test_a_true_strike_swings_the_shillelagh():
    ana = holding("club", level=5, spells=["shillelagh", "true strike"])
    table = cast("shillelagh", "", "Ana: cast true strike Orc; 15", ana=ana, **REVISED)
    table.play("10; 6").has(orc=80)  # a d10 + 4 Wisdom, and a d6


def test_innate_sorcery_gives_advantage_to_a_true_strike_but_not_to_a_plain_attack():
    ana = holding("dagger", features=["innate sorcery"], spells=["true strike"])
    table = cast("true strike", "Orc", "2; until Ana; Ana: use innate sorcery", ana=ana, **REVISED)
    table.play("Ana: cast true strike Orc").asks(ana="2d20 adv")
    table.play("2 2; until Ana; Ana: attack Orc").asks(ana="1d20")


def test_a_true_strike_takes_disadvantage_and_two_hands():
    table = cast("true strike", "Orc dis two_handed", "", ana=holding("spear"), **REVISED)
    table.asks(ana="2d20 dis").play("15 15; 8").has(orc=88)  # a d8 + 4 Wisdom


def test_a_ranged_true_strike_throws_a_spear_in_one_hand():
    ana = holding("spear", spells=["true strike"])
    table = cast("true strike", "Orc", "2; until Ana; gm: condition Orc prone", ana=ana, **REVISED)
    table.play("Ana: cast true strike Orc ranged two_handed").asks(ana="2d20 dis")
    table.play("15 15").asks(ana="1d6").play("6").has(orc=90)


@pytest.mark.parametrize(
    ("spell", "edition"), [("flame blade", {}), ("flame blade", REVISED), ("produce flame", REVISED)]
)
def test_a_wolf_has_no_hand_for_a_flame(spell, edition):
    lines = "Ana: end; until Ana; Ana: use wild shape wolf; Ana: end; until Ana"
    table = cast(spell, "", lines, ana=holding("club", level=3), **edition)
    with pytest.raises(Refusal, match="transformed"):
        table.fight.do(f"Ana: use {spell} Orc")
