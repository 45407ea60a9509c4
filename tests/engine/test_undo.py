import sqlite3
from contextlib import closing
from typing import get_args

import pytest
from msgspec.structs import replace

import roundlog
from roundlog import Seat
from roundlog.core.rulesets.nemisis import Nemisis, exchange
from roundlog.events.vocabulary import AnyEvent
from roundlog.projections.combat import EVOLVE

from support import asked, fight_file, fighter, play, refused, sheet, worked

PISTOL = {"name": "pistol", "damage": "2d6", "ranged": True, "shots": 2}
DUEL = fight_file("nemisis", sheet("Mara", "crew", 20, speed=6, weapons=[PISTOL]), sheet("Thug", "gang", 12))
ANN, BOB = Seat("ann", plays=frozenset({"mara"})), Seat("bob", plays=frozenset({"thug"}))


@pytest.fixture
def fight(log):
    return log.start(DUEL)


def stored(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT * FROM entries ORDER BY seq").fetchall()


def test_undoing_a_shot_brings_back_the_aim_the_bullet_and_the_attack(fight):
    play(fight, "Mara: aim; Thug: pass; Mara: pass")
    before = fighter(fight, "mara").gauges
    fight.do("Mara: attack Thug")
    assert fighter(fight, "mara").gauges == {"attacks": 1, "pistol shots": 1}
    fight.undo()
    assert fighter(fight, "mara").gauges == before == {"attacks": 2, "pistol shots": 2}
    assert "+ 3 aim = 11" in worked(fight, "Mara: attack Thug; Mara: roll 8")[-1]


def test_undo_and_redo_are_entries_and_change_no_earlier_row(path):
    with roundlog.open(path) as log:
        fight = log.start(DUEL)
        fight.do("Mara: punch Thug", by="ann")
        before = stored(path)
        fight.undo(by="bob")
        fight.redo(by="cy")
        assert [(entry.by, entry.head) for entry in fight.entries(1)] == [("ann", 2), ("bob", 1), ("cy", 2)]
        assert stored(path)[:2] == before


def test_undo_to_reaches_any_entry_and_one_redo_takes_it_back(fight):
    play(fight, "gm: hurt Thug 1; gm: hurt Thug 2; gm: hurt Thug 3; undo to 2")
    assert fighter(fight, "thug").hp == 11
    fight.redo()
    assert fighter(fight, "thug").hp == 6
    play(fight, "undo to 1; gm: hurt Mara 5; undo to 3")  # entry 3 is on an abandoned branch by now
    assert (fighter(fight, "thug").hp, fighter(fight, "mara").hp) == (9, 20)


def test_undo_names_the_rolls_that_it_voids_and_redo_those_it_restores(fight):
    play(fight, "Mara: punch Thug; Mara: roll 15")
    assert fight.undo().narration == ("The GM undoes a roll in Mara's punch at Thug; void: r1",)
    assert fight.redo().narration == ("The GM redoes a roll in Mara's punch at Thug; back in play: r1",)


def test_undoing_the_last_declaration_names_it_before_the_rolls_that_it_set_off(log):
    sheets = [sheet(name, side, 30) for name, side in zip(["Ada", "Bo", "Cy", "Ulf"], "aaab", strict=True)]
    fight = log.start(fight_file("stepdice", *sheets, dice="engine"), seed=1)
    play(fight, "Ada: attack Ulf; Bo: attack Ulf; Cy: attack Ulf; Ulf: attack Ada")
    assert fight.undo().narration[0].startswith("The GM undoes Ulf's attack on Ada and the 3 blows since")
    assert fight.redo().narration[0].startswith("The GM redoes Ulf's attack on Ada and the 3 blows since")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("undo", "nothing_to_undo"),
        ("redo", "nothing_to_redo"),
        ("undo to 1", "nothing_to_undo"),
        ("undo to 0", "no_such_entry"),
        ("undo to 2", "no_such_entry"),
    ],
)
def test_at_the_start_there_is_nowhere_to_go(fight, line, code):
    with refused(code):
        fight.do(line)
    assert fight.status().entry == 1


def test_a_player_undoes_only_their_own_latest_command_and_only_if_it_rolled_nothing(fight):
    fight.do("Mara: punch Thug", seat=ANN)
    with refused("forbidden", "dispute"):
        fight.undo(seat=BOB)
    fight.undo(seat=ANN)
    assert "punch" in asked(fight)["mara"]
    fight.do("Mara: punch Thug", seat=ANN)
    fight.do("Mara: roll 2", seat=ANN)
    for line in (
        "undo",
        "undo to 1",
        "redo",
        "gm: correct r1 20",
        "Thug: take",
        "gm: auto Thug",
        "gm: auto crew",
    ):
        with pytest.raises(roundlog.Refusal) as refusal:
            fight.do(line, seat=ANN)
        assert refusal.value.code in ("forbidden", "unknown_fighter")


def test_a_past_status_stays_what_was_shown_across_snapshots_and_branches(path):
    with roundlog.open(path) as log:
        fight = log.start(DUEL)
        shown = [fight.status()]
        for turn in range(60):
            lines = ["gm: hurt Mara 3", "gm: heal Mara 2", "undo", "gm: heal Mara 3"]
            lines += [f"undo to {turn + 1}"] if turn % 7 == 6 else []
            shown += [fight.do(line).status for line in lines]
    shown = [replace(s, lists={}, prompts=tuple(names_alone(p) for p in s.prompts)) for s in shown]
    for with_snapshots in (True, False):
        with closing(sqlite3.connect(path)) as db, db:
            assert db.execute("SELECT count(*) FROM snapshots").fetchone()[0] > 5
            db.execute("DELETE FROM snapshots WHERE ?", [not with_snapshots])
        with roundlog.open(path) as log:
            assert [log.fight().at(status.entry) for status in shown[::3]] == shown[::3]


def names_alone(prompt):
    return replace(prompt, options=tuple(roundlog.Offer(option.name) for option in prompt.options))


def test_a_rule_fix_does_not_change_an_old_fight(path, monkeypatch):
    with roundlog.open(path) as log:
        fight = log.start(DUEL)
        play(
            fight,
            "Mara: aim; Thug: pass; Mara: pass; Mara: attack Thug; Mara: roll 8; Thug: take; Mara: roll 2 5",
        )
        told = [entry.lines for entry in fight.entries()]
    monkeypatch.setattr(exchange, "AIM", 0)
    monkeypatch.setattr(Nemisis, "version", 2)
    with roundlog.open(path) as log:
        fight = log.fight()
        assert [entry.lines for entry in fight.entries()] == told
        assert fighter(fight, "thug").hp == 5
        with refused("rules_version", "can still be replayed"):
            fight.do("Thug: pass")
        assert fight.undo().status.fighters[1].hp == 12
        monkeypatch.setattr(Nemisis, "also_plays", (1,))
        assert fight.do("Mara: roll 1 1").status.fighters[1].hp == 10


def test_the_fold_knows_every_event():
    assert set(EVOLVE) == set(get_args(AnyEvent))
