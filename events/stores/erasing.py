"""Erasing a whole campaign, which is the one exception to a log's being append-only."""

from datetime import UTC, datetime

from roundlog.events.entry import could_be_id
from roundlog.events.stores import campaigns, directory, seats
from roundlog.events.stores.contract import Store, erased_digest

# Rows that belong to a fight, or under `campaign:ID` to the campaign's own chain.
BY_FIGHT = ("entries", "secrets", "retired_secrets", "snapshots", "summaries")
# `changes` is last, since deleting seats adds to it.
BY_CAMPAIGN = {
    "fights": "campaign",
    "campaign_entries": "campaign",
    "campaigns": "name",
    "seats": "campaign",
    "receipts": "campaign",
    "directory": "id",
    "changes": "campaign",
}


def erase(store: Store, campaign: str) -> tuple[directory.Listing, int]:
    """Delete all of a campaign in one transaction, and say what it was and how many fights it had.

    A digest of each fight's id stays, so that no later fight gets that id. A program that still holds the
    erased fight would otherwise read the newcomer.
    """
    with store.writing(None), store.deleting():
        if not (could_be_id(campaign) and directory.exists(store, campaign)):
            raise directory.no_such_campaign(campaign)
        chain, fights = f"campaign:{campaign}", store.fights(campaign)
        listing = directory.listing(store, campaign)
        for fight in fights:
            with store.writing(fight.id):  # which waits for any command in hand
                _remember(store, fight.id, fight.uid)
        # A name can be used again. An id that was made for a host cannot, or a late request would revive it.
        _remember(store, chain if listing.name is None else "", "")
        for each in marks_of(store, campaign):
            _remember(store, each, "")
        _note_time(store, campaign)
        for table in BY_FIGHT:
            its_fights = "SELECT id FROM fights WHERE campaign = ?"
            store.execute(
                f"DELETE FROM {table} WHERE fight IN ({its_fights} UNION SELECT ?)", (campaign, chain)
            )
        for table, column in BY_CAMPAIGN.items():
            store.execute(f"DELETE FROM {table} WHERE {column} = ?", (campaign,))
    return listing, len(fights)


def erased_at(store: Store, campaign: str) -> str | None:
    """When a campaign with this id was last erased, even if another has had the id since."""
    found = store.execute("SELECT uid FROM erased WHERE id = ?", (_when(campaign),)) if store.holds(3) else []
    return found[0][0] if found else None


def marks_of(store: Store, campaign: str) -> set[str]:
    """What no other campaign has, even of the same id. By these, a restore knows one that was erased."""
    uids = [row.uid for row in store.fights(campaign)] + [
        row.uid for row in campaigns.rows_of(store, campaign)
    ]
    return set(map(mark, uids + [row.token_hash for row in seats.in_campaign(store, campaign)]))


def mark(unique: str) -> str:
    return f"mark:{unique}"


def _remember(store: Store, id: str, uid: str) -> None:
    """Each insert also tells watchers that anything may have changed."""
    store.execute("DELETE FROM erased WHERE id = ?", (erased_digest(id),))
    store.execute("INSERT INTO erased (id, uid) VALUES (?, ?)", (erased_digest(id), erased_digest(uid)))


def _note_time(store: Store, campaign: str) -> None:
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    store.execute("DELETE FROM erased WHERE id = ?", (_when(campaign),))
    store.execute("INSERT INTO erased (id, uid) VALUES (?, ?)", (_when(campaign), now))


def _when(campaign: str) -> str:
    return erased_digest(f"when:{campaign}")
