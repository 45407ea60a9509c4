"""Following a whole campaign, whose fights and own chain share one order of writing."""

from collections.abc import Callable

from roundlog.events.refusal import Refusal
from roundlog.events.stores import changes, directory, lost
from roundlog.events.stores.changes import Written
from roundlog.events.stores.watchers import Touched
from roundlog.library.arguments import wrong_type
from roundlog.library.log import Log, store_of

__all__ = ["Touched", "Written", "last_position", "lost_entries", "watch", "written"]


def watch(log: Log, callback: Callable[[Touched], object]) -> Callable[[], None]:
    """As `Log.watch`, but it also tells the campaign. Both are None if anything may have changed."""
    return store_of(log).watch_campaigns(callback)


def written(log: Log, campaign: str, after: int = 0, *, most: int = 100) -> list[Written]:
    """Which entries follow a position in the campaign with this id, in the order that they were committed.

    A position from before a restore is refused, since other entries may follow it now.
    """
    if not isinstance(after, int):  # such as a stream's id, kept as text
        raise wrong_type("after", after, (int,))
    if not after:
        return changes.in_campaign(store_of(log), campaign, 0, most)
    found = changes.in_campaign(store_of(log), campaign, after - 1, most + 1)
    if not found or found[0].position != after:
        if not directory.exists(store_of(log), campaign):
            raise directory.no_such_campaign(campaign)
        hint = "If the log was restored from a backup, read it again from 0."
        raise Refusal("no_such_entry", f"This campaign has no entry at position {after}.", hint)
    return found[1:]


def lost_entries(log: Log, fight: str) -> list[range]:
    """The entry numbers that each restore lost of the fight with this id. Later play uses them again.

    A restore knows this only if it could read the log that it replaced.
    """
    return lost.spans(store_of(log), fight)


def last_position(log: Log, campaign: str) -> int:
    """The position of the latest entry in the campaign with this id, or 0 if it has none."""
    return changes.last_position(store_of(log), campaign)
