"""Copying a fight, or a whole log, from one store to another, of any kind."""

from roundlog.audit.scope import Scope
from roundlog.events.campaign import entry_in as campaign_entry_in
from roundlog.events.entry import entry_in
from roundlog.events.stores import campaigns, seats
from roundlog.events.stores.contract import Store
from roundlog.replay.campaign.timeline import CampaignTimeline
from roundlog.replay.snapshots import EVERY, FOLD_VERSION

# Each table's first format, and its columns.
_COPIED_AS_THEY_ARE = {
    "secrets": (1, "fight, commitment, secret"),
    "directory": (3, "id, title, name, likeness, created"),
    "erased": (3, "id, uid"),
    "host_key": (3, "token_hash"),
    "receipts": (3, "id, campaign, request, answer"),
}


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
        campaigns.append(target, campaign, row, campaign_entry_in(row))
        copied += 1
    CampaignTimeline(target, campaign).keep_snapshots()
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
        for seat in seats.everything(source):
            seats.add(target, seat)
        for table, (format, columns) in _COPIED_AS_THEY_ARE.items():
            marks = ", ".join("?" for _ in columns.split(","))
            for row in source.execute(f"SELECT {columns} FROM {table}") if source.holds(format) else ():
                target.execute(
                    f"INSERT INTO {table} ({columns}) VALUES ({marks}) ON CONFLICT DO NOTHING", row
                )
