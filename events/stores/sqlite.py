"""The default store: one SQLite file, durable, and safe for several processes at once."""

import logging
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from roundlog.events.diagnostics import report
from roundlog.events.entry import FORMAT
from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import Store
from roundlog.events.stores.sqlite_schema import APPLICATION_ID, migrations

MEMORY = ":memory:"
BUSY_SECONDS = 15.0
CHECKPOINT_EVERY = 256  # commits


class SqliteStore(Store):
    READ_BODY = "CAST(body AS BLOB)"
    WRITE_BODY = "CAST(? AS TEXT)"

    def __init__(self, path: str, *, create: bool = True) -> None:
        self.path = path
        self._lock = threading.RLock()
        # A random start, so that processes that each write once still take their share of checkpoints.
        self._commits = secrets.randbelow(CHECKPOINT_EVERY)
        self._uri = MEMORY if path == MEMORY else _uri_of(path, create=create)
        try:
            self.connection = self._connect()
        except sqlite3.Error as error:
            raise self._fault(error) from error
        try:
            self._prepare(create=create)
        except BaseException:
            self.connection.close()
            raise

    def execute(self, sql: str, values: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        with self._lock:
            try:
                return self.connection.execute(sql, values).fetchall()
            except sqlite3.Error as error:
                raise self._fault(error) from error

    @contextmanager
    def writing(self, fight: str | None) -> Iterator[None]:
        with self._lock:
            if self._in_transaction():
                yield
                return
            # A deferred BEGIN would fail at once, not wait, when two writers have both read.
            self.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.execute("COMMIT")
            except BaseException:
                with suppress(sqlite3.Error):
                    self.connection.rollback()
                raise
            self._commits += 1
            if self._commits % CHECKPOINT_EVERY == 0 and self.path != MEMORY:
                self._checkpoint()

    def close(self) -> None:
        with self._lock:
            self.connection.close()

    def _in_transaction(self) -> bool:
        try:
            return self.connection.in_transaction
        except sqlite3.Error as error:
            raise self._fault(error) from error

    def _connect(self) -> sqlite3.Connection:
        return sqlite3.connect(
            self._uri, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )

    def _prepare(self, *, create: bool) -> None:
        version = self._format()
        if version == 0 and not create:
            raise _no_log(self.path)
        self.execute("PRAGMA synchronous = FULL")
        self.execute("PRAGMA wal_autocheckpoint = 0")
        if version < FORMAT:
            self._enable_wal()
            with self.writing(None):
                self._format()  # another process may have got here first
                try:
                    migrations.apply(Database(self.connection, execute_plugins=False))
                except sqlite3.Error as error:
                    raise self._fault(error) from error

    def _format(self) -> int:
        """The file's format version: 0 if it is empty. Anything not ours is refused untouched."""
        [(owner, version, tables)] = self.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if owner != APPLICATION_ID and (owner or version or tables):
            raise _not_a_log(self.path)
        if version > FORMAT:
            raise Refusal(
                "newer_format",
                f"{self.path} is in log format {version}, and this roundlog reads up to {FORMAT}.",
                "Upgrade roundlog. The file was not touched.",
            )
        return int(version)

    def _enable_wal(self) -> None:
        """Changing the journal mode ignores the busy timeout, so wait here."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self.execute("PRAGMA journal_mode = WAL")
                return
            except Refusal as refusal:
                if refusal.code != "log_busy" or time.monotonic() > deadline:
                    raise
            time.sleep(0.01)

    def _checkpoint(self) -> None:
        """Checkpoint while holding the write lock: before SQLite 3.51.3, overlapping the two can corrupt."""
        # The commit is already durable, and a later checkpoint makes up for one that fails.
        with suppress(sqlite3.Error), closing(self._connect()) as other:
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                other.execute("PRAGMA wal_checkpoint(PASSIVE)")
            finally:
                self.connection.rollback()

    def _fault(self, error: sqlite3.Error) -> Refusal:
        report(logging.ERROR, "store fault", log=self.path, error=str(error))
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                return _not_a_log(self.path)
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                return Refusal(
                    "log_busy",
                    f"{self.path} is locked by another program.",
                    "Close that program or wait, then try again.",
                )
            case sqlite3.SQLITE_CORRUPT:
                return Refusal(
                    "damaged_log",
                    f"{self.path} is damaged: {error}.",
                    "Save what is sound with `roundlog export`, or go back to a backup.",
                )
            case _:
                return Refusal(
                    "store_fault",
                    f"{self.path} could not be used: {error}.",
                    "Check that the log is open, that it and its folder can be written, and that the "
                    "disk has room.",
                )


def _uri_of(path: str, *, create: bool) -> str:
    try:
        file = Path(path).expanduser().resolve()
        found, folder = file.exists(), file.is_dir()
    except (OSError, ValueError, RuntimeError):
        raise _not_a_log(path) from None
    if folder:
        raise _not_a_log(path)
    if not found and not create:
        raise _no_log(path)
    return f"{file.as_uri()}?mode={'rwc' if create else 'rw'}"


def _no_log(path: str) -> Refusal:
    return Refusal(
        "no_log",
        f"There is no log at {path}.",
        "Start a fight with `roundlog run FILE`, or name another log with --log.",
    )


def _not_a_log(path: str) -> Refusal:
    return Refusal(
        "not_a_log",
        f"{path} is not a roundlog log.",
        "Name another file with --log. This one was not touched.",
    )
