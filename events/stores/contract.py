"""The store contract, with the SQL that every database shares."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from hashlib import sha256
from typing import Any, ClassVar, NamedTuple

from roundlog.events.entry import GENESIS, Entry, Row, as_row, could_be_id
from roundlog.events.refusal import Refusal
from roundlog.events.stores import directory
from roundlog.events.stores.watchers import ANYTHING, Touched, Watchers

PAGE = 500
_LARGE_BYTES = 32_000
_LAST = 2**62
_TOUCHED = (
    "SELECT min(number), max(number), campaign, fight FROM changes WHERE number >= ?"
    " GROUP BY campaign, fight, number = ? ORDER BY 2"
)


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
    def sharing(self) -> AbstractContextManager[None]:
        """One durable transaction for several fights' commands, each of which first calls `join`."""

    @abstractmethod
    def join(self, fight: str) -> bool:
        """Set the savepoint `command`, and take a fight's write lock if that needs no waiting."""

    @abstractmethod
    def deleting(self) -> AbstractContextManager[None]:
        """Inside `writing`, let rows be deleted, and leave no trace of them that the store can remove."""

    @abstractmethod
    def _wakings(self, relieved: threading.Event) -> Generator[bool, None, None]:
        """Yield after each commit, and first once none can be missed. True says that some may have been."""

    @abstractmethod
    def _disconnect(self) -> None: ...

    @abstractmethod
    def stored_format(self) -> int: ...

    def holds(self, format: int) -> bool:
        """Whether the tables of a format are there. Another process may have upgraded the log."""
        return self.format >= format or self.stored_format() >= format

    def watch(self, callback: Callable[[str | None], object], fight: str | None = None) -> Callable[[], None]:
        """Wake `callback` after any process commits, until the function returned is called. Neither blocks.

        It is called, on another thread, with the id of a fight that has gained entries (only of `fight`,
        if one is given), or with None when anything may have changed: as watching begins or resumes, when
        the seats or a campaign's own chain change, and when the store closes. It is only a wake-up, which
        may be spurious or stand for many entries. So watch first, then read on from the last entry seen.
        """
        return self._watchers.add(lambda touched: callback(touched.fight), fight)

    def watch_campaigns(self, callback: Callable[[Touched], object]) -> Callable[[], None]:
        """As `watch`, but it also says in which campaign."""
        return self._watchers.add(callback, None)

    def _look_out(self, relieved: threading.Event) -> Generator[Touched, None, None]:
        seen: int | None = None  # the number of the last change
        with closing(self._wakings(relieved)) as wakings:
            for afresh in wakings:
                try:
                    seen, touched = self._touched_since(seen)
                except Refusal:  # the watchers meet the fault themselves
                    touched, afresh = [], True
                yield from dict.fromkeys([ANYTHING] * afresh + touched)

    def _touched_since(self, seen: int | None) -> tuple[int, list[Touched]]:
        if not self.holds(3):
            return 0, [ANYTHING]
        rows = [] if seen is None else self.execute(_TOUCHED, (seen, seen))
        touched = [Touched(campaign or None, fight) for first, _, campaign, fight in rows if first != seen]
        if seen is None or (seen and not rows):  # it has just begun, or the log has gone back to a backup
            return self.execute("SELECT coalesce(max(number), 0) FROM changes")[0][0], [ANYTHING]
        return (rows[-1][1] if rows else 0), touched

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
        """The id of the campaign that an id or a name means. `derived` is that text's slug."""
        return directory.resolve(self, typed, derived)

    def fight_called(self, typed: str, derived: str) -> FightRow | None:
        """A stored id stands as it is, since what a name folds to depends on the version of Unicode."""
        return (typed != derived and could_be_id(typed) and self.fight(typed)) or self.fight(derived)

    def is_free(self, id: str, uid: str) -> bool:
        """Whether a fight may take an id. An erased fight's goes only to that same fight, imported again."""
        return not (self.fight(id) or self.last(id)[0] or self.was_erased(id, unless=uid))

    def was_erased(self, id: str, unless: str | None = None) -> bool:
        sql = "SELECT uid FROM erased WHERE id = ?"
        found = self.execute(sql, (erased_digest(id),)) if self.holds(3) else []
        return any(unless is None or uid != erased_digest(unless) for (uid,) in found)

    def fight_with_uid(self, uid: str) -> FightRow | None:
        return next(iter(self._fights("WHERE uid = ?", uid)), None)

    def latest_fight(self, campaign: str | None = None) -> FightRow | None:
        which, values = ("", ()) if campaign is None else ("WHERE campaign = ?", (campaign,))
        return next(
            iter(self._fights(f"WHERE number = (SELECT max(number) FROM fights {which})", *values)), None
        )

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

    def note_move(self, fight: FightRow) -> None:
        """Number a change to a fight that adds no entry. Do it last in the transaction."""
        self.execute("INSERT INTO changes (campaign, fight) VALUES (?, ?)", (fight.campaign, fight.id))

    def number_after(self, number: int) -> None:
        """Have later changes numbered above this, which must itself be above all that are here."""
        self.execute("INSERT INTO changes (number, campaign) VALUES (?, '')", (number,))

    def last(self, fight: str) -> tuple[int, str]:
        """The number and hash of the latest entry."""
        found = self.execute(
            "SELECT seq, hash FROM entries WHERE fight = ? ORDER BY seq DESC LIMIT 1", (fight,)
        )
        return (found[0][0], found[0][1]) if found else (0, GENESIS)

    def lengths(self, campaign: str | None) -> dict[str, int]:
        latest = "SELECT coalesce(max(seq), 0) FROM entries WHERE fight = fights.id"
        which, values = ("", ()) if campaign is None else ("WHERE campaign = ?", (campaign,))
        return dict(self.execute(f"SELECT id, ({latest}) FROM fights {which} ORDER BY number", values))

    def rows(self, fight: str, after: int = 0, upto: int | None = None) -> Iterator[Row]:
        return map(as_row, self.paged("entries", "fight", fight, after, _LAST if upto is None else upto))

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

    def secret(self, fight: str, commitment: str, *, live: bool = False) -> bytes | None:
        """With `live`, only one that may still make dice."""
        which = "WHERE fight = ? AND commitment = ?"
        if (
            live
            and self.holds(3)
            and self.execute(f"SELECT 1 FROM retired_secrets {which}", (fight, commitment))
        ):
            return None
        found = self.execute(f"SELECT secret FROM secrets {which}", (fight, commitment))
        return bytes.fromhex(found[0][0]) if found else None

    def retire_secrets(self) -> None:
        """Let no secret make more dice, since another copy of the log may reveal it. Each can be revealed."""
        with self.writing(None):
            self.execute(
                "INSERT INTO retired_secrets (fight, commitment)"
                " SELECT fight, commitment FROM secrets EXCEPT SELECT fight, commitment FROM retired_secrets"
            )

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


def erased_digest(id: str) -> str:
    return sha256(f"erased {id}".encode(errors="replace")).hexdigest()
