"""How two states of a fight differ."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct

from roundlog.events.stored import doc
from roundlog.projections.status import FighterStatus, Status

TEMP_HP = "temporary HP"


class Change(Struct, frozen=True):
    """One way in which a fighter, or the fight, differs from before."""

    fighter: Annotated[str | None, doc("The fighter's id, or null for the fight itself.")]
    what: Annotated[
        str, doc("hp, health, temporary HP, status, side or conditions; or round, phase or winner.")
    ]
    before: Annotated[int | str | None, doc("What it was.")]
    after: Annotated[int | str | None, doc("What it is.")]


def changes(before: Status, after: Status) -> tuple[Change, ...]:
    was, now = ({fighter.id: fighter for fighter in status.fighters} for status in (before, after))
    found = [change for id in was | now for change in _of_fighter(id, was.get(id), now.get(id))]
    found += [Change(None, what, getattr(before, what), getattr(after, what)) for what in _OF_THE_FIGHT]
    return tuple(change for change in found if change.before != change.after)


_OF_THE_FIGHT = ("round", "phase", "winner")


def _of_fighter(id: str, was: FighterStatus | None, now: FighterStatus | None) -> Iterator[Change]:
    yield Change(id, "status", was.status if was else None, now.status if now else None)
    if was and now:
        yield Change(id, "hp", was.hp, now.hp)
        yield Change(id, TEMP_HP, was.temp_hp, now.temp_hp)
        yield Change(id, "side", was.side, now.side)
        old, new = ([condition.name for condition in each.conditions] for each in (was, now))
        if sorted(old) != sorted(new):  # the order in which they were put on makes no difference
            yield Change(id, "conditions", ", ".join(old) or None, ", ".join(new) or None)
