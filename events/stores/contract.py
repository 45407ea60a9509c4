"""The store contract, with the SQL that every database shares."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, NamedTuple

from roundlog.events.entry import GENESIS, Entry, Row, could_be_id
from roundlog.events.stores.watchers import Callback, Watchers

PAGE = 500
_LARGE_BYTES = 32_000
_LAST = 2**62


class FightRow(NamedTuple):
    id: str
    uid: str
    campaign: str


class Snapshot(NamedTuple):
    seq: int
    hash: str
    body: bytes


class Store(ABC):
    """Append-only storage, safe to share between threads and processes.

    Every method raises `Refusal` when the database fails.
    """

    # How this database turns the `body` column to and from the exact bytes that were hashed.
    READ_BODY: ClassVar[str]
    WRITE_BODY: ClassVar[str]

    path: str  # fit to show: a URL has lost its password

    def __init__(self) -> None:
        self.closed = False
        self.format = 0  # as last seen. An earlier one than ours is upgraded along with the first write
        self._watchers = Watchers(self._look_out)

    @abstractmethod
    def execute(self, sql: str, values: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        """Run one statement with `?` marks, inside this thread's transaction if it has one."""

    @abstractmethod
    def writing(self, fight: str | None) -> AbstractContextManager[None]:
        """One durable transaction under a fight's write lock; with None, under the lock on new fights.

        A nested block is part of the outer transaction.
        """

    @abstractmethod
    def _look_out(self, relieved: threading.Event) -> Generator[str | None, None, None]:
        """Yield None once no later commit can be missed, and then what `watch` promises."""

    @abstractmethod
    def _disconnect(self) -> None: ...

    @abstractmethod
    def stored_format(self) -> int: ...

    def holds(self, format: int) -> bool:
        """Whether the tables of a format are there. Another process may have upgraded the log."""
        return self.format >= format or self.stored_format() >= format

    def watch(self, callback: Callback, fight: str | None = None) -> Callable[[], None]:
        """Wake `callback` after any process commits, until the function returned is called. Neither blocks.

        It is called, on another thread, with the id of a fight that has gained entries (only of `fight`,
        if one is given), or with None when anything may have changed: as watching begins or resumes, when
        the seats or a campaign's own chain change, and when the store closes. It is only a wake-up, which
        may be spurious or stand for many entries. So watch first, then read on from the last entry seen.
        """
        return self._watchers.add(callback, fight)

    def damage(self) -> str | None:
        """What is wrong with the database itself, beneath the entries, if it can tell."""
        return None

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._disconnect()  # first, or a watcher could wake, read as usual, and sleep for ever
            self._watchers.close()

    def fights(self, campaign: str | None = None) -> list[FightRow]:
        """In the order they were added."""
        if campaign is None:
            return self._fights("")
        return self._fights("WHERE campaign = ?", campaign)

    def fight(self, id: str) -> FightRow | None:
        return next(iter(self._fights("WHERE id = ?", id)), None)

    def campaign_called(self, typed: str, derived: str) -> str:
        """A stored id stands as it is, since what a name folds to depends on the version of Unicode."""
        if typed == derived or not could_be_id(typed):
            return derived
        tables = [("fights", "campaign"), ("seats", "campaign"), *[("campaigns", "name")] * self.holds(2)]
        stored = any(self.execute(f"SELECT 1 FROM {t} WHERE {c} = ? LIMIT 1", (typed,)) for t, c in tables)
        return typed if stored else derived

    def fight_called(self, typed: str, derived: str) -> FightRow | None:
        """As for `campaign_called`."""
        return (typed != derived and could_be_id(typed) and self.fight(typed)) or self.fight(derived)

    def fight_with_uid(self, uid: str) -> FightRow | None:
        return next(iter(self._fights("WHERE uid = ?", uid)), None)

    def latest_fight(self) -> FightRow | None:
        return next(iter(self._fights("WHERE number = (SELECT max(number) FROM fights)")), None)

    def _fights(self, where: str, *values: str) -> list[FightRow]:
        found = self.execute(f"SELECT id, uid, campaign FROM fights {where} ORDER BY number", values)
        return [FightRow(*row) for row in found]

    def add_fight(self, fight: FightRow) -> None:
        self.execute("INSERT INTO fights (id, uid, campaign) VALUES (?, ?, ?)", fight)

    def append(self, fight: str, row: Row, entry: Entry) -> None:
        self.execute(
            "INSERT INTO entries (fight, seq, body, hash, sender, command_id)"
            f" VALUES (?, ?, {self.WRITE_BODY}, ?, ?, ?)",
            (fight, *row, entry.sender if entry.id else None, entry.id or None),
        )

    def last(self, fight: str) -> tuple[int, str]:
        """The number and hash of the latest entry."""
        found = self.execute(
            "SELECT seq, hash FROM entries WHERE fight = ? ORDER BY seq DESC LIMIT 1", (fight,)
        )
        return (found[0][0], found[0][1]) if found else (0, GENESIS)

    def lengths(self, campaign: str) -> dict[str, int]:
        latest = "SELECT coalesce(max(seq), 0) FROM entries WHERE fight = fights.id"
        found = self.execute(
            f"SELECT id, ({latest}) FROM fights WHERE campaign = ? ORDER BY number", (campaign,)
        )
        return dict(found)

    def rows(self, fight: str, after: int = 0, upto: int | None = None) -> Iterator[Row]:
        return map(Row._make, self.paged("entries", "fight", fight, after, _LAST if upto is None else upto))

    def paged(
        self,
        table: str,
        key: str,
        chain: str,
        after: int | None,
        upto: int | None,
        *more: str,
        size: int = 0,
    ) -> Iterator[tuple[Any, ...]]:
        """Each row of one chain in order: its number, body, hash and `more` columns.

        They are read a page at a time, so that no reader holds the database. A large body is left out of
        its page and read when its turn comes, so that memory stays flat.
        """
        size = size or PAGE
        small = f"CASE WHEN length({self.READ_BODY}) < {_LARGE_BYTES} THEN {self.READ_BODY} END"
        select = f"SELECT {', '.join(['seq', small, 'hash', *more])} FROM {table} WHERE {key} = ?"
        large = f"SELECT {self.READ_BODY} FROM {table} WHERE {key} = ? AND seq = ?"
        while True:
            bounds = {sign: seq for sign, seq in ((">", after), ("<=", upto)) if seq is not None}
            within = "".join(f" AND seq {sign} ?" for sign in bounds)
            page = self.execute(f"{select}{within} ORDER BY seq LIMIT {size}", (chain, *bounds.values()))
            for row in page:
                if row[1] is None:
                    found = self.execute(large, (chain, row[0]))
                    row = (row[0], found[0][0] if found else None, *row[2:])
                yield row
            if len(page) < size:
                return
            after = page[-1][0]

    def sent(self, fight: str, sender: str, command_id: str) -> int | None:
        """The entry that this sender's command id made."""
        found = self.execute(
            "SELECT seq FROM entries WHERE sender = ? AND command_id = ? AND fight = ?",
            (sender, command_id, fight),
        )
        return found[0][0] if found else None

    def started(self, campaign: str, sender: str, command_id: str) -> FightRow | None:
        """The fight that this sender's command id opened."""
        opened = "SELECT fight FROM entries WHERE sender = ? AND command_id = ? AND seq = 1"
        found = self._fights(f"WHERE id IN ({opened}) AND campaign = ?", sender, command_id, campaign)
        return next(iter(found), None)

    def secret(self, fight: str, commitment: str) -> bytes | None:
        found = self.execute(
            "SELECT secret FROM secrets WHERE fight = ? AND commitment = ?", (fight, commitment)
        )
        return bytes.fromhex(found[0][0]) if found else None

    def keep_secret(self, fight: str, commitment: str, secret: bytes) -> None:
        self.execute(
            "INSERT INTO secrets (fight, commitment, secret) VALUES (?, ?, ?)",
            (fight, commitment, secret.hex()),
        )

    def snapshot(self, fight: str, upto: int, version: int) -> Snapshot | None:
        """The latest snapshot at or before an entry that was taken of the entry now stored there."""
        found = self.execute(
            "SELECT s.seq, s.hash, s.body FROM snapshots s"
            " JOIN entries e ON e.fight = s.fight AND e.seq = s.seq AND e.hash = s.hash"
            " WHERE s.fight = ? AND s.version = ? AND s.seq <= ? ORDER BY s.seq DESC LIMIT 1",
            (fight, version, upto),
        )
        return Snapshot(*found[0]) if found else None

    def keep_snapshot(self, fight: str, version: int, snapshot: Snapshot) -> None:
        self.execute(
            "INSERT INTO snapshots (fight, version, seq, hash, body) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (fight, version, seq) DO UPDATE SET hash = excluded.hash, body = excluded.body",
            (fight, version, *snapshot),
        )
