"""The features of barbarians, fighters, monks, rangers and rogues that are new or different in 2024."""

import pytest

from .props import BOW, FIRE, ORC_BREATHES, ORC_HITS, SCARE, STRONG
from .props_2024 import WISE, having


def monk(level, features="", **others):
    return having(
        features, level, actions=[], abilities={"dex": 16, "wis": 14}, **{"class": "monk"}, **others
    )


# Barbarian and fighter


def test_rage_adds_to_a_thrown_weapon():
    fight = having("rage", weapons=["javelin"], actions=[], **STRONG)
    fight.play("Ana: use rage; Ana: attack Orc ranged; 15; 1").has(orc=94)


def test_mindless_rage_ends_a_fear():
    having("rage, mindless rage").play("gm: condition Ana frightened; Ana: use rage").has(ana="-frightened")


def test_frenzy_adds_dice_to_the_first_reckless_hit():
    fight = having("rage, reckless attack, frenzy", 9).play("Ana: use rage; Ana: use reckless attack")
    fight.play("Ana: attack Orc; 15 15; 1").asks(ana="3d6")


def test_a_brutal_strike_trades_advantage_for_a_die():
    fight = having("reckless attack, brutal strike", 13, orc=STRONG).play("Ana: use reckless attack")
    fight.play("Ana: use brutal strike as=staggering; Ana: attack Orc; 15; 1; 10").has(orc="89, staggered")


def test_a_brutal_strike_waits_for_an_attack_with_no_disadvantage():
    fight = having("reckless attack, brutal strike", 9, attacks=2).play("Ana: use reckless attack")
    fight.play("Ana: use brutal strike; Ana: attack Orc dis; 15; 1").has(orc=99)  # the two cancel out
    fight.play("Ana: attack Orc; 15; 1; 10").has(orc=88)


def sundered(**others):
    fight = having("reckless attack, brutal strike", 13, attacks=2, **others)
    return fight.play("Ana: use reckless attack; Ana: use brutal strike sundering; Ana: attack Orc; 15; 1; 1")


@pytest.mark.parametrize(("face", "hp"), [(5, 97), (4, 98)])
def test_a_sundering_blow_is_worth_five_to_the_next_attack_of_another(face, hp):
    bo = {"actions": [{"name": "club", "to_hit": 0, "damage": "1 bludgeoning"}]}
    fight = sundered(orc={"ac": 10}, bo=bo).play("Ana: attack Orc; 2 2").has(orc="98, sundered")
    fight.play(f"until Bo; Bo: attack Orc; {face}").has(orc=f"{hp}, -sundered")


def last_line(fight, line):
    return fight.fight.do(line).narration[0]


def test_a_bonus_die_is_not_told_as_the_total_of_its_check():
    fight = having("tactical mind", 4).play("Ana: hide; 6; Ana: tactical mind")
    assert "rolls 6 for check, uses tactical mind, rolls 9 for bonus, passes a Stealth check to hide and" in (
        last_line(fight, "Ana: roll 9")
    )


def test_a_stroke_of_luck_says_why_a_low_roll_hit():
    fight = having("stroke of luck").play("Ana: attack Orc; 2; Ana: stroke of luck")
    assert "critically hits Orc (turned into a hit, " in last_line(fight, "Ana: roll 1 1")


def test_damage_that_is_all_turned_away_is_not_told():
    fight = having("stone's endurance").play("until Orc; Orc: attack Ana; 15; 1; Ana: stone's endurance")
    assert "but does no harm; Ana uses stone's endurance [" in last_line(fight, "Ana: roll 12")


def test_temporary_hp_that_are_fewer_than_those_held_are_not_told_as_healing():
    fight = having("tireless", 10).play("gm: temp Ana 19; Ana: use tireless")
    assert "has 19 temporary HP" in last_line(fight, "Ana: roll 3")


def test_relentless_rage_leaves_twice_the_level():
    having("rage, relentless rage", 11).play("Ana: use rage; gm: hurt Ana 100; 10").has(ana=22)


def test_intimidating_presence_is_a_bonus_action_on_many():
    fight = having("intimidating presence", 14, **STRONG).play(
        "Ana: use intimidating presence Orc, Imp; 15; 16"
    )
    fight.has(orc="frightened", imp="-frightened").asks(ana="+attack")


def test_indomitable_adds_the_fighters_level():
    having("indomitable", 9, orc=FIRE).play(f"{ORC_BREATHES}; 2; Ana: indomitable; 6").has(ana=90)


def test_tactical_mind_spends_second_wind():
    having("tactical mind", 4).play("Ana: hide; 6; Ana: tactical mind; 9").has(ana="hiding, second wind=2")


def test_studied_attacks_and_a_remarkable_athlete():
    having("studied attacks", attacks=2).play("Ana: attack Orc; 2; Ana: attack Orc").asks(ana="2d20 adv")
    having("remarkable athlete").play("Ana: check athletics").asks(ana="2d20 adv")


def test_a_survivor_has_advantage_on_death_saves():
    having("survivor").play("gm: hurt Ana 100; until Ana").asks(ana="2d20 adv")


# Monk


def test_a_flurry_needs_no_attack_first_and_grows_to_three():
    monk(2).asks(ana="+use flurry of blows +use martial arts")
    fight = monk(10).play("Ana: use flurry of blows" + "; Ana: attack Orc; 2" * 5)
    fight.has(ana="focus=9").asks(orc="+attack")


def test_heightened_patient_defense_gives_temporary_hp():
    monk(10).play("Ana: use patient defense; 3 4").has(ana="dodging, temp 7")


def test_deflecting_works_on_any_weapon_and_later_on_energy():
    monk(3).play(f"{ORC_HITS}; Ana: deflect attacks; 1; 8").has(ana=99)
    monk(13, orc={"spells": ["fire bolt"]}).play("until Orc; Orc: cast fire bolt Ana; 15").asks(
        ana="+deflect energy"
    )


def test_a_stunning_strike_is_once_a_turn_and_does_something_on_a_save():
    fight = monk(5).play("Ana: attack Orc; 15; Ana: add stunning strike; 1; 20").has(orc="reeling")
    fight.play("Ana: attack Orc; 15 15").asks(ana="1d8")


def test_empowered_strikes_are_force():
    monk(6, orc={"immune": ["bludgeoning"]}).play("Ana: attack Orc; 15; Ana: pass; 1").has(orc=96)


def test_a_monks_later_defences():
    monk(10).play("gm: condition Ana poisoned; Ana: end").has(ana="-poisoned")
    monk(14, orc=SCARE).play(f"{ORC_BREATHES}; 2; Ana: disciplined survivor; 8").has(ana="-frightened")
    monk(18).play("Ana: use superior defense; gm: hurt Ana 10 fire").has(ana="95, focus=15")


def test_the_open_hand():
    monk(6, "wholeness of body").play("gm: hurt Ana 30; Ana: use wholeness of body; 5").has(ana=77)
    palm = monk(17, "quivering palm").play("Ana: attack Orc; 15; Ana: add quivering palm; Ana: pass; 1")
    palm.play("Ana: use end the quivering Orc; 20; all 2").has(orc=86, ana="focus=13")


# Ranger and rogue


def test_a_ranger_marks_without_a_slot():
    fight = (
        having("", 17, **{"class": "ranger"}).play("Ana: cast hunters mark Orc").has(ana="hunter's mark=5")
    )
    fight.play("gm: hurt Ana 60").has(ana="concentrating").play("Ana: attack Orc").asks(ana="2d20 adv")


def test_a_rangers_own_defences():
    having("tireless", **WISE).play("Ana: use tireless; 4").has(ana="temp 7")
    having("nature's veil").play("Ana: use natures veil").has(ana="invisible")
    having("superior hunter's defense").play(f"{ORC_HITS}; 8; Ana: superior hunters defense").has(ana=96)
    having("multiattack defense", orc={"attacks": 2}).play(f"{ORC_HITS}; 1; Orc: attack Ana").asks(
        orc="2d20 dis"
    )
    having("feral senses").play("gm: condition Ana blinded; Ana: attack Orc").asks(ana="1d20")


def test_steady_aim():
    having("steady aim").play("Ana: use steady aim; Ana: attack Orc").asks(ana="2d20 adv")
    fight = having("steady aim", attacks=2).play("Ana: attack Orc; 2; Ana: use steady aim; Ana: attack Orc")
    fight.asks(ana="2d20 adv")


@pytest.mark.parametrize(("wis", "face", "gain"), [(6, 1, 1), (6, 2, 1), (6, 5, 3), (14, 1, 3)])
def test_wholeness_of_body_and_tireless_give_at_least_one(wis, face, gain):
    monk = having("wholeness of body", 6, abilities={"wis": wis})
    monk.play(f"gm: hurt Ana 30; Ana: use wholeness of body; {face}").has(ana=70 + gain)
    having("tireless", 10, abilities={"wis": wis}).play(f"Ana: use tireless; {face}").has(ana=f"temp {gain}")


def test_a_cunning_strike_is_a_sneak_attack_with_fewer_dice():
    fight = having("sneak attack, cunning strike", 5, **BOW).play(
        "Ana: attack Orc; 15; Ana: add cunning strike; 1"
    )
    fight.asks(ana="2d6").play("1 1; 10").has(orc="97, prone")


def test_a_devious_knock_out_survives_its_own_damage():
    fight = having("sneak attack, devious strikes", 15, **BOW)
    fight.play('Ana: attack Orc; 15; Ana: add devious strikes as="knock out"; 1; 1 1; 2').has(
        orc="97, unconscious"
    )


def test_a_stroke_of_luck_is_a_twenty():
    having("stroke of luck").play("Ana: attack Orc; 2; Ana: stroke of luck").asks(ana="2d8")
    having("stroke of luck", orc=FIRE).play(f"{ORC_BREATHES}; 2; Ana: stroke of luck; 1").has(ana=90)


def test_a_slowed_monk_makes_both_strikes_of_a_flurry_and_takes_no_action():
    fight = monk(5).play("gm: condition Ana slowed; Ana: use flurry of blows").asks(ana="+attack -dodge")
    fight.play("Ana: attack Orc; 15; Ana: pass; 4; Ana: grapple Orc; 2").has(orc="93, grappled")
    fight.asks(orc="+attack")


def test_a_fleeing_monk_can_strike_with_the_bonus_action_but_not_with_the_action():
    fight = monk(1).play("gm: condition Ana fleeing; Ana: use martial arts; Ana: attack Orc; 15; 4")
    fight.has(orc=93).asks(ana="+dash -attack")
