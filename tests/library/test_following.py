"""Following a fight, and sharing one log between threads."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

import pytest

import roundlog
from roundlog import audit
from roundlog.commands import Note
from roundlog.library.following import BATCH
from roundlog.library.log import store_of

from support import bundled, fight_file, play, refused, sheet

PATIENCE = 60


@pytest.fixture
def shared(where):
    with roundlog.open(where) as opened:
        yield opened


def test_a_follower_who_left_at_entry_10_and_returns_at_14_gets_11_to_14(log):
    fight = log.start(bundled("nemisis"))
    play(fight, "gm: note hello;" * 13)
    assert [entry.seq for entry in fight.follow(10, timeout=0)] == [11, 12, 13, 14]


@pytest.mark.parametrize("viewer", [None, "Mara"])
def test_a_follower_is_told_just_what_the_log_shows_that_viewer(log, viewer):
    sheets = sheet("Mara", "crew"), sheet("Ogre", "gang", 4731, secret=True)
    fight = log.start(fight_file("nemisis", *sheets, dice="engine"), seed=1)
    fight.play_out(2)
    play(fight, "undo; undo; redo; gm: reroll r1; undo to 2;" + "gm: hurt Ogre 1;" * BATCH)
    followed = list(fight.follow(viewer=viewer, timeout=0))
    assert followed == list(fight.entries(viewer=viewer))
    assert ("4731" in " ".join(line.text for entry in followed for line in entry.lines)) == (viewer is None)


@pytest.mark.parametrize("after", [-1, 2])
def test_following_from_an_entry_that_is_not_there_is_refused_at_once(log, after):
    with refused("no_such_entry"):
        log.start(bundled("nemisis")).follow(after)


def test_a_follower_misses_and_repeats_nothing_while_two_processes_write(shared, where):
    fight = shared.start(bundled("nemisis"))
    script = """
import roundlog, sys
with roundlog.open(sys.argv[1]) as log:
    print(flush=True)
    for _ in range(20):
        log.fight().do("gm: note theirs")
    input()
    log.fight().do("gm: note last")
"""
    follower, pipes = fight.follow(timeout=PATIENCE), {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        ThreadPoolExecutor() as pool,
        subprocess.Popen([sys.executable, "-c", script, where], **pipes) as other,
    ):
        heard = pool.submit(lambda: [entry.seq for entry in islice(follower, 41)])
        other.stdout.readline()
        play(fight, "gm: note ours;" * 20)
        assert heard.result() == list(range(1, 42))
        last = pool.submit(next, follower)
        other.communicate(b"\n")
        assert last.result().command == Note("last")


def test_closing_the_log_ends_its_followers(shared):
    follower = shared.start(bundled("nemisis")).follow()
    assert next(follower).seq == 1
    with ThreadPoolExecutor() as pool:
        rest = pool.submit(list, follower)
        shared.close()
        assert rest.result(PATIENCE) == []


def test_a_follower_that_is_dropped_stops_watching(log):
    for _ in log.start(bundled("nemisis")).follow():
        assert store_of(log)._watchers
        break
    assert not store_of(log)._watchers


def test_one_log_serves_a_crowd_of_threads(shared):
    """They start, answer, retry, look back and read, in one fight that they share and one each."""

    def join_in(number):
        common = shared.start(bundled("nemisis"), id="the same request", seed=1)
        own = shared.start(bundled("nemisis"))
        for turn in range(5):
            common.do(Note(f"turn {turn}"), id=f"note {turn}")
            with suppress(roundlog.Refusal):  # someone else may have answered first
                answered.append(common.do(common.suggest()).status.entry)
            status = shared.fight(common.id).status(viewer="Mara")
            assert common.at(status.entry, viewer="Mara").fighters == status.fighters
            assert own.do(Note(str(number))).status.entry == len(list(own.entries())) == turn + 2
        return common.id

    answered, interval = [], sys.getswitchinterval()
    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(6) as pool:
            [common] = set(pool.map(join_in, range(6)))
    finally:
        sys.setswitchinterval(interval)
    assert len(set(answered)) == len(answered) >= 5
    assert shared.fight(common).status().entry == 1 + 5 + len(answered)
    assert len(shared.fights()) == 7
    assert audit.verify(shared).ok
