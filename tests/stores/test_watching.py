"""Watchers hear of every fight that moves in their own log, and of no other's."""

import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import roundlog
from roundlog import hosting, seats
from roundlog.library.log import store_of

from postgres_server import sql
from support import fight_file, sheet

PATIENCE = 60
PAIR = fight_file("nemisis", sheet("A", "a"), sheet("B", "b"))


def watching(log):
    woken = queue.Queue()
    log.watch(woken.put)
    assert woken.get(timeout=PATIENCE) is None
    return woken


def test_no_move_is_lost_among_changes_to_the_seats(where):
    with roundlog.open(where) as log, roundlog.open(where) as other:
        fights = [other.start(PAIR) for _ in range(10)]
        woken, unheard = watching(log), {fight.id for fight in fights}
        for fight in fights:
            fight.send("gm: note x")
            seats.add(other, f"For {fight.id}")
        while unheard:
            unheard.discard(woken.get(timeout=PATIENCE))


@pytest.mark.postgres
def test_logs_in_two_schemas_have_a_channel_each(postgres_url, monkeypatch):
    sql(postgres_url, "CREATE SCHEMA one; CREATE SCHEMA two")
    one, two = (f"{postgres_url}?options=-csearch_path%3D{schema}" for schema in ("one", "two"))
    with roundlog.open(one) as log, roundlog.open(two) as other:
        woken, looks, look = watching(log), [], store_of(log)._touched_since
        monkeypatch.setattr(store_of(log), "_touched_since", lambda seen: looks.append(seen) or look(seen))
        theirs = other.start(PAIR | {"title": "Theirs"})
        for _ in range(5):
            theirs.send("gm: note x")
        log.start(PAIR | {"title": "Ours"})
        assert woken.get(timeout=PATIENCE) == "ours" and len(looks) == 1


@pytest.mark.postgres
def test_a_write_that_commits_late_comes_after_those_that_a_follower_has_passed(postgres_url):
    with roundlog.open(postgres_url) as log, ThreadPoolExecutor(1) as pool:
        slow, quick = log.start(PAIR), log.start(PAIR)
        written, go = threading.Event(), threading.Event()

        def dawdle():
            with store_of(log).writing(slow.id):
                slow.send("gm: note first to begin")
                written.set()
                assert go.wait(PATIENCE)

        late = pool.submit(dawdle)
        assert written.wait(PATIENCE)
        quick.send("gm: note first to commit")
        passed = hosting.last_move(log)
        go.set()
        late.result()
        assert [(move.fight, move.entry) for move in hosting.moves(log, passed).moves] == [(slow.id, 2)]
        assert hosting.written(log, "main", 2) == [(3, quick.id, 2), (4, slow.id, 2)]


def test_the_host_can_follow_in_the_library_a_page_at_a_time(log):
    ids = [log.start(PAIR).id for _ in range(5)]
    log.fight(ids[0]).send("gm: note x")
    page = hosting.moves(log, most=3)
    assert [move.fight for move in page.moves] == ids[1:4] and page.upto < page.latest
    assert [move.fight for move in hosting.follow(log, page.upto, timeout=0)] == [ids[4], ids[0]]
