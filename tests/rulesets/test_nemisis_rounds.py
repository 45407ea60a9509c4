"""NEMISIS: the sheet, the order, attacks in a round, and surprise."""

import pytest

from roundlog.events.vocabulary import PhaseEntered, TurnStarted

from brawls import HOLD, MISS, PISTOL, SWORD, brawl, conditions, events, left, owed, turn
from support import asked, fighter, play, refused, sheet

FENCER = {"weapons": [SWORD], "skills": {"sword": 3}}


@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"speed": 0}, "Mara, speed"),
        ({"hp": 0}, "Mara, hp"),
        ({"weapons": [SWORD], "ready": "axe"}, "must be one of sword, hands"),
        ({"weapons": [SWORD, SWORD]}, "a name of its own"),
        ({"weapons": [SWORD | {"name": "Hands"}]}, 'none can be "hands"'),
        ({"weapons": [SWORD | {"damage": "lots"}]}, "Mara, weapons 1, damage"),
    ],
)
def test_a_sheet_that_breaks_the_rules_is_refused(log, fields, saying):
    with refused("bad_fight_file", saying):
        brawl(log, fields)


def test_a_round_is_ten_seconds(log):
    fight = brawl(log)
    play(fight, "Mara: pass; Thug: pass; Mara: pass; Thug: pass")
    assert (fight.status().round, fight.status().seconds) == (3, 20)


@pytest.mark.parametrize(
    ("thug", "first"),
    [
        ({"speed": 9}, "mara"),
        ({"speed": 11}, "thug"),
        ({"fighting": {"boxing": 9}}, "thug"),  # 2 + 9: the skill is not capped at 5 here
        ({"fighting": {"boxing": 5}, "martial_arts": {"judo": 5}}, "mara"),  # the best, not the sum
        ({"weapons": [SWORD], "skills": {"sword": 9}}, "thug"),
        ({"weapons": [SWORD], "skills": {"sword": 9}, "ready": "hands"}, "mara"),
        ({"weapons": [SWORD], "fighting": {"boxing": 9}}, "mara"),
        ({"weapons": [PISTOL, SWORD], "skills": {"sword": 9}}, "mara"),  # the first weapon is the ready one
        ({"weapons": [SWORD | {"skill": ["axes", "blades"]}], "skills": {"axes": 1, "blades": 9}}, "thug"),
        ({"weapons": [SWORD | {"skill": "blades"}], "skills": {"sword": 9}}, "mara"),
    ],
)
def test_order_is_speed_plus_the_ready_skill(log, thug, first):
    assert brawl(log, {"speed": 10}, thug).status().order[0] == first


def test_tied_groups_roll_together_and_a_roll_ranks_only_within_its_group(log):
    fight = brawl(log, others=[sheet("Ana", "crew", speed=3), sheet("Bo", "gang", speed=2)])
    assert asked(fight) == {"mara": [20], "thug": [20], "ana": [20], "bo": [20]}
    play(fight, "Bo: roll 20; Mara: roll 1; Thug: roll 19; Ana: roll 2")
    assert fight.status().order == ("ana", "mara", "bo", "thug")


def test_only_those_who_tie_again_roll_again(log):
    fight = brawl(log, thug={"speed": 3}, others=[sheet("Ana", "crew")])
    play(fight, "Mara: roll 7; Thug: roll 7; Ana: roll 8")
    assert asked(fight) == {"mara": [20], "thug": [20]}
    play(fight, "Mara: roll 19; Thug: roll 20")
    assert fight.status().order == ("ana", "thug", "mara")


def test_a_tie_is_rolled_afresh_each_round(log):
    fight = brawl(log, thug={"speed": 3})
    play(fight, "Mara: roll 9; Thug: roll 2; Mara: pass; Thug: pass; Mara: roll 2; Thug: roll 9")
    assert turn(fight) == (2, "thug")


@pytest.mark.parametrize(
    ("speed", "attacks"), [(1, 1), (3, 1), (4, 2), (6, 2), (7, 3), (9, 3), (10, 4), (30, 4)]
)
def test_speed_gives_the_base_attacks(log, speed, attacks):
    assert left(brawl(log, {"speed": speed}), "mara") == (attacks, 0)


@pytest.mark.parametrize(("level", "bonus"), [(2, 0), (3, 1), (5, 1), (6, 2), (8, 2), (9, 3), (15, 3)])
def test_the_ready_skill_gives_a_bonus_attack_at_3_6_and_9(log, level, bonus):
    assert left(brawl(log, {"weapons": [SWORD], "skills": {"sword": level}}), "mara") == (1, bonus)


def test_two_skills_at_one_level_give_one_bonus_attack(log):
    assert left(brawl(log, {"fighting": {"boxing": 3}, "martial_arts": {"karate": 3}}), "mara") == (1, 1)


@pytest.mark.parametrize(
    ("mara", "lines", "remaining"),
    [
        (FENCER, f"Mara: attack Thug; {MISS}", (1, 0)),
        (FENCER, "Mara: pass", (1, 0)),
        (FENCER, f"Mara: punch Thug; {MISS}", (0, 1)),
        (FENCER, "Mara: move 5", (0, 1)),
        ({"fighting": {"boxing": 3}}, f"Mara: punch Thug; {MISS}", (1, 0)),
        ({"fighting": {"boxing": 3}}, "Mara: act shouts", (0, 1)),
    ],
)
def test_whatever_may_use_a_bonus_attack_uses_one_first(log, mara, lines, remaining):
    fight = brawl(log, mara)
    play(fight, lines)
    assert left(fight, "mara") == remaining


def test_a_weapons_bonus_attack_buys_only_an_attack_with_it(log):
    fight = brawl(log, FENCER)
    play(fight, "Mara: move 5; Thug: pass")
    assert asked(fight) == {"mara": ["attack", "pass", "plan", "delay", "wait"]}


def test_a_bonus_attack_for_hands_buys_a_manoeuvre_or_an_escape(log):
    fight = brawl(log, {"fighting": {"boxing": 3}})
    play(fight, "Mara: move 5; Thug: hold Mara; Thug: roll 15; Mara: take")
    assert asked(fight) == {
        "mara": ["punch", "kick", "twist", "takedown", "hold", "escape", "pass", "delay", "wait"]
    }
    play(fight, "Mara: escape")
    assert left(fight, "mara") == (0, 0)


def test_turns_go_down_the_order_until_nobody_has_an_attack(log):
    fight = brawl(log, {"speed": 7}, others=[sheet("Ana", "crew", speed=4)])
    play(fight, "Mara: pass; Ana: pass; Thug: pass; Mara: pass; Ana: pass; Mara: pass")
    assert turn(fight) == (2, "mara")


def test_the_fallen_are_passed_over(log):
    fight = brawl(log, thug={"hp": 1}, others=[sheet("Bo", "gang", speed=1)])
    play(fight, "Mara: punch Thug; Mara: roll 15; Thug: take; Mara: roll 1; Bo: pass; Mara: pass")
    assert [started.fighter for started in events(fight, TurnStarted)] == ["mara", "bo", "mara", "bo"]


def test_a_skipped_turn_spends_a_bonus_attack_first_and_pays_one_debt(log):
    fight = brawl(log, {"speed": 9}, FENCER)
    play(fight, "Mara: punch Thug; Mara: roll 2; Thug: dodge; Thug: roll 9")
    assert (turn(fight), left(fight, "thug"), owed(fight, "thug")) == ((1, "mara"), (1, 0), 0)


def test_the_phases_of_a_hit_a_miss_and_an_action(log):
    fight = brawl(log, {"speed": 4})
    play(fight, "Mara: kick Thug; Mara: roll 15; Thug: take; Mara: roll 1")
    play(fight, "Thug: kick Mara; Thug: roll 1; Mara: take; Mara: move 1")
    assert " ".join(entered.phase for entered in events(fight, PhaseEntered)) == (
        "initiative attack defend damage repeat attack defend repeat attack repeat initiative attack"
    )


def test_a_newcomer_can_be_attacked_at_once_and_acts_from_the_next_round(log):
    fight = brawl(log, thug={"speed": 1})
    play(fight, "gm: copy Thug; gm: edit thug-2 speed=9; Mara: punch Thug 2; Mara: roll 1; Thug 2: take")
    play(fight, "Thug: pass")
    assert turn(fight) == (2, "thug-2")


def test_surprise_must_name_a_side(log):
    with refused("bad_fight_file", "must be one of crew, gang"):
        brawl(log, surprise="police")


def test_an_ambusher_gets_one_attack_manoeuvre_or_pass_in_round_0(log):
    fight = brawl(log, FENCER | {"speed": 10, "powers": ["flight"]}, surprise="crew")
    assert turn(fight) == (0, "mara")
    assert asked(fight) == {"mara": ["attack", "punch", "kick", "twist", "takedown", "hold", "pass", "wait"]}
    play(fight, "Mara: pass")
    assert (turn(fight), left(fight, "mara")) == ((1, "mara"), (4, 1))


@pytest.mark.parametrize(("face", "phase"), [(11, "damage"), (10, "attack")])
def test_the_surprised_can_only_take_it_and_their_defense_still_counts(log, face, phase):
    fight = brawl(log, surprise="gang")
    play(fight, f"Thug: punch Mara; Thug: roll {face}")
    assert (fight.status().phase, list(asked(fight))) == (phase, ["thug"])


def test_shots_stay_spent_after_the_surprise(log):
    fight = brawl(log, {"weapons": [PISTOL]}, surprise="crew")
    play(fight, "Mara: attack Thug; Mara: roll 1")
    assert (turn(fight), fighter(fight, "mara").gauges["pistol shots"]) == ((1, "mara"), 1)


def test_holds_last_after_the_surprise(log):
    fight = brawl(log, surprise="crew")
    play(fight, HOLD.removesuffix("; Thug: take"))
    assert (turn(fight), conditions(fight, "thug")) == ((1, "mara"), ["held by Mara"])


def test_ambushers_keep_their_order_and_go_first_in_round_1_only(log):
    fight = brawl(log, others=[sheet("Bo", "gang", speed=2), sheet("Ana", "crew")], surprise="gang")
    assert asked(fight) == {"thug": [20], "bo": [20]}
    play(fight, "Thug: roll 3; Bo: roll 4; Bo: pass; Thug: pass")
    assert asked(fight) == {"mara": [20], "ana": [20]}
    play(fight, "Mara: roll 3; Ana: roll 4")
    assert fight.status().order == ("bo", "thug", "ana", "mara")
    play(fight, "Bo: pass; Thug: pass; Ana: pass; Mara: pass")
    play(fight, "Mara: roll 2; Ana: roll 1; Thug: roll 2; Bo: roll 1")
    assert fight.status().order == ("mara", "ana", "thug", "bo")
