"""A sting wounds twice. If a ruling makes the first too slight to answer, the second keeps its own."""

import pytest

from roundlog import Refusal
from roundlog.testing.table import combat_of

from .arena import SWORD, arena
from .props import REVISED

STING = {
    "name": "sting",
    "to_hit": 5,
    "damage": "1d8 piercing",
    "save": "con",
    "dc": 15,
    "save_damage": "1d8 poison",
}
MOMENTS = pytest.mark.parametrize("when", ["would be damaged", "damaged"])


def stung(when, **trigger):
    hide = {"name": "tough hide", "when": when, "if": "dealt >= 4", "targets": 0} | trigger
    return arena(ana={"actions": [STING]}, orc={"actions": [hide]}).play("Ana: attack Orc; 15; 6")


@MOMENTS
def test_an_answer_stays_with_the_damage_that_it_was_given_for(when):
    table = stung(when, cost="reaction", condition="bristling")
    table.play("Orc: take; 2; 8; Orc: tough hide; gm: correct r6 1").has(orc=91).has(orc="bristling")


@MOMENTS
def test_a_triggers_die_stays_with_the_damage_that_it_was_rolled_for(when):
    table = stung(when, do=[{"lose": "1d6"}], targets=1)
    table.play("1; 2; 8; 5").has(ana=94).play("gm: correct r6 1").has(orc=91, ana=95)


@MOMENTS
def test_so_does_the_damage_that_a_trigger_deals_back(when):
    table = stung(when, damage="1d6 fire", targets=1)
    table.play("1; 2; 8; 5").has(ana=94).play("gm: correct r6 1").has(orc=91, ana=95)


@MOMENTS
def test_so_does_a_save_against_the_trigger(when):
    table = stung(when, save="dex", dc=15, condition="prone", targets=1)
    table.play("20; 2; 8; 1").has(ana="prone").play("gm: correct r6 1").has(ana="prone")


def test_a_reaction_keeps_its_dice_when_an_earlier_one_never_happens():
    fight = arena(ana={"attacks": 2}).play("Ana: attack Orc; 15; Imp: react attack Bo free; 2; 4")
    fight.play("Ana: attack Orc; Imp: react attack Ana free; 18; 7; 15; 3; gm: correct r5 2")
    fight.has(ana=93, orc=97).asks(orc="+end")


def test_the_dice_of_an_attack_on_the_dead_wait_while_other_things_are_done_first():
    fight = arena(ana={"attacks": 2}, orc={"hp": 8}).play("Ana: attack Orc; 15; 1; Ana: attack Orc; 16; 3")
    fight.play("gm: correct r6 8; Ana: dash free; Ana: disengage free; Ana: attack Imp").has(imp=97)


def test_healing_the_dead_by_a_bare_number_falls_away_and_the_next_deed_keeps_its_dice():
    fight = arena().play("Ana: heal Bo amount=7; Ana: attack Orc free; 15; 4")
    fight.play("gm: insert r5 kill Bo").has(orc=96, bo="dead")


def test_a_hit_that_waits_on_a_shield_is_the_same_after_a_word_is_taken_back():
    table = arena(orc={"spells": ["shield"]}).play("Ana: attack Orc; 9")
    before = combat_of(table.fight).facts
    word = table.fight.do("gm: hurt Imp 1")
    assert combat_of(table.play(f"gm: erase {word.entry}").fight).facts == before
    assert combat_of(table.play("gm: hurt Imp 1").fight).facts == before


def test_nobody_can_roll_again_while_an_inserted_word_waits_for_its_dice():
    table = arena().play("Ana: attack Orc; 15; 1; gm: insert 8 hurt Imp 1d6").asks(imp="1d6")
    with pytest.raises(Refusal, match="waiting for Imp"):
        table.play("Ana: roll 8")
    table.play("3").has(orc=99, imp=97)


def test_a_counterspell_stays_with_the_spell_that_it_answered():
    mage = {"spells": ["counterspell", "magic missile"]}
    table = arena(ana=mage, orc=mage, imp=mage).play("Ana: cast magic missile Orc")
    allowed = table.fight.do("Orc: allow").entry
    table.play(f"Imp: counterspell; Ana: counterspell; gm: amend {allowed} counterspell")
    assert table.asks(imp="+counterspell").fight.status().prompts[0].context.startswith("against counter")
    table.play("Imp: allow").has(orc=100).asks(orc="+end")  # the Imp still counters the missiles


def test_a_bonus_die_leaves_those_who_saved_together_answering_in_the_same_order():
    legend = {"legendary_resistance": 1}
    table = arena(ana={"spells": ["fireball"]}, orc=legend, imp=legend)
    table.play("Ana: cast fireball Orc,Imp; Orc: roll 2; Imp: roll 3").asks(imp="+resist")
    table.play("gm: bonus r5 +1d4").asks(orc="1d4")
    with pytest.raises(Refusal, match="waiting for Orc"):
        table.play("Imp: roll 20")
    table.play("1").asks(imp="+resist")


@pytest.mark.parametrize(("word", "imp"), [("", 96), ("gm: heal Imp 5", 100)])
def test_a_steed_keeps_its_turn_while_a_ruling_waits_at_a_question_before_it_is_called(word, imp):
    table = arena(ana={"spells": ["find steed"]}, **REVISED).play("Ana: attack Imp free; 2")
    table.play(f"Ana: cast find steed fey; Fey Steed: attack Orc; 7; {word}; 1").has(orc=97)
    table.play("gm: correct r5 15").asks(ana="1d8").play("4").has(orc=97, imp=imp)


def test_a_reaction_that_cut_into_a_save_stands_when_a_ruling_changes_who_saves():
    mage = {"spells": ["counterspell", "magic missile"]}
    table = arena(ana=mage, orc=mage, imp=mage, **REVISED).play("Ana: cast magic missile Orc free")
    table.play("Orc: counterspell; Ana: counterspell")
    countered = table.fight.do("Imp: counterspell").entry
    table.asks(ana="1d20").play(f"Bo: react attack Imp; 15; 4; gm: amend {countered} allow")
    table.has(imp=96).asks(orc="1d20")


def test_amending_an_answer_within_a_reaction_leaves_one_that_cut_into_it_its_own_dice():
    smite = {"name": "smite", "cost": "hit", "damage": "1d6 radiant"}
    table = arena(bo={"actions": [SWORD, smite]}).play("Ana: attack Orc; Bo: react attack Imp; 15")
    added = table.fight.do("Bo: add smite").entry
    table.play(f"Bo: react attack Orc free; 2; 4; 6; gm: amend {added} pass")
    table.has(imp=96, orc=100).asks(ana="1d20")


def test_a_reaction_keeps_its_dice_when_an_earlier_one_within_anothers_never_happens():
    fight = arena(ana={"attacks": 2}).play("Ana: attack Orc; 15; Bo: react attack Orc; Imp: react attack Bo")
    fight.play("2; 2; 4; Ana: attack Orc; Imp: react attack Ana free; 18; 7; 15; 3; gm: correct r5 2")
    fight.has(ana=93, orc=97).asks(orc="+end")
