"""NEMISIS: holds, pins and escapes."""

import pytest

from brawls import HOLD, SWORD, bonus, brawl, conditions, left, owed, turn
from support import asked, fighter, play, refused, sheet

WRESTLER = {"fighting": {"wrestling": 1}}
PIN = f"{HOLD}; Thug: pass; Mara: hold Thug; Mara: roll 19; Thug: take"
BO = sheet("Bo", "gang", speed=1)


def test_a_hold_does_no_damage(log):
    fight = brawl(log)
    play(fight, HOLD)
    assert (conditions(fight, "thug"), fighter(fight, "thug").hp) == (["held by Mara"], 30)
    assert turn(fight) == (1, "thug")


@pytest.mark.parametrize("miss", ["roll 10; Thug: take", "roll 14; Thug: block; Thug: roll 14"])
def test_a_hold_must_land_like_any_attack(log, miss):
    fight = brawl(log)
    play(fight, f"Mara: hold Thug; Mara: {miss}")
    assert conditions(fight, "thug") == []


def test_a_second_hold_is_a_pin_which_cannot_be_escaped_or_bettered(log):
    fight = brawl(log)
    play(fight, PIN)
    assert conditions(fight, "thug") == ["pinned by Mara"]
    assert "escape" not in asked(fight)["thug"]
    play(fight, "Thug: pass")
    assert "hold" not in asked(fight)["mara"]


def test_a_failed_pin_leaves_the_hold(log):
    fight = brawl(log)
    play(fight, f"{HOLD}; Thug: pass; Mara: hold Thug; Mara: roll 1; Thug: take")
    assert conditions(fight, "thug") == ["held by Mara"]


def test_you_hold_one_foe_at_a_time(log):
    fight = brawl(log, others=[BO])
    play(fight, f"{HOLD}; Thug: pass; Bo: pass")
    with refused("illegal_value", "it can be Thug"):
        fight.do("Mara: hold Bo")


def test_a_foe_is_held_by_one_fighter_at_a_time(log):
    fight = brawl(log, others=[sheet("Ana", "crew", speed=1)])
    play(fight, f"{HOLD}; Thug: pass")
    assert "hold" not in asked(fight)["ana"]


def test_only_a_foe_who_is_up_can_be_held(log):
    fight = brawl(log, others=[BO])
    play(fight, "gm: hurt Thug 30")
    with refused("illegal_value", "it can be Bo"):
        fight.do("Mara: hold Thug")


@pytest.mark.parametrize(("mara", "can_toss"), [(WRESTLER, True), ({}, False)])
def test_a_toss_needs_training_and_a_hold(log, mara, can_toss):
    fight = brawl(log, mara)
    assert "toss" not in asked(fight)["mara"]
    play(fight, f"{HOLD}; Thug: pass")
    assert ("toss" in asked(fight)["mara"]) == can_toss


def test_only_the_held_foe_can_be_tossed(log):
    fight = brawl(log, WRESTLER, others=[BO])
    play(fight, f"{HOLD}; Thug: pass; Bo: pass")
    with refused("illegal_value", "it can be Thug"):
        fight.do("Mara: toss Bo")


def test_a_toss_does_1d8_and_the_hold_goes_on(log):
    fight = brawl(log, WRESTLER)
    play(fight, f"{HOLD}; Thug: pass; Mara: toss Thug; Mara: roll 15")
    assert bonus(fight) == 1
    play(fight, "Thug: take; Mara: roll 8")
    assert (fighter(fight, "thug").hp, conditions(fight, "thug")) == (22, ["held by Mara"])


@pytest.mark.parametrize(
    ("option", "added", "damage"),
    [("toss", 4, 6), ("twist", 4, 6), ("takedown", 4, 3), ("punch", 4, 3), ("attack", 0, 3)],
)
def test_a_pin_adds_3_to_manoeuvres_and_doubles_a_toss_or_twist(log, option, added, damage):
    fight = brawl(log, WRESTLER | {"weapons": [SWORD]})
    play(fight, f"{PIN}; Thug: pass; Mara: {option} Thug; Mara: roll 15")
    assert bonus(fight) == added
    play(fight, "Thug: take; Mara: roll 3")
    assert fighter(fight, "thug").hp == 30 - damage


def test_a_pin_helps_only_the_pinner_and_only_against_the_pinned(log):
    fight = brawl(log, others=[BO])
    play(fight, f"{HOLD}; Thug: pass; Bo: pass; {HOLD}; Thug: twist Mara; Thug: roll 1")
    assert bonus(fight) == 0
    play(fight, "Mara: take; Bo: pass; Mara: twist Bo; Mara: roll 15")
    assert bonus(fight) == 0
    play(fight, "Bo: take; Mara: roll 3")
    assert fighter(fight, "bo").hp == 7


def test_the_pinned_attack_and_defend_as_usual(log):
    fight = brawl(log, thug={"weapons": [SWORD]})
    play(fight, PIN)
    assert {"attack", "punch", "kick", "twist", "takedown", "hold"} < set(asked(fight)["thug"])
    play(fight, "Thug: pass; Mara: punch Thug; Mara: roll 5")
    assert asked(fight) == {"thug": ["block", "dodge", "take"]}


@pytest.mark.parametrize(("face", "after"), [(17, []), (16, ["held by Mara"])])
def test_an_escape_takes_off_the_holders_whole_skill_and_must_reach_the_hold(log, face, after):
    fight = brawl(log, {"fighting": {"wrestling": 8}})
    play(fight, "Mara: hold Thug; Mara: roll 6; Thug: take")  # 6 + 5 makes 11
    play(fight, f"Thug: escape; Thug: roll {face}")
    assert bonus(fight) == 2 - 8
    assert (conditions(fight, "thug"), left(fight, "thug"), owed(fight, "thug")) == (after, (0, 0), 0)


def test_there_is_no_escape_without_a_hold(log):
    assert not {"escape", "release"} & set(asked(brawl(log))["mara"])


def test_neither_holder_nor_held_can_move(log):
    fight = brawl(log)
    play(fight, HOLD)
    assert "move" not in asked(fight)["thug"]
    play(fight, "Thug: pass")
    assert "move" not in asked(fight)["mara"]


def test_releasing_is_free(log):
    fight = brawl(log)
    play(fight, f"{PIN}; Thug: pass; Mara: release")
    assert (conditions(fight, "thug"), left(fight, "mara")) == ([], (1, 0))
    assert "move" in asked(fight)["mara"]


@pytest.mark.parametrize(("defence", "after"), [("dodge", []), ("block", ["held by Mara"])])
def test_dodging_ends_your_hold_and_blocking_does_not(log, defence, after):
    fight = brawl(log)
    play(fight, f"{HOLD}; Thug: punch Mara; Thug: roll 2; Mara: {defence}; Mara: roll 20")
    assert conditions(fight, "thug") == after


def test_even_a_chops_free_dodge_ends_your_hold(log):
    fight = brawl(log, {"martial_arts": {"karate": 1}})
    play(fight, f"{HOLD}; Thug: pass; Mara: chop Thug; Mara: roll 1; Thug: take")
    play(fight, "Thug: punch Mara; Thug: roll 2; Mara: dodge; Mara: roll 20")
    assert (conditions(fight, "thug"), turn(fight)) == ([], (3, "mara"))


def test_the_held_do_not_get_free_by_dodging(log):
    fight = brawl(log)
    play(fight, f"{HOLD}; Thug: pass; Mara: punch Thug; Mara: roll 2; Thug: dodge; Thug: roll 20")
    assert conditions(fight, "thug") == ["held by Mara"]


@pytest.mark.parametrize("word", ["hurt Mara 30", "hurt Thug 30", "remove Mara", "side Thug crew"])
def test_a_hold_ends_when_either_falls_leaves_or_changes_sides(log, word):
    fight = brawl(log, others=[BO, sheet("Ana", "crew", speed=4)])
    play(fight, f"Ana: pass; {HOLD}; gm: {word}")
    assert conditions(fight, "thug") == []


def test_the_gm_breaks_a_hold_by_clearing_it_and_a_new_one_starts_afresh(log):
    fight = brawl(log)
    play(fight, f'{HOLD}; gm: clear Thug "held by Mara"')
    assert "move" in asked(fight)["thug"] and "escape" not in asked(fight)["thug"]
    play(fight, "Thug: pass; Mara: hold Thug; Mara: roll 11; Thug: take")
    assert conditions(fight, "thug") == ["held by Mara"]
    play(fight, "Thug: escape; Thug: roll 9")
    assert conditions(fight, "thug") == []
