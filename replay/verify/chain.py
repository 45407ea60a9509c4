"""The hash chain, and reading as much of it as a damaged database still holds."""

import json
from collections.abc import Callable, Iterator
from typing import Any, Generic, NamedTuple

import msgspec

from roundlog.events.entry import GENESIS, E, Entry, Row, chain_hash, digest_of, entry_in
from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import FightRow, Store
from roundlog.replay.verify.findings import Unsound

_PAGE = 128
_encode = msgspec.json.Encoder().encode


class Stored(NamedTuple):
    """A row, with the columns that repeat parts of its body."""

    row: Row
    sender: str | None
    command_id: str | None


class Chain(Generic[E]):
    """A fight's rows or a campaign's, taken one at a time from the start, or from a known link."""

    def __init__(self, uid: str, read: Callable[[Row], E], length: int = 0, hash: str = GENESIS) -> None:
        self._uid = uid
        self._read = read
        self.length = length
        self.hash = hash

    def add(self, row: Row) -> E:
        """The entry in a row, if that row is the next link."""
        seq = self.length + 1
        check_link(row, self._uid, seq, self.hash)
        try:
            entry = self._read(row)
        except Refusal as refusal:
            raise Unsound("chain", "is not a well-formed entry", str(refusal.__cause__ or refusal)) from None
        if _encode(entry) != row.body:
            check_unambiguous(row.body)
        self.length, self.hash = seq, row.hash
        return entry


def stored_rows(store: Store, fight: str) -> Iterator[Stored]:
    """Every row filed under a fight, whatever its number, until one cannot be read."""
    after, size = None, _PAGE
    while True:
        try:
            for row in store.paged("entries", "fight", fight, after, None, "sender", "command_id", size=size):
                yield Stored(Row(*row[:3]), *row[3:])
                after = row[0]
            return
        except Refusal as refusal:
            if refusal.code != "damaged_log":
                raise
            if size == 1:
                raise Unsound("storage", "cannot be read from the database", refusal.message) from None
            size = 1  # creep up on the damage, to save all that comes before it


def check_link(row: Row, uid: str, seq: int, previous: str) -> None:
    if row.seq != seq:
        raise Unsound("chain", "is missing or out of place")
    if not isinstance(row.body, bytes) or row.hash != chain_hash(uid, seq, previous, digest_of(row.body)):
        raise Unsound("chain", "does not match its hash")


def links(store: Store, fight: FightRow) -> Iterator[tuple[Stored, Entry]]:
    """A fight's entries for as long as its chain holds."""
    chain = Chain(fight.uid, entry_in)
    for stored in stored_rows(store, fight.id):
        yield stored, chain.add(stored.row)
    if not chain.length:
        raise Unsound("chain", "is missing")


def check_unambiguous(body: bytes) -> None:
    """Of two keys that are the same, we would read the last and SQLite's `events` view the first."""

    def once_each(pairs: list[tuple[str, Any]]) -> None:
        if len(dict(pairs)) != len(pairs):
            raise ValueError("a key is given twice")

    try:
        json.loads(body.decode(), object_pairs_hook=once_each)
    except (ValueError, RecursionError) as error:
        raise Unsound("chain", "is not a well-formed entry", str(error)) from None
