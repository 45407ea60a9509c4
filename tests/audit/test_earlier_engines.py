"""An earlier format's entries are held to their outcomes, however this engine keeps its place."""

import shutil

import pytest

import roundlog
from roundlog import audit
from roundlog.core.kit import Option
from roundlog.core.referee import procedure
from roundlog.core.rulesets.nemisis.turn import Turn

from forgery import first_fault, rewriting
from released.freezing import HERE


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


def test_a_forged_outcome_is_still_found(released):
    with rewriting(released) as entries:
        seq, blow = next((e["seq"], v) for e in entries for v in e["events"] if v["type"] == "hp_changed")
        blow["hp"] += 1
    assert first_fault(released) == (seq, "rules")


def test_a_forged_step_that_play_would_go_on_from_is_found(released):
    with rewriting(released) as entries:
        asked = [event for entry in entries for event in entry["events"] if event["type"] == "prompted"]
        asked[-1]["step"] = next(each["step"] for each in asked if each["step"] != asked[-1]["step"])
    assert first_fault(released)[1] == "rules"


def test_an_entry_cannot_claim_an_earlier_engine_than_the_one_before(released):
    with roundlog.open(released) as log:
        log.fight().do("gm: note one")
        last = log.fight().do("gm: note two").entry
    with rewriting(released) as entries:
        del entries[-1]["format"]
    assert first_fault(released) == (last, "timeline")
