"""A log of fights, in SQLite or PostgreSQL."""

import os
import secrets
import threading
from collections import OrderedDict
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Self

from roundlog.core import language
from roundlog.core.muster import Muster
from roundlog.core.names import did_you_mean, slug
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.contract import FightRow, Store
from roundlog.events.stores.sqlite import SqliteStore
from roundlog.fight import Fight, typed_form
from roundlog.files import FightFile
from roundlog.gathering import gather
from roundlog.projections.sight import Seat
from roundlog.scribe import THE_GM, Scribe, Sender, id_reused, request_digest
from roundlog.viewers import seat_of

_FIGHTS_KEPT_WARM = 1024


def open(where: str | os.PathLike[str] = "roundlog.db", *, create: bool = True) -> "Log":
    """Open a path, `":memory:"` or a `postgresql://` URL. Without `create`, a missing log is refused."""
    place = os.fspath(where)
    if place.startswith(("postgresql://", "postgres://")):
        from roundlog.events.stores.postgres import PostgresStore  # its driver is an extra

        return Log(PostgresStore(place, create=create))
    return Log(SqliteStore(place, create=create))


class Log:
    """Get one from `roundlog.open`. It is safe to share between threads."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._warm: OrderedDict[str, Fight] = OrderedDict()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._store.close()

    def start(
        self,
        source: FightFile,
        *,
        seed: int | None = None,
        id: str | None = None,
        by: str | None = None,
        seat: Seat | None = None,
    ) -> Fight:
        """Open a fight from a file or a dict, and play its script: all of it, or nothing is written.

        A `seed` makes the engine's dice repeatable, and marks them as predictable. A repeated `id` gives
        the same fight again.
        """
        if seat_of(seat).role != "gm":
            raise Refusal("forbidden", "Only the GM can start a fight.", "Ask the GM.")
        folder = None if isinstance(source, Mapping) else Path(source).parent
        return open_fight(
            self, gather(source, self._store), Sender.of(seat, by, id), seed=seed, folder=folder
        )

    def fight(self, id: str | None = None, *, campaign: str | None = None) -> Fight:
        """A fight by its id, or else the one that was started last. With a `campaign`, only one of that."""
        campaign = campaign and slug(campaign)
        with self._lock:
            if id is not None and id in self._warm and campaign in (None, self._warm[id].campaign):
                self._warm.move_to_end(id)
                return self._warm[id]
        if id is not None:
            row = self._store.fight(slug(id))
        else:
            row = (
                self._store.latest_fight() if campaign is None else [None, *self._store.fights(campaign)][-1]
            )
        if row is not None and campaign in (None, row.campaign):
            return self._fight(Scribe(self._store, row))
        if id is None:
            place = "This log" if campaign is None else f"The campaign {quoted(campaign)}"
            raise Refusal("no_such_fight", f"{place} has no fights.", "Start one with `roundlog run FILE`.")
        hint = did_you_mean(id, [row.id for row in self._store.fights(campaign)])
        raise Refusal(
            "no_such_fight", f"There is no fight {quoted(id)}.", f"{hint}`roundlog fights` lists them."
        )

    def fights(self, campaign: str | None = None) -> list[Fight]:
        """Every fight, or those of one campaign, oldest first."""
        rows = self._store.fights(None if campaign is None else slug(campaign))
        return [Fight(Scribe(self._store, row)) for row in rows]

    def _add_fight(self, muster: Muster) -> FightRow:
        stem = slug(slug(muster.opened.title)[:60]) or "fight"
        ids = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        row = FightRow(
            next(id for id in ids if not self._store.fight(id)), secrets.token_hex(16), muster.opened.campaign
        )
        self._store.add_fight(row)
        return row

    def _fight(self, scribe: Scribe) -> Fight:
        with self._lock:
            fight = self._warm.setdefault(scribe.row.id, Fight(scribe))
            if len(self._warm) > _FIGHTS_KEPT_WARM:
                self._warm.popitem(last=False)
            return fight


def open_fight(
    log: Log, muster: Muster, sender: Sender = THE_GM, *, seed: int | None = None, folder: Path | None = None
) -> Fight:
    """Start a checked fight, whose script reads files from `folder`. It is not part of the public surface."""
    store = log._store
    request = request_digest(muster, None if seed is None else str(seed)) if sender.id else ""
    with store.writing(None):
        if sender.id and (row := store.started(muster.opened.campaign, sender.key, sender.id)):
            scribe = Scribe(store, row)
            if scribe.timeline.entry(1).request != request:
                raise id_reused(sender.id)
        else:
            scribe = Scribe(store, log._add_fight(muster))
            scribe.open(muster.opened, muster.fighters, sender, request, seed)
            _play_script(scribe, muster.script, sender._replace(id=""), folder)
    return log._fight(scribe)


def _play_script(scribe: Scribe, script: str, sender: Sender, folder: Path | None) -> None:
    for number, line in enumerate(script.split("\n"), 1):
        if not language.is_blank(line):
            try:
                scribe.write(typed_form(line, None, folder), sender, None)
            except Refusal as refusal:
                message = f"Script line {number}, {quoted(line.strip())}: {refusal.message}"
                raise Refusal(refusal.code, message, refusal.hint) from None


def store_of(log: Log) -> Store:
    """For the library's own modules. It is not part of the public surface."""
    return log._store
