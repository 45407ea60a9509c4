"""What every store promises. Each test runs on SQLite and on PostgreSQL."""

import json
import queue
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

import roundlog
from roundlog.commands import Cut, Note
from roundlog.events.entry import GENESIS, Entry, Row
from roundlog.events.stores.contract import PAGE, FightRow, Snapshot
from roundlog.library.log import store_of

from support import bundled, refused

PATIENCE = 60
ALLEY, BRIDGE = FightRow("alley", "u1", "main"), FightRow("bridge", "u2", "north")
SEAT = "INSERT INTO seats VALUES ('token hash', 'main', 'Ana', 'gm', '[]', 'today', NULL, NULL)"


def connect(where):
    return closing(store_of(roundlog.open(where)))


@pytest.fixture
def store(where):
    with connect(where) as opened:
        yield opened


def append(store, fight, seq, body=b"{}", **sent):
    entry = Entry(seq=seq, at="", by=sent.pop("by", "gm"), command=Cut("x"), events=(), nonce="", **sent)
    with store.writing(fight):
        store.append(fight, Row(seq, body, f"hash {seq}"), entry)


def watching(store, fight=None):
    woken = queue.Queue()
    stop = store.watch(woken.put, fight)
    assert woken.get(timeout=PATIENCE) is None
    return woken, stop


def test_fights_are_found_by_id_uid_campaign_and_age(store):
    assert store.latest_fight() is None
    store.add_fight(BRIDGE)
    store.add_fight(ALLEY)
    assert store.fights() == [BRIDGE, ALLEY]
    assert store.fights("north") == [BRIDGE]
    assert store.fight("alley") == store.fight_with_uid("u1") == store.latest_fight() == ALLEY
    assert store.fight("nowhere") is None


@pytest.mark.parametrize("twin", [ALLEY._replace(uid="other"), ALLEY._replace(id="other")])
def test_no_two_fights_share_an_id_or_a_uid(store, twin):
    store.add_fight(ALLEY)
    with refused("store_fault"):
        store.add_fight(twin)
    assert store.fights() == [ALLEY]


def test_a_body_comes_back_byte_for_byte(store):
    body = '{"b" : 1.0,"a":"e\u0301 🎲 \\u0000 \\u00e9 \\\\ ? %s $1",\r\n"b":1e2 }\t'.encode()
    append(store, "alley", 1, body)
    assert list(store.rows("alley")) == [Row(1, body, "hash 1")]


def test_entries_are_read_in_order_across_pages(store):
    assert store.last("alley") == (0, GENESIS)
    with store.writing("alley"):
        for seq in range(PAGE + 2, 0, -1):
            append(store, "alley", seq)
    append(store, "bridge", 1)
    assert [row.seq for row in store.rows("alley")] == list(range(1, PAGE + 3))
    assert [row.seq for row in store.rows("alley", 7, 9)] == [8, 9]
    assert store.last("alley") == (PAGE + 2, f"hash {PAGE + 2}")


def test_command_ids_belong_to_one_sender_in_one_fight(store):
    store.add_fight(ALLEY)
    append(store, "alley", 1, by="Ana", id="m1")
    append(store, "alley", 2, by="Ana", id="m2")
    assert store.sent("alley", "Ana", "m2") == 2
    assert store.sent("alley", "Bob", "m2") is store.sent("bridge", "Ana", "m2") is None
    assert store.started("main", "Ana", "m1") == ALLEY
    assert store.started("main", "Ana", "m2") is store.started("north", "Ana", "m1") is None


def test_secrets_and_snapshots_keep_their_bytes(store):
    every_byte = bytes(range(256))
    store.keep_secret("alley", "c", every_byte)
    assert (store.secret("alley", "c"), store.secret("bridge", "c")) == (every_byte, None)
    append(store, "alley", 1)
    append(store, "alley", 2)
    store.keep_snapshot("alley", 1, Snapshot(1, "hash 1", b"old"))
    store.keep_snapshot("alley", 1, Snapshot(1, "hash 1", every_byte))
    store.keep_snapshot("alley", 1, Snapshot(2, "of another history", b""))
    assert store.snapshot("alley", 9, 1) == Snapshot(1, "hash 1", every_byte)
    assert store.snapshot("alley", 9, 2) is None


def test_a_question_mark_in_quotes_is_not_a_value(store):
    assert store.execute("SELECT 'who? 100%', ?", ["me"]) == [("who? 100%", "me")]


def test_text_that_cannot_be_stored_is_a_refusal(store):
    with refused("store_fault"):
        store.fight("\ud800")


def test_the_record_cannot_be_rewritten(store):
    store.add_fight(ALLEY)
    store.keep_secret("alley", "c", b"s")
    append(store, "alley", 1)
    for table, column in (("fights", "campaign"), ("entries", "hash"), ("secrets", "secret")):
        before = store.execute(f"SELECT * FROM {table}")
        for statement in (f"UPDATE {table} SET {column} = 'forged'", f"DELETE FROM {table}"):
            with refused("store_fault", f"{table} is append-only"):
                store.execute(statement)
        assert store.execute(f"SELECT * FROM {table}") == before
    with refused("store_fault"):
        append(store, "alley", 1, b"[]")


@pytest.mark.parametrize("mishap", [ValueError, KeyboardInterrupt])
def test_nested_writes_fall_with_the_outer_one(store, where, mishap):
    with pytest.raises(mishap), store.writing(None):
        store.add_fight(ALLEY)
        append(store, "alley", 1)
        assert store.last("alley")[0] == 1
        raise mishap
    append(store, "bridge", 1)
    with connect(where) as other:
        assert (other.fights(), other.last("alley")[0], other.last("bridge")[0]) == ([], 0, 1)


def test_nobody_sees_a_write_before_its_commit(store, where):
    with connect(where) as other:
        with store.writing("alley"):
            append(store, "alley", 1)
            assert other.last("alley")[0] == 0
        assert other.last("alley")[0] == 1


def test_writers_of_one_fight_take_turns(store, where):
    def write(store):
        for _ in range(10):
            with store.writing("alley"):
                append(store, "alley", store.last("alley")[0] + 1)

    with connect(where) as other, ThreadPoolExecutor(6) as pool:
        list(pool.map(write, [store, other] * 3))
    assert store.last("alley")[0] == 60


def test_racing_to_create_a_log_makes_one(where):
    together = threading.Barrier(6)

    def start(_):
        together.wait(PATIENCE)
        with roundlog.open(where) as log:
            return log.start(bundled("nemisis")).id

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(start, range(6)))) == 6


def test_a_log_is_not_created_unless_asked(where):
    for _ in range(2):
        with refused("no_log"):
            roundlog.open(where, create=False)
    roundlog.open(where).close()
    with roundlog.open(where, create=False) as log:
        assert log.fights() == []


def test_a_closed_log_says_so(store):
    store.close()
    with refused("log_closed"):
        store.fights()
    with refused("log_closed"):
        append(store, "alley", 1)


def test_the_events_view_has_a_row_for_each_event_whatever_a_note_holds(where):
    with roundlog.open(where) as log:
        fight = log.start(bundled("nemisis"))
        fight.do(Note("a\0b"))
        fight.do(Note("\\u0000 \\\\ é"), by="Ana")
        expected = [
            (entry.seq, position, event.__struct_config__.tag, entry.at, entry.by)
            for entry in fight.entries()
            for position, event in enumerate(entry.events)
        ]
        rows = store_of(log).execute("SELECT seq, position, type, at, sender, data FROM events ORDER BY 1, 2")
    assert [row[:-1] for row in rows] == expected
    data = rows[-1][-1]
    assert (json.loads(data) if isinstance(data, str) else data)["command"]["text"] == "\\u0000 \\\\ é"


def test_a_watcher_is_woken_after_a_commit_and_not_after_a_rollback(store):
    woken, _ = watching(store)
    with suppress(ValueError), store.writing("bridge"):
        append(store, "bridge", 1)
        raise ValueError
    append(store, "alley", 1)
    assert woken.get(timeout=PATIENCE) == "alley"
    append(store, "cellar", 1)
    assert woken.get(timeout=PATIENCE) == "cellar"


def test_a_watcher_of_one_fight_sleeps_through_the_others(store):
    woken, _ = watching(store, "alley")
    append(store, "bridge", 1)
    append(store, "alley", 1)
    assert woken.get(timeout=PATIENCE) == "alley"


def test_another_process_wakes_a_watcher(store, where):
    woken, _ = watching(store)
    script = "import roundlog, sys\nwith roundlog.open(sys.argv[1]) as log: log.start(sys.argv[2])"
    subprocess.run([sys.executable, "-c", script, where, bundled("nemisis")], check=True)
    assert woken.get(timeout=PATIENCE) == "alley-ambush"


def test_any_change_to_the_seats_wakes_every_watcher(store, where):
    woken, _ = watching(store, "alley")
    with connect(where) as other:
        changes = [
            SEAT,
            "UPDATE seats SET revoked = 'now'",
            "UPDATE seats SET plays = 'x'",
            "DELETE FROM seats",
        ]
        for writer, change in zip([store, other] * 2, changes, strict=True):
            writer.execute(change)
            assert woken.get(timeout=PATIENCE) is None


def test_a_broken_watcher_spoils_neither_the_write_nor_other_watchers(store):
    _, stop = watching(store)
    store.watch(lambda _: 1 / 0)
    woken = queue.Queue()
    store.watch(woken.put)
    stop()
    for seq in (1, 2):
        append(store, "alley", seq)
        assert woken.get(timeout=PATIENCE) == "alley"


def test_the_lookout_runs_only_while_someone_watches(store):
    before = set(threading.enumerate())
    first, stop = watching(store)
    [lookout] = set(threading.enumerate()) - before
    stop()
    stop()
    lookout.join(PATIENCE)
    assert not lookout.is_alive()
    second, _ = watching(store)
    append(store, "alley", 1)
    assert second.get(timeout=PATIENCE) == "alley"
    assert first.empty()


def test_closing_wakes_watchers_to_find_the_log_closed(store):
    def look(_):
        try:
            store.fights()
        except roundlog.Refusal as refusal:
            found.add(refusal.code)

    found = set()
    store.watch(look, "alley")
    store.close()
    assert found == {"log_closed"}
