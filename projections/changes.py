"""How two states of a fight differ."""

from collections.abc import Iterator

from msgspec import Struct

from roundlog.projections.status import FighterStatus, Status

TEMP_HP = "temporary HP"


class Change(Struct, frozen=True):
    """`what` is a fighter's hp, temporary HP, status, side or conditions; or round, phase or winner."""

    fighter: str | None
    what: str
    before: int | str | None
    after: int | str | None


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
        yield Change(id, "conditions", *(", ".join(c.name for c in f.conditions) or None for f in (was, now)))
