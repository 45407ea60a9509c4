"""A whole log as one SQLite file, with its dice secrets and its seats, and going back to one."""

import os
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from roundlog.audit.copying import copy_log
from roundlog.audit.outfile import unwritable, whole_file
from roundlog.events.refusal import Refusal
from roundlog.events.stores import directory
from roundlog.events.stores.addresses import is_postgres
from roundlog.events.stores.companions import PRIVATE, companions, refuse_log, set_aside
from roundlog.events.stores.contract import Store
from roundlog.events.stores.sqlite import SqliteStore
from roundlog.events.stores.sqlite_file import alone_with, locate
from roundlog.library.log import Log, store_of
from roundlog.library.log import open as open_log


class Backup(Struct, frozen=True):
    """A backup that was made."""

    fights: int
    """How many fights it has."""
    entries: int
    """How many entries they have."""


class Restored(Struct, frozen=True):
    """A backup that was put in a log's place."""

    fights: int
    """How many fights it has."""
    entries: int
    """How many entries they have."""
    replaced: str | None
    """The new name of the log that was there, if there was one."""


def backup(log: Log, file: str | os.PathLike[str], *, force: bool = False) -> Backup:
    """Copy a log, while others write, to a file that only its owner can read. Only `force` overwrites."""
    with whole_file(file, force=force) as draft:
        return _copy(store_of(log), draft, "The log is damaged, so no backup was made")


def restore(where: str | os.PathLike[str], file: str | os.PathLike[str]) -> Restored:
    """Put a backup in a log's place. That log must not be open, and is kept under another name.

    A PostgreSQL log must be empty.
    """
    place = os.fspath(where)
    with closing(SqliteStore(os.fspath(file), create=False)) as source:
        if is_postgres(place):
            with open_log(place) as log:
                return _fill(store_of(log), source)
        target = locate(place, create=True)
        refuse_log(target)
        try:
            with TemporaryDirectory(prefix=".roundlog-", dir=target.parent) as folder:
                draft = Path(folder) / "restored.db"
                draft.touch(PRIVATE)
                size = _copy(source, draft, f"{source.path} is damaged, so it was not restored")
                alone_with(target, place)
                parts = [part for part in (target, *companions(target)) if part.exists()]
                replaced = set_aside(parts, target, "replaced") if parts else None
                draft.replace(target)
        except OSError as error:
            raise unwritable(place, error) from None
    return Restored(size.fights, size.entries, str(replaced) if replaced else None)


def _copy(store: Store, draft: Path, spoilt: str) -> Backup:
    if isinstance(store, SqliteStore):
        store.copy_to(str(draft))
    with closing(SqliteStore(str(draft))) as copy:
        if not isinstance(store, SqliteStore):
            copy_log(store, copy)
        _check_sound(copy, spoilt)  # it must not take a sound file's place
        copy.retire_secrets()  # this write also gives it a stamp of its own
        copy.execute("PRAGMA journal_mode = DELETE")  # so that it can be read with no files beside it
        return _size_of(copy)


def _fill(store: Store, source: SqliteStore) -> Restored:
    _check_sound(source, f"{source.path} is damaged, so it was not restored")
    with store.writing(None):
        if directory.everything(store):
            raise Refusal(
                "bad_target", f"{store.path} is not empty.", "Restore into a new database or schema."
            )
        copy_log(source, store)
        store.retire_secrets()
    size = _size_of(source)
    return Restored(size.fights, size.entries, None)


def _check_sound(store: Store, spoilt: str) -> None:
    if damage := store.damage():
        raise Refusal("damaged_log", f"{spoilt}: {damage}", "Export what is sound.")


def _size_of(store: SqliteStore) -> Backup:
    with store.database() as db:
        return Backup(db.table("fights").count, db.table("entries").count)
