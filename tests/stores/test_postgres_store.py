"""What is particular to a log in PostgreSQL: locks, restarts, passwords, and moving house."""

import logging
import subprocess
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psycopg
import pytest

import roundlog
from roundlog import audit
from roundlog.commands import Note
from roundlog.events.stores import postgres as store_module
from roundlog.events.stores.contract import FightRow
from roundlog.events.stores.postgres_link import MOST_CONNECTIONS
from roundlog.library.log import store_of

from postgres_server import PASSWORD, sql
from support import bundled, play, refused

pytestmark = pytest.mark.postgres

PATIENCE = 60
WAITING = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted"


@pytest.fixture
def log(postgres_url):
    with roundlog.open(postgres_url) as opened:
        yield opened


@pytest.fixture
def fight(log):
    return log.start(bundled("nemisis"))


def until(happened):
    deadline = time.monotonic() + PATIENCE
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_both_stores_have_the_same_columns(log):
    columns = (
        "SELECT column_name FROM information_schema.columns WHERE table_name = ? ORDER BY ordinal_position"
    )
    with roundlog.open(":memory:") as small:
        for table in ("fights", "entries", "secrets", "snapshots", "seats", "events"):
            expected = store_of(small).execute("SELECT name FROM pragma_table_info(?)", [table])
            assert store_of(log).execute(columns, [table]) == expected != []


def test_truncate_and_upsert_cannot_rewrite_the_record(fight, postgres_url):
    for statement in (
        *(f"TRUNCATE {table}" for table in ("fights", "entries", "secrets")),
        "INSERT INTO entries SELECT * FROM entries ON CONFLICT (fight, seq) DO UPDATE SET hash = 'forged'",
    ):
        with pytest.raises(psycopg.Error, match="append-only"):
            sql(postgres_url, statement)


def test_a_newer_format_is_refused(log, postgres_url):
    sql(postgres_url, "UPDATE roundlog_format SET version = 4")
    with refused("newer_format", "format 4"):
        roundlog.open(postgres_url)


def test_another_programs_tables_are_left_alone_and_a_schema_makes_room(postgres_url):
    sql(postgres_url, "CREATE TABLE events (party text); CREATE SCHEMA combat")
    with refused("not_a_log", "events"):
        roundlog.open(postgres_url)
    with roundlog.open(f"{postgres_url}?options=-csearch_path%3Dcombat") as log:
        log.start(bundled("nemisis"))
    assert sql(postgres_url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("events",)]
    assert sql(postgres_url, "SELECT id FROM combat.fights") == [("alley-ambush",)]


def test_a_database_that_could_not_hold_every_name_is_refused(postgres):
    with postgres.database("ENCODING 'LATIN1' TEMPLATE template0") as url, refused("not_a_log", "UTF8"):
        roundlog.open(url)


def test_lax_server_defaults_do_not_weaken_a_commit(postgres_url):
    database = postgres_url.rpartition("/")[2]
    sql(postgres_url, f"ALTER DATABASE {database} SET synchronous_commit = off")
    sql(postgres_url, f"ALTER DATABASE {database} SET default_transaction_isolation = 'repeatable read'")
    settings = "SELECT current_setting('synchronous_commit'), current_setting('transaction_isolation')"
    with roundlog.open(postgres_url) as log, store_of(log).writing("alley"):
        assert store_of(log).execute(settings) == [("on", "read committed")]


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("postgresql://gm:sesame@{server}/postgres", "store_fault"),
        ("postgres://gm@{server}/postgres?password=sesame", "store_fault"),
        (f"postgresql://gm:{PASSWORD}@{{server}}/missing", "no_log"),
        ("postgresql://gm:a%zzsesame@{server}/postgres", "bad_url"),
        ("postgresql://gm:a@sesame@{server}/postgres", "bad_url"),
        ("postgresql://gm:a/sesame@{server}/postgres", "bad_url"),
        ("postgresql://gm:sesame\ud800@{server}/postgres", "bad_url"),
        ("postgresql://gm:sesame@{server}/postgres?nonsense=1", "bad_url"),
    ],
)
def test_a_password_is_never_repeated(postgres, caplog, url, code):
    caplog.set_level(logging.INFO)
    with refused(code) as caught:
        roundlog.open(url.format(server=f"127.0.0.1:{postgres.port}"))
    assert "sesame" not in "".join(
        [*traceback.format_exception(caught.value), caught.value.hint, caplog.text]
    )


def test_without_the_extra_the_refusal_says_how_to_get_it(postgres):
    script = """
import sys
sys.modules["psycopg"] = None
import roundlog
try:
    roundlog.open(sys.argv[1])
except roundlog.Refusal as refusal:
    print(refusal.code, refusal.hint)
"""
    printed = subprocess.check_output([sys.executable, "-c", script, postgres.url()], text=True)
    assert printed.startswith("missing_extra") and '".[postgres]"' in printed


def test_a_crowd_held_up_at_one_fight_holds_up_no_other(log, fight, postgres_url):
    other, crowd = log.start(bundled("nemisis")), 2 * MOST_CONNECTIONS
    hands = [log.fights()[0] for _ in range(crowd)]
    with roundlog.open(postgres_url) as rival, ThreadPoolExecutor(crowd) as pool:
        with store_of(rival).writing(None), store_of(rival).writing(fight.id):
            notes = [pool.submit(hand.do, Note("me too")) for hand in hands]
            until(lambda: sql(postgres_url, WAITING) != [(0,)])
            assert other.do(Note("meanwhile")).status.entry == 2
            assert fight.status().entry == 1
            assert sql(postgres_url, WAITING) == [(1,)]
        assert sorted(note.result().status.entry for note in notes) == list(range(2, crowd + 2))


def test_more_writers_than_connections_all_get_through(log):
    fights = [log.start(bundled("nemisis")) for _ in range(MOST_CONNECTIONS + 4)]
    with ThreadPoolExecutor(len(fights)) as pool:
        list(pool.map(lambda fight: play(fight, "gm: note one; gm: note two; undo"), fights))
    assert {fight.status().entry for fight in fights} == {4}


def test_a_lock_that_is_never_let_go_is_a_refusal(log, fight, postgres_url, monkeypatch):
    monkeypatch.setattr(store_module, "PATIENCE_SECONDS", 0.05)
    with roundlog.open(postgres_url) as hasty:
        monkeypatch.undo()
        with store_of(log).writing(fight.id), refused("log_busy"):
            hasty.fight().do(Note("let me in"))


def test_a_write_that_met_a_fault_is_never_reported_as_committed(log):
    store = store_of(log)
    with refused("store_fault", "earlier fault"), store.writing(None):
        store.add_fight(FightRow("alley", "u1", "main"))
        with suppress(roundlog.Refusal):
            store.execute("SELECT 1 / 0")
    assert store.fights() == []


@pytest.mark.parametrize("arrived", [False, True])
def test_a_commit_of_unknown_fate_says_so_and_its_retry_counts_once(fight, monkeypatch, arrived):
    commit = psycopg.Connection.commit

    def cut_off(connection):
        monkeypatch.undo()
        if arrived:
            commit(connection)
        connection.execute("SELECT pg_terminate_backend(pg_backend_pid())")

    monkeypatch.setattr(psycopg.Connection, "commit", cut_off)
    with refused("commit_unknown", "same id"):
        fight.do("gm: hurt Mara 3", id="m1")
    assert fight.status().entry == 1 + arrived
    status = fight.do("gm: hurt Mara 3", id="m1").status
    assert (status.entry, status.fighters[0].hp) == (2, 19)


def test_play_and_following_ride_out_a_crash(postgres, log, fight):
    follower = fight.follow(1, timeout=PATIENCE)
    fight.do(Note("before"))
    assert next(follower).seq == 2
    with ThreadPoolExecutor() as pool:
        heard = pool.submit(next, follower)
        with postgres.down(crash=True):
            during = pool.submit(fight.do, Note("during"))
        assert during.result().status.entry == heard.result().seq == 3
        heard = pool.submit(next, follower)
        fight.do(Note("after"))
        assert heard.result().seq == 4
    assert audit.verify(log).ok


def test_a_long_outage_is_a_refusal_and_the_log_works_again_after(postgres, postgres_url, fight, monkeypatch):
    monkeypatch.setattr(store_module, "PATIENCE_SECONDS", 0.1)
    with postgres.down():
        with refused("store_fault", "Nothing was written"):
            fight.do(Note("lost"))
        with refused("store_fault", f"gm@127.0.0.1:{postgres.port}"):
            roundlog.open(postgres_url)
    monkeypatch.undo()
    assert fight.do(Note("back")).status.entry == 2


def test_a_campaign_moves_to_postgresql_and_back_with_its_hashes(log, path):
    def hashes(log):
        return {fight.uid: [entry.hash for entry in fight.entries()] for fight in log.fights()}

    with roundlog.open(path) as home:
        for rules in ("nemisis", "chimera"):
            fight = home.start(bundled(rules), seed=1)
            fight.do(Note("a\0b \\u0000 e\u0301 🎲"))
            fight.play_out(2)
            play(fight, "undo; gm: close")
        audit.import_(log, audit.export(home))
        assert list(audit.export(log)) == list(audit.export(home))
        log.fight().play_out(1)
        assert hashes(log) != hashes(home)
        audit.import_(home, audit.export(log))
        assert hashes(log) == hashes(home)
        assert audit.verify(log).ok and audit.verify(home).ok
