"""A SQLite log is one file and its companions, which must never be parted or mismatched."""

import os
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from roundlog.events.refusal import Refusal

IDLE_SECONDS = 2.0

_SUFFIXES = ("-wal", "-shm", "-journal")
_WAIT_SECONDS = 0.25
_ROLLBACK_HEADER = b"\x01\x01"  # bytes 18 and 19 of a database that has no write-ahead log

_open: dict["Custody", Path] = {}
_opening = threading.Lock()


def companions(file: Path) -> list[Path]:
    return [Path(f"{file}{suffix}") for suffix in _SUFFIXES]


def refuse_log(path: str | os.PathLike[str]) -> None:
    """Call this before opening any file that a user names.

    Closing a file drops every lock that the process has on it, so merely reading an open log would let
    another process delete its latest commits.
    """
    if _is_in_use(Path(path)):
        raise Refusal("bad_target", f"{os.fspath(path)} is the log itself.", "Name another file.")


def set_aside(parts: list[Path], file: Path, why: str) -> Path:
    """Rename some of a log's files, alike, so that they still make one database. Gives its new name."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (Path(f"{file}.{why}-{stamp}{f'-{n}' if n else ''}") for n in range(sys.maxsize))
    aside = next(name for name in names if not any(map(Path.exists, (name, *companions(name)))))
    for part in filter(Path.exists, parts):
        part.rename(f"{aside}{part.name.removeprefix(file.name)}")
    return aside


def _clear_stale(file: Path) -> None:
    """Set aside the companions of a database that has been deleted, or had a backup copied over it.

    SQLite would play them over whatever has that name now. They may be all that is left of an evening.
    """
    if _are_stale(file):
        with _folder_lock(file):
            if _are_stale(file):
                set_aside(companions(file), file, "stale")


class Custody:
    """Held for as long as a log is open. Whenever it goes idle, the main file is made whole by itself."""

    def __init__(self, file: Path, *, writable: bool) -> None:
        with _opening:  # no other thread may open the log while its header is being read
            _clear_stale(file)
            self._file = _open[self] = file
        self._released = threading.Event()
        self._keeper = threading.Thread(target=self._keep_whole, name="roundlog-idle", daemon=True)
        if writable:
            self._keeper.start()

    def release(self) -> None:
        self._released.set()
        _open.pop(self, None)

    @contextmanager
    def ending(self) -> Iterator[None]:
        """Around closing the log, whose connection must be our last if it is to clear the companions away."""
        self._released.set()
        if self._keeper.is_alive():
            self._keeper.join()
        try:
            yield
        finally:
            self.release()

    def _keep_whole(self) -> None:
        """It goes by the file, so that it serves for the commits of other processes too."""
        wal, seen = companions(self._file)[0], None
        while not self._released.wait(IDLE_SECONDS):
            with suppress(OSError, sqlite3.Error):  # the next round tries again
                found = wal.stat()
                was, seen = seen, (found.st_size, found.st_mtime_ns)
                if found.st_size and seen == was:
                    uri = f"{self._file.as_uri()}?mode=rw"
                    with closing(sqlite3.connect(uri, uri=True, timeout=_WAIT_SECONDS)) as other:
                        other.execute("PRAGMA fullfsync = ON")
                        other.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # which takes the write lock


def _is_in_use(path: Path) -> bool:
    for part in [part for file in _open.copy().values() for part in (file, *companions(file))]:
        with suppress(OSError, ValueError, RuntimeError):
            if path.expanduser().resolve() == part or path.expanduser().samefile(part):
                return True
    return False


def _are_stale(file: Path) -> bool:
    """Companions are looked at first: a sound database is always there, and in that mode, before them."""
    wal, *_ = parts = companions(file)
    if not any(map(Path.exists, parts)):
        return False
    if not file.exists():
        return True
    with suppress(OSError):
        written = wal.stat()
        if written.st_size and written.st_mtime_ns <= file.stat().st_ctime_ns and not _is_in_use(file):
            with file.open("rb") as stream:
                return stream.read(20)[18:] == _ROLLBACK_HEADER
    return False


@contextmanager
def _folder_lock(file: Path) -> Iterator[None]:
    if sys.platform == "win32":  # where a file that is in use cannot be renamed anyway
        yield
        return
    import fcntl

    folder = os.open(file.parent, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
