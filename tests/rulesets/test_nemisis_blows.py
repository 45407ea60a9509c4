"""NEMISIS: attacking, defending, damage, coma and death."""

import pytest

from roundlog.events.vocabulary import Decided

from brawls import MISS, PISTOL, SWORD, bonus, brawl, events, left, owed, turn
from support import asked, fighter, play, refused, sheet

BOXER = {"fighting": {"boxing": 1}}
KARATEKA = {"martial_arts": {"karate": 1}}
BYSTANDER = [sheet("Bo", "gang", speed=1)]  # so that the fight outlasts Thug
DODGED = "Mara: punch Thug; Mara: roll 2; Thug: dodge; Thug: roll 20"


@pytest.mark.parametrize(
    ("mara", "option", "dice"),
    [
        ({}, "punch", [4]),
        ({}, "kick", [4]),
        ({"fighting": {"boxing": 0}}, "punch", [4]),
        (BOXER, "punch", [6]),
        (KARATEKA, "kick", [6]),
        (KARATEKA, "chop", [4]),
        ({}, "twist", [8]),
        ({}, "takedown", [8]),
        ({"weapons": [PISTOL]}, "attack", [6, 6]),
        ({"weapons": [PISTOL]}, "punch", [4]),
    ],
)
def test_each_blow_has_its_damage_dice(log, mara, option, dice):
    fight = brawl(log, mara)
    play(fight, f"Mara: {option} Thug; Mara: roll 15; Thug: take")
    assert asked(fight) == {"mara": dice}


@pytest.mark.parametrize("mara", [{}, {"fighting": {"boxing": 9}}, {"martial_arts": {"karate": 0}}])
def test_only_a_martial_artist_can_chop(log, mara):
    assert "chop" not in asked(brawl(log, mara))["mara"]


def test_attack_needs_a_ready_weapon(log):
    assert "attack" not in asked(brawl(log, {"weapons": [SWORD], "ready": "hands"}))["mara"]


def test_only_foes_can_be_attacked(log):
    fight = brawl(log, others=[sheet("Ana", "crew", speed=1)])
    with refused("illegal_value", "it can be Thug"):
        fight.do("Mara: punch Ana")


@pytest.mark.parametrize(
    ("option", "sword", "boxing", "added"),
    [("attack", 2, 4, 2), ("attack", 8, 0, 5), ("attack", 0, 4, 0), ("punch", 4, 2, 2), ("twist", 0, 7, 5)],
)
def test_an_attack_adds_its_skill_up_to_5(log, option, sword, boxing, added):
    fight = brawl(log, {"weapons": [SWORD], "skills": {"sword": sword}, "fighting": {"boxing": boxing}})
    play(fight, f"Mara: {option} Thug; Mara: roll 10")
    assert bonus(fight) == added


@pytest.mark.parametrize(
    ("weapon", "can_block"),
    [
        (SWORD, True),
        (PISTOL, False),
        (PISTOL | {"blockable": True}, True),
        (SWORD | {"blockable": False}, False),
    ],
)
def test_a_weapon_can_be_blocked_unless_it_is_ranged_or_the_sheet_says_so(log, weapon, can_block):
    fight = brawl(log, {"weapons": [weapon]})
    play(fight, "Mara: attack Thug; Mara: roll 10")
    assert asked(fight) == {"thug": ["block"] * can_block + ["dodge", "take"]}


@pytest.mark.parametrize(
    ("thug", "added"),
    [
        ({}, 0),
        ({"fighting": {"boxing": 2}}, 2),
        ({"fighting": {"boxing": 8}}, 5),
        ({"fighting": {"boxing": 2}, "weapons": [SWORD], "skills": {"sword": 4}}, 4),
        ({"fighting": {"boxing": 4}, "weapons": [SWORD], "skills": {"sword": 2}}, 4),
        ({"fighting": {"boxing": 2}, "weapons": [SWORD], "skills": {"sword": 4}, "ready": "hands"}, 2),
        ({"fighting": {"boxing": 2}, "weapons": [PISTOL], "skills": {"pistol": 4}}, 2),
    ],
)
def test_a_block_adds_the_better_of_hands_and_a_ready_weapon_that_is_not_ranged(log, thug, added):
    fight = brawl(log, {"speed": 20}, thug)
    play(fight, "Mara: punch Thug; Mara: roll 10; Thug: block; Thug: roll 10")
    assert bonus(fight) == added


def test_a_block_costs_nothing(log):
    fight = brawl(log)
    play(fight, "Mara: punch Thug; Mara: roll 10; Thug: block; Thug: roll 15")
    assert (turn(fight), left(fight, "thug")) == ((1, "thug"), (1, 0))


@pytest.mark.parametrize(("dexterity", "added"), [(1, 0), (5, 2), (14, 7)])
def test_a_dodge_adds_half_of_dexterity_rounded_down(log, dexterity, added):
    fight = brawl(log, thug={"dexterity": dexterity})
    play(fight, DODGED)
    assert bonus(fight) == added


@pytest.mark.parametrize(
    ("attack", "defence", "lands"),
    [
        (11, "take", True),
        (10, "take", False),
        (15, "block; Thug: roll 15", False),
        (15, "block; Thug: roll 14", True),
        (15, "dodge; Thug: roll 13", False),
        (15, "dodge; Thug: roll 12", True),
        (5, "block; Thug: roll 4", True),  # far below Defense, which a failed defence gives up
        (5, "dodge; Thug: roll 2", True),
    ],
)
def test_a_defence_wins_ties_and_an_undefended_attack_must_reach_defense(log, attack, defence, lands):
    fight = brawl(log)
    play(fight, f"Mara: punch Thug; Mara: roll {attack}; Thug: {defence}")
    assert (fight.status().phase == "damage") == lands


@pytest.mark.parametrize("dodge", ["Thug: roll 20", "Thug: roll 1; Mara: roll 1"])
def test_a_dodge_costs_the_next_attack_whether_or_not_it_works(log, dodge):
    fight = brawl(log)
    play(fight, f"Mara: punch Thug; Mara: roll 10; Thug: dodge; {dodge}")
    assert turn(fight) == (2, "mara")


def test_each_dodge_is_owed(log):
    fight = brawl(log, {"speed": 10})
    play(fight, f"Mara: pass; Thug: pass; {DODGED}; {DODGED}")
    assert owed(fight, "thug") == 2


@pytest.mark.parametrize(("debt", "whose_turn"), [("carry", (3, "mara")), ("forgive", (2, "thug"))])
def test_a_debt_carries_into_the_next_round_unless_the_house_forgives_it(log, debt, whose_turn):
    fight = brawl(log, {"speed": 4}, options={"dodge_debt": debt})
    play(fight, f"Mara: pass; Thug: pass; {DODGED}; Mara: pass")
    if debt == "carry":
        play(fight, "Mara: pass")
    assert turn(fight) == whose_turn


def attacked_and_dodging(attacker):
    return f"{attacker}: punch Mara; {attacker}: roll 2; Mara: dodge; Mara: roll 20"


@pytest.mark.parametrize("chop", [MISS, "Mara: roll 20; Thug: take; Mara: roll 1"])
def test_a_chop_makes_the_next_dodge_free_hit_or_miss(log, chop):
    fight = brawl(log, KARATEKA)
    play(fight, f"Mara: chop Thug; {chop}; {attacked_and_dodging('Thug')}")
    assert turn(fight) == (2, "mara")


def test_a_chop_makes_only_one_dodge_free(log):
    fight = brawl(log, KARATEKA, others=BYSTANDER)
    play(fight, f"Mara: chop Thug; {MISS}; {attacked_and_dodging('Thug')}; {attacked_and_dodging('Bo')}")
    assert turn(fight) == (2, "thug")


def test_the_free_dodge_lapses_at_your_next_turn(log):
    fight = brawl(log, KARATEKA)
    play(fight, f"Mara: chop Thug; {MISS}; Thug: pass; Mara: pass; {attacked_and_dodging('Thug')}")
    assert turn(fight) == (3, "thug")


@pytest.mark.parametrize(("damage", "hp"), [("1d4+2", 25), ("1d4-9", 30)])
def test_damage_comes_off_hp_and_is_never_below_zero(log, damage, hp):
    fight = brawl(log, {"weapons": [SWORD | {"damage": damage}]})
    play(fight, "Mara: attack Thug; Mara: roll 15; Thug: take; Mara: roll 3")
    assert fighter(fight, "thug").hp == hp


def felled(log, damage, **top):
    """Thug has 3 HP."""
    fight = brawl(log, thug={"hp": 3}, **top)
    play(fight, f"Mara: takedown Thug; Mara: roll 15; Thug: take; Mara: roll {damage}")
    return fight


def test_exactly_zero_is_a_coma_with_no_roll(log):
    fight = felled(log, 3)
    assert (fighter(fight, "thug").status, fight.status().winner) == ("coma", "crew")


@pytest.mark.parametrize(
    ("faces", "house", "status"),
    [("8 8", 0, "coma"), ("1 9", 0, "dead"), ("1 10", 2, "coma"), ("11 1", 2, "dead")],
)
def test_below_zero_is_a_d20_for_each_point_and_any_above_endurance_is_death(log, faces, house, status):
    fight = felled(log, 5, options={"endurance_bonus": house})
    assert asked(fight) == {"thug": [20, 20]}
    play(fight, f"Thug: roll {faces}")
    assert (fighter(fight, "thug").status, fight.status().winner) == (status, "crew")


@pytest.mark.parametrize("care", ["", "gm: stabilise Thug"])
def test_a_fighter_in_a_coma_cannot_defend_and_rolls_only_for_the_new_blow(log, care):
    fight = felled(log, 6, others=BYSTANDER)
    play(fight, f"Thug: roll 1 1 1; {care}; Bo: pass; Mara: kick Thug; Mara: roll 11")
    assert (events(fight, Decided)[-1].option, events(fight, Decided)[-1].automatic) == ("take", "only")
    play(fight, "Mara: roll 2")
    assert (asked(fight), fighter(fight, "thug").status) == ({"thug": [20, 20]}, "coma")


def test_the_defense_of_a_fighter_in_a_coma_must_still_be_reached(log):
    fight = felled(log, 3, others=BYSTANDER)
    play(fight, "Bo: pass; Mara: kick Thug; Mara: roll 10")
    assert turn(fight) == (2, "bo")


def test_the_dead_cannot_be_attacked(log):
    fight = felled(log, 4, others=BYSTANDER)
    play(fight, "Thug: roll 20; Bo: pass")
    with refused("illegal_value", "it can be Bo"):
        fight.do("Mara: kick Thug")


def test_the_gms_damage_calls_for_endurance_too_and_never_for_more_than_1000_dice(log):
    fight = brawl(log)
    play(fight, "gm: hurt Thug 5000")
    assert asked(fight) == {"thug": [20] * 1000}


@pytest.mark.parametrize(("word", "status"), [("stabilise", "stable"), ("kill", "dead")])
def test_the_gm_says_whether_help_comes_in_time(log, word, status):
    fight = felled(log, 3)
    play(fight, f"gm: {word} Thug")
    assert fighter(fight, "thug").status == status


def test_a_fighter_healed_out_of_a_coma_acts_from_the_next_round(log):
    fight = felled(log, 3, others=BYSTANDER)
    play(fight, "gm: heal Thug 2; Bo: pass; Mara: pass")
    assert turn(fight) == (2, "thug")
