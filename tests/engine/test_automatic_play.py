"""Long automatic play: in entries of bounded size, stopping at its limit, and knowing no secrets."""

import pytest

import roundlog
from roundlog import Seat, audit, commands
from roundlog.events import limits
from roundlog.library.writer import Writer

from support import SYSTEMS, fight_file, fighter, play, sheet


@pytest.fixture
def small_entries(monkeypatch):
    monkeypatch.setattr(limits, "AUTO_DECISIONS", 4)


def brawl(rules, **each):
    return fight_file(
        rules, sheet("A", "a", count=3, **each), sheet("B", "b", count=3, **each), dice="engine"
    )


def result_of(status):
    return status.round, status.winner, [(each.hp, each.status) for each in status.fighters]


@pytest.mark.parametrize("rules", SYSTEMS)
def test_it_ends_the_same_in_many_entries_as_in_one_and_one_undo_takes_it_back(log, monkeypatch, rules):
    with roundlog.open(":memory:") as other:
        whole = other.start(brawl(rules) | {"script": "gm: auto a\ngm: auto b"}, seed=1).status()
    monkeypatch.setattr(limits, "AUTO_DECISIONS", 4)
    fight = log.start(brawl(rules) | {"script": "gm: auto a"}, seed=1)
    before = fight.status()
    outcome = fight.do("gm: auto b", id="once")
    assert outcome.status.entry > outcome.entry + 1
    assert result_of(outcome.status) == result_of(whole)
    assert max(len(entry.events) for entry in fight.entries()) < 160
    assert fight.do("gm: auto b", id="once") == outcome
    assert result_of(fight.undo().status) == result_of(before)
    assert result_of(fight.redo().status) == result_of(whole)
    assert audit.verify(log).ok


@pytest.mark.usefixtures("small_entries")
@pytest.mark.parametrize("line", ["gm: note still here", "gm: auto a", None])
def test_a_crash_between_entries_leaves_a_fight_that_goes_on(path, monkeypatch, line):
    with roundlog.open(path) as log, monkeypatch.context() as crash:
        crash.setattr(Writer, "play_on", lambda *_: iter(()))
        assert log.start(brawl("chimera", auto=True), seed=1).status().prompts
    with roundlog.open(path) as log:
        fight = log.fight()
        assert fight.do(line or fight.suggest()).status.phase == "ended"
        assert audit.verify(log).ok


@pytest.mark.usefixtures("small_entries")
def test_someone_who_writes_in_between_can_stop_it(log, monkeypatch):
    fight = log.start(brawl("chimera") | {"script": "gm: auto a"}, seed=1)
    lines = ["gm: end"]
    monkeypatch.setattr("roundlog.library.writer.time.sleep", lambda _: lines and fight.do(lines.pop()))
    fight.do("gm: auto b")
    assert isinstance(list(fight.entries())[-1].command, commands.End)
    assert (fight.status().phase, fight.status().winner) == ("ended", None)


@pytest.mark.parametrize(
    "line", ["gm: note back after lunch", "gm: heal A 1 1", "gm: kill A 1", "gm: kill B 1"]
)
def test_the_gms_word_does_not_restart_stopped_play(log, monkeypatch, line):
    monkeypatch.setattr(limits, "AUTO_ROUNDS", 3)
    fight = log.start(brawl("chimera", auto=True, hp=900), seed=1)
    stopped = fight.status().round
    assert not any("Automatic play" in told for told in play(fight, line))
    assert fight.status().round == stopped
    assert fight.do("gm: auto b").status.round == stopped + 4
    assert audit.verify(log).ok


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_players_tactics_cannot_rank_secret_foes(log, rules):
    def chosen(first, second):
        foes = sheet("Ogre", "foes", first, secret=True), sheet("Troll", "foes", second, secret=True)
        fight = log.start(fight_file(rules, sheet("Mara", "crew", 900), *foes, dice="engine"), seed=1)
        fight.do("gm: auto Mara", seat=Seat("Ana", plays=frozenset({"mara"})))
        fight.play_out(1)
        assert fighter(fight, "mara").auto
        choices = [
            e for entry in fight.entries() for e in entry.events if getattr(e, "automatic", "") == "tactic"
        ]
        return next(choice.values for choice in choices if choice.values)

    assert chosen(50, 90) == chosen(90, 50)
