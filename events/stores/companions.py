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
from roundlog.events.stores.addresses import refuse_address
from roundlog.events.stores.generations import is_foreign

IDLE_SECONDS = 2.0
PRIVATE = 0o600  # the mode of any file that holds a dice secret or a hidden fighter

_SUFFIXES = ("-wal", "-shm", "-journal")
_WAIT_SECONDS = 0.25

_open: dict["OpenFile", Path] = {}
_opening = threading.Lock()


def companions(file: Path) -> list[Path]:
    return [Path(f"{file}{suffix}") for suffix in _SUFFIXES]


def make_private(file: Path) -> None:
    """Earlier releases let everyone read a log. One that others may write was shared on purpose."""
    with suppress(OSError):
        if not file.stat().st_mode & 0o022:
            for part in filter(Path.exists, (file, *companions(file))):
                part.chmod(PRIVATE)


def refuse_log(path: str | os.PathLike[str]) -> None:
    """Call this before opening any file that a user names.

    Closing a file drops every lock that the process has on it, so merely reading an open log would let
    another process delete its latest commits.
    """
    refuse_address(os.fspath(path))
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
    """Set aside the companions of a database that has been deleted, or had another copy put over it.

    SQLite would play them over whatever has that name now. They may be all that is left of an evening.
    """
    if _are_stale(file):
        with _folder_lock(file):
            if _are_stale(file):
                set_aside(companions(file), file, "stale")


class OpenFile:
    """Held for as long as a log is open. Whenever it goes idle, the main file is made whole by itself."""

    def __init__(self, file: Path, *, writable: bool, create: bool) -> None:
        with _opening:  # no other thread may open the log while its header is being read
            _clear_stale(file)
            if create:
                with suppress(FileExistsError):
                    file.touch(PRIVATE, exist_ok=False)  # SQLite gives the companions the same mode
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
    """Companions are looked at first: a sound database is always there before them."""
    wal, *_ = parts = companions(file)
    if not any(map(Path.exists, parts)):
        return False
    return not file.exists() or (not _is_in_use(file) and is_foreign(wal, file))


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
