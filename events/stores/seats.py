"""The `seats` table, in SQL that every store runs. It holds a hash of each token, never the token."""

from collections.abc import Collection, Sequence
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
    person: str | None = None  # the host's own id for whoever sits there


_COLUMNS = ", ".join(SeatRow._fields)


def add(store: Store, row: SeatRow) -> None:
    store.execute(f"INSERT INTO seats ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def revoke(store: Store, token_hash: str, when: str) -> None:
    store.execute("UPDATE seats SET revoked = ? WHERE token_hash = ?", (when, token_hash))


def update(store: Store, row: SeatRow) -> None:
    store.execute(
        "UPDATE seats SET name = ?, plays = ?, person = ? WHERE token_hash = ?",
        (row.name, row.plays, row.person, row.token_hash),
    )


def everything(store: Store) -> list[SeatRow]:
    return _select(store, "1 = 1", ())


def in_campaign(store: Store, campaign: str) -> list[SeatRow]:
    """Oldest first, the revoked ones too."""
    return _select(store, "campaign = ? ORDER BY added, name", (campaign,))


def held_with(store: Store, token_hashes: Collection[str]) -> list[SeatRow]:
    """The seats that some tokens still hold."""
    wanted, held = list(token_hashes), []
    for start in range(0, len(wanted), PAGE):
        page = wanted[start : start + PAGE]
        held += _select(store, f"revoked IS NULL AND token_hash IN ({', '.join('?' * len(page))})", page)
    return held


def _select(store: Store, where: str, values: Sequence[str]) -> list[SeatRow]:
    columns = _COLUMNS if store.holds(3) else _COLUMNS.removesuffix(", person")
    return [SeatRow(*row) for row in store.execute(f"SELECT {columns} FROM seats WHERE {where}", values)]
