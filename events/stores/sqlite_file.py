"""Finding a SQLite log's file, and saying what is wrong with it."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from roundlog.events.refusal import Refusal
from roundlog.events.stores.addresses import refuse_address
from roundlog.events.stores.faults import damaged_store, no_log


def locate(path: str, *, create: bool) -> Path:
    refuse_address(path)
    try:
        file = Path(path).expanduser().resolve()
        found, folder = file.exists(), file.is_dir()
    except (OSError, ValueError, RuntimeError):
        raise not_a_log(path) from None
    if folder:
        raise not_a_log(path)
    if file.drive.startswith("\\\\"):  # Windows gives a mapped drive's network path too
        hint = "Keep the log on a local disk, and put backups on the network."
        raise Refusal("store_fault", f"{path} is on a network share, where a log cannot be locked.", hint)
    if not found and not create:
        raise no_log(path)
    return file


def archived(file: Path) -> int | None:
    """When it was last changed, if it is a whole log that nobody has open and that we cannot write.

    Merely to read it in the usual way, SQLite would need to make files beside it.
    """
    try:
        # Existence first: a file that someone is just about to create cannot be written either.
        if not file.exists() or (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)):
            return None
        in_use = any(Path(f"{file}-{journal}").exists() for journal in ("wal", "journal"))
        return None if in_use else file.stat().st_mtime_ns
    except OSError:
        return None


def alone_with(file: Path, path: str) -> None:
    """Refuse a database that another program has open. One that cannot be read at all is nobody's."""
    try:
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True, timeout=0)) as connection:
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if code_of(error) == sqlite3.SQLITE_BUSY:
            hint = "Stop that program, then try again. Nothing was changed."
            raise Refusal("log_busy", f"{path} is open in another program.", hint) from None


def code_of(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def refusal_for(path: str, error: Exception) -> Refusal:
    match code_of(error):
        case sqlite3.SQLITE_NOTADB:
            return not_a_log(path)
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            hint = "Close that program or wait, then try again."
            return Refusal("log_busy", f"{path} is locked by another program.", hint)
        case sqlite3.SQLITE_CORRUPT:
            return damaged_store(path, error)
        case _ if isinstance(error, UnicodeDecodeError) or str(error).startswith("Could not decode"):
            return damaged_store(path, "some of its text is garbled")
        case _:
            hint = "Check that it and its folder can be written, and that the disk has room."
            return Refusal("store_fault", f"{path} could not be used: {error}.", hint)


def not_a_log(path: str) -> Refusal:
    hint = "Name another file. This one was not touched."
    return Refusal("not_a_log", f"{path} is not a roundlog log.", hint)
