"""What a fighter on automatic chooses, and that it is better than choosing at random."""

import tomllib

import pytest

from roundlog.odds import simulate

from support import SYSTEMS, bundled, fight_file, play, sheet

PISTOL = {"name": "pistol", "damage": "2d8", "ranged": True, "shots": 1}
KNIFE = {"name": "knife", "damage": "1d4"}
GUNMAN = {"speed": 6, "skills": {"pistol": 2}, "weapons": [PISTOL]}


def suggested(fight):
    answer = fight.suggest()
    return answer.option, answer.values


@pytest.fixture
def duel(log):
    def start(rules, lines, ada=(), ulf=()):
        fight = log.start(
            fight_file(rules, sheet("Ada", "north") | dict(ada), sheet("Ulf", "south") | dict(ulf))
        )
        play(fight, lines)
        return fight

    return start


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_tactics_finish_the_bundled_fight(log, rules):
    assert log.start(bundled(rules), seed=1).play_out().phase == "ended"


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_tactics_beat_random_answers_in_seven_mirror_fights_out_of_ten(rules):
    first = tomllib.loads(bundled(rules).read_text(encoding="utf-8"))["fighters"][0]
    mirror = {"rules": rules, "fighters": [first | {"name": side, "side": side} for side in ("wise", "rash")]}
    assert simulate(mirror, 200, seed=1, tactics={"rash": "random"}).chances["wise"].low >= 0.7


def test_the_foe_closest_to_falling_is_attacked(melee):
    assert suggested(melee(wat={"hp": 3}))[1]["foe"] == "wat"


def test_an_army_spreads_its_blows(melee):
    fight = melee(ada={"count": 20}, ulf={"count": 20})
    assert len({fight.suggest(prompt.id).values["foe"] for prompt in fight.status().prompts[:20]}) >= 8


# NEMISIS


def test_an_empty_gun_is_reloaded(duel):
    fight = duel("nemisis", "", ada=GUNMAN)
    assert suggested(fight) == ("attack", {"foe": "ulf"})
    play(fight, "Ada: attack Ulf; Ada: roll 1; Ulf: take; Ulf: pass")
    assert suggested(fight) == ("reload", {})


def test_a_better_weapon_is_planned_for_next_round_and_the_turn_is_still_used(duel):
    fight = duel("nemisis", "", ada=GUNMAN | {"weapons": [KNIFE, PISTOL | {"shots": 6}]})
    assert suggested(fight) == ("plan", {"weapon": "pistol"})
    fight.do(fight.suggest())
    assert suggested(fight) == ("takedown", {"foe": "ulf"})


@pytest.mark.parametrize(
    ("attack", "face", "ulf", "defence"),
    [
        ("punch", 10, {}, "take"),
        ("punch", 12, {}, "block"),
        ("punch", 12, {"hp": 1}, "dodge"),
        ("attack", 10, {}, "dodge"),
        ("attack", 20, {}, "take"),
    ],
    ids=["a miss anyway", "a block is free", "life at stake", "a likely dodge", "a hopeless dodge"],
)
def test_a_dodge_is_paid_for_only_when_it_is_worth_an_attack(duel, attack, face, ulf, defence):
    fight = duel("nemisis", f"Ada: {attack} Ulf; Ada: roll {face}", ada=GUNMAN, ulf=ulf)
    assert suggested(fight) == (defence, {})


# Step dice


@pytest.mark.parametrize(
    ("combat", "stance"), [("d4", "aggressive"), ("d6", "aggressive"), ("d10", "defensive")]
)
def test_small_dice_fight_aggressively_and_large_ones_defensively(melee, combat, stance):
    assert suggested(melee(ada={"combat": combat})) == ("attack", {"foe": "ulf", "stance": stance})


def test_a_declaration_does_not_depend_on_sealed_ones(melee):
    choices = []
    for line in ("", "Ulf: pass", "Ulf: attack Ada aggressive", "Ulf: attack Pip defensive assist=Wat"):
        fight = melee(pip={}, wat={})
        play(fight, line)
        choices.append(suggested(fight))
    assert choices == choices[:1] * 4


def test_two_hands_charge_when_they_may_and_reroll_a_miss(melee):
    fight = melee(ada={"weapon": {"name": "axe", "die": "d6", "two_handed": True}})
    assert suggested(fight)[1]["charge"]
    play(fight, "Ada: attack Ulf; Ulf: pass; Ada: roll 1")
    assert suggested(fight) == ("reroll", {})
    play(fight, "Ada: keep")
    assert "charge" not in suggested(fight)[1]


def test_the_trade_is_the_one_that_loses_least(melee):
    """Against a d10, d6 armour loses 59/12 on average; one step down, 67/16; and two steps, 7/2."""
    fight = melee(ada={"strong": True}, ulf={"armour": "medium", "hp": 20})
    play(fight, "Ada: attack Ulf; Ulf: pass; Ada: roll 5")
    assert suggested(fight) == ("trade", {"steps": 2})


@pytest.mark.parametrize(("face", "choice"), [(2, "reroll"), (3, "keep")])
def test_a_second_weapon_replaces_a_roll_below_its_average(melee, face, choice):
    fight = melee(ada={"second_weapon": {"name": "dagger", "die": "d4"}})
    play(fight, f"Ada: attack Ulf; Ulf: pass; Ada: roll 5; Ada: roll {face}")
    assert suggested(fight) == (choice, {})


@pytest.mark.parametrize(("stamina", "choice"), [(8, "accept"), (9, "refuse")])
def test_a_manoeuvre_is_accepted_when_the_blow_could_fell(melee, stamina, choice):
    fight = melee(ulf={"hp": stamina})
    play(fight, "Ada: attack Ulf manoeuvre=tripped; Ulf: pass; Ada: roll 5")
    assert suggested(fight) == (choice, {})


# Degrees of success and Chimera


@pytest.mark.parametrize(
    ("ulf", "defence"),
    [({}, "take"), ({"coordination": "d12", "armour": "d4"}, "dodge"), ({"armour": "d12"}, "armour")],
)
def test_a_defence_is_rolled_only_when_it_beats_the_flat_four(duel, ulf, defence):
    fight = duel("degrees", "Ada: roll 2; Ulf: roll 1; Ada: attack Ulf", ada={"melee": "d8"}, ulf=ulf)
    assert suggested(fight) == (defence, {})


@pytest.mark.parametrize(("coordination", "weapon"), [("d4", "club"), ("d8", "pistol")])
def test_the_weapon_suits_the_attribute(duel, coordination, weapon):
    ada = {"weapons": ["hands", "pistol", "club"], "coordination": coordination}
    assert suggested(duel("degrees", "Ada: roll 2; Ulf: roll 1", ada=ada))[1]["with"] == weapon


@pytest.mark.parametrize(("armour", "weapon"), [(0, "knife"), (4, "crossbow")])
def test_a_sure_weapon_gives_way_to_a_heavy_one_against_armour(duel, armour, weapon):
    crossbow = {"name": "crossbow", "damage": "2d6", "ranged": True}
    ada = {"weapons": [KNIFE, crossbow], "shoot": 1}
    fight = duel("chimera", "Ada: roll 2; Ulf: roll 1", ada=ada, ulf={"armour": armour})
    assert suggested(fight)[1]["with"] == weapon
