"""Whatever a preview calls sure comes true, however the questions that its ruling raises are answered."""

import os
from collections import Counter
from random import Random

import pytest

from roundlog import Refusal, audit
from roundlog.campaign import rolls
from roundlog.events.actions import is_aside
from roundlog.replay.rulings import forecasts
from roundlog.testing.answers import answerable, faces_for, legal_answer
from roundlog.testing.table import combat_of

from support import bundled, fight_file, play, sheet

SEEDS = range(int(os.environ.get("ROUNDLOG_PREVIEW_SEEDS", "1")))  # more, for a longer search


def answer(fight, luck, prompt=None):
    status = fight.status()
    fight.do(legal_answer(prompt or luck.choice(answerable(status)), status.lists, luck, Counter()))


def some_ruling(fight, luck):
    roll = luck.choice([each.roll for each in rolls(fight) if not each.void])
    story = fight.story()
    standing = [ruling.id for blow in story.blows for ruling in blow.rulings]
    return luck.choice(
        [
            f"gm: bonus r{roll.roll} {luck.choice(['+9', '-9', '+1d4'])}",
            f"gm: correct r{roll.roll} {faces_for(roll.dice, luck)}",
            f"gm: reroll r{roll.roll}",
            f"gm: insert r{roll.roll} hurt {roll.fighter} {luck.choice(['1d6', '40'])}",
            f"undo to {luck.choice([blow.id for blow in story.blows if blow.kind != 'round'])}",
            *[f"gm: erase {ruling}" for ruling in standing[-2:]],
        ]
    )


def settle(fight, luck, open_before):
    """Answer until later play is back, and no blow lacks an answer that it did not lack before."""
    for _ in range(100):
        combat, status = combat_of(fight), fight.status()
        waiting = [
            (raw, prompt)
            for raw, prompt in zip(combat.prompts.values(), status.prompts, strict=True)
            if status.carrying or (is_in_a_blow(raw, combat) and asked_for(raw) not in open_before)
        ]
        if not waiting or not (waiting[0][0].dice or is_in_a_blow(waiting[0][0], combat)):
            return  # a preview that is sure speaks of the moment when someone is next free to choose
        answer(fight, luck, waiting[0][1])


def is_in_a_blow(prompt, combat):
    return is_aside(prompt.action) or (combat.phase != "initiative" and prompt.purpose != "turn")


def asked_for(prompt):
    return prompt.action, prompt.fighter, prompt.purpose


def hold(preview, before, fight):
    after = {each.id: each for each in fight.status().fighters}
    sure = {(each.fighter, each.what): (each.after,) for each in preview.changes}
    possible = sure | {(each.fighter, each.what): each.after for each in preview.ranges}
    assert preview.sure or not sure
    for was in before.fighters if preview.sure else ():
        for what in ("hp", "status") if was.id in after else ():
            assert getattr(after[was.id], what) in possible.get((was.id, what), (getattr(was, what),))
    assert fight.status().prompts or not fight.status().carrying  # later play waits only for an answer
    if not fight.status().carrying:
        assert {each.roll.roll for each in rolls(fight) if not each.void}.isdisjoint(preview.voided)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("rules", ["nemisis", "stepdice", "degrees", "chimera", "srd5", "tracker"])
def test_a_ruling_comes_out_as_previewed(log, rules, seed):
    luck = Random(seed)
    fight = log.start(bundled(rules), seed=seed)
    for each in fight.status().fighters:
        fight.do(f"gm: dice {each.id} {luck.choice(['table', 'engine'])}")
    for _ in range(3):
        for _ in range(10):
            if fight.status().prompts:
                fight.do(fight.suggest()) if rules != "tracker" and luck.random() < 0.7 else answer(
                    fight, luck
                )
        line, before = some_ruling(fight, luck), fight.status()
        open_before = set(map(asked_for, combat_of(fight).prompts.values()))
        try:
            preview = fight.preview(line)
        except Refusal as refusal:
            assert refusal.code != "broken_rules", refusal.message
            with pytest.raises(Refusal):
                fight.do(line)
            continue
        fight.do(line)
        if not line.startswith("undo"):
            settle(fight, luck, open_before)
        hold(preview, before, fight)
    assert audit.verify(log).faults == ()


def test_a_question_that_comes_first_does_not_make_the_rest_sure(log):
    dagger = {"name": "dagger", "to_hit": 5, "damage": "1d4 piercing"}
    sneak = {"name": "sneak attack", "cost": "hit", "damage": "1d6"}
    party = sheet("Rogue", "a", actions=[dagger, sneak]), sheet("Kit", "a", actions=[dagger])
    fight = log.start(fight_file("srd5", *party, sheet("Orc", "b", 1), sheet("Imp", "b")))
    play(fight, "Rogue: roll 20; Kit: roll 15; Orc: roll 2; Imp: roll 1")
    play(fight, "Rogue: attack Orc; Rogue: roll 8; Kit: attack Orc; Kit: roll 15; Kit: roll 3")
    preview = fight.preview("gm: bonus r5 +2")
    assert preview.headline == "The miss becomes a hit"
    assert not [
        each for each in (*preview.changes, *preview.ranges, *preview.standings) if each.fighter == "orc"
    ]
    assert [fate.words for case in preview.cases for fate in case.fates] == [
        "Kit chooses again and keeps the dice"
    ]
    assert "A new choice by Kit" in preview.rest and not preview.dropped


def test_what_follows_a_new_choice_in_its_turn_is_not_said_to_be_gone(log):
    fight = log.start(fight_file("tracker", sheet("Ana", "a"), sheet("Rat", "b", 5), sheet("Orc", "b", 30)))
    play(fight, "Ana: roll 20; Rat: roll 2; Orc: roll 1")
    play(fight, "Ana: hit Rat 4; Ana: hit Rat 3; Ana: hit Orc 7; gm: next")
    fates = [fate for case in fight.preview("gm: correct r4 5").cases for fate in case.fates]
    assert fates and "gone" not in [fate.fate for fate in fates]
    play(fight, "gm: correct r4 5; Ana: miss Orc")
    assert fight.status().fighters[2].hp == 23


@pytest.mark.parametrize(("dice", "enough"), [("table", 4), ("totals", 7)])
def test_a_case_is_told_in_the_numbers_that_its_roller_will_give(log, dice, enough):
    ana = sheet("Ana", "a", actions=[{"name": "axe", "to_hit": 0, "damage": "1d8+3"}], dice=dice)
    fight = log.start(fight_file("srd5", ana, sheet("Orc", "b", 7), sheet("Imp", "b")))
    play(fight, "Ana: roll 19; Orc: roll 9; Imp: roll 2; Ana: attack Orc; Ana: roll 13; Orc: dodge")
    assert [case.when for case in fight.preview("gm: bonus r4 +1").cases] == [
        f"If Ana rolls {enough} or more"
    ]


def test_a_case_counts_only_the_die_that_is_kept(log):
    ana = sheet("Ana", "a", actions=[{"name": "axe", "to_hit": 0, "damage": "2d8kh1"}])
    fight = log.start(fight_file("srd5", ana, sheet("Orc", "b", 7), sheet("Imp", "b")))
    play(fight, "Ana: roll 19; Orc: roll 9; Imp: roll 2; Ana: attack Orc; Ana: roll 13; Orc: dodge")
    assert [case.when for case in fight.preview("gm: bonus r4 +1").cases] == ["If Ana rolls 7 or more"]


def test_a_case_names_no_threshold_that_untried_dice_could_belie(log):
    """In a long fight only some tries are made, and at first only a critical hit is seen to kill."""
    ana = sheet("Ana", "a", 900, actions=[{"name": "axe", "to_hit": 0, "damage": "1d8+4"}])
    fight = log.start(fight_file("srd5", ana, sheet("Orc", "b", 6, ac=10), sheet("Imp", "b")))
    play(fight, "Ana: roll 19; Orc: roll 9; Imp: roll 2; Ana: attack Orc; Ana: roll 3")
    for _ in range(40):
        play(fight, "Orc: dodge; Imp: dodge; Ana: dodge")
    [case] = fight.preview("gm: reroll r4").cases
    assert case.when in ("Perhaps", "Perhaps, if Ana rolls 10 or more")
    play(fight, "gm: reroll r4; Ana: roll 10; Ana: roll 2")
    assert fight.status().fighters[1].status == "dead"


def test_a_preview_tells_of_wounds_to_one_who_is_out_of_the_fight_either_way(log):
    fight = log.start(fight_file("tracker", sheet("Ana", "a", 20), sheet("Bo", "a"), sheet("Orc", "b")))
    play(fight, "Orc: roll 20; Ana: roll 2; Bo: roll 1; Orc: hit Ana 4; gm: flee Ana")
    assert "  Ana: gone, on 16 HP → gone, on 11" in fight.preview("gm: correct r4 9").text


def test_going_back_names_the_later_blows_that_stay(log):
    sheets = sheet("Ana", "a", 30), sheet("Orc", "b", 30)
    fight = log.start(fight_file("stepdice", *sheets, dice="engine"), seed=1)
    play(fight, "Ana: attack Orc; Orc: attack Ana; Ana: attack Orc; Orc: attack Ana")
    first, second, *_ = (blow for blow in fight.story().blows if blow.rolls)
    assert f"so {second.title} stays too, with its dice." in fight.preview(f"undo to {first.id}").detail
    assert "stay too" not in (last := fight.preview(f"undo to {second.id}").detail)
    assert "stays too" not in last
    fight.undo(first.id)
    assert [blow.text for blow in fight.story().blows if blow.rolls] == [first.text, second.text]


def test_a_try_that_is_given_up_is_not_shown_as_the_result(log, monkeypatch):
    fight = log.start(fight_file("tracker", sheet("Ana", "a", 90), sheet("Orc", "b", 90)))
    play(fight, "Ana: roll 20; Orc: roll 2; Ana: hit Orc 5")
    play(fight, "; ".join(["gm: next"] * 10))
    line = "gm: insert r3 condition Orc burning hurt=1d2"
    assert "Orc: 85 HP → 75 to 80" in "".join(fight.preview(line).text)
    monkeypatch.setattr(forecasts, "_MOST_ANSWERS", 2)
    monkeypatch.setattr(forecasts, "_MOST_EVENTS", 0)
    monkeypatch.setattr(forecasts, "_EVENTS_IF_UNSURE", 0)
    preview = fight.preview(line)
    assert not (preview.sure or preview.standings or preview.ranges or preview.changes or preview.cases)
    assert "no telling how things will stand" in preview.rest


def test_one_try_of_a_reroll_is_not_told_as_its_only_end(log, monkeypatch):
    ana = sheet("Ana", "a", actions=[{"name": "axe", "to_hit": 0, "damage": "1d8"}])
    fight = log.start(fight_file("srd5", ana, sheet("Orc", "b", 30, ac=10)))
    play(fight, "Ana: roll 19; Orc: roll 9; Ana: attack Orc; Ana: roll 13; Ana: roll 4; Orc: dodge")
    monkeypatch.setattr(forecasts, "_MOST_EVENTS", 0)  # as in a very long fight
    preview = fight.preview("gm: reroll r3")
    assert preview.headline == "The hit may become a miss"
    assert [each.then for each in preview.standings] == ["30, or something else"]
