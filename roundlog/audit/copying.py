"""Copying a fight, or a whole log, from one store to another, of any kind."""

from roundlog.audit.scope import Scope
from roundlog.events.entry import entry_in
from roundlog.events.stores import campaigns
from roundlog.events.stores.contract import Store
from roundlog.events.stores.seats import SeatRow
from roundlog.replay.snapshots import EVERY, FOLD_VERSION


def copy_entries(source: Store, fight: str, target: Store, as_fight: str, *, after: int = 0) -> int:
    """Copy entries with their snapshots, inside the caller's transaction, and say how many."""
    copied = 0
    for row in source.rows(fight, after):
        target.append(as_fight, row, entry_in(row))
        copied += 1
        if row.seq % EVERY == 0 and (snapshot := source.snapshot(fight, row.seq, FOLD_VERSION)):
            target.keep_snapshot(as_fight, FOLD_VERSION, snapshot)
    return copied


def copy_chain(source: Store, target: Store, campaign: str, after: int = 0, upto: int | None = None) -> int:
    """Copy a campaign's own entries, inside the caller's transaction, and say how many."""
    copied = 0
    for row in campaigns.rows(source, campaign, after, upto):
        campaigns.append(target, campaign, row)
        copied += 1
    return copied


def copy_log(source: Store, target: Store) -> None:
    """Secrets come after entries, so that an entry written meanwhile never lacks its secret."""
    with target.writing(None):
        fights, chains = Scope(None, None).chains(source)
        for campaign, length in chains.items():
            campaigns.add(target, campaign)
            copy_chain(source, target, campaign.name, upto=length)
        for fight in fights:
            target.add_fight(fight)
            copy_entries(source, fight.id, target, fight.id)
        for table, columns in (("secrets", ("fight", "commitment", "secret")), ("seats", SeatRow._fields)):
            names, marks = ", ".join(columns), ", ".join("?" * len(columns))
            for row in source.execute(f"SELECT {names} FROM {table}"):
                target.execute(f"INSERT INTO {table} ({names}) VALUES ({marks})", row)
