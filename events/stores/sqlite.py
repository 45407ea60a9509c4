"""The default store: one SQLite file, durable, and safe for several processes at once."""

import logging
import secrets
import sqlite3
import threading
import time
import weakref
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

from roundlog.events.diagnostics import report
from roundlog.events.entry import FORMAT
from roundlog.events.refusal import Refusal
from roundlog.events.stores import generations
from roundlog.events.stores.companions import OpenFile, make_private
from roundlog.events.stores.contract import Store
from roundlog.events.stores.faults import damaged_store, log_closed, newer_format, no_log
from roundlog.events.stores.sqlite_file import archived, code_of, locate, not_a_log, refusal_for
from roundlog.events.stores.sqlite_schema import APPLICATION_ID, migrate

if TYPE_CHECKING:
    from sqlite_utils import Database

MEMORY = ":memory:"
BUSY_SECONDS = 15.0
POLL_SECONDS = 0.05
CHECKPOINT_EVERY = 256  # commits

_RETRY_SECONDS = 0.002
_WAL_BYTES_KEPT = 2**24
_GUARDS = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND name GLOB '*_no_delete'"


class SqliteStore(Store):
    READ_BODY = "CAST(body AS BLOB)"
    WRITE_BODY = "CAST(? AS TEXT)"

    def __init__(self, path: str, *, create: bool = True) -> None:
        super().__init__()
        self.path = path
        self._lock = threading.RLock()
        self._stand_aside = threading.Condition(self._lock).wait  # lets other threads in meanwhile
        self._writing = False
        self._fight: str | None = None  # the one being written
        self._committed = threading.Event()
        # A random start, so that processes that each write once still take their share of checkpoints.
        self._commits = secrets.randbelow(CHECKPOINT_EVERY)
        self._damage: str | None = None  # why the file is open only to save what is sound
        self._in_wal = self._has_written = path == MEMORY
        self._has_deleted = False  # in this transaction
        self._file = None if path == MEMORY else locate(path, create=create)
        self._archived = self._file and archived(self._file)
        mode = "ro&immutable=1" if self._archived is not None else "rwc" if create else "rw"
        self._uri = f"{self._file.as_uri()}?mode={mode}" if self._file else MEMORY
        try:
            self._open_file = self._file and OpenFile(
                self._file, writable=self._archived is None, create=create
            )
            if self._open_file:
                weakref.finalize(self, self._open_file.release)
            self.connection = self._connect()
        except (sqlite3.Error, OSError) as error:
            raise self._fault(error) from error
        try:
            self._prepare(create=create)
        except BaseException:
            self._disconnect()
            raise

    def execute(self, sql: str, values: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        if self._archived is not None and self._file and archived(self._file) != self._archived:
            # An archive is read without locks, so its pages may no longer fit together.
            raise Refusal("log_busy", f"{self.path} was changed while being read.", "Open it again.")
        deadline = None
        with self._lock:
            while True:
                try:
                    if self._writing and not self.connection.in_transaction:
                        # SQLite rolls back by itself when the disk fills. The rest must not go in alone.
                        raise sqlite3.OperationalError("an earlier fault undid this write")
                    return self.connection.execute(sql, values).fetchall()
                except (sqlite3.Error, UnicodeError) as error:
                    deadline = deadline or time.monotonic() + BUSY_SECONDS
                    if code_of(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                        raise self._fault(error) from error
                # SQLite's own wait would shut out this process's readers, ignore Ctrl-C, and not cover a
                # change of journal mode.
                (time.sleep if self._writing else self._stand_aside)(_RETRY_SECONDS)

    @contextmanager
    def writing(self, fight: str | None) -> Iterator[None]:
        with self._lock:
            if self._writing:
                yield
                return
            if self._damage:
                raise damaged_store(self.path, self._damage)
            if not self._in_wal:  # a new file, or a backup put back in use
                self.execute("PRAGMA journal_mode = WAL")
                self._in_wal = True
            try:
                # A deferred BEGIN would fail at once, not wait, when two writers have both read.
                self.execute("BEGIN IMMEDIATE")
                self._writing, self._fight = True, fight
                self._has_deleted = False
                upgraded = self.format < FORMAT and self._upgrade()
                yield
                self.execute(generations.ADVANCE, (generations.new_stamp(),))
                self.execute("COMMIT")
                self.format = FORMAT
            except BaseException:
                with suppress(sqlite3.Error):
                    self.connection.rollback()
                raise
            finally:
                self._writing, self._fight = False, None
            if self._watchers:
                self._committed.set()
            if self._file:
                if upgraded:
                    make_private(self._file)
                self._tidy_up()

    def sharing(self) -> AbstractContextManager[None]:
        return self.writing(None)

    def join(self, fight: str) -> bool:
        self.execute("SAVEPOINT command")
        return True

    @contextmanager
    def deleting(self) -> Iterator[None]:
        guards = self.execute(_GUARDS)
        self.execute("PRAGMA secure_delete = ON")  # in case we are killed before the file is rebuilt
        for name, _ in guards:
            self.execute(f"DROP TRIGGER {name}")
        yield  # a failure rolls the triggers back in
        for _, sql in guards:
            self.execute(sql)
        self._has_deleted = True

    def damage(self) -> str | None:
        try:
            [(found,)] = [(self._damage,)] if self._damage else self.execute("PRAGMA integrity_check(1)")
        except Refusal as refusal:
            if refusal.code != "damaged_log":
                raise
            found = "some of its pages cannot be read"
        return None if found == "ok" else " ".join(found.removeprefix("*** in database main ***").split())

    @contextmanager
    def database(self) -> Iterator["Database"]:
        """The log through sqlite-utils, for work off the hot path: importing it outlasts most commands."""
        from sqlite_utils import Database

        try:
            with self._lock:
                yield Database(self.connection, recursive_triggers=False, execute_plugins=False)
        except sqlite3.Error as error:
            raise self._fault(error) from error

    def stored_format(self) -> int:
        """The file's format version: 0 if it is empty. Anything not ours is refused untouched."""
        [(owner, version, tables)] = self.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        )
        if owner != APPLICATION_ID and (owner or version or tables):
            raise not_a_log(self.path)
        if version > FORMAT:
            raise newer_format(self.path, version)
        return int(version)

    def copy_to(self, path: str) -> None:
        """Copy the whole log as of one moment. Copying a live log's file would miss its latest commits."""
        try:
            with self._lock, closing(sqlite3.connect(path)) as copy:
                self.connection.backup(copy)
        except sqlite3.Error as error:
            if self.closed or code_of(error) == sqlite3.SQLITE_CORRUPT:
                raise self._fault(error) from error
            hint = "Check that its folder can be written, and that the disk has room."
            raise Refusal("store_fault", f"The copy could not be written: {error}.", hint) from error

    def _wakings(self, relieved: threading.Event) -> Generator[bool, None, None]:
        version = None
        while not relieved.is_set():
            self._committed.clear()
            try:
                # data_version counts other connections' commits, and total_changes this one's rows.
                with self._lock:
                    now = self.execute("PRAGMA data_version"), self.connection.total_changes
            except Refusal:
                now = None
            if now is None or now != version:
                yield version is None
            version = now
            if now is None:
                relieved.wait(1)
            self._committed.wait(POLL_SECONDS)

    def _disconnect(self) -> None:
        with self._open_file.ending() if self._open_file else nullcontext(), self._lock:
            self.connection.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._uri, uri=True, timeout=0, isolation_level=None, check_same_thread=False
        )
        connection.execute("PRAGMA fullfsync = ON")  # macOS does not otherwise reach the disk
        return connection

    def _prepare(self, *, create: bool) -> None:
        try:
            self.format = self.stored_format()
        except Refusal as refusal:
            if refusal.code != "damaged_log":
                raise
            self._salvage()
            return
        if self.format == 0 and not create:
            raise no_log(self.path)
        self.execute("PRAGMA synchronous = FULL")
        self.execute("PRAGMA wal_autocheckpoint = 0")
        self.execute(f"PRAGMA journal_size_limit = {_WAL_BYTES_KEPT}")
        if self.format == 0:
            with self.writing(None):
                pass  # the first write makes the tables

    def _upgrade(self) -> bool:
        if (format := self.stored_format()) < FORMAT:  # another process may have got here first
            with self.database() as db:
                migrate(db)
        return 0 < format < FORMAT

    def _salvage(self) -> None:
        """SQLite will read a file that was cut short, but only with its schema checks off."""
        self.execute("PRAGMA writable_schema = ON")
        self.execute("PRAGMA query_only = ON")
        self._damage = "it is cut short, or its list of tables is garbled"
        self.format = self.stored_format()

    def _tidy_up(self) -> None:
        """Called after each commit to a file."""
        self._commits += 1
        if self._has_deleted:
            self._scrub()
        elif not self._has_written:
            # The main file gets a new stamp at once, so that no earlier copy can pass for it.
            with suppress(sqlite3.Error):
                self._has_written = self._empty_wal()
        if self._commits >= CHECKPOINT_EVERY:
            self._checkpoint()

    def _scrub(self) -> None:
        """Rebuild the file, since deleted rows linger in its pages' spare room and in the write-ahead log."""
        try:
            self.execute("VACUUM")
        except Refusal as refusal:
            message = f"The campaign is erased, but traces of it may be left in the file. {refusal.message}"
            raise Refusal(
                "commit_unknown", message, "Run VACUUM on the file, with room for a copy."
            ) from refusal
        deadline = time.monotonic() + BUSY_SECONDS
        with suppress(sqlite3.Error):  # it is emptied in any case once the log is idle
            while not self._empty_wal() and time.monotonic() < deadline:
                time.sleep(_RETRY_SECONDS)

    def _empty_wal(self) -> bool:
        """False if another connection was in the way."""
        [(busy, _, _)] = self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        return not busy

    def _checkpoint(self) -> None:
        """Checkpoint while holding the write lock: before SQLite 3.51.3, overlapping the two can corrupt."""
        # The commit is already durable, and the next one tries again if this fails.
        with suppress(sqlite3.Error):
            try:
                self.connection.execute("BEGIN IMMEDIATE")
                with closing(self._connect()) as other:
                    other.execute("PRAGMA wal_checkpoint(PASSIVE)")
                self._commits = 0
            finally:
                self.connection.rollback()

    def _fault(self, error: Exception) -> Refusal:
        if self.closed:
            return log_closed()
        refusal = refusal_for(self.path, error)
        if self._damage and refusal.code == "store_fault":
            refusal = damaged_store(self.path, self._damage)
        # Not the error's own text, which can quote a garbled row, and so a dice secret.
        report(logging.ERROR, "store fault", log=self.path, fight=self._fight, error=refusal.message)
        return refusal
