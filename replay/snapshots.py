"""Snapshots: a cache of moments. Losing or damaging one changes only speed."""

from typing import NamedTuple, Protocol
from zlib import crc32

import msgspec

from roundlog.events.entry import GENESIS
from roundlog.events.stores.contract import Snapshot, Store
from roundlog.projections.combat import Combat
from roundlog.projections.record import Record

FOLD_VERSION = 12  # raise it whenever `Combat`, `Record` or their folds change
EVERY = 32  # entries


class Moment(NamedTuple):
    """A fight just after one entry: its record, the state at its head, and that entry's hash."""

    record: Record
    combat: Combat
    hash: str


def beginning() -> Moment:
    return Moment(Record(), Combat(), GENESIS)


class Snapshots(Protocol):
    def nearest(self, seq: int) -> Moment:
        """A moment at or before an entry, which the caller may change."""

    def offer(self, moment: Moment) -> None:
        """Keep this moment, if it is worth keeping."""


class NoSnapshots:
    def nearest(self, seq: int) -> Moment:
        return beginning()

    def offer(self, moment: Moment) -> None:
        pass


class OwnSnapshots:
    """Moments that one pass over a fight has worked out. They thin out with age, so memory stays flat."""

    def __init__(self) -> None:
        self._kept: list[Moment] = []

    def nearest(self, seq: int) -> Moment:
        for record, combat, hash in reversed(self._kept):
            if record.seq <= seq:
                return Moment(record.copy(), combat.copy(), hash)
        return beginning()

    def offer(self, moment: Moment) -> None:
        now = moment.record.seq
        if now % EVERY == 0:
            # The rounder an entry's number is in binary, the longer its moment is kept.
            self._kept = [m for m in (*self._kept, moment) if now - (n := m.record.seq) < 4 * (n & -n)]


_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Moment).decode


class StoredSnapshots:
    def __init__(self, store: Store, fight: str) -> None:
        self._store = store
        self._fight = fight

    def nearest(self, seq: int) -> Moment:
        while seq >= EVERY and (snapshot := self._store.snapshot(self._fight, seq, FOLD_VERSION)):
            if moment := thaw(snapshot):
                return moment
            seq = snapshot.seq - 1
        return beginning()

    def offer(self, moment: Moment) -> None:
        if moment.record.seq % EVERY == 0:
            snapshot = Snapshot(moment.record.seq, moment.hash, checksummed(_encode(moment)))
            self._store.keep_snapshot(self._fight, FOLD_VERSION, snapshot)


def thaw(snapshot: Snapshot) -> Moment | None:
    try:
        moment = _decode(body) if (body := intact(snapshot.body)) else None
    except (msgspec.DecodeError, UnicodeError):
        return None
    return moment if moment and (moment.record.seq, moment.hash) == (snapshot.seq, snapshot.hash) else None


def checksummed(body: bytes) -> bytes:
    return crc32(body).to_bytes(4) + body


def intact(stored: object) -> bytes | None:
    """What was `checksummed`, unless the cache has been damaged."""
    return stored[4:] if isinstance(stored, bytes) and stored[:4] == crc32(stored[4:]).to_bytes(4) else None
