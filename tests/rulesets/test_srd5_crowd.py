"""The GM's status reuses the reactions of whoever a command left alone."""

import tomllib
from contextlib import suppress
from random import Random

import pytest

from roundlog import Refusal
from roundlog.core.rulesets.srd5.rules import Srd5
from roundlog.testing.random_words import RandomGm
from roundlog.testing.table import combat_of

from support import ROOT, fight_file, play, sheet

SWORD = {"name": "sword", "to_hit": 5, "damage": "1d8 slashing"}
VARIED = tomllib.loads((ROOT / "tests" / "kit" / "fights" / "srd5.toml").read_text())


def afresh(fight, monkeypatch):
    """The status from a referee that has described nothing yet."""
    with monkeypatch.context() as patch:
        patch.setattr(fight._writer.referee().procedure.reactions, "_described", {})
        return fight.status()


@pytest.mark.parametrize("seed", range(4))
def test_they_are_as_they_would_be_found_afresh(log, monkeypatch, seed):
    fight, luck, offered = log.start(VARIED | {"dice": "engine"}, seed=seed), Random(seed), 0
    for _ in range(60):
        status = fight.status()
        assert status == afresh(fight, monkeypatch)
        offered += len(status.out_of_turn)
        word = RandomGm(Srd5, VARIED, combat_of(fight), luck).word(about_control=False)
        with suppress(Refusal):
            fight.do(luck.choice([word, "undo", *[fight.suggest()] * 3] if status.prompts else ["undo"]))
    assert offered > 20


def test_the_charmed_have_no_one_to_strike_once_only_their_charmer_is_left(log):
    sheets = [sheet("Bo", "a"), sheet("Ana", "a", actions=[SWORD]), sheet("Hag", "b"), sheet("Imp", "b")]
    fight = log.start(fight_file("srd5", *sheets))
    play(fight, "Bo: roll 20; Ana: roll 15; Hag: roll 10; Imp: roll 5; gm: condition Ana charmed from=Hag")
    assert [each.fighter for each in fight.status().out_of_turn] == ["ana", "hag", "imp"]
    assert [each.fighter for each in fight.do("gm: kill Imp").status.out_of_turn] == ["hag"]


def test_a_command_describes_only_a_few_of_a_crowd(log, monkeypatch):
    sheets = [sheet(name, name, count=30, actions=[SWORD]) for name in ("Elf", "Orc")]
    fight, described = log.start(fight_file("srd5", *sheets, dice="engine"), seed=1), []
    assert len(fight.status().out_of_turn) == 59
    out_of_turn = Srd5.out_of_turn
    monkeypatch.setattr(Srd5, "out_of_turn", lambda *both: described.append(both) or out_of_turn(*both))
    victim = fight.status().out_of_turn[-1].fighter
    assert len(fight.do(f"gm: kill {victim}").status.out_of_turn) == 58
    assert len(described) < 10
