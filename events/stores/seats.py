"""The `seats` table, in SQL that every store runs. It holds a hash of each token, never the token."""

from collections.abc import Collection
from typing import NamedTuple

from roundlog.events.stores.contract import PAGE, Store


class SeatRow(NamedTuple):
    token_hash: str
    campaign: str
    name: str
    role: str
    plays: str  # a JSON list
    added: str
    revoked: str | None


_COLUMNS = ", ".join(SeatRow._fields)


def add(store: Store, row: SeatRow) -> None:
    store.execute(f"INSERT INTO seats ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def revoke(store: Store, token_hash: str, when: str) -> None:
    store.execute("UPDATE seats SET revoked = ? WHERE token_hash = ?", (when, token_hash))


def recast(store: Store, token_hash: str, plays: str) -> None:
    store.execute("UPDATE seats SET plays = ? WHERE token_hash = ?", (plays, token_hash))


def in_campaign(store: Store, campaign: str) -> list[SeatRow]:
    """Oldest first, the revoked ones too."""
    found = store.execute(
        f"SELECT {_COLUMNS} FROM seats WHERE campaign = ? ORDER BY added, name", (campaign,)
    )
    return list(map(SeatRow._make, found))


def held_with(store: Store, token_hash: str) -> SeatRow | None:
    found = store.execute(
        f"SELECT {_COLUMNS} FROM seats WHERE token_hash = ? AND revoked IS NULL", (token_hash,)
    )
    return SeatRow._make(found[0]) if found else None


def still_held(store: Store, token_hashes: Collection[str]) -> dict[str, str]:
    """Those that are, each with whom it plays."""
    wanted, held = list(token_hashes), dict[str, str]()
    for start in range(0, len(wanted), PAGE):
        page = wanted[start : start + PAGE]
        marks = ", ".join("?" * len(page))
        sql = f"SELECT token_hash, plays FROM seats WHERE revoked IS NULL AND token_hash IN ({marks})"
        held.update(store.execute(sql, page))
    return held
