"""The campaigns' own chains, in SQL that every store runs. A log of format 1 has none."""

import secrets
from collections.abc import Iterator
from typing import NamedTuple

from roundlog.events.entry import GENESIS, ChainEntry, Row
from roundlog.events.refusal import past_damage
from roundlog.events.stores.contract import FightRow, Snapshot, Store

_BOTH_ENDS = (
    "SELECT seq, hash,"
    " coalesce((SELECT hash FROM campaign_entries WHERE campaign = ? ORDER BY seq DESC LIMIT 1), '')"
    " FROM entries WHERE fight = ? ORDER BY seq DESC LIMIT 1"
)


class CampaignRow(NamedTuple):
    name: str
    uid: str


def rows_of(store: Store, name: str | None = None) -> list[CampaignRow]:
    """The campaigns that have a chain, or the one of that name if it does."""
    if not store.holds(2):
        return []
    which, values = ("", ()) if name is None else ("WHERE name = ?", (name,))
    found = store.execute(f"SELECT name, uid FROM campaigns {which} ORDER BY name", values)
    return list(map(CampaignRow._make, found))


def orphans(store: Store) -> list[str]:
    """Those that have entries but no row."""
    sql = "SELECT DISTINCT campaign FROM campaign_entries EXCEPT SELECT name FROM campaigns"
    return sorted(str(name) for (name,) in store.execute(sql)) if store.holds(2) else []


def add(store: Store, campaign: CampaignRow) -> None:
    store.execute("INSERT INTO campaigns (name, uid) VALUES (?, ?)", campaign)


def uid_of(store: Store, campaign: str) -> str:
    """Empty if it has no chain."""
    return "".join(row.uid for row in rows_of(store, campaign))


def begin(store: Store, campaign: str) -> str:
    """The uid of its chain, which is begun if there is none."""
    if not (uid := uid_of(store, campaign)):
        add(store, CampaignRow(campaign, uid := secrets.token_hex(16)))
    return uid


def key_of(campaign: str) -> str:
    """What its dice secrets and snapshots are filed under, where a fight's are under its id."""
    return f"campaign:{campaign}"


def append(store: Store, campaign: str, row: Row, entry: ChainEntry) -> None:
    store.execute(
        "INSERT INTO campaign_entries (campaign, seq, body, hash, sender, command_id)"
        f" VALUES (?, ?, {store.WRITE_BODY}, ?, ?, ?)",
        (campaign, *row, entry.sender if entry.id else None, entry.id or None),
    )


def sent(store: Store, campaign: str, sender: str, command_id: str) -> int | None:
    """The entry that this sender's command id made."""
    sql = "SELECT seq FROM campaign_entries WHERE sender = ? AND command_id = ? AND campaign = ?"
    found = store.execute(sql, (sender, command_id, campaign))
    return found[0][0] if found else None


def snapshot(store: Store, campaign: str, upto: int, version: int) -> Snapshot | None:
    """The latest snapshot at or before an entry that was taken of the entry now stored there."""
    found = store.execute(
        "SELECT s.seq, s.hash, s.body FROM snapshots s"
        " JOIN campaign_entries e ON e.campaign = ? AND e.seq = s.seq AND e.hash = s.hash"
        " WHERE s.fight = ? AND s.version = ? AND s.seq <= ? ORDER BY s.seq DESC LIMIT 1",
        (campaign, key_of(campaign), version, upto),
    )
    return Snapshot(*found[0]) if found else None


def snapshot_seq(store: Store, campaign: str, version: int) -> int:
    """The entry of the latest snapshot, or 0."""
    sql = "SELECT coalesce(max(seq), 0) FROM snapshots WHERE fight = ? AND version = ?"
    return int(store.execute(sql, (key_of(campaign), version))[0][0])


def lengths(store: Store, campaign: str) -> dict[str, int]:
    """The latest entry of each of its fights, by their uids."""
    latest = "SELECT coalesce(max(seq), 0) FROM entries WHERE fight = fights.id"
    return dict(store.execute(f"SELECT uid, ({latest}) FROM fights WHERE campaign = ?", (campaign,)))


def last(store: Store, campaign: str) -> tuple[int, str]:
    """The number and hash of the latest entry."""
    sql = "SELECT seq, hash FROM campaign_entries WHERE campaign = ? ORDER BY seq DESC LIMIT 1"
    found = store.execute(sql, (campaign,)) if store.holds(2) else []
    return (found[0][0], found[0][1]) if found else (0, GENESIS)


def last_beside(store: Store, fight: FightRow) -> tuple[int, str, str | None]:
    """A fight's `Store.last`, and its campaign's latest hash if the same query can tell it."""
    with past_damage():
        if store.format >= 2 and (found := store.execute(_BOTH_ENDS, (fight.campaign, fight.id))):
            return found[0]
    return *store.last(fight.id), None


def hash_at(store: Store, campaign: str, seq: int) -> str | None:
    found = store.execute("SELECT hash FROM campaign_entries WHERE campaign = ? AND seq = ?", (campaign, seq))
    return found[0][0] if found else None


def rows(store: Store, campaign: str, after: int = 0, upto: int | None = None) -> Iterator[Row]:
    return map(Row._make, store.paged("campaign_entries", "campaign", campaign, after, upto))
