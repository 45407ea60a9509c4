"""The store for hosts that outgrow one machine: any number of processes on one PostgreSQL database."""

import re
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from hashlib import sha256
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

from roundlog.events.entry import FORMAT
from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import FightRow, Store
from roundlog.events.stores.faults import log_closed, newer_format, no_log
from roundlog.events.stores.postgres_schema import CHANNEL, MIGRATIONS, RELATIONS
from roundlog.events.stores.shared_schema import NOTE_SENDER, OLD_ACTS, senders_of

try:
    import psycopg
    from psycopg.pq import TransactionStatus
    from psycopg_pool import PoolTimeout
except ImportError:
    raise Refusal(
        "missing_extra",
        "A PostgreSQL log needs the `postgres` extra, which is not installed.",
        'In roundlog\'s folder, run `pip install ".[postgres]"`.',
    ) from None

from roundlog.events.stores.postgres_link import Connection, Link

PATIENCE_SECONDS = 15.0  # for a lock, or for the server to come back

_GLANCE_SECONDS = 0.1
_RETRY_SECONDS = 0.5
# PostgreSQL passes over such a schema in silence, so its log would seem not to be there.
_SHUT_OUT = (
    "SELECT nspname FROM pg_namespace WHERE NOT has_schema_privilege(oid, 'USAGE')"
    """ AND nspname = trim(BOTH ' "' FROM split_part(current_setting('search_path'), ',', 1))"""
)


class _Transaction(threading.local):
    connection: Connection | None = None
    fight: str | None = None


class PostgresStore(Store):
    """A thread never holds two connections, and at most one connection of a store waits for each fight."""

    READ_BODY = "convert_to(body, 'UTF8')"
    WRITE_BODY = "convert_from(?, 'UTF8')"

    def __init__(self, url: str, *, create: bool = True) -> None:
        super().__init__()
        self._link = Link(url, PATIENCE_SECONDS)
        self.path = self._link.place
        self._mine = _Transaction()
        self._turns: WeakValueDictionary[str | None, threading.Lock] = WeakValueDictionary()
        self._turns_lock = threading.Lock()
        try:
            # A plain connection first: a pool would meet a wrong URL by trying again, not by saying why.
            with self._link.connect() as connection:
                self.format = self._format(connection)
        except (psycopg.Error, UnicodeError) as error:
            raise self._fault(error) from error
        if self.format == 0 and not create:
            raise no_log(self.path)
        self._pool = self._link.pool()
        try:
            if self.format == 0:
                with self.writing(None):
                    pass  # the first write makes the tables
        except BaseException:
            self._pool.close()
            raise

    def execute(self, sql: str, values: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        try:
            if connection := self._mine.connection:
                return _run(connection, sql, values)
            if sql.lstrip().startswith("SELECT"):
                with self._connection(sql, values) as (_, rows):
                    return rows
            with self._transaction("BEGIN", None) as connection:
                return _run(connection, sql, values)
        except (psycopg.Error, UnicodeError) as error:
            raise self._fault(error, self._mine.fight) from error

    @contextmanager
    def writing(self, fight: str | None) -> Iterator[None]:
        if self._mine.connection:
            if fight != self._mine.fight:
                self.execute("SELECT pg_advisory_xact_lock(?)", (_lock_key(fight),))
            yield
            return
        try:
            # An upgrade takes the lock on new fights first, as an import does, so the two cannot deadlock.
            behind = self.format < FORMAT
            locks = (f"SELECT pg_advisory_xact_lock({_lock_key(each)})" for each in [None] * behind + [fight])
            with self._turn(fight), self._transaction(f"BEGIN; {'; '.join(locks)}", fight) as connection:
                if behind:
                    self._upgrade(connection)
                yield
            self.format = FORMAT
        except psycopg.Error as error:
            raise self._fault(error, fight) from error

    @contextmanager
    def sharing(self) -> Iterator[None]:
        try:
            with self.writing(None) if self.format < FORMAT else self._transaction("BEGIN", ""):
                yield
        except psycopg.Error as error:
            raise self._fault(error) from error

    def note_move(self, fight: FightRow) -> None:
        self.execute("SELECT pg_advisory_xact_lock('changes'::regclass::oid::bigint)")  # as its triggers do
        super().note_move(fight)

    def number_after(self, number: int) -> None:
        self.execute("SELECT setval(pg_get_serial_sequence('changes', 'number'), ?)", (number,))

    def join(self, fight: str) -> bool:
        # With the savepoint last, a rollback to it keeps the lock, and one round trip does both.
        sql = f"SELECT pg_try_advisory_xact_lock({_lock_key(fight)}); SAVEPOINT command"
        [(locked,)] = self.execute(sql)
        self._mine.fight = fight if locked else ""
        return bool(locked)

    @contextmanager
    def deleting(self) -> Iterator[None]:
        self.execute("SET LOCAL roundlog.erasing = on")
        try:
            yield
        except Refusal as refusal:
            if refusal.code != "no_rights":
                raise
            message = f"This role may not erase a campaign from {self.path}. Nothing was erased."
            hint = "Erase it as the owner, or grant DELETE on every table and INSERT on `erased`."
            raise Refusal("no_rights", message, hint) from None
        self.execute("SET LOCAL roundlog.erasing = off")

    @contextmanager
    def _turn(self, fight: str | None) -> Iterator[None]:
        """Queue here, so that writers held up on one fight cannot use up the pool."""
        with self._turns_lock:
            turn = self._turns.setdefault(fight, threading.Lock())
        if not turn.acquire(timeout=PATIENCE_SECONDS):
            raise self._fault(TimeoutError("another thread holds the write lock"), fight)
        try:
            yield
        finally:
            turn.release()

    @contextmanager
    def _transaction(self, begin: str, fight: str | None) -> Iterator[Connection]:
        with self._connection(begin, ()) as (connection, _):
            try:
                self._mine.connection, self._mine.fight = connection, fight
                yield connection
            finally:
                self._mine.connection = self._mine.fight = None
            if connection.info.transaction_status != TransactionStatus.INTRANS:
                # COMMIT would roll back, and report success.
                raise psycopg.OperationalError("an earlier fault undid this write")
            try:
                connection.commit()
            except psycopg.Error as error:
                if connection.closed:
                    raise self._link.lost_commit(error, fight) from error
                raise

    @contextmanager
    def _connection(
        self, first: str, values: Sequence[object]
    ) -> Iterator[tuple[Connection, list[tuple[Any, ...]]]]:
        """A live connection and the rows of its first statement, which must be safe to repeat."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                connection = self._pool.getconn(_RETRY_SECONDS)  # each request renews the pool's attempts
            except PoolTimeout:
                if time.monotonic() > deadline:
                    raise
                continue
            try:
                try:
                    rows = _run(connection, first, values)
                except psycopg.Error:
                    if connection.closed and time.monotonic() < deadline:
                        continue
                    raise
                yield connection, rows
                return
            finally:
                with suppress(psycopg.Error):
                    connection.rollback()
                self._pool.putconn(connection)

    def _wakings(self, relieved: threading.Event) -> Generator[bool, None, None]:
        heard = True
        while not relieved.is_set():
            try:
                with self._link.connect() as connection:
                    [(channel,)] = _run(connection, CHANNEL, ())
                    connection.execute(f"LISTEN {channel}".encode())
                    heard = True
                    yield True
                    while not relieved.is_set():
                        if list(connection.notifies(timeout=_GLANCE_SECONDS, stop_after=1)):
                            yield False
            except psycopg.Error as error:
                if heard:  # report each outage once
                    self._fault(error)
                heard = False
                relieved.wait(_RETRY_SECONDS)

    def _disconnect(self) -> None:
        self._pool.close()

    def stored_format(self) -> int:
        return int(self.execute("SELECT max(version) FROM roundlog_format")[0][0])

    def _upgrade(self, connection: Connection) -> None:
        version = self._format(connection)  # another process may have been first
        try:
            for migration in MIGRATIONS[version:]:
                connection.execute(migration.encode())
            if version == 2:
                _note_senders(connection)
        except psycopg.errors.InsufficientPrivilege:
            if not version:
                raise
            message = f"{self.path} is in log format {version}, and this role may not upgrade it."
            hint = "Write to it once as the role that made it. A GM's note in any fight will do."
            raise Refusal("no_rights", message, hint) from None

    def _format(self, connection: Connection) -> int:
        """The format version of the log in the current schema: 0 if there is none yet."""
        in_schema = (
            "SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace"
            " WHERE nspname = current_schema() AND relname = ANY(?)"
        )
        found = {name for (name,) in _run(connection, in_schema, (list(RELATIONS),))}
        if "roundlog_format" in found:
            [(version,)] = _run(connection, "SELECT coalesce(max(version), 0) FROM roundlog_format", ())
            if version > FORMAT:
                raise newer_format(self.path, version)
            return int(version)
        for (schema,) in _run(connection, _SHUT_OUT, ()):
            hint = f"Its owner must `GRANT USAGE ON SCHEMA {schema}` to this role."
            raise Refusal("no_rights", f"This role may not look in the schema {schema} of {self.path}.", hint)
        if found:
            raise Refusal(
                "not_a_log",
                f"{self.path} already has a table called {min(found)}, which is not roundlog's.",
                "Give roundlog a database or a schema of its own. This one was not touched.",
            )
        if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
            raise Refusal(
                "not_a_log",
                f"{self.path} keeps its text as {encoding}, and a log needs UTF8.",
                "Make a database with `createdb --encoding UTF8 --template template0`.",
            )
        return 0

    def _fault(self, error: Exception, fight: str | None = None) -> Refusal:
        return log_closed() if self.closed else self._link.fault(error, fight)


def _run(connection: Connection, sql: str, values: Sequence[object]) -> list[tuple[Any, ...]]:
    cursor = connection.execute(_numbered(sql), values) if values else connection.execute(sql.encode())
    return cursor.fetchall() if cursor.rownumber is not None else []


@lru_cache(maxsize=256)
def _numbered(sql: str) -> bytes:
    """With $1, $2… for each `?` outside quotes."""
    numbers = count(1)
    return re.sub(
        r"'[^']*'|\?", lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], sql
    ).encode()


def _lock_key(fight: str | None) -> int:
    """Every process that shares a database must agree on this, whatever its version."""
    name = "roundlog" if fight is None else f"roundlog {fight}"
    return int.from_bytes(sha256(name.encode()).digest()[:8]) >> 1


def _note_senders(connection: Connection) -> None:
    connection.execute("ALTER TABLE campaign_entries DISABLE TRIGGER append_only")
    for values in senders_of(_run(connection, OLD_ACTS.format("body"), ())):
        _run(connection, NOTE_SENDER.format("?"), values)
    connection.execute("ALTER TABLE campaign_entries ENABLE TRIGGER append_only")
