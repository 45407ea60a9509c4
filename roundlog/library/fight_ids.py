"""A new fight's id: made from its title, unique in the log, and silent about other groups' fights."""

from bisect import bisect_left
from collections.abc import Callable
from hashlib import sha256

from roundlog.core.language.names import slug
from roundlog.events.stores import directory
from roundlog.events.stores.contract import FightRow, Store
from roundlog.projections.sight import Seat


def new_id(store: Store, campaign: str, title: str, uid: str, seat: Seat) -> str:
    stem = slug(slug(title)[:60]) or "fight"
    if not _is_kept_apart(store, campaign, seat):
        return _first_free(stem, lambda id: store.is_free(id, uid))

    def is_free(id: str) -> bool:
        return not fight_in(store, campaign, id) and store.is_free(_tagged(id, campaign), uid)

    return _tagged(_first_free(stem, is_free), campaign)


def fight_in(store: Store, campaign: str, typed: str) -> FightRow | None:
    """Within its own campaign, a fight is found with or without its tag."""
    row = store.fight_called(typed, slug(typed))
    if row is None or row.campaign != campaign:
        row = store.fight(_tagged(slug(typed), campaign))
    return row if row and row.campaign == campaign else None


def _is_kept_apart(store: Store, campaign: str, seat: Seat) -> bool:
    """Whether it is a guest's fight, who must not learn from `ambush-2` that someone has an `ambush`."""
    if directory.listing(store, campaign).name is None:
        return True
    is_guest = seat.campaign not in (None, directory.MAIN)
    others = "SELECT 1 FROM fights WHERE campaign < ? OR campaign > ? LIMIT 1"  # which an index can answer
    return is_guest and bool(store.execute(others, (campaign, campaign)))


def _tagged(id: str, campaign: str) -> str:
    return f"{id}-{sha256(campaign.encode()).hexdigest()[:8]}"


def _first_free(stem: str, is_free: Callable[[str], bool]) -> str:
    """`stem`, or else `stem-2` and so on. It searches by halves, since many fights may share a title."""

    def numbered(n: int) -> str:
        return stem if n == 1 else f"{stem}-{n}"

    free = 1
    while not is_free(numbered(free)):
        free *= 2
    return numbered(bisect_left(range(free), True, free // 2 + 1, key=lambda n: is_free(numbered(n))))
