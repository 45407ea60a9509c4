"""Step dice: defensive blocks, shields, assisting, Dexterity and special manoeuvres."""

import pytest

from support import asked, fighter, play

SHIELD = {"shield": True}
ULF_ROLLS_DAMAGE = {"ulf": [8]}


def ulf_attacks(fight, roll, how=""):
    return play(fight, f"Ada: pass; Ulf: attack Ada {how}; Ulf: roll {roll}")


def is_over(fight):
    return fight.status().phase == "initiative"


# Defensive blocks


@pytest.mark.parametrize(
    ("stance", "roll", "blocked"), [("defensive", 6, True), ("defensive", 5, False), ("", 6, False)]
)
def test_a_defensive_fighter_blocks_with_a_higher_combat_roll(melee, stance, roll, blocked):
    fight = melee()
    play(fight, f"Ada: attack Ulf {stance}; Ulf: attack Ada; Ada: roll {roll}; Ulf: roll 5; Ada: roll 1")
    assert is_over(fight) == blocked


def test_a_defensive_fighter_blocks_one_attack_a_round_and_needs_no_shield_for_it(melee):
    fight = melee(ada=SHIELD, wat={})
    for _ in range(2):
        play(fight, "Ada: attack Ulf defensive; Ulf: attack Ada; Wat: attack Ada")
        told = play(fight, "Ada: roll 6; Ulf: roll 4; Wat: roll 4; Ada: roll 1")
        assert "Ulf misses Ada (4 against defensive block 6)" in told[-1]
        assert asked(fight) == {"ada": [6]}
        play(fight, "Ada: roll 4")


# Shields


@pytest.mark.parametrize(("shield", "blocked"), [(4, False), (5, True), (6, True)])
def test_a_shield_blocks_on_equal_or_higher(melee, shield, blocked):
    fight = melee(ada=SHIELD)
    ulf_attacks(fight, 5)
    play(fight, f"Ada: roll {shield}")
    assert is_over(fight) == blocked


def test_a_shield_is_rolled_against_every_attack(melee):
    fight = melee(ada=SHIELD, wat={})
    play(fight, "Ada: pass; Ulf: attack Ada; Wat: attack Ada; Ulf: roll 4; Wat: roll 6")
    play(fight, "Ada: roll 4; Ada: roll 6")
    assert is_over(fight)


def test_a_shield_is_not_rolled_against_seven(melee):
    fight = melee(ada=SHIELD)
    ulf_attacks(fight, 7, "aggressive")
    assert asked(fight) == ULF_ROLLS_DAMAGE


def test_a_shield_used_to_bash_blocks_nothing(melee):
    fight = melee(ada=SHIELD)
    play(fight, "Ada: attack Ulf bash; Ulf: attack Ada; Ada: roll 1; Ulf: roll 4")
    assert asked(fight) == ULF_ROLLS_DAMAGE


# Assisting


def test_an_assisting_fighters_block_guards_the_ally(melee):
    fight = melee(pip={})
    play(fight, "Ada: pass; Ulf: attack Ada; Pip: attack Ulf defensive assist=Ada")
    assert play(fight, "Ulf: roll 4; Pip: roll 5")[1].startswith("Pip steps in to guard Ada;")
    assert asked(fight) == {"pip": [8]}


def test_an_assisting_fighter_has_no_block_or_shield_of_their_own(melee):
    fight = melee(pip=SHIELD)
    play(fight, "Ada: pass; Ulf: attack Pip; Pip: attack Ulf defensive assist=Ada; Ulf: roll 4; Pip: roll 5")
    assert asked(fight) == ULF_ROLLS_DAMAGE


def test_the_targets_own_block_is_used_before_an_allys(melee):
    fight = melee(pip={}, wat={"level": 2})
    play(fight, "Ada: attack Ulf defensive; Pip: attack Ulf defensive assist=Ada")
    play(fight, "Ulf: attack Ada; Wat: attack Ada; Ada: roll 5; Pip: roll 6; Ulf: roll 4; Wat: roll 5")
    play(fight, "Ada: roll 1; Pip: roll 1")
    assert is_over(fight)  # Ada's 5 stopped the 4, which left Pip's 6 for the 5


@pytest.fixture
def shield_wall(melee):
    fight = melee(ada=SHIELD, pip=SHIELD, bea=SHIELD, wat={})
    play(
        fight, "Bea: attack Wat assist=Ada; Pip: attack Wat assist=Ada; Ada: pass; Ulf: attack Ada; Wat: pass"
    )
    play(fight, "Bea: roll 1; Pip: roll 1; Ulf: roll 5")
    return fight


def test_the_targets_own_shield_comes_first_and_then_the_allies_in_file_order(shield_wall):
    play(shield_wall, "Ada: roll 1; Pip: roll 2; Bea: roll 3")
    assert asked(shield_wall) == ULF_ROLLS_DAMAGE


def test_no_more_shields_are_rolled_once_one_blocks(shield_wall):
    play(shield_wall, "Ada: roll 1; Pip: roll 5")
    assert is_over(shield_wall)


@pytest.mark.parametrize("word", ["remove Pip", "side Pip south", "edit Pip shield=false"])
@pytest.mark.parametrize("lines", ["gm: {}; Ada: roll 1", "Ada: roll 1; gm: {}"])
def test_the_attack_goes_on_when_a_helper_is_lost(shield_wall, word, lines):
    play(shield_wall, lines.format(word))
    assert asked(shield_wall) == {"bea": [6]}


def test_assisting_lasts_one_round(shield_wall):
    play(shield_wall, "Ada: roll 6; Pip: pass; Bea: pass; Wat: pass")
    ulf_attacks(shield_wall, 5)
    play(shield_wall, "Ada: roll 1")
    assert asked(shield_wall) == ULF_ROLLS_DAMAGE


# Dexterity


@pytest.mark.parametrize(
    ("armour", "attack", "next_asked"),
    [
        ("light", 4, {"ada": ["dodge", "brace"]}),
        ("light", 5, {"ada": ["trade"]}),
        ("none", 4, {"ada": [4]}),
        ("none", 5, ULF_ROLLS_DAMAGE),
    ],
)
def test_the_quick_may_dodge_a_four_and_brace_if_armoured(melee, armour, attack, next_asked):
    fight = melee(ada={"quick": True, "armour": armour})
    ulf_attacks(fight, attack)
    assert asked(fight) == next_asked


def test_a_dodge_blocks_on_equal_or_higher(melee):
    fight = melee(ada={"quick": True})
    ulf_attacks(fight, 4)
    play(fight, "Ada: roll 4")
    assert is_over(fight)


@pytest.mark.parametrize(("lines", "die"), [("Ada: brace", 10), ("Ada: dodge; Ada: roll 3", 8)])
def test_bracing_steps_armour_up_and_a_failed_dodge_does_not(melee, lines, die):
    fight = melee(ada={"quick": True, "armour": "heavy"})
    ulf_attacks(fight, 4)
    play(fight, f"{lines}; Ada: trade 0; Ulf: roll 1")
    assert asked(fight) == {"ada": [die]}


# Special manoeuvres


@pytest.mark.parametrize(
    ("lines", "stamina", "conditions"),
    [
        ("Ada: roll 1; Ada: accept", 10, ["disarmed"]),
        ("Ada: roll 1; Ada: refuse; Ulf: roll 3", 7, []),
        ("Ada: roll 6", 10, []),
    ],
    ids=["accepted", "refused", "blocked"],
)
def test_an_unblocked_manoeuvre_costs_either_its_condition_or_the_blow(melee, lines, stamina, conditions):
    fight = melee(ada=SHIELD)
    ulf_attacks(fight, 4, "manoeuvre=disarmed")
    play(fight, lines)
    ada = fighter(fight, "ada")
    assert (ada.hp, [condition.name for condition in ada.conditions]) == (stamina, conditions)
    assert is_over(fight)
