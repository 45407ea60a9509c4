"""What is particular to a log in a file."""

import os
import queue
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

import roundlog
from roundlog.events.stores import sqlite
from roundlog.events.stores.contract import FightRow
from roundlog.events.stores.sqlite import SqliteStore
from roundlog.library.log import store_of

from support import bundled, refused

ALLEY = FightRow("alley", "u1", "main")


@pytest.fixture
def store(path):
    with closing(SqliteStore(str(path))) as opened:
        yield opened


def outsider(path):
    return closing(sqlite3.connect(path, isolation_level=None))


def test_commits_are_synchronous_and_the_write_ahead_log_stays_short(store, path, monkeypatch):
    assert store.execute("SELECT * FROM pragma_synchronous, pragma_journal_mode") == [(2, "wal")]
    monkeypatch.setattr(sqlite, "CHECKPOINT_EVERY", 4)
    for number in range(40):
        with store.writing(None):
            store.keep_secret("alley", str(number), bytes(50_000))
    assert path.with_name("campaign.db-wal").stat().st_size < 800_000 < path.stat().st_size
    store.close()
    assert list(path.parent.iterdir()) == [path]


def test_replace_cannot_get_round_the_triggers(store):
    store.add_fight(ALLEY)
    with refused("store_fault", "append-only"):
        store.execute("INSERT OR REPLACE INTO fights (id, uid, campaign) VALUES ('alley', 'forged', 'main')")


def test_reading_goes_on_while_a_writer_waits_for_another_program(store, path):
    waiting = threading.Event()
    store.connection.set_trace_callback(lambda sql: sql.startswith("BEGIN") and waiting.set())

    def write():
        with store.writing(None):
            store.add_fight(ALLEY)

    with ThreadPoolExecutor() as pool, outsider(path) as other:
        other.execute("BEGIN IMMEDIATE")
        writer = pool.submit(write)
        assert waiting.wait(60)
        assert store.fights() == []
        other.execute("COMMIT")
        writer.result()
    assert store.fights() == [ALLEY]


def test_ctrl_c_just_as_the_lock_is_won_leaves_no_transaction_open(store, path, monkeypatch):
    def interrupted(sql, values=()):
        monkeypatch.undo()
        store.execute(sql, values)
        raise KeyboardInterrupt

    monkeypatch.setattr(store, "execute", interrupted)
    with pytest.raises(KeyboardInterrupt), store.writing(None):
        pass
    with store.writing(None):
        store.add_fight(ALLEY)
    with outsider(path) as other:
        assert other.execute("SELECT id FROM fights").fetchall() == [("alley",)]


def test_once_sqlite_has_undone_a_write_the_rest_of_it_does_not_go_in(store):
    with refused("store_fault", "earlier fault"), store.writing(None):
        with suppress(roundlog.Refusal):
            store.execute("INSERT OR ROLLBACK INTO fights (id) VALUES (NULL)")
        store.add_fight(ALLEY)
    assert store.fights() == []


def test_a_log_kept_without_a_write_ahead_log_gets_one_only_when_written(store, path):
    store.execute("PRAGMA journal_mode = DELETE")
    store.close()
    before = path.read_bytes()
    with roundlog.open(path) as log:
        assert log.fights() == []
        assert path.read_bytes() == before
        log.start(bundled("nemisis"))
        assert store_of(log).execute("PRAGMA journal_mode") == [("wal",)]


def test_a_file_cut_short_can_be_read_but_not_written(store, path):
    store.add_fight(ALLEY)
    store.keep_secret("alley", "c", bytes(50_000))
    assert store.damage() is None
    store.close()
    path.write_bytes(cut := path.read_bytes()[:-8192])
    with closing(SqliteStore(str(path))) as damaged:
        assert damaged.fights() == [ALLEY]
        assert "cut short" in damaged.damage()
        with refused("damaged_log"), damaged.writing(None):
            pass
        with refused("damaged_log"):
            damaged.add_fight(FightRow("bridge", "u2", "main"))
    assert path.read_bytes() == cut


def test_an_archive_is_read_without_a_trace_until_its_owner_writes_to_it(store, path, monkeypatch):
    store.add_fight(ALLEY)
    store.close()
    monkeypatch.setattr("os.access", lambda *_: False)  # permissions would not stop root
    with closing(SqliteStore(str(path))) as archive:
        assert archive.fights() == [ALLEY]
        assert list(path.parent.iterdir()) == [path]
        with refused("store_fault", "readonly"), archive.writing(None):
            archive.add_fight(FightRow("bridge", "u2", "main"))
        with outsider(path) as owner:
            owner.execute("INSERT INTO fights (id, uid, campaign) VALUES ('bridge', 'u2', 'main')")
            with refused("log_busy", "changed"):
                archive.fights()


def test_garbled_text_is_damage(store):
    store.execute("INSERT INTO fights (id, uid, campaign) VALUES (CAST(x'ff' AS TEXT), 'u', 'main')")
    with refused("damaged_log", "garbled"):
        store.fights()


def test_a_log_in_memory_can_be_watched(log):
    woken = queue.Queue()
    store_of(log).watch(woken.put)
    assert woken.get(timeout=60) is None
    log.start(bundled("nemisis"))
    assert woken.get(timeout=60) == "alley-ambush"


def test_a_log_that_another_process_creates_as_we_look_is_not_taken_for_an_archive(path, monkeypatch):
    access = os.access

    def and_then_it_appears(*asked):
        answer = access(*asked)
        path.touch()
        return answer

    monkeypatch.setattr(os, "access", and_then_it_appears)
    with closing(SqliteStore(str(path))) as store:
        with store.writing(None):
            store.add_fight(ALLEY)
        assert store.fights() == [ALLEY]
