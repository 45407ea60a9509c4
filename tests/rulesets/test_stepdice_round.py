"""Step dice: declarations, Combat Rolls and the simultaneous round."""

import pytest

from roundlog import Seat

from support import asked, fighter, play, refused

AXE = {"weapon": {"name": "axe", "die": "d6", "two_handed": True}}
SPEAR = {"weapon": {"name": "spear", "die": "d6", "reach": 1}}
DAGGER = {"name": "dagger", "die": "d4"}
BOTH_ATTACK = "Ada: attack Ulf; Ulf: attack Ada"


# Declarations


def test_declarations_come_in_any_order_and_are_sealed_until_the_last(melee):
    fight, ada = melee(), Seat("Ann", "player", frozenset({"ada"}))
    assert asked(fight) == {"ada": ["attack", "pass", "act"], "ulf": ["attack", "pass", "act"]}
    play(fight, "Ulf: attack Ada defensive")
    assert "defensive" not in repr(list(fight.entries(viewer=ada)))
    play(fight, "Ada: pass")
    assert "defensive" in repr(list(fight.entries(viewer=ada)))


def test_a_round_in_which_everyone_passes_has_no_rolls(melee):
    fight = melee()
    play(fight, "Ada: pass; Ulf: pass")
    assert (fight.status().round, fight.status().phase) == (2, "initiative")


@pytest.mark.parametrize(
    "line",
    [
        "attack Pip",
        "attack Ulf aggressive defensive",
        "attack Ulf charge",
        "attack Ulf bash",
        "attack Ulf assist=Ada",
        "attack Ulf assist=Ulf",
    ],
)
def test_what_a_fighter_with_only_a_sword_cannot_declare(melee, line):
    with refused("illegal_value"):
        play(melee(pip={}), f"Ada: {line}")


def test_a_charge_is_for_a_foe_not_attacked_last_round(melee):
    fight = melee(ada=AXE, wat={})
    miss = "Ulf: pass; Wat: pass; Ada: roll 2"
    play(fight, f"Ada: attack Ulf; {miss}")
    with refused("illegal_value", "Charge is not allowed"):
        play(fight, "Ada: attack Ulf charge")
    play(fight, f"Ada: attack Wat charge; {miss}; Ada: attack Ulf charge; {miss}")
    play(fight, f"Ada: pass; Ulf: pass; Wat: pass; Ada: attack Ulf charge; {miss}")
    assert fight.status().round == 6


# Combat Rolls


@pytest.mark.parametrize(
    ("ada", "stance", "die"),
    [
        ({"class": "traveler"}, "", 4),
        ({"class": "fighting-man"}, "", 6),
        ({"class": None, "combat": "d10"}, "", 10),
        ({"class": "traveler", "combat": "d8"}, "", 8),
        ({}, "defensive", 6),
        ({}, "aggressive", 8),
        ({"level": 2}, "", 8),
        ({"level": 5}, "", 8),
        ({"level": 2}, "aggressive", 10),
        ({"combat": "d12", "level": 2}, "aggressive", 12),
    ],
)
def test_the_combat_die_goes_up_for_aggression_and_for_a_higher_level(melee, ada, stance, die):
    fight = melee(ada=ada)
    play(fight, f"Ada: attack Ulf {stance}; Ulf: attack Ada")
    assert asked(fight) == {"ada": [die], "ulf": [6]}


def test_house_rule_a_step_for_each_level(melee):
    fight = melee(ada={"level": 3}, options={"level_steps": "each"})
    play(fight, BOTH_ATTACK)
    assert asked(fight) == {"ada": [10], "ulf": [6]}


def test_an_attack_succeeds_on_four(melee):
    fight = melee()
    play(fight, f"{BOTH_ATTACK}; Ada: roll 3; Ulf: roll 4; Ulf: roll 5")
    assert (fighter(fight, "ada").hp, fighter(fight, "ulf").hp, fight.status().round) == (5, 10, 2)


def test_two_handed_attackers_reroll_a_one_in_file_order_and_only_once(melee):
    fight = melee(ada=AXE, ulf=AXE, pip={})
    play(fight, f"{BOTH_ATTACK}; Pip: attack Ulf; Ulf: roll 1; Ada: roll 1; Pip: roll 1")
    assert asked(fight) == {"ada": ["reroll", "keep"]}
    play(fight, "Ada: reroll; Ada: roll 1")
    assert asked(fight) == {"ulf": ["reroll", "keep"]}
    play(fight, "Ulf: keep")
    assert fight.status().round == 2


@pytest.mark.parametrize(
    ("rule", "combat", "highest"),
    [("one", "d8", 1), ("scaled", "d4", 1), ("scaled", "d6", 2), ("scaled", "d8", 3), ("scaled", "d12", 3)],
)
def test_house_rule_the_reroll_scales_with_the_combat_die(melee, rule, combat, highest):
    for face in (highest, highest + 1):
        fight = melee(ada=AXE | {"combat": combat}, options={"two_handed_reroll": rule})
        play(fight, f"Ada: attack Ulf; Ulf: pass; Ada: roll {face}")
        assert ("reroll" in asked(fight)["ada"]) == (face == highest)


def test_a_longer_weapon_succeeds_on_a_match_whomever_the_target_attacked(melee):
    fight = melee(ada=SPEAR, pip={})
    play(fight, "Ada: attack Ulf; Ulf: attack Pip; Pip: pass; Ada: roll 2; Ulf: roll 2; Ada: roll 3")
    assert (fighter(fight, "ulf").hp, fight.status().round) == (7, 2)


@pytest.mark.parametrize(
    ("ulf", "lines"),
    [
        ({}, f"{BOTH_ATTACK}; Ada: roll 3; Ulf: roll 2"),
        (SPEAR, f"{BOTH_ATTACK}; Ada: roll 2; Ulf: roll 2"),
        ({}, "Ada: attack Ulf; Ulf: pass; Ada: roll 2"),
        ({}, f"Ada: pass; Ulf: pass; {BOTH_ATTACK}; Ada: roll 2; Ulf: roll 2"),
    ],
    ids=["no match", "equal reach", "no roll to match", "round 2"],
)
def test_a_longer_weapon_does_not_help_otherwise(melee, ulf, lines):
    fight = melee(ada=SPEAR, ulf=ulf)
    play(fight, lines)
    assert fight.status().phase == "initiative"


@pytest.mark.parametrize(
    ("rule", "move", "phase"),
    [(False, "charge", "initiative"), (True, "charge", "damage"), (True, "", "initiative")],
)
def test_house_rule_a_charge_succeeds_on_a_match(melee, rule, move, phase):
    fight = melee(ada=AXE, options={"charge_matches": rule})
    play(fight, f"Ada: attack Ulf {move}; Ulf: attack Ada; Ada: roll 3; Ulf: roll 3")
    assert fight.status().phase == phase


# The round


def test_the_beaten_strike_and_are_struck_until_the_round_ends(melee):
    fight = melee(ulf={"hp": 2}, pip={})
    play(fight, f"{BOTH_ATTACK}; Pip: attack Ulf; Pip: roll 4; Ulf: roll 4; Ada: roll 4; Ada: roll 5")
    assert (fighter(fight, "ulf").hp, fighter(fight, "ulf").status) == (-3, "up")
    play(fight, "Ulf: roll 6; Pip: roll 1")
    assert (fighter(fight, "ada").hp, fighter(fight, "ulf").hp, fighter(fight, "ulf").status) == (
        4,
        -4,
        "out",
    )
    assert fight.status().winner == "north"


def test_each_attack_is_told_once_and_passes_through_the_phases(melee):
    fight = melee(pip={})
    play(fight, f"{BOTH_ATTACK}; Pip: attack Ulf; Ada: roll 4; Ulf: roll 4")
    events = [e for line in ("Pip: roll 1", "Ada: roll 1", "Ulf: roll 1") for e in fight.do(line).events]
    assert [(e.attacker, e.hit) for e in events if hasattr(e, "hit")] == [
        ("pip", False),
        ("ada", True),
        ("ulf", True),
    ]
    phases = " ".join(e.phase for e in events if hasattr(e, "phase"))
    assert phases == "defend damage repeat attack defend damage repeat initiative"


@pytest.mark.parametrize(
    ("speed", "armour", "die"),
    [
        ("d10", "none", 10),
        ("d10", "light", 10),
        ("d10", "medium", 8),
        ("d10", "heavy", 6),
        ("d6", "heavy", 4),
    ],
)
def test_armour_slows_a_speed_roll(melee, speed, armour, die):
    fight = melee(ada={"speed": speed, "armour": armour})
    play(fight, "Ada: pass; gm: roll Ada speed")
    assert asked(fight)["ada"] == [die]


# The GM's word


def test_the_gms_hurt_fells_at_once_and_cancels_a_waiting_attack(melee):
    fight = melee(wat={})
    play(fight, f"{BOTH_ATTACK}; Wat: pass; Ada: roll 1; gm: hurt Ulf 10")
    assert (fighter(fight, "ulf").status, fight.status().round) == ("out", 2)


def test_healing_before_the_round_ends_keeps_a_fighter_up(melee):
    fight = melee(ulf={"hp": 2})
    play(fight, f"{BOTH_ATTACK}; Ada: roll 4; Ulf: roll 4; Ada: roll 2; gm: heal Ulf 1; Ulf: roll 1")
    assert (fighter(fight, "ulf").status, fight.status().round) == ("up", 2)


def test_the_beaten_go_out_when_the_gm_ends_the_fight(melee):
    fight = melee(ulf={"hp": 2})
    play(fight, f"{BOTH_ATTACK}; Ada: roll 4; Ulf: roll 4; Ada: roll 2; gm: end")
    assert (fighter(fight, "ulf").status, fight.status().winner) == ("out", None)


@pytest.mark.parametrize("word", ["gm: remove Ulf", "gm: side Ulf north", "gm: hurt Ulf 10; gm: heal Ulf 5"])
@pytest.mark.parametrize("place", [0, 1, 2], ids=["declaring", "rolling", "striking"])
def test_attacks_by_and_on_a_fighter_who_goes_are_cancelled_and_the_rest_carry_on(melee, word, place):
    fight = melee(pip={}, wat={})
    stages = [
        f"{BOTH_ATTACK}; Pip: attack Ulf",
        "Wat: attack Ada" + ("; Ada: roll 5" if place else ""),
        "Wat: roll 5" + ("; Ulf: roll 5; Pip: roll 5" if place == 2 else ""),
    ]
    stages.insert(place + 1, word)
    play(fight, ";".join(stages))
    assert asked(fight) == {"wat": [8]}
    play(fight, "Wat: roll 3")
    assert (fight.status().round, fighter(fight, "ada").hp) == (2, 7)


def test_a_newcomer_can_be_attacked_at_once_and_declares_from_the_next_round(melee):
    fight = melee()
    play(fight, "gm: copy Ulf; Ada: attack Ulf 2; Ulf: pass; Ada: roll 4; Ada: roll 3")
    assert (fighter(fight, "ulf-2").hp, list(asked(fight))) == (7, ["ada", "ulf", "ulf-2"])


def test_a_corrected_miss_lands_and_the_other_blow_keeps_its_dice(melee):
    fight = melee()
    play(fight, f"{BOTH_ATTACK}; Ada: roll 2; Ulf: roll 4; Ulf: roll 7; gm: correct r1 5; Ada: roll 1")
    assert (fighter(fight, "ada").hp, fighter(fight, "ulf").hp, fight.status().round) == (3, 9, 2)


# Sheets


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        (AXE | {"shield": True}, "Ada, shield: the axe takes both hands. Keep only one of"),
        (AXE | {"second_weapon": DAGGER}, "Ada, second_weapon: the axe takes both hands"),
        ({"second_weapon": DAGGER, "shield": True}, "Ada, shield: the dagger is in that hand"),
        ({"weapon": {"name": "flail", "die": "d7"}}, "Ada, weapon, die: .*d4, d6, d8, d10 or d12"),
        ({"weapon_limit": "d10"}, "Ada, weapon_limit: .*d4, d6 or d8"),
        ({"class": None}, "Ada, class: .*fighting-man or traveler, unless `combat`"),
        ({"armour": "plate"}, "Ada, armour: .*heavy"),
    ],
)
def test_a_bad_sheet_is_refused_with_the_fighter_the_field_and_what_is_allowed(melee, fields, fault):
    with refused("bad_fight_file") as caught:
        melee(ada=fields)
    caught.match(fault)
