"""Finding a SQLite log's file, and saying what is wrong with it."""

import os
import sqlite3
from pathlib import Path

from roundlog.events.refusal import Refusal
from roundlog.events.stores.faults import damaged_store, no_log


def locate(path: str, *, create: bool) -> Path:
    try:
        file = Path(path).expanduser().resolve()
        found, folder = file.exists(), file.is_dir()
    except (OSError, ValueError, RuntimeError):
        raise not_a_log(path) from None
    if folder:
        raise not_a_log(path)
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
    hint = "Name another file with --log. This one was not touched."
    return Refusal("not_a_log", f"{path} is not a roundlog log.", hint)
