"""An earlier revision's entries are played under today's rules, and listed if they come out differently."""

import shutil

import pytest

import roundlog
from roundlog import audit
from roundlog.core.kit import Option
from roundlog.core.referee import procedure
from roundlog.core.rulesets.nemisis.turn import Turn

from forgery import first_fault, rewriting
from released.freezing import HERE
from support import refused


@pytest.fixture
def released(path):
    shutil.copy(HERE / "format-1" / "nemisis.db", path)
    return path


def test_the_engine_may_rename_what_it_resumes_from(released, monkeypatch):
    shutil.copy(HERE / "format-1" / "degrees.db", released)
    assert b"@agenda" in (HERE / "format-1" / "degrees.jsonl").read_bytes()
    monkeypatch.setattr(procedure, "AGENDA", "@queue")
    with roundlog.open(released) as log:
        [fight] = audit.verify(log).fights
    assert (fight.faults, fight.replayed) == ((), True)


def test_a_rule_system_may_gain_an_option_and_the_fight_plays_on(released, monkeypatch):
    usual = Turn.options
    monkeypatch.setattr(Turn, "options", lambda turn: [*usual(turn), Option("taunt", turn.pass_)])
    with roundlog.open(released) as log:
        log.fight().play_out(rounds=1)
        [fight] = audit.verify(log).fights
    assert (fight.faults, fight.replayed) == ((), True)


def left_unchecked(path):
    with roundlog.open(path) as log:
        [fight] = audit.verify(log).fights
    assert fight.faults == ()
    return "".join(each.message for each in fight.unchecked if each.reason == "other_revision")


def test_an_old_entry_that_comes_out_the_same_is_checked(released):
    assert left_unchecked(released) == ""


def test_another_outcome_is_listed_with_the_release_that_can_check_it(released):
    with rewriting(released) as entries:
        seq, blow = next((e["seq"], v) for e in entries for v in e["events"] if v["type"] == "hp_changed")
        blow["change"] += 1
    told = left_unchecked(released)
    assert f"gave entry {seq}," in told and "roundlog 1.0 with version 1 of nemisis" in told


def test_so_is_a_step_that_the_rules_do_not_reach(released):
    with rewriting(released) as entries:
        asked = [event for entry in entries for event in entry["events"] if event["type"] == "prompted"]
        asked[-1]["step"] = next(each["step"] for each in asked if each["step"] != asked[-1]["step"])
    assert f"gave entry {len(entries)}," in left_unchecked(released)


def test_an_old_entrys_phases_are_checked_for_ever(released):
    with rewriting(released) as entries:
        seq, phase = next((e["seq"], v) for e in entries for v in e["events"] if v.get("phase") == "attack")
        phase["phase"] = "damage"
    assert first_fault(released) == (seq, "phases")


def test_todays_entry_in_an_old_fight_must_come_out_the_same(released):
    with roundlog.open(released) as log:
        seq = log.fight().do("gm: hurt Mara 1").entry
    with rewriting(released) as entries:
        next(each for each in entries[-1]["events"] if each["type"] == "hp_changed")["hp"] += 1
    assert first_fault(released) == (seq, "rules")


@pytest.mark.parametrize("stamp", ["engine", "rules"])
def test_revisions_never_go_backwards(released, stamp):
    with roundlog.open(released) as log:
        log.fight().do("gm: note one")
        last = log.fight().do("gm: note two").entry
    with rewriting(released) as entries:
        entries[-2][stamp] += 1
    assert first_fault(released) == (last, "timeline")


@pytest.mark.parametrize(("stamp", "code"), [("engine", "newer_format"), ("rules", "rules_version")])
def test_a_fight_that_a_later_revision_has_played_is_not_played_on(released, stamp, code):
    with roundlog.open(released) as log:
        log.fight().do("gm: note one")
    with rewriting(released) as entries:
        entries[-1][stamp] += 1
    with roundlog.open(released) as log, refused(code):
        log.fight().do("gm: note two")
