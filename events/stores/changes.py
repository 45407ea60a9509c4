"""The log's writes in the order that they were committed, which triggers keep so that followers can resume.

A change has a `number` in the whole log. An entry, of a fight or of the campaign's own chain, also has a
`position` in its campaign: 1, 2, 3 and so on. A restore moves them all above any that were given out.
"""

from typing import Any, NamedTuple

from roundlog.events.stores.contract import FightRow, Store


class Written(NamedTuple):
    """One entry of a campaign. `fight` is None for its own chain."""

    position: int
    fight: str | None
    seq: int


def last_position(store: Store, campaign: str) -> int:
    sql = "SELECT position FROM changes WHERE campaign = ? AND position > 0 AND seq IS NOT NULL"
    found = _read(store, f"{sql} ORDER BY position DESC LIMIT 1", campaign)
    return int(found[0][0]) if found else 0


def in_campaign(store: Store, campaign: str, after: int, most: int) -> list[Written]:
    sql = (
        "SELECT position, fight, seq FROM changes WHERE campaign = ? AND position > ? AND seq IS NOT NULL"
        " ORDER BY position LIMIT ?"
    )
    return list(map(Written._make, _read(store, sql, campaign, after, most)))


def move_positions(store: Store, campaign: str, above: int) -> int:
    """Put a campaign's positions, and those to come, above a number. It gives the highest in use."""
    sql = "SELECT min(position), max(position) FROM changes WHERE campaign = ?"
    [(first, last)] = store.execute(sql, (campaign,))
    # The triggers count on from this row, which is no entry, if the campaign has none yet.
    if first is None:
        store.execute("INSERT INTO changes (campaign, position) VALUES (?, ?)", (campaign, above))
        return above
    shift = above + 1 - int(first)
    store.execute("UPDATE changes SET position = position + ? WHERE campaign = ?", (shift, campaign))
    return int(last) + shift


def last_number(store: Store) -> int:
    return int(_read(store, "SELECT coalesce(max(number), 0) FROM changes")[0][0])


def last_moves(store: Store, after: int, most: int) -> list[tuple[int, int, FightRow]]:
    """The number and entry of each fight's latest change, if that is later than `after`."""
    latest = "(SELECT max(seq) FROM entries WHERE fight = c.fight)"
    later = "SELECT 1 FROM changes WHERE campaign = c.campaign AND fight = c.fight AND number > c.number"
    sql = (
        f"SELECT c.number, {latest}, f.id, f.uid, f.campaign FROM changes c JOIN fights f ON f.id = c.fight"
        f" WHERE c.number > ? AND CASE WHEN c.seq IS NULL THEN NOT EXISTS ({later})"  # a change of seats
        f" WHEN c.seq = {latest} THEN NOT EXISTS ({later} AND position IS NULL) ELSE FALSE END"
        " ORDER BY c.number LIMIT ?"
    )
    return [(number, seq, FightRow(*row)) for number, seq, *row in _read(store, sql, after, most)]


def _read(store: Store, sql: str, *values: object) -> list[tuple[Any, ...]]:
    if not store.holds(3):
        with store.writing(None):
            pass  # the upgrade numbers what is already there
    return store.execute(sql, values)
