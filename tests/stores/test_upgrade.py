"""A log of format 1 is read as it is, and upgraded along with its first write."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from parties import enrolled

import roundlog
from roundlog import audit, seats
from roundlog.events.stores import sqlite
from roundlog.library.log import store_of

from released.freezing import HERE
from support import refused

FROZEN = HERE / "format-1" / "nemisis.db"
KEPT = {"fights": "id, uid, campaign", "entries": "*", "secrets": "*"}


@pytest.fixture
def old(where):
    """The released log, in either store."""
    if not str(where).startswith("postgresql"):
        return shutil.copy(FROZEN, where)
    import psycopg

    from roundlog.events.stores.postgres_schema import MIGRATIONS

    frozen = sqlite3.connect(f"{FROZEN.as_uri()}?immutable=1", uri=True)
    with psycopg.connect(where) as db, closing(frozen):
        db.execute(MIGRATIONS[0])
        for table, columns in KEPT.items():
            into = table if columns == "*" else f"{table} ({columns})"
            for row in frozen.execute(f"SELECT {columns} FROM {table}"):
                db.execute(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(row))})", row)
    return where


def stored(where):
    with roundlog.open(where) as log:
        store = store_of(log)
        rows = {
            row for table, columns in KEPT.items() for row in store.execute(f"SELECT {columns} FROM {table}")
        }
        return store.format, rows


def test_reading_and_refused_commands_leave_it_as_it_was(old, tmp_path):
    before = stored(old)
    with roundlog.open(old) as log:
        assert audit.verify(log).ok and list(audit.export(log)) and audit.checkpoint(log)
        audit.backup(log, tmp_path / "copy.db")
        with refused("unknown_fighter"):
            log.fight().do("gm: hurt Nobody 1")
    assert stored(old) == before and before[0] == 1


def test_the_first_write_upgrades_it_and_changes_no_stored_byte(old):
    _, before = stored(old)
    with roundlog.open(old) as one, roundlog.open(old) as other:
        one.fight().do("gm: note one")
        other.fight().do("gm: note two")
        assert audit.verify(other).ok
    format, after = stored(old)
    assert format == 3 and before < after


def test_an_engine_of_format_1_calls_the_result_newer_and_not_damaged(path, monkeypatch):
    with roundlog.open(shutil.copy(FROZEN, path)) as log:
        log.fight().do("gm: note one")
        assert next(audit.export(log)) == b'{"type":"roundlog_export","format":3}\n'
    monkeypatch.setattr(sqlite, "FORMAT", 1)
    with refused("newer_format", "format 3"):
        roundlog.open(path)


@pytest.mark.postgres
def test_a_role_with_few_rights_is_told_what_it_lacks_and_keeps_them_through_an_upgrade(postgres_url):
    import psycopg

    from roundlog.events.stores.postgres_schema import MIGRATIONS

    owner = f"{postgres_url}?options=-csearch_path%3Dcombat"
    server = f"{owner}%20-crole%3Dfew_rights"
    with psycopg.connect(owner, autocommit=True) as db:
        db.execute(f"CREATE SCHEMA combat; CREATE ROLE few_rights; {MIGRATIONS[0]}")
        db.execute("GRANT SELECT, INSERT, UPDATE ON ALL TABLES IN SCHEMA combat TO few_rights")
        with refused("store_fault", "GRANT USAGE ON SCHEMA combat"):
            roundlog.open(server, create=False)
        db.execute("GRANT USAGE ON SCHEMA combat TO few_rights")
    with roundlog.open(server) as log, roundlog.open(owner) as own:
        with refused("store_fault", "may not upgrade"):
            enrolled(log)
        seats.add(own, "Ana")
        assert len(enrolled(log).characters()) == 2
