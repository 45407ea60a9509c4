"""The features of bards, sorcerers, warlocks and wizards in 2014. Ana has each, and acts first."""

import pytest

from .props import CHARMING, FIRE, ORC_BREATHES, SCARE, having, told

# Bard


def test_inspiration_grows_with_the_bard():
    fight = having("bardic inspiration", 10).play("Ana: use bardic inspiration Bo; until Bo")
    fight.play("Bo: attack Orc; 4; Bo: inspiration").asks(bo="1d10")


def test_cutting_words_turn_a_hit_or_blunt_it():
    having("cutting words").play("until Orc; Orc: attack Bo; 8; Ana: cutting words; 2").has(
        ana="bardic inspiration=0"
    ).asks(bo="+attack")
    having("cutting words").play("until Orc; Orc: attack Bo; 19; 7; Ana: cutting words; 5").has(bo=98)


def test_countercharm_lasts_through_the_bards_next_turn():
    fight = (
        having("countercharm", orc=SCARE)
        .play("Ana: use countercharm Bo; Orc: use breath Bo")
        .asks(bo="2d20 adv")
    )
    fight.play("20 20; until Ana; Ana: end; Orc: use breath Bo").asks(bo="1d20")


def test_peerless_skill():
    having("peerless skill", 15).play("Ana: hide; 2; Ana: peerless skill; 8").has(ana="hiding")


# Sorcerer


def sorcerer(features, *spells, **others):
    return having(features, 6, spells=spells, **CHARMING, **others)


def test_a_font_of_magic_trades_slots_and_points():
    fight = sorcerer("font of magic", "shatter").asks(ana="-use make a level 2 slot")
    fight.play("Ana: cast shatter Orc; 20; all 1; Ana: use make a level 2 slot").has(ana="sorcery points=3")
    fight.play("until Ana; Ana: use burn a level 1 slot").has(ana="sorcery points=4")


def test_careful_spell():
    sorcerer("careful spell", "fireball").play(
        "Ana: use careful spell; Ana: cast fireball Orc, Bo; 2; all 1"
    ).has(orc=92, bo=96)


def test_heightened_spell():
    fight = sorcerer("heightened spell", "fireball").play(
        "Ana: use heightened spell Orc; Ana: cast fireball Orc, Imp"
    )
    fight.asks(orc="2d20 dis", imp="1d20").has(ana="sorcery points=3")


def test_a_quickened_spell_leaves_the_action_for_a_cantrip():
    fight = sorcerer("quickened spell", "fireball", "fire bolt")
    fight.play("Ana: use quickened spell; Ana: cast fireball Orc; 2; all 1").asks(
        ana="+cast fire bolt -cast fireball"
    )


def test_a_subtle_spell_cannot_be_countered():
    fight = sorcerer("subtle spell", "fire bolt", orc={"spells": ["counterspell"]})
    fight.play("Ana: use subtle spell; Ana: cast fire bolt Orc").asks(ana="1d20")


def test_a_twinned_spell_has_two_targets():
    fight = sorcerer("twinned spell", "fire bolt").play(
        "Ana: use twinned spell amount=1; Ana: cast fire bolt Orc, Imp"
    )
    fight.play("15; 1 1; 15; 2 2").has(orc=98, imp=96, ana="sorcery points=5")


@pytest.mark.parametrize("level", ["", "level=3"])
def test_a_spell_is_twinned_at_the_level_paid_for_though_there_are_higher_slots(level):
    fight = sorcerer("twinned spell", "guiding bolt", slots=[2, 2, 2])
    fight.play(f"Ana: use twinned spell amount=1; Ana: cast guiding bolt Orc, Imp {level}")
    fight.play("15; all 1; 15; all 2").has(orc=96, imp=92, ana="sorcery points=5, level 1 slots=1")
    assert ("level 3 is too high" in told(fight)) == bool(level)


def test_a_twinned_beam_does_not_strike_one_target_twice():
    fight = having("twinned spell", 3, spells=["eldritch blast"], **CHARMING)
    fight.play("Ana: use twinned spell amount=1; Ana: cast eldritch blast Orc; 15; 4").has(orc=96)
    fight.asks(ana="+end")


@pytest.mark.parametrize("kind", ["distant", "extended"])
def test_other_metamagic_costs_its_point(kind):
    sorcerer(f"{kind} spell").play(f"Ana: use {kind} spell").has(ana="sorcery points=5")


def test_elemental_affinity_adds_to_one_roll_of_its_own_kind():
    rays = sorcerer("elemental affinity (fire)", "scorching ray").play("Ana: cast scorching ray Orc")
    rays.play("2; 15; 1 1; 15; 1 1").has(orc=93)
    sorcerer("elemental affinity (cold)", "fire bolt").play("Ana: cast fire bolt Orc; 15; 1 1").has(orc=98)


def test_dragon_wings_and_draconic_presence():
    sorcerer("dragon wings").play("Ana: use dragon wings").has(ana="winged")
    sorcerer("draconic presence").play("Ana: use draconic presence Orc; 12").has(
        orc="frightened", ana="sorcery points=1"
    )


# Warlock


def test_agonizing_blast_adds_to_each_beam():
    fight = having("agonizing blast, repelling blast", 5, spells=["eldritch blast"], **CHARMING)
    fight.play("Ana: cast eldritch blast Orc; 15; 1; 15; 1").has(orc=92)


def test_lifedrinker():
    having("lifedrinker", **CHARMING).play("Ana: attack Orc; 15; 1").has(orc=96)


def test_dark_ones_blessing_and_luck():
    having("dark one's blessing", 4, orc={"hp": 1}, **CHARMING).play("Ana: attack Orc; 15; 1").has(
        ana="temp 7"
    )
    having("dark one's own luck", orc=FIRE).play(f"{ORC_BREATHES}; 8; Ana: dark ones own luck; 7").has(ana=90)


def test_dropping_a_troll_earns_dark_ones_blessing_once():
    troll = {"hp": 1, "regeneration": 10, "regeneration_revives": True}
    fight = having("dark one's blessing", 4, orc=troll, **CHARMING).play("Ana: hit Orc 1").has(ana="temp 7")
    fight.play("gm: hurt Ana 5; Ana: hit Orc 1").has(ana="temp 2")


def test_fiendish_resilience():
    having("fiendish resilience").play("Ana: use fiendish resilience as=cold; gm: hurt Ana 10 cold").has(
        ana=95
    )


def test_one_hurled_through_hell_comes_back_reeling():
    fight = (
        having("hurl through hell")
        .play("Ana: attack Orc; 15; Ana: add hurl through hell; 1")
        .has(orc="99, banished")
    )
    fight.play("until Ana; Ana: end; all 2").has(orc="79, -banished")


# Wizard


def test_sculpt_spells_spares_an_ally():
    having("sculpt spells", spells=["fireball"]).play("Ana: cast fireball Orc, Bo; 2; all 1").has(
        orc=92, bo=100
    )


def test_a_potent_cantrip_does_half_on_a_save():
    having("potent cantrip", spells=["sacred flame"]).play("Ana: cast sacred flame Orc; 20; 8").has(orc=96)


def test_empowered_evocation():
    fight = having("empowered evocation", spells=["fireball"], abilities={"int": 18})
    fight.play("Ana: cast fireball Orc, Imp; 2; 2; all 1").has(orc=88, imp=88)


def test_overchannel_is_free_only_once():
    blast = "Ana: cast burning hands Orc; Ana: overchannel; 2"
    fight = having("overchannel", spells=["burning hands"]).play(blast).has(orc=82, ana=100)
    fight.play(f"until Ana; {blast}").asks(ana="2d12")


def test_overchannel_is_not_offered_for_a_spell_with_no_damage():
    having("overchannel", spells=["hold person"]).play("Ana: cast hold person Orc; 2").has(orc="paralyzed")
