"""A whole log as one SQLite file, with its dice secrets and its seats, and going back to one."""

import os
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from msgspec import Struct
from msgspec.structs import replace

from roundlog.audit.copying import copy_log
from roundlog.audit.outfile import unwritable, whole_file
from roundlog.audit.withdrawals import Revived, has_key, keep_withdrawn, revived, seats_of
from roundlog.events.refusal import Refusal, past_damage
from roundlog.events.stores import changes, directory, lost, seats
from roundlog.events.stores.addresses import is_postgres
from roundlog.events.stores.companions import PRIVATE, companions, refuse_log, set_aside
from roundlog.events.stores.contract import Store
from roundlog.events.stores.sqlite import SqliteStore
from roundlog.events.stores.sqlite_file import alone_with, locate
from roundlog.library.log import Log, store_of
from roundlog.library.log import open as open_log

_ONE_FILE = "PRAGMA journal_mode = DELETE"  # so that a copy can be read with no files beside it
_UNREADABLE = ("no_log", "not_a_log", "damaged_log", "newer_format", "store_fault")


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
    erased: tuple[str, ...] = ()
    """The ids of the campaigns that were left out, because that log had erased them."""
    unchecked_seats: int = 0
    """How many seats came back with no log to say whether they had been revoked since."""
    unchecked_campaigns: tuple[Revived, ...] = ()
    """The campaigns that came back with no log to say whether they had been erased since."""
    unchecked_key: bool = False
    """Whether a host's key came back with no log to say whether it had been replaced since."""


def backup(log: Log, file: str | os.PathLike[str], *, force: bool = False) -> Backup:
    """Copy a log, while others write, to a file that only its owner can read. Only `force` overwrites."""
    with whole_file(file, force=force) as draft:
        return _copy(store_of(log), draft, "The log is damaged, so no backup was made")


def restore(where: str | os.PathLike[str], file: str | os.PathLike[str]) -> Restored:
    """Put a backup in a log's place. That log must not be open, and is kept under another name.

    What that log had revoked or erased stays so. A PostgreSQL log must have no campaigns.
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
                _copy(source, draft, f"{source.path} is damaged, so it was not restored")
                alone_with(target, place)
                with closing(SqliteStore(str(draft))) as copy:
                    restored = _reconciled(copy, target)
                    copy.execute(_ONE_FILE)
                parts = [part for part in (target, *companions(target)) if part.exists()]
                replaced = set_aside(parts, target, "replaced") if parts else None
                draft.replace(target)
        except OSError as error:
            raise unwritable(place, error) from None
    return replace(restored, replaced=str(replaced) if replaced else None)


def _reconciled(copy: SqliteStore, target: Path) -> Restored:
    """The log may be missing or unreadable, since that is what backups are for."""
    try:
        with closing(SqliteStore(str(target), create=False)) as old:
            restored = _restored(copy, old, keep_withdrawn(old, copy))
            _note_lost(old, copy)
    except Refusal as refusal:
        if refusal.code not in _UNREADABLE:
            raise
        restored = _restored(copy)
    with copy.writing(None):
        _outnumber(copy, copy)
        for fight in copy.fights(None):
            copy.note_move(fight)
    return restored


def _note_lost(old: Store, copy: Store) -> None:
    with copy.writing(None), past_damage():
        for fight in old.fights(None):
            with past_damage():
                lost.note(old, copy, fight.id)


def _outnumber(store: Store, backup: Store) -> None:
    """Followers may have heard what the backup lacks, so no number or position of theirs is used again.

    The log that gave those may be lost. The clock is ahead of it, as no log averages a change a millisecond.
    """
    unused = max(time.time_ns() // 1_000_000, changes.last_number(store) + 1)
    highest = [changes.move_positions(store, each.id, unused) for each in directory.everything(backup)]
    store.number_after(max([unused, changes.last_number(store), *highest]) + 1)


def _restored(store: SqliteStore, old: Store | None = None, erased: tuple[str, ...] = ()) -> Restored:
    size, held = _size_of(store), {row.token_hash for row in seats.everything(store) if row.revoked is None}
    unchecked = held - {row.token_hash for row in (seats_of(old) if old else ())}
    old_key = has_key(store) and not (old and has_key(old))
    return Restored(size.fights, size.entries, None, erased, len(unchecked), revived(old, store), old_key)


def _copy(store: Store, draft: Path, spoilt: str) -> Backup:
    if isinstance(store, SqliteStore):
        store.copy_to(str(draft))
    with closing(SqliteStore(str(draft))) as copy:
        if not isinstance(store, SqliteStore):
            copy_log(store, copy)
        _check_sound(copy, spoilt)  # it must not take a sound file's place
        copy.retire_secrets()  # this write also gives it a stamp of its own
        copy.execute(_ONE_FILE)
        return _size_of(copy)


def _fill(store: Store, source: SqliteStore) -> Restored:
    """A log with no campaigns may still know of those that it erased, and have a newer host's key."""
    try:
        with TemporaryDirectory(prefix="roundlog-") as folder:
            draft = Path(folder) / "restored.db"
            _copy(source, draft, f"{source.path} is damaged, so it was not restored")
            with closing(SqliteStore(str(draft))) as copy, store.writing(None):
                if directory.everything(store):
                    hint = "Restore into a new database or schema."
                    raise Refusal("bad_target", f"{store.path} is not empty.", hint)
                restored = _restored(copy, store, keep_withdrawn(store, copy))
                for table in ("erased", "host_key"):  # the copy now has their rows
                    store.execute(f"DELETE FROM {table}")
                _outnumber(store, copy)
                copy_log(copy, store)
                store.retire_secrets()
    except OSError as error:
        raise unwritable(gettempdir(), error) from None
    return restored


def _check_sound(store: Store, spoilt: str) -> None:
    if damage := store.damage():
        raise Refusal("damaged_log", f"{spoilt}: {damage}", "Export what is sound.")


def _size_of(store: SqliteStore) -> Backup:
    with store.database() as db:
        return Backup(db.table("fights").count, db.table("entries").count)
