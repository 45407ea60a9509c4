"""Following a whole campaign, whose fights and own chain share one order of writing."""

from collections.abc import Callable

from roundlog.events.stores import changes
from roundlog.events.stores.changes import Written
from roundlog.events.stores.watchers import Touched
from roundlog.library.log import Log, store_of

__all__ = ["Touched", "Written", "last_position", "watch", "written"]


def watch(log: Log, callback: Callable[[Touched], object]) -> Callable[[], None]:
    """As `Log.watch`, but it also tells the campaign. Both are None if anything may have changed."""
    return store_of(log).watch_campaigns(callback)


def written(log: Log, campaign: str, after: int = 0, *, most: int = 100) -> list[Written]:
    """Which entries follow a position in the campaign with this id, in the order that they were committed."""
    return changes.in_campaign(store_of(log), campaign, after, most)


def last_position(log: Log, campaign: str) -> int:
    """How many entries the campaign with this id has, in its fights and its own chain."""
    return changes.last_position(store_of(log), campaign)
