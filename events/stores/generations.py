"""The stamp that ties a SQLite log's main file to its write-ahead log.

SQLite plays a `-wal` file into whatever database has its name, such as an older copy. So every commit
replaces a random stamp, and stores it beside the one before. A write-ahead log then names each state of the
main file that it can follow from.
"""

import re
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO

_MARK = b"\xff\xferoundlog stamp"  # not UTF-8, so no user's text can pass for it
_SIZE = 16
_UNSTAMPED = bytes(_SIZE)  # a new file, or a log of format 1 or 2
_STAMPS = re.compile(re.escape(_MARK) + b"(.{%d})(.{%d})" % (_SIZE, _SIZE), re.DOTALL)

# The row is the mark, the stamp before and the stamp now, which lie side by side in its page.
CREATE = (
    "CREATE TABLE generation (mark BLOB NOT NULL, parent BLOB NOT NULL, stamp BLOB NOT NULL)",
    f"INSERT INTO generation VALUES (x'{_MARK.hex()}', zeroblob({_SIZE}), zeroblob({_SIZE}))",
)
ADVANCE = "UPDATE generation SET parent = stamp, stamp = ?"

# From "The WAL File Format" in SQLite's documentation.
_WAL_HEADER, _FRAME_HEADER = 32, 24
_NO_WAL = b"\x01\x01"  # bytes 18 and 19 of a database that has no write-ahead log


def new_stamp() -> bytes:
    return secrets.token_bytes(_SIZE)


def is_foreign(wal: Path, file: Path) -> bool:
    """Whether a write-ahead log is sure to have been written for another state of the file.

    Any doubt leaves it in place: another process may be writing, or may have died in a checkpoint.
    """
    with suppress(OSError, sqlite3.Error), wal.open("rb", buffering=0) as frames:
        if len(header := frames.read(_WAL_HEADER)) < _WAL_HEADER:
            return False
        stamp, stamped = _stamp_in(file), False
        for pair in _stamps_in(frames, header):
            if stamp in pair:
                return False
            stamped = True
        if not stamped:  # an earlier release wrote it, and only a backup can be told from its own file
            with file.open("rb") as database:
                return database.read(20)[18:] == _NO_WAL
        frames.seek(0)
        return stamp is not None and frames.read(_WAL_HEADER) == header and _stamp_in(file) == stamp
    return False


def _stamp_in(file: Path) -> bytes | None:
    """The stamp of the main file alone, or None if that is garbled."""
    with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro&immutable=1", uri=True)) as alone:
        if alone.execute("PRAGMA user_version").fetchone()[0] < 3:
            return _UNSTAMPED
        found = alone.execute("SELECT stamp FROM generation WHERE mark = ?", (_MARK,)).fetchone()
        return bytes(found[0]) if found else None


def _stamps_in(frames: BinaryIO, header: bytes) -> Iterator[tuple[bytes, ...]]:
    """Each commit's parent and stamp. Frames with other salts are left over from before a checkpoint."""
    size, salts = _FRAME_HEADER + min(int.from_bytes(header[8:12]), 2**16), header[16:24]
    while len(frame := frames.read(size)) == size and frame[8:16] == salts:
        if found := _STAMPS.search(frame):
            yield found.groups()
