"""Step dice: weapon dice, armour dice, trading and second weapons. Ada always strikes Ulf."""

import pytest

from support import asked, fighter, play, refused

REDUCE = {"armour_mode": "reduce"}
TWO_SWORDS = {"second_weapon": {"name": "sabre", "die": "d8"}}


def wielding(die, **more):
    return {"weapon": {"name": "weapon", "die": die, **more}}


def struck(fight, how=""):
    play(fight, f"Ada: attack Ulf {how}; Ulf: pass; Ada: roll 5")
    return fight


def loss(fight):
    assert fight.status().phase == "initiative"
    return 10 - fighter(fight, "ulf").hp


@pytest.mark.parametrize(
    ("ada", "how", "die"),
    [
        (wielding("d6"), "", 6),
        (wielding("d12"), "", 8),
        (wielding("d8") | {"weapon_limit": "d4"}, "", 4),
        (wielding("d8") | {"strong": True}, "", 10),
        (wielding("d8", two_handed=True) | {"weapon_limit": "d4"}, "", 6),
        (wielding("d6", two_handed=True), "charge", 10),
        (wielding("d8", two_handed=True) | {"strong": True}, "charge", 12),
    ],
)
def test_the_weapon_die_is_limited_by_class_and_then_stepped_up(melee, ada, how, die):
    assert asked(struck(melee(ada=ada), how)) == {"ada": [die]}


@pytest.mark.parametrize(
    ("ulf", "pierce", "die"),
    [
        ({"armour": "light"}, 0, 4),
        ({"armour": "medium"}, 0, 6),
        ({"armour": "heavy"}, 0, 8),
        ({"armour": "heavy", "armour_limit": "d4"}, 0, 4),
        ({"armour": "heavy", "armour_limit": "d4", "quick": True}, 0, 6),
        ({"armour": "heavy"}, 2, 4),
        ({"armour": "light", "quick": True}, 1, 4),
    ],
)
def test_the_armour_die_is_limited_by_class_then_braced_and_pierced(melee, ulf, pierce, die):
    fight = struck(melee(ada=wielding("d4", pierce=pierce), ulf=ulf))
    play(fight, "Ada: roll 2")  # there is no trade against a d4
    assert asked(fight) == {"ulf": [die]}


def test_armour_pierced_below_a_d4_is_neither_traded_nor_rolled(melee):
    fight = struck(melee(ada=wielding("d8", pierce=3), ulf={"armour": "light"}))
    play(fight, "Ada: roll 2")
    assert loss(fight) == 2


@pytest.mark.parametrize(("armour", "lost"), [(4, 5), (5, 5), (6, 0)])
def test_armour_stops_the_whole_blow_if_it_beats_it_and_otherwise_none(melee, armour, lost):
    fight = struck(melee(ulf={"armour": "heavy"}))
    play(fight, f"Ulf: trade 0; Ada: roll 5; Ulf: roll {armour}")
    assert loss(fight) == lost


# Trading


@pytest.mark.parametrize(("steps", "die"), [(0, 8), (1, 6), (2, 4)])
def test_a_trade_takes_both_dice_down(melee, steps, die):
    fight = struck(melee(ulf={"armour": "heavy"}))
    play(fight, f"Ulf: trade {steps}")
    assert asked(fight) == {"ada": [die]}
    play(fight, "Ada: roll 1")
    assert asked(fight) == {"ulf": [die]}


@pytest.mark.parametrize(("weapon", "armour"), [("d6", "heavy"), ("d8", "light")])
def test_a_trade_stops_at_a_d4_weapon_or_at_no_armour(melee, weapon, armour):
    fight = struck(melee(ada=wielding(weapon), ulf={"armour": armour}))
    with refused("illegal_value", "0 to 1"):
        play(fight, "Ulf: trade 2")


# Second weapons


@pytest.mark.parametrize(("lines", "lost"), [("Ada: keep", 5), ("Ada: reroll; Ada: roll 2", 2)])
def test_a_second_weapon_may_reroll_the_damage_and_the_reroll_stands(melee, lines, lost):
    fight = struck(melee(ada=TWO_SWORDS))
    play(fight, f"Ada: roll 5; {lines}")
    assert loss(fight) == lost


@pytest.mark.parametrize(
    ("ada", "how", "traded", "die"),
    [
        (TWO_SWORDS, "", 0, 8),
        (TWO_SWORDS, "", 1, 6),
        (TWO_SWORDS | {"weapon_limit": "d6"}, "", 0, 6),
        (TWO_SWORDS | {"strong": True}, "", 0, 10),
        ({"shield": True}, "bash", 0, 4),
        ({"shield": True}, "bash", 2, 4),
        ({"shield": True, "strong": True}, "bash", 0, 6),
    ],
)
def test_the_second_weapons_die(melee, ada, how, traded, die):
    fight = struck(melee(ada=ada, ulf={"armour": "heavy"}), how)
    play(fight, f"Ulf: trade {traded}; Ada: roll 1; Ada: reroll")
    assert asked(fight) == {"ada": [die]}


def test_a_shield_is_no_weapon_without_a_bash(melee):
    fight = struck(melee(ada={"shield": True}))
    play(fight, "Ada: roll 1")
    assert loss(fight) == 1


# Armour as damage reduction


@pytest.mark.parametrize(
    ("ulf", "blow", "lost"),
    [
        ({}, 6, 6),
        ({"armour": "light"}, 6, 5),
        ({"armour": "medium"}, 6, 4),
        ({"armour": "heavy"}, 6, 3),
        ({"armour": "heavy", "quick": True}, 6, 2),
        ({"armour": "heavy"}, 1, 0),
    ],
)
def test_house_rule_armour_takes_a_fixed_amount_off_with_no_trade_or_roll(melee, ulf, blow, lost):
    fight = struck(melee(ulf=ulf, options=REDUCE))
    play(fight, f"Ada: roll {blow}")
    assert loss(fight) == lost


# The GM's steps


def test_the_gms_steps_count_before_the_trade(melee):
    fight = melee(ada=wielding("d4"), ulf={"armour": "light"})
    play(fight, "gm: modifier Ada damage steps=3; gm: modifier Ulf armour steps=2")
    play(struck(fight), "Ulf: trade 2")
    assert asked(fight) == {"ada": [6]}
    play(fight, "Ada: roll 1")
    assert asked(fight) == {"ulf": [4]}


def test_the_gms_step_down_starts_from_the_top_of_the_ladder(melee):
    fight = melee(ada=wielding("d8", two_handed=True) | {"strong": True})
    play(fight, "gm: modifier Ada damage steps=-1")
    assert asked(struck(fight, "charge")) == {"ada": [10]}


def test_the_gms_steps_change_a_roll_that_is_already_asked_for(melee):
    fight = struck(melee())
    play(fight, "gm: modifier Ada damage steps=1")
    assert asked(fight) == {"ada": [10]}


@pytest.mark.parametrize(
    ("options", "armour", "lost"), [({}, "light", 6), (REDUCE, "light", 6), (REDUCE, "heavy", 4)]
)
def test_weakened_armour_lasts_for_one_blow_even_when_none_is_rolled(melee, options, armour, lost):
    fight = melee(ulf={"armour": armour}, options=options)
    play(fight, "gm: modifier Ulf armour steps=-1")
    play(struck(fight), "Ada: roll 6")
    assert (loss(fight), fighter(fight, "ulf").modifiers) == (lost, ())
