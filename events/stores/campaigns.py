"""The campaigns' own chains, in SQL that every store runs. A log of format 1 has none."""

from collections.abc import Iterator
from typing import NamedTuple

from roundlog.events.entry import GENESIS, Row
from roundlog.events.refusal import past_damage
from roundlog.events.stores.contract import FightRow, Store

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


def append(store: Store, campaign: str, row: Row) -> None:
    sql = f"INSERT INTO campaign_entries (campaign, seq, body, hash) VALUES (?, ?, {store.WRITE_BODY}, ?)"
    store.execute(sql, (campaign, *row))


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
