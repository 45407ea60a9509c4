"""NEMISIS: aiming, ammunition, moving, changing weapons and other actions."""

import pytest

from brawls import MISS, PISTOL, SWORD, bonus, brawl, left, turn
from support import asked, fighter, play, refused

ARMED = {"speed": 4, "weapons": [PISTOL | {"shots": 6}, SWORD]}  # two attacks
SHOOT = f"Mara: attack Thug; {MISS}"


def shots(fight):
    return fighter(fight, "mara").gauges["pistol shots"]


def test_aim_needs_a_ready_weapon(log):
    assert "aim" not in asked(brawl(log, ARMED | {"ready": "hands"}))["mara"]


def test_aim_adds_3_to_the_first_attack_of_the_next_round_alone(log):
    fight, added = brawl(log, ARMED), []
    for before in ("Mara: aim; Thug: pass", "", "Thug: pass"):
        play(fight, f"{before}; {SHOOT}")
        added.append(bonus(fight))
    assert added == [0, 3, 0]


def test_aim_comes_on_top_of_the_skill_limit(log):
    fight = brawl(log, {"weapons": [PISTOL], "skills": {"pistol": 5}})
    play(fight, f"Mara: aim; Thug: pass; Mara: pass; {SHOOT}")
    assert bonus(fight) == 8


def test_aim_does_not_stack(log):
    fight = brawl(log, ARMED)
    play(fight, f"Mara: aim; Thug: pass; Mara: aim; {SHOOT}")
    assert bonus(fight) == 3


def test_aim_is_not_for_a_punch_and_a_punch_does_not_spend_it(log):
    fight = brawl(log, ARMED)
    play(fight, f"Mara: aim; Thug: pass; Mara: pass; Mara: punch Thug; {MISS}")
    assert bonus(fight) == 0
    play(fight, f"Thug: pass; {SHOOT}")
    assert bonus(fight) == 3


def test_aiming_again_keeps_this_rounds_aim(log):
    fight = brawl(log, ARMED)
    play(fight, f"Mara: aim; Thug: pass; Mara: pass; Mara: aim; Thug: pass; {SHOOT}")
    assert bonus(fight) == 3
    play(fight, SHOOT)
    assert (turn(fight)[0], bonus(fight)) == (3, 3)


@pytest.mark.parametrize(
    "between",
    [
        "Mara: pass; Mara: pass; Thug: pass; Mara: pass",  # a whole round goes by
        "Mara: ready sword; Mara: ready pistol; Thug: pass",
        "Mara: plan sword; Mara: pass",
        "gm: edit Mara ready=sword; Mara: pass",
    ],
)
def test_aim_is_lost_with_time_or_when_what_is_ready_changes(log, between):
    fight = brawl(log, ARMED)
    play(fight, f"Mara: aim; Thug: pass; {between}; {SHOOT}")
    assert bonus(fight) == 0


def test_planning_the_same_weapon_keeps_the_aim(log):
    fight = brawl(log, ARMED)
    play(fight, f"Mara: aim; Thug: pass; Mara: plan pistol; Mara: pass; {SHOOT}")
    assert bonus(fight) == 3


def test_a_shot_is_used_hit_or_miss_and_an_empty_weapon_cannot_attack(log):
    fight = brawl(log, {"weapons": [PISTOL]})
    play(
        fight,
        f"{SHOOT}; Thug: pass; Mara: attack Thug; Mara: roll 20; Thug: take; Mara: roll 1 1; Thug: pass",
    )
    assert shots(fight) == 0
    assert "attack" not in asked(fight)["mara"]


@pytest.mark.parametrize("weapon", [PISTOL, SWORD])
def test_a_full_weapon_or_one_without_shots_is_not_reloaded(log, weapon):
    assert "reload" not in asked(brawl(log, {"weapons": [weapon]}))["mara"]


def test_with_skill_a_reload_is_one_attack_at_any_time(log):
    fight = brawl(log, {"speed": 7, "weapons": [PISTOL], "skills": {"pistol": 1}})
    play(fight, f"{SHOOT}; Thug: pass; Mara: reload")
    assert (shots(fight), left(fight, "mara")) == (2, (1, 0))


def test_without_skill_a_reload_takes_a_whole_round(log):
    fight = brawl(log, ARMED)
    play(fight, f"{SHOOT}; Thug: pass")
    assert "reload" not in asked(fight)["mara"]
    play(fight, "Mara: pass; Mara: reload")
    assert (shots(fight), left(fight, "mara")) == (6, (0, 0))


def test_a_turn_skipped_for_a_dodge_spoils_an_unskilled_reload(log):
    fight = brawl(log, ARMED, {"speed": 7})
    play(fight, f"Thug: pass; {SHOOT}; Thug: pass; Mara: pass; Thug: pass")
    play(fight, "Thug: punch Mara; Thug: roll 2; Mara: dodge; Mara: roll 20; Thug: pass")
    assert turn(fight) == (2, "mara")
    assert "reload" not in asked(fight)["mara"]


def test_each_weapon_keeps_its_shots_while_it_is_put_away(log):
    fight = brawl(log, ARMED)
    play(fight, f"{SHOOT}; Thug: pass; Mara: ready sword; Mara: ready pistol")
    assert shots(fight) == 5


def test_a_move_is_from_1_foot_to_3_for_each_point_of_speed(log):
    fight = brawl(log, {"speed": 4})
    for feet in (0, 13):
        with refused("illegal_value", "1 to 12"):
            fight.do(f"Mara: move {feet}")
    assert "Mara moves 12 ft" in play(fight, "Mara: move 12")
    assert left(fight, "mara") == (1, 0)


def test_ready_switches_now_and_drops_this_rounds_bonus_attacks(log):
    fight = brawl(log, ARMED | {"skills": {"pistol": 6, "sword": 3}})
    play(fight, "Mara: ready sword")
    assert left(fight, "mara") == (1, 0)
    play(fight, "Thug: pass; Mara: attack Thug; Mara: roll 20; Thug: take")
    assert asked(fight) == {"mara": [8]}
    play(fight, "Mara: roll 1")
    assert left(fight, "mara") == (2, 1)


def test_ready_needs_something_else_to_ready(log):
    assert not {"ready", "plan"} & set(asked(brawl(log))["mara"])
    with refused("illegal_value", "sword or hands"):
        brawl(log, ARMED).do("Mara: ready pistol")


SWORDSMAN = {"speed": 1, "weapons": [PISTOL, SWORD], "skills": {"sword": 3}}


def test_a_plan_is_free_and_sets_next_rounds_order_and_bonus(log):
    fight = brawl(log, SWORDSMAN)
    play(fight, "Thug: pass; Mara: plan sword")
    assert (turn(fight), left(fight, "mara")) == ((1, "mara"), (1, 0))
    play(fight, "Mara: attack Thug; Mara: roll 20; Thug: take; Mara: roll 1 1")  # still the pistol
    assert (turn(fight), left(fight, "mara")) == ((2, "mara"), (1, 1))


@pytest.mark.parametrize("then", ["Mara: plan hands; Mara: pass", "Mara: ready hands"])
def test_a_later_plan_or_a_ready_cancels_a_plan(log, then):
    fight = brawl(log, SWORDSMAN)
    play(fight, f"Thug: pass; Mara: plan sword; {then}; Thug: pass")
    assert "attack" not in asked(fight)["mara"]


def test_the_gm_can_knock_away_a_weapon_that_was_readied_in_the_fight(log):
    fight = brawl(log, ARMED)
    play(fight, "Mara: ready sword; Thug: pass; gm: edit Mara dexterity=1")
    assert "attack" in asked(fight)["mara"]
    play(fight, "gm: edit Mara ready=hands")
    assert "attack" not in asked(fight)["mara"]


def test_a_plan_goes_with_a_weapon_that_the_gm_takes_away(log):
    fight = brawl(log, ARMED)
    play(
        fight, "Mara: ready hands; Thug: pass; Mara: plan sword; gm: edit Mara weapons.sword=none; Mara: pass"
    )
    assert turn(fight) == (2, "mara")
    assert "attack" not in asked(fight)["mara"]


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("power flight", "Mara uses flight"),
        ('act "bars the door"', "Mara acts: bars the door"),
        ("pass", "Mara passes"),
    ],
)
def test_a_power_or_any_other_action_is_logged_and_costs_an_attack(log, line, told):
    fight = brawl(log, {"speed": 4, "powers": ["flight"]})
    assert told in play(fight, f"Mara: {line}")
    assert left(fight, "mara") == (1, 0)


def test_only_the_powers_on_the_sheet_can_be_used(log):
    assert "power" not in asked(brawl(log))["mara"]
    with refused("illegal_value", "it can be flight"):
        brawl(log, {"powers": ["flight"]}).do("Mara: power telepathy")
