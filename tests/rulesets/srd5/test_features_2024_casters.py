"""The features of priests, paladins and mages that are new or different in 2024."""

import pytest

from roundlog import Refusal
from roundlog.importers import SheetWarning

from .arena import arena
from .props import BEAR, CHARMING, ORC_HITS, SCARE, STRONG, UNDEAD
from .props_2024 import WISE, having


def sorcerer(features, *spells, **others):
    return having(features, 7, spells=spells, **CHARMING, **others)


# Cleric, druid and paladin


def test_searing_does_not_end_the_turning():
    fight = having("turn undead, sear undead", 5, orc=UNDEAD, **WISE).play(
        "Ana: use turn undead Orc; 2; 2 2 2"
    )
    fight.has(orc="94, turned", ana="channel divinity=1")


def test_a_divine_spark_heals_or_harms():
    having("divine spark", 7, **WISE).play("gm: hurt Bo 20; Ana: use divine spark Bo; 1 1").has(bo=85)
    having("divine spark", **WISE).play("Ana: use divine spark Orc as=radiant; 20; 7").has(orc=95)


def test_potent_spellcasting_and_primal_strike():
    having("potent spellcasting", spells=["fire bolt"], **WISE).play("Ana: cast fire bolt Orc; 15; 1").has(
        orc=96
    )
    having("primal strike", orc={"resist": ["fire"]}).play(
        "Ana: attack Orc; 15; Ana: add primal strike as=cold; 1; 8"
    ).has(orc=91)


def test_a_wild_shape_keeps_the_druids_own_hp():
    fight = having("wild shape", 4, forms=[BEAR]).play('gm: hurt Ana 10; Ana: use wild shape "moss bear"')
    fight.has(ana="90, temp 4, ac 11").play("gm: hurt Ana 34").has(ana="60, wild shape")
    fight.play("until Ana; Ana: use true form").has(ana="60, ac 12")
    fight.play('until Ana; Ana: use wild shape "moss bear"; gm: hurt Ana 70').has(ana="coma, -wild shape")


def test_wild_resurgence_buys_a_shape_with_a_slot():
    fight = having("wild shape, wild resurgence", 5, slots=[1]).play('gm: spend Ana "wild shape" count=2')
    fight.play("Ana: use wild resurgence").has(ana="wild shape=1")


def test_the_lands_aid_and_sanctuary():
    having("land's aid", 3).play("gm: hurt Bo 9; Ana: use lands aid Bo, Orc; 2 2; 2; 3 3").has(bo=95, orc=94)
    having("nature's sanctuary", 14).play("Ana: use natures sanctuary Bo").has(bo="ac 14")


def test_lay_on_hands_is_a_bonus_action():
    having("lay on hands").play("gm: hurt Bo 9; Ana: use lay on hands Bo amount=5").has(bo=96).asks(
        ana="+attack"
    )
    having("restoring touch", 14).play(
        "gm: condition Bo stunned; Ana: use restoring touch Bo as=stunned"
    ).has(bo="-stunned")


def test_a_smite_takes_the_bonus_action():
    fight = having("divine smite", slots=[2], attacks=2).play(
        "Ana: attack Orc; 15; Ana: add divine smite; 1; 2 2"
    )
    fight.has(orc=95).play("Ana: attack Orc; 15").asks(ana="1d8")
    having("paladin's smite").play("Ana: attack Orc; 15; Ana: add paladins smite; 1").asks(ana="2d8")


def test_a_paladins_free_smite_is_a_spell():
    fight = having("paladin's smite", slots=[2], orc={"spells": ["counterspell"], "slots": [0, 0, 1]})
    fight.play("Ana: attack Orc; 15; Ana: add paladins smite; Orc: counterspell; 1; 4")
    fight.has(orc=96, ana="level 1 slots=2")
    having("paladin's smite, rage").play("Ana: use rage free; Ana: attack Orc; 15").asks(ana="1d8")


def test_a_weapon_of_several_words_needs_no_quotes():
    for line in "Orc with=+1 greatsword", "with=+1 greatsword Orc nonlethal":
        fight = having("", weapons=["dagger", "+1 greatsword"], actions=[], **STRONG)
        fight.play(f"Ana: attack {line}; 15; 1 1").has(orc=94)


def test_a_paladins_channel_divinity():
    having("abjure foes", 9, **CHARMING).play("Ana: use abjure foes Orc, Imp; 2; 2").has(
        orc="frightened", imp="frightened"
    )
    having("sacred weapon", 3, **CHARMING).play("Ana: use sacred weapon; Ana: attack Orc; 4; 5").has(orc=95)


def test_radiant_strikes_and_a_holy_nimbus():
    having("radiant strikes").play("Ana: attack Orc; 15; 1; 8").has(orc=91)
    having("holy nimbus", 20, **CHARMING).play("Ana: use holy nimbus Orc; Ana: end").has(orc=91)


# Bard, sorcerer, warlock and wizard


def test_countercharm_is_a_reroll_with_advantage():
    having("countercharm", orc=SCARE).play("until Orc; Orc: use breath Bo; 2; Ana: countercharm").asks(
        bo="2d20 adv"
    )


def test_words_of_creation_and_peerless_skill():
    having("words of creation", spells=["power word kill"]).play("Ana: cast power word kill Orc, Imp").has(
        orc="dead", imp="dead"
    )
    having("peerless skill", 14).play("Ana: attack Orc; 2; Ana: peerless skill; 8; 4").has(orc=96)


def test_innate_sorcery():
    sorcerer("innate sorcery", "fire bolt").play("Ana: use innate sorcery; Ana: cast fire bolt Orc").asks(
        ana="2d20 adv"
    )
    sorcerer("innate sorcery", "fireball").play(
        "Ana: use innate sorcery; Ana: cast fireball Orc; 13; all 1"
    ).has(orc=92)
    spent = sorcerer("innate sorcery, sorcery incarnate").play('gm: spend Ana "innate sorcery" count=2')
    spent.play("Ana: use sorcery incarnate").has(ana="unleashed, sorcery points=5")


@pytest.mark.parametrize(("total", "state"), [(13, "paralyzed"), (14, "-paralyzed")])
def test_innate_sorcery_raises_the_dc_for_a_foe_who_gives_totals(total, state):
    fight = sorcerer("innate sorcery", "hold person").play("gm: dice Orc totals; Ana: use innate sorcery")
    assert "DC 14" in fight.fight.do("Ana: cast hold person Orc").status.prompts[0].question
    fight.play(f"Orc: roll {total}").has(orc=state)


@pytest.mark.parametrize("spell", ["true strike", "shocking grasp", "spiritual weapon", "vampiric touch"])
def test_a_spells_melee_attack_can_knock_out(spell):
    fight = having("", spells=[spell], orc={"hp": 1})
    fight.play(f"Ana: cast {spell} Orc nonlethal; 19; all 2").has(orc="1, stable")


def test_a_cleave_can_knock_out():
    fight = having("", weapons=["greataxe"], masteries=["greataxe"], actions=[], orc={"hp": 1}, **STRONG)
    fight.play("Ana: use greataxe Bo; 19; 1; Ana: use cleave Orc nonlethal; 19; 5").has(orc="1, stable")


def test_a_dragons_breath_has_the_innate_sorcery_of_its_caster_and_not_of_whoever_breathes():
    breath = "Ana: cast dragons breath Bo; until Bo; {}Bo: use dragons breath Orc; 13; all 2"
    fight = sorcerer("innate sorcery", "dragon's breath").play("Ana: use innate sorcery free")
    fight.play(breath.format("")).has(orc=94)
    fight = sorcerer("innate sorcery", "dragon's breath", bo={"features": ["innate sorcery"]})
    fight.play(breath.format("Bo: use innate sorcery; ")).has(orc=97)


def test_the_new_metamagic():
    sorcerer("careful spell", "fireball").play(
        "Ana: use careful spell; Ana: cast fireball Orc, Bo; 2; all 1"
    ).has(bo=100)
    sorcerer("seeking spell", "fire bolt").play(
        "Ana: cast fire bolt Orc; 2; Ana: seeking spell; 15; 1 1"
    ).has(orc=98)
    twin = sorcerer("twinned spell", "hold person", slots=[0, 1]).play("Ana: use twinned spell")
    twin.play("Ana: cast hold person Orc, Imp; 2; 2").has(
        orc="paralyzed", imp="paralyzed", ana="sorcery points=6"
    )


@pytest.mark.parametrize("first", ["quickened spell", "heightened spell Orc", "transmuted spell"])
def test_a_spell_takes_one_kind_of_metamagic_or_two_from_a_sorcerer_incarnate(first):
    kinds = f"{first.removesuffix(' Orc')}, subtle spell, distant spell, innate sorcery"
    lines = f"Ana: use innate sorcery free; Ana: use {first}"
    sorcerer(kinds, "fire bolt").play(lines).asks(ana="-use subtle spell")
    incarnate = f"{kinds}, sorcery incarnate"
    sorcerer(incarnate, "fire bolt").play(f"Ana: use {first}").asks(ana="-use subtle spell")
    fight = sorcerer(incarnate, "fire bolt").play(f"{lines}; Ana: use subtle spell")
    fight.asks(ana="-use distant spell").play("Ana: cast fire bolt Orc; 2 2").asks(ana="+use distant spell")


@pytest.mark.parametrize("feature", ["heightened spell", "bardic inspiration"])
def test_what_is_only_for_another_needs_a_target(feature):
    with pytest.raises(Refusal, match="needs its target"):
        sorcerer(feature).play(f"Ana: use {feature}")


def test_elemental_affinity_brings_resistance():
    sorcerer("elemental affinity (acid)").play("gm: hurt Ana 10 acid").has(ana=95)


def test_a_warlocks_invocations_and_patron():
    having("eldritch mind", spells=["bless"]).play(f"Ana: cast bless Bo; {ORC_HITS}; 1").asks(ana="2d20 adv")
    having("lifedrinker").play("Ana: attack Orc; 15; 1; 6").has(orc=93)
    having("hurl through hell").play("Ana: attack Orc; 15; Ana: add hurl through hell; 1; 2; all 1").has(
        orc="91, banished"
    )


def test_a_potent_cantrip_does_half_on_a_miss():
    having("potent cantrip", spells=["fire bolt"]).play("Ana: cast fire bolt Orc; 2; 9").has(orc=96)


def test_a_hero_of_2024_keeps_their_features_in_an_older_fight():
    with pytest.warns(SheetWarning, match="made for the rules of 2024, and these are the rules of 2014"):
        arena({"class": "fighter", "edition": 2024}).has(ana="second wind=2")


@pytest.mark.parametrize("edition", [2014, 2024])
@pytest.mark.parametrize("innate", [{}, {"bless": 1}])
def test_no_points_go_on_quickening_after_a_spell_above_a_cantrip(edition, innate):
    ana = {"features": ["quickened spell"], "level": 5, "spells": ["bless", "fire bolt"], "innate": innate}
    ana["features"] += ["cunning action"]  # or the turn would be over, with nothing left to do
    fight = arena(ana, options={"edition": edition}).play("Ana: cast bless Bo")
    with pytest.raises(Refusal, match="cannot quicken a spell"):
        fight.play("Ana: use quickened spell")
    fight = arena(ana, options={"edition": edition}).play("Ana: cast fire bolt Orc; 2")
    fight.play("Ana: use quickened spell; Ana: cast bless Bo").has(ana="sorcery points=3")


def test_an_eldritch_smite_leaves_the_turns_slot_for_a_spell():
    fight = having("eldritch smite", spells=["hex"]).play("Ana: attack Orc; 15; Ana: add eldritch smite")
    fight.play("all 1; all 1; Ana: cast hex Orc").has(orc="hexed", ana="level 1 slots=0")


def test_invocations_cast_their_spells_at_will():
    fight = having("armour of shadows, fiendish vigor", abilities={"dex": 14})
    fight.play("Ana: use armor of shadows").has(ana="ac 15")
    fight.play("until Orc; until Ana; Ana: use fiendish vigor").has(ana="ac 15, temp 12")


def test_a_drow_is_an_elf():
    having("", species="drow", orc={"spells": ["sleep"]}).play("until Orc; Orc: cast sleep Ana").asks(
        bo="+attack"
    )
    with pytest.warns(SheetWarning, match="only the traits of every elf"):
        arena({"species": "drow"})


def test_a_stat_block_names_the_level_of_a_warlocks_slots():
    block = having("", 3, **{"class": "warlock"}).fight.stat_blocks("Ana")["ana"]
    assert {each.label: each.value for each in block.figures}["Slots"] == "2 of level 2"


def test_a_sanctuary_does_not_stop_a_spell_with_no_damage():
    orc = {"spells": ["blindness/deafness"], "slots": [0, 1], "spell_dc": 15}
    fight = having("alert", spells=["sanctuary"], orc=orc).play("Ana: cast sanctuary Ana; until Orc")
    fight.play("Orc: cast blindness deafness Ana; 2").has(ana="blinded")
