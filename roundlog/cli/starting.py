"""Starting a fight, so that a refusal leaves not even an empty log behind."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import roundlog
from roundlog import Fight, Log


@contextmanager
def started(where: str, start: Callable[[Log], Fight]) -> Iterator[tuple[Log, Fight]]:
    is_file = where != ":memory:" and "://" not in where
    first = _start_aside(where, start) if is_file else None
    with roundlog.open(where) as log:
        yield log, log.fight(first) if first else start(log)


def _start_aside(where: str, start: Callable[[Log], Fight]) -> str | None:
    """Make a missing log under another name, and put it in place once it holds the fight.

    A rehearsal would not do, since a script can depend on the dice. Nor would deleting the log after a
    refusal, since another process may have opened it by then. None means that the log is to be opened
    as usual: it is there already, a deleted one's companions must be set aside, or opening it will say
    what is wrong with the path.
    """
    try:
        path = Path(where).expanduser().resolve()
        if any(Path(f"{path}{part}").exists() for part in ("", "-wal", "-shm", "-journal")):
            return None
        aside = tempfile.TemporaryDirectory(prefix=".roundlog-", dir=path.parent)
    except (OSError, ValueError, RuntimeError):
        return None
    with aside as folder:
        draft = Path(folder) / "new.db"
        with roundlog.open(draft) as log:
            fight = start(log).id
        return fight if _put_in_place(draft, path) else None


def _put_in_place(draft: Path, path: Path) -> bool:
    try:
        path.hardlink_to(draft)  # unlike a rename, it never replaces a log that has just appeared
    except OSError:
        if path.exists():
            return False
        draft.rename(path)  # a file system without links
    with suppress(OSError):  # not every system can sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
    return True
