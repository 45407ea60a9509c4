"""Rolls that are given by their result."""

import runpy

import pytest

import roundlog
from roundlog import audit, campaign, odds
from roundlog.core.rulesets.nemisis.exchange import Endure
from roundlog.events import Rolled

from support import ROOT, SYSTEMS, asked, fight_file, fighter, play, refused, sheet

SWORD = {"name": "sword", "to_hit": 5, "damage": "2d6+3 slashing"}


@pytest.fixture(autouse=True)
def all_verifies(log, tmp_path):
    yield
    assert audit.verify(log).faults == ()
    for fight in log.fights():
        campaign.stats([fight])
    if log.fights():
        audit.export_to(log, tmp_path / "export.jsonl")
        verifier = runpy.run_path(ROOT / "examples" / "verify_export.py")["main"]
        assert verifier([str(tmp_path / "export.jsonl")]) == 0


@pytest.fixture
def duel(log):
    """Ana is about to roll r3, her attack on an orc of AC 14."""
    sheets = sheet("Ana", "party", 40, actions=[SWORD]), sheet("Orc", "foes", 40, actions=[SWORD])
    fight = log.start(fight_file("srd5", *sheets, dice="totals"))
    play(fight, "Ana: roll 19; Orc: roll 3; Ana: attack Orc")
    return fight


def rolls(fight):
    return [e for entry in fight.entries(live=True) for e in entry.events if isinstance(e, Rolled)]


@pytest.mark.parametrize(
    ("lines", "hp"),
    [
        ("Ana: roll 14; Ana: roll 9", 31),
        ("Ana: roll 13", 40),
        ("Ana: roll face=9; Ana: roll 2 3", 32),
        ("Ana: roll final=14; Ana: roll total=7", 30),
        ("Ana: roll 30 natural=1", 40),
        ("gm: modifier Ana attack +1d4; Ana: roll 14; Ana: roll 5", 35),
        ("gm: modifier Ana attack +4; Ana: roll 13", 40),
        ("gm: modifier Orc defence +2; Ana: roll 15", 40),
    ],
)
def test_nothing_is_added_to_a_total(duel, lines, hp):
    play(duel, lines)
    assert (fighter(duel, "orc").hp, duel.status().waiting) == (hp, ("orc",))


@pytest.mark.parametrize(
    ("said", "dice"), [("25 natural=20", 4), ("25", 2), ("31", 2), ("final=9 natural=20", 4)]
)
def test_a_critical_hit_is_one_that_is_said_to_be(duel, said, dice):
    duel.do(f"Ana: roll {said}")
    assert asked(duel) == {"ana": [6] * dice}


def test_the_prompt_asks_for_a_total_and_the_story_marks_it(duel):
    [prompt] = duel.status().prompts
    assert prompt.takes_total and prompt.has_natural and "Give your total" in prompt.question
    [blow] = duel.do("Ana: roll 23").blows
    assert "23 as a total" in " ".join(line.text for line in blow.working)
    assert not duel.status().prompts[0].has_natural


def test_nobody_is_asked_for_a_natural_1_or_20_on_initiative_or_a_save(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "party"), sheet("Orc", "foes"), dice="totals"))
    asked = list(fight.status().prompts)
    play(fight, "Ana: roll 19; Orc: roll 3; gm: save Ana dex 12 damage=4")
    asked += fight.status().prompts[:1]
    assert [each.purpose for each in asked] == ["initiative", "initiative", "save"]
    assert not any(each.has_natural or "natural" in each.question for each in asked)


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("Ana: roll 23 natural=21", "impossible_face"),
        ("Ana: roll natural=20", "bad_command"),
        ("Ana: roll 4 final=23", "bad_command"),
        ("Ana: roll final=lots", "bad_line"),
        ("Ana: roll face=21", "impossible_face"),
    ],
)
def test_a_total_that_makes_no_sense(duel, line, code):
    with refused(code):
        duel.do(line)


@pytest.mark.parametrize(
    ("rulings", "hp"),
    [
        ("gm: bonus r3 +2; Ana: roll 9", 31),
        ("gm: bonus r3 +1", 40),
        ("gm: bonus r3 +1; gm: bonus r3 +1; Ana: roll 9", 31),
        ("gm: bonus r3 +1d4; Ana: roll 2; Ana: roll 9", 31),
        ("gm: bonus r3 +1d4; Ana: roll 1", 40),
        ("gm: bonus r3 +1d4; Ana: roll 1; gm: correct r6 13; Ana: roll 9", 31),
        ("gm: correct r3 17; Ana: roll 9", 31),
        ("gm: correct r3 25 natural=20; Ana: roll 19", 21),
        ("gm: reroll r3; Ana: roll 21; Ana: roll 9", 31),
    ],
)
def test_a_total_is_put_right_and_later_totals_are_kept(duel, rulings, hp):
    play(duel, "Ana: roll 12; Orc: attack Ana; Orc: roll 20; Orc: roll 11")
    play(duel, rulings)
    assert (fighter(duel, "orc").hp, fighter(duel, "ana").hp, duel.status().round) == (hp, 29, 2)


def test_a_total_for_other_dice_is_asked_again(duel):
    play(duel, "Ana: roll 19; Ana: roll 9; gm: correct r3 25 natural=20")
    assert asked(duel) == {"ana": [6] * 4}
    duel.do("Ana: roll 18")
    assert fighter(duel, "orc").hp == 22


def test_faces_can_be_corrected_to_a_total(duel):
    play(duel, "Ana: roll face=2; gm: correct r3 final=15; Ana: roll 9")
    assert fighter(duel, "orc").hp == 31


def test_totals_are_out_of_the_luck_test_and_in_the_audit(duel, log):
    play(duel, "Ana: roll 27; Ana: roll 15")
    assert odds.fairness([duel]).table == ()
    ana, orc = audit.report([duel]).on_trust
    assert (ana.totals, ana.unlikely, orc.totals, orc.unlikely) == (
        3,
        (f"{duel.id} r3: 27 for attack",),
        1,
        (),
    )
    assert "totals" in {each.reason for each in audit.verify(log).fights[0].unchecked}


def test_a_secret_sheets_total_tells_players_nothing(log):
    sheets = sheet("Ana", "party"), sheet("Orc", "foes", secret=True)
    fight = log.start(fight_file("srd5", *sheets, dice="totals"))
    play(fight, "Ana: roll 3; Orc: roll 4731")
    ana = roundlog.Seat("Ann", "player", frozenset({"ana"}))
    assert "4731" not in repr(
        [[e.events for e in fight.entries(viewer=ana)], audit.report([fight], ana).on_trust]
    )


@pytest.mark.parametrize("rules", SYSTEMS)
def test_every_system_can_be_played_to_an_end_in_totals(log, rules):
    fight = log.start(fight_file(rules, sheet("Ana", "a", 6), sheet("Bo", "b", 6), dice="totals"))
    for turn in range(400):
        if not (prompts := fight.status().prompts):
            break
        prompt = prompts[0]
        fight.do(f"{prompt.fighter}: roll {max(prompt.dice) - turn % 3}" if prompt.dice else fight.suggest())
    assert fight.status().phase == "ended"
    assert all(roll.is_total and roll.total == roll.final for roll in rolls(fight))


@pytest.fixture
def enduring(log):
    """Twelve damage has Bo roll two dice for Endurance."""
    return log.start(fight_file("nemisis", sheet("Ana", "a", speed=9), sheet("Bo", "b"), dice="totals"))


def test_rules_that_need_each_face_ask_for_them(enduring, monkeypatch):
    monkeypatch.setattr(Endure, "needs_faces", True)
    [prompt] = enduring.do("gm: hurt Bo 12").status.prompts
    assert not prompt.takes_total and "give each face" in prompt.question
    with refused("impossible_face", "each face"):
        enduring.do("Bo: roll final=7")
    enduring.do("Bo: roll 7 3")
    assert fighter(enduring, "bo").status == "coma"


def test_rules_that_read_faces_unannounced_are_never_given_made_up_ones(enduring, monkeypatch):
    monkeypatch.setattr(Endure, "rolled", lambda self, result: max(result.faces) and None)
    enduring.do("gm: hurt Bo 12")
    with refused("impossible_face", "each face"):
        enduring.do("Bo: roll 7")
