"""Making, listing and erasing campaigns."""

from msgspec import Struct

from roundlog import seats
from roundlog.core.language.names import slug
from roundlog.events import limits
from roundlog.events.campaign import entry_in as campaign_entry_in
from roundlog.events.entry import could_be_id, entry_in
from roundlog.events.refusal import Refusal, past_damage, quoted
from roundlog.events.stores import campaigns as chains
from roundlog.events.stores import directory, erasing
from roundlog.events.stores.contract import Store
from roundlog.library.arguments import checking
from roundlog.library.log import Log, forget, store_of
from roundlog.replay.campaign.finding import campaign_id

FIRST_SEAT = "The GM"


class Campaign(Struct, frozen=True):
    """One group's fights, roster and seats."""

    id: str
    """It is made once and never changes. Pass it wherever a `campaign` is asked for."""
    title: str
    """What it was called when it was made. Two campaigns may have the same title."""
    created: str | None
    """When it was made, in ISO 8601. One imported or from before format 3 goes by its first entry, if any."""
    fights: int
    """How many fights it has."""


class Created(Struct, frozen=True):
    """A new campaign, and the token of its GM's seat."""

    id: str
    """The campaign's id."""
    token: str
    """It is given only this once."""

    def __repr__(self) -> str:
        return f"<Created {self.id}>"  # so that printing one does not print its token


@checking
def create_campaign(log: Log, title: str, *, gm: str = FIRST_SEAT, person: str | None = None) -> Created:
    """Make a campaign, even if another has that title, with a seat for its GM. Only its id finds it again."""
    if len(title) > limits.NAME_LENGTH:
        raise limits.over_limit("That campaign's title", limits.NAME_LENGTH, "characters")
    title, store = " ".join(title.split()), store_of(log)
    if not (title and title.replace("\u200d", "").isprintable()):  # the joiner is part of some emoji
        raise Refusal("bad_usage", f"{quoted(title)} cannot be a campaign's title.", "Use printable text.")
    with store.writing(None):
        id = directory.create(store, title, slug(title))
        return Created(id, seats.add(log, gm, "gm", campaign=id, person=person).token)


def campaigns(log: Log) -> list[Campaign]:
    """Every campaign in the log, oldest first."""
    store = store_of(log)
    fights = dict(store.execute("SELECT campaign, count(*) FROM fights GROUP BY campaign"))
    listings = sorted(
        (_dated(store, each) for each in directory.everything(store)), key=lambda each: each.created
    )
    return [_described(each, fights.get(each.id, 0)) for each in listings]


@checking
def campaign(log: Log, id: str) -> Campaign:
    """One campaign, by its id or by the name that fight files give it."""
    store = store_of(log)
    if not (id.strip() and directory.exists(store, found := campaign_id(store, id))):
        raise directory.no_such_campaign(id)
    return _described(_dated(store, directory.listing(store, found)), len(store.fights(found)))


@checking
def erase_campaign(log: Log, id: str) -> Campaign:
    """Delete a campaign for good, with its fights, seats, dice secrets and caches. It takes only an exact id.

    It gives the campaign as it last stood. Earlier backups and exports still hold it.
    """
    store = store_of(log)
    began = _began(store, id) if could_be_id(id) else ""
    listing, fights = erasing.erase(store, id)
    forget(log, id)
    return _described(listing._replace(created=listing.created or began), fights)


@checking
def erased_at(log: Log, id: str) -> str | None:
    """When a campaign with this exact id was last erased, in ISO 8601, even if it has begun again since.

    A program that keeps its own records of a campaign can tell by this when to delete them.
    """
    return erasing.erased_at(store_of(log), id)


def _dated(store: Store, listing: directory.Listing) -> directory.Listing:
    return listing._replace(created=listing.created or _began(store, listing.id))


def _began(store: Store, id: str) -> str:
    """The time of a campaign's first entry, in a fight or between fights. It is empty if none can be read."""
    times: list[str] = []
    with past_damage():
        times += [entry_in(row).at for fight in store.fights(id)[:1] for row in store.rows(fight.id, upto=1)]
        if chains.rows_of(store, id):
            times += [campaign_entry_in(row).at for row in chains.rows(store, id, upto=1)]
    return min(times, default="")


def _described(listing: directory.Listing, fights: int) -> Campaign:
    return Campaign(listing.id, listing.title, listing.created or None, fights)
