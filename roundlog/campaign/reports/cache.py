"""What a finished fight adds up to, kept so that a campaign's reports need not read it again.

It is only a cache, keyed by the fight's latest hash: losing or damaging it changes nothing but speed.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeVar

import msgspec

from roundlog.events.entry import FORMAT, digest_of
from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import FightRow, Store
from roundlog.library.campaigns import label_of
from roundlog.library.fight import Fight
from roundlog.library.internals import seat_at, timeline_of
from roundlog.projections.sight import Seat
from roundlog.replay.snapshots import FOLD_VERSION, checksummed, intact

T = TypeVar("T")

VERSION = 4  # raise it whenever what a report makes of a fight changes
_READ = (
    "SELECT body FROM summaries WHERE fight = ? AND kind = ?"
    " AND hash = (SELECT hash FROM entries WHERE fight = ? ORDER BY seq DESC LIMIT 1)"
)
_KEEP = (
    "INSERT INTO summaries (fight, kind, hash, body) VALUES (?, ?, ?, ?)"
    " ON CONFLICT (fight, kind) DO UPDATE SET hash = excluded.hash, body = excluded.body"
)


def each_of(
    fights: Iterable[Fight], seat: Seat, report: str, shape: type[T], work: Callable[[Fight], T]
) -> list[T]:
    """`work` for each fight, or its result from last time."""
    fights = list(fights)
    results = []
    fresh: dict[Store, list[tuple[str, str, str, bytes]]] = {}
    for fight in fights:
        plays = seat_at(fight, seat).plays  # before the cache is read, since that asks the fight nothing
        timeline = timeline_of(fight)
        store = timeline.store
        usable = len(fights) > 1 and store.format == FORMAT  # a report must not upgrade a log
        title = label_of(store, FightRow(fight.id, fight.uid, fight.campaign)).title  # which is in no hash
        view = digest_of(msgspec.json.encode([seat.name, seat.role, sorted(plays), title]))[:16]
        kind = f"{report} {VERSION}.{FOLD_VERSION} {view}"
        result = _read(store, fight.id, kind, shape) if usable else None
        if result is None:
            last = store.last(fight.id)
            result = work(fight)
            if usable and timeline.at(last[0]).combat.phase == "ended" and store.last(fight.id) == last:
                body = msgspec.msgpack.encode(result)
                fresh.setdefault(store, []).append((fight.id, kind, last[1], checksummed(body)))
        results.append(result)
    for store, rows in fresh.items():
        with suppress(Refusal), store.writing(None):  # it may be read-only
            for row in rows:
                store.execute(_KEEP, row)
    return results


def _read(store: Store, fight: str, kind: str, shape: type[T]) -> T | None:
    with suppress(Refusal, msgspec.DecodeError, UnicodeError):
        for (stored,) in store.execute(_READ, (fight, kind, fight)):
            if body := intact(stored):
                return msgspec.msgpack.decode(body, type=shape)
    return None
