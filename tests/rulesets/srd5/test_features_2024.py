"""The weapon masteries, feats and traits of species that are new or different in 2024."""

import pytest

from roundlog import Refusal

from .arena import arena
from .props import ORC_BREATHES, ORC_HITS, SCARE, STRONG, breath
from .props_2024 import having


def mastering(weapon, *others, **more):
    return having("", weapons=[weapon, *others], masteries=[weapon], actions=[], **STRONG, **more)


# Masteries


def test_cleave_strikes_a_second_foe_without_the_modifier():
    mastering("greataxe").play("Ana: attack Orc; 15; 6; Ana: use cleave Imp; 15; 6").has(orc=91, imp=94)


@pytest.mark.parametrize("feature", ["cleave", "horde breaker"])
def test_a_follow_through_is_for_a_second_creature(feature):
    fight = having("horde breaker", weapons=["greataxe"], masteries=["greataxe"], actions=[], **STRONG)
    fight.play("Ana: attack Orc; 15; 6")
    with pytest.raises(Refusal, match=f"must aim {feature} at a second creature"):
        fight.play(f"Ana: use {feature} Orc")
    fight.play(f"Ana: use {feature} Imp").asks(ana="1d20")


def test_a_magic_weapons_option_keeps_its_plus():
    fight = having("", weapons=["+1 greatsword"], actions=[])
    assert "use +1 greatsword" in [each.name for each in fight.fight.status().prompts[0].options]
    fight.play("Ana: use +1 greatsword Orc; 15 15; 1 1").has(orc=97)


def test_graze_needs_the_mastery_and_the_edition():
    mastering("greatsword").play("Ana: attack Orc; 2").has(orc=97)
    having("", weapons=["greatsword"], actions=[], **STRONG).play("Ana: attack Orc; 2").has(orc=100)
    old = {"weapons": ["greatsword"], "masteries": ["greatsword"], "actions": [], **STRONG}
    arena(old).play("Ana: attack Orc; 2").has(orc=100)


def test_a_nick_leaves_the_bonus_action_and_is_once_a_turn():
    fight = having("cunning action", weapons=["shortsword", "dagger"], masteries=["dagger"], actions=[])
    fight.play("Ana: attack Orc; 2; Ana: offhand Orc; 15; 4").has(orc=96).asks(ana="+dash -offhand")


@pytest.mark.parametrize("second", ["offhand", "use cleave", "use horde breaker"])
def test_the_slowed_make_no_second_attack_that_is_free(second):
    weapons = ["greataxe"] if second == "use cleave" else ["shortsword", "dagger"]
    fight = having("horde breaker", weapons=weapons, masteries=weapons, actions=[], **STRONG)
    fight.play("gm: condition Ana slowed; Ana: attack Orc; 15; 1")
    with pytest.raises(Refusal):
        fight.play(f"Ana: {second} Imp")


def test_sap_spoils_the_next_attack_only():
    fight = (
        mastering("mace", orc={"attacks": 2})
        .play("Ana: attack Orc; 15; 1; Orc: attack Ana")
        .asks(orc="2d20 dis")
    )
    fight.play("2 2; Orc: attack Ana").asks(orc="1d20")


def test_slow_and_push():
    mastering("club").play("Ana: attack Orc; 15; 1").has(orc="hobbled")
    pushed = mastering("pike").fight
    for line in ("Ana: attack Orc", "Ana: roll 15"):
        pushed.do(line)
    assert "pushed 10 feet" in str(pushed.do("Ana: roll 1"))


def test_topple_is_against_the_wielders_dc():
    mastering("maul").play("Ana: attack Orc; 15; 1 1; 12").has(orc="prone")
    mastering("maul").play("Ana: attack Orc; 15; 1 1; 13").has(orc="-prone")


def test_vex_helps_only_its_wielder():
    fight = mastering("rapier").play("Ana: attack Orc; 15; 1; until Bo; Bo: attack Orc").asks(bo="1d20")
    fight.play("2; until Ana; Ana: attack Orc").asks(ana="2d20 adv")


# Feats and species


def test_great_weapon_fighting_counts_a_low_die_as_three():
    having("great weapon fighting", weapons=["maul"], actions=[], **STRONG).play(
        "Ana: attack Orc; 15; 1 5"
    ).has(orc=89)


def test_a_savage_attacker_keeps_the_better_roll_once_a_turn():
    fight = having("savage attacker", attacks=2).play("Ana: attack Orc; 15; 2; 7").has(orc=93)
    fight.play("Ana: attack Orc; 15; 1").has(orc=92)


def test_the_boons():
    having("boon of combat prowess").play("Ana: attack Orc; 2; 4").has(orc=96)
    having("boon of fate").play("until Bo; Bo: attack Orc; 4; Ana: share fate; 2 2; 5").has(orc=95)
    having("boon of truesight").play("gm: condition Orc invisible; Ana: attack Orc").asks(ana="1d20")
    recall = having("boon of spell recall", spells=["mage armor"], slots=[1]).play(
        "Ana: cast mage armor Ana; 1"
    )
    recall.play("until Ana").asks(ana="+cast mage armor")


def test_dwarves_and_gnomes():
    having("dwarven resilience", orc=breath("con", damage="2 poison")).play(ORC_BREATHES).asks(ana="1d20")
    having("gnome cunning", orc=SCARE).play(ORC_BREATHES).asks(ana="2d20 adv")


@pytest.mark.parametrize("feature", ["resourceful", "heroic warrior"])
def test_heroic_inspiration_is_a_reroll(feature):
    having(feature).play(f"Ana: attack Orc; 2; Ana: {feature}; 15; 4").has(orc=96)


def test_a_breath_takes_the_place_of_one_attack():
    fight = having("breath weapon (cold)", 5, attacks=2).play("Ana: use breath weapon cold Orc; 2; 5 5")
    fight.play("Ana: attack Orc; 15; 1").has(orc=89, ana="breath weapon (cold)=2")


def test_wings_and_a_jaunt_are_bonus_actions():
    having("draconic flight").play("Ana: use draconic flight").has(ana="winged").asks(ana="+attack")
    having("cloud's jaunt").play("Ana: use clouds jaunt").has(ana="cloud's jaunt=1").asks(ana="+attack")


def test_a_giants_gifts():
    having("fire's burn").play("Ana: attack Orc; 15; Ana: add fires burn; 1; 9").has(orc=90)
    having("frost's chill").play("Ana: attack Orc; 15; Ana: add frosts chill; 1; 5").has(orc="94, numbed")
    having("hill's tumble").play("Ana: attack Orc; 15; Ana: add hills tumble; 1").has(orc="prone")
    having("stone's endurance").play(f"{ORC_HITS}; 8; Ana: stones endurance; 6").has(ana=98)
    having("storm's thunder").play(f"{ORC_HITS}; 8; Ana: storms thunder; 6").has(orc=94)
