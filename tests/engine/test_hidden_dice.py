"""Dice that players cannot see come from a secret of their own."""

import shutil

import pytest

import roundlog
from roundlog import audit
from roundlog.core.dice.drawing import face
from roundlog.events import EpochOpened, Rolled, SecretRevealed

from support import ROOT, SYSTEMS, fight_file, play, refused, sheet

ANN = roundlog.Seat("Ann", "player", frozenset({"ana"}))


def events(fight, kind, viewer=None):
    return [e for entry in fight.entries(viewer=viewer) for e in entry.events if isinstance(e, kind)]


def ambush(log, rules="nemisis", **top):
    foes = sheet("Orc", "foes", 20, secret=True), sheet("Spy", "foes", 20, hidden=True)
    return log.start(fight_file(rules, sheet("Ana", "party", 20), *foes, dice="engine"), **top)


def doubts(log):
    found = audit.verify(log)
    assert found.ok
    return {each.reason for fight in found.fights for each in fight.unchecked}


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_open_secret_gives_every_die_that_was_seen_in_a_row_and_no_other(log, rules):
    fight = ambush(log, rules, seed=3)
    play(fight, "gm: roll Ana 3d100 secret; gm: roll Spy 2d100; gm: roll Ana 2d100; gm: roll Orc d100")
    fight.play_out(3)
    [revealed] = fight.do("gm: close").events
    seen = {roll.roll for roll in events(fight, Rolled, ANN) if roll.faces}
    drawn = [roll for roll in events(fight, Rolled) if not roll.hidden]
    assert {roll.roll for roll in drawn} <= seen and len(drawn) < len(events(fight, Rolled))
    dice = [die for roll in drawn for die in zip(roll.dice, roll.faces, strict=True)]
    secret = bytes.fromhex(revealed.secret)
    assert [face(secret, "", n, sides) for n, (sides, _) in enumerate(dice)] == [shown for _, shown in dice]


def test_only_unveiling_reveals_the_hidden_secret(log):
    fight = ambush(log)
    play(fight, "gm: roll Ana 9d100 secret; gm: close")
    hidden = events(fight, Rolled)[-1]
    assert [each.hidden for each in events(fight, SecretRevealed)] == [False]
    assert doubts(log) == {"hidden_secret_kept"}
    with refused("not_possible", "gm: unveil"):
        fight.do("gm: close")
    with refused("forbidden"):
        fight.do("gm: unveil", seat=ANN)
    assert audit.close(log) == () and audit.unveil(log) == (fight.id,)
    secret = bytes.fromhex(events(fight, SecretRevealed)[-1].secret)
    assert tuple(face(secret, "", hidden.draw + n, 100) for n in range(9)) == hidden.faces
    assert doubts(log) == set()


def test_the_commitments_do_not_tell_whether_anything_is_hidden(log):
    fight = log.start(fight_file("nemisis", sheet("Ana", "a"), sheet("Bo", "b"), dice="engine"))
    play(fight, "gm: unveil; gm: roll Ana d20")
    assert [each.hidden for each in events(fight, EpochOpened, ANN)] == [False, True] * 2


def test_a_secret_roll_that_is_made_again_stays_hidden(log):
    fight = ambush(log)
    number = fight.do("gm: roll Ana d20 secret").events[-1].roll
    play(fight, f"gm: reroll r{number}; gm: close")
    assert events(fight, Rolled)[-1].hidden and doubts(log) == {"hidden_secret_kept"}


def test_closing_keeps_an_earlier_formats_secret_that_made_hidden_rolls(tmp_path):
    shutil.copy(ROOT / "tests" / "released" / "format-2-more" / "secret-roll.db", tmp_path / "old.db")
    with roundlog.open(tmp_path / "old.db") as log:
        fight = log.fights()[0]
        assert any(not roll.faces for roll in events(fight, Rolled, roundlog.Seat("", "spectator")))
        before = events(fight, SecretRevealed)
        with refused("not_possible", "gm: unveil"):
            fight.do("gm: close")
        assert events(fight, SecretRevealed) == before and fight.do("gm: unveil").events
