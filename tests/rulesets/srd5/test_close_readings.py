"""Spells and features whose text tells only when they meet something else."""

import pytest

from roundlog import Refusal

from .arena import arena, cast
from .props import CHARMING, REVISED, STRONG, knows

COLD_BLOODED = {"features": ["elemental affinity (cold)"], **CHARMING}
RAKSHASA = {"features": ["limited magic immunity"]}


@pytest.mark.parametrize(("kind", "hp"), [("cold", 98), ("bludgeoning", 93)])
def test_an_affinity_adds_to_the_part_of_its_own_kind(kind, hp):
    cast("ice storm", "Orc", "2; all 1; all 1", ana=COLD_BLOODED, orc={"immune": [kind]}).has(orc=hp)


def test_an_affinity_waits_for_the_roll_of_its_own_kind():
    table = cast("ice knife", "Orc", "15; 5", ana=COLD_BLOODED, **REVISED).has(orc=95)
    table.play("Ana: catch Imp; 2; 2; 1 1").has(orc=90, imp=95)


def enfeebled(**bite):
    orc = {"actions": [{"name": "bite", "to_hit": 5, **bite}]}
    return cast("ray of enfeeblement", "Orc", "2; Orc: attack Bo; 15 15", orc=orc, **REVISED)


@pytest.mark.parametrize(("dice", "hp"), [("2 7; 6 6", 93), ("1 8; 1 1", 100), ("4 1; 1 1", 95)])
def test_enfeeblement_comes_off_the_whole_of_a_hit(dice, hp):
    enfeebled(damage="1d4 piercing plus 2d6 fire").play(dice).has(bo=hp)


def test_enfeeblement_comes_off_the_venom_too():
    bite = enfeebled(damage="1d8 piercing", save="con", dc=15, save_damage="2d6 poison")
    bite.play("8 3").has(bo=95).play("2; 6 6 4").has(bo=87)


def axeman(*features):
    weapons = {"weapons": ["greataxe", "dagger"], "masteries": ["greataxe"], "actions": [], "attacks": 2}
    return arena({"features": list(features), **weapons, **STRONG}, **REVISED)


def test_a_cleave_follows_from_its_own_hit_whatever_came_between():
    table = axeman().play("Ana: attack Orc with=greataxe; 15; 6; Ana: attack Imp with=dagger; 2")
    with pytest.raises(Refusal, match="must aim cleave at a second creature"):
        table.play("Ana: use cleave Orc")
    table.play("Ana: use cleave Imp; 15").asks(ana="1d12")


def test_a_cleave_can_follow_from_either_of_two_hits():
    table = axeman().play("Ana: attack Orc with=greataxe; 15; 6; Ana: attack Imp with=greataxe; 15; 6")
    table.play("Ana: use cleave Orc; 15; 6").has(orc=85)


def test_a_horde_breaker_of_2024_needs_someone_not_yet_attacked():
    table = axeman("horde breaker").play("Ana: attack Orc; 2; Ana: attack Imp; 2")
    with pytest.raises(Refusal, match="at a creature that it has not attacked"):
        table.play("Ana: use horde breaker Orc")


def test_an_ice_knife_bursts_on_those_beside_a_rakshasa():
    cast("ice knife", "Orc", "Ana: catch Orc, Imp; 2; 3 3", orc=RAKSHASA, **REVISED).has(orc=100, imp=94)


def test_a_high_enough_ice_knife_bursts_on_a_rakshasa():
    cast("ice knife", "Orc level=7", "2; Ana: pass; 2 2; all 1", orc=RAKSHASA, **REVISED).has(orc=92)


@pytest.mark.parametrize(
    ("who", "is_an_elf"),
    [
        ({"species": "half-elf"}, False),
        ({"species": "Elf, Half"}, False),
        ({"type": "humanoid (half-elf)"}, False),
        ({"species": "wood elf"}, True),
        ({"type": "humanoid (drow)"}, True),
    ],
)
def test_who_counts_as_an_elf(who, is_an_elf):
    claw = {"name": "claw", "only": "not type elf", "damage": "3 slashing"}
    table = arena(ana=who, orc={"actions": [claw]}).play("until Orc; Orc: use claw Ana")
    table.has(ana=100 if is_an_elf else 97)


@pytest.mark.parametrize(("save", "sign"), [(2, "-"), (19, "")])
def test_concentration_is_at_stake_before_a_spell_takes_hold(save, sign):
    table = cast("weird", "Orc", "2; all 1", orc=knows("hellish rebuke"), **REVISED)
    table.play(f"Orc: hellish rebuke; 2; all 1; {save}")
    table.has(ana=f"{sign}concentrating", orc=f"90, {sign}frightened")


def test_a_spell_that_takes_hold_of_nobody_leaves_no_concentration():
    cast("weird", "Orc", "19; all 1", **REVISED).has(ana="-concentrating", orc=95)
    table = cast("weird", "Orc, Imp", "2; 2; all 1", orc={"immune": ["frightened"]}, **REVISED)
    table.has(ana="concentrating", imp="frightened").play("until Imp; Imp: end; 19").has(ana="-concentrating")


@pytest.mark.parametrize(("how", "die"), [("two_handed", "1d8"), ("two_handed ranged", "1d6"), ("", "1d6")])
def test_a_weapon_that_is_used_by_name_takes_two_hands(how, die):
    arena({"weapons": ["spear"], "actions": []}).play(f"Ana: use spear Orc {how}; 15").asks(ana=die)


@pytest.mark.parametrize(
    ("edition", "lines", "why"),
    [
        ({}, "amount=1; Ana: cast hold person Orc, Imp", "level 1, and hold person needs level 2"),
        (REVISED, "; Ana: cast fire bolt Orc, Imp", "cannot twin fire bolt, which gains no target"),
    ],
)
def test_a_spell_that_cannot_be_twinned_says_why(edition, lines, why):
    ana = knows("fire bolt", "hold person", features=["twinned spell"], level=7, slots=[2, 2])
    with pytest.raises(Refusal, match=why):
        arena(ana, **edition).play(f"Ana: use twinned spell {lines}")


def test_whoever_can_shield_is_told_what_cutting_words_left():
    table = arena({"features": ["cutting words"]}, bo=knows("shield"))
    table.play("until Orc; Orc: attack Bo; 12; Ana: cutting words; 3")
    assert "about to hit (now 14)" in table.fight.status().prompts[0].question
