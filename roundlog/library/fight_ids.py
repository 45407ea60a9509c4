"""A new fight's id: made from its title, unique in the log, and silent about other groups' fights."""

from bisect import bisect_left
from collections.abc import Callable
from hashlib import sha256

from roundlog.core.language.names import slug
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores import directory, seats
from roundlog.events.stores.contract import FightRow, Store
from roundlog.projections.sight import Seat

_TAG_LENGTH = 8
_MOST_NAMED = 3


def new_id(store: Store, campaign: str, title: str, uid: str, seat: Seat) -> str:
    stem = slug(slug(title)[:60]) or "fight"

    def is_new_here(id: str) -> bool:
        return not fight_in(store, campaign, id) and store.is_free(_tagged(id, campaign), uid)

    id = _first_free(stem, is_new_here)
    is_plain = not _is_kept_apart(store, campaign, seat) and store.is_free(id, uid)
    return id if is_plain else _tagged(id, campaign)


def fight_anywhere(store: Store, typed: str) -> FightRow | None:
    """With no campaign, the tag can be left off if only one fight then fits."""
    if row := store.fight_called(typed, id := slug(typed)):
        return row
    if store.was_erased(id):  # a program may still hold that id, and must not reach another group's fight
        return None
    alike = store.execute("SELECT id, campaign FROM fights WHERE id LIKE ?", (f"{id}-{'_' * _TAG_LENGTH}",))
    fitting = sorted(tagged for tagged, campaign in alike if tagged == _tagged(id, campaign))
    if len(fitting) > 1:
        hint = f"Give its whole id, such as {' or '.join(fitting[:_MOST_NAMED])}."
        raise Refusal("ambiguous_name", f"{len(fitting)} campaigns have a fight {quoted(typed)}.", hint)
    return store.fight(fitting[0]) if fitting else None


def fight_in(store: Store, campaign: str, typed: str) -> FightRow | None:
    """Within its own campaign, a fight is found with or without its tag."""
    row = store.fight_called(typed, slug(typed))
    if row is None or row.campaign != campaign:
        row = store.fight(_tagged(slug(typed), campaign))
    return row if row and row.campaign == campaign else None


def _is_kept_apart(store: Store, campaign: str, seat: Seat) -> bool:
    """Whether guests will see it, who must not learn from a tag that someone else has the same title."""
    if directory.listing(store, campaign).name is None:
        return True
    if campaign == directory.MAIN or not (seat.campaign or seats.in_campaign(store, campaign)):
        return False
    others = "SELECT 1 FROM fights WHERE campaign < ? OR campaign > ? LIMIT 1"  # which an index can answer
    return bool(store.execute(others, (campaign, campaign)))


def _tagged(id: str, campaign: str) -> str:
    return f"{id}-{sha256(campaign.encode()).hexdigest()[:_TAG_LENGTH]}"


def _first_free(stem: str, is_free: Callable[[str], bool]) -> str:
    """`stem`, or else `stem-2` and so on. It searches by halves, since many fights may share a title."""

    def numbered(n: int) -> str:
        return stem if n == 1 else f"{stem}-{n}"

    free = 1
    while not is_free(numbered(free)):
        free *= 2
    return numbered(bisect_left(range(free), True, free // 2 + 1, key=lambda n: is_free(numbered(n))))
