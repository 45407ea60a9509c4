"""Everything that the replay viewer shows of a fight, as one viewer may see it."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from msgspec import Struct

from roundlog import Log, Refusal
from roundlog.audit import Verification, verify
from roundlog.campaign import Stats, stats
from roundlog.library.fight import Fight, timeline_of
from roundlog.library.viewers import Viewer, seat_in
from roundlog.odds import TurningPoints, turning_points
from roundlog.reviews.boards import AfterBlow, AfterEntry, after_each_blow, after_each_entry

T = TypeVar("T")


class Review(Struct, frozen=True):
    """The replay viewer's data. Its fields serve that viewer, and change with it."""

    fight: str
    title: str
    campaign: str
    rules: str
    view: str  # the role of whoever it was made for
    steps: tuple[AfterEntry, ...]  # every entry, in play or not, under the name that it was released with
    verification: Verification
    stats: Stats | None
    odds: TurningPoints | None
    blows: tuple[AfterBlow, ...] = ()  # those in play


def review(fight: Fight, viewer: Viewer = None, *, odds: bool | TurningPoints = True) -> Review:
    """What the replay viewer shows. Without `odds`, it leaves out the chances, which take longest.

    Chances that are already worked out can be given as `odds`.
    A damaged fight is shown as far as it can be read, and one whose rule system is gone has no odds.
    """
    seat = seat_in(fight.campaign, viewer)
    opening = fight.at(1, viewer=seat)
    found = verify(Log(timeline_of(fight).store), fight=fight.id)
    entries = _as_far_as_it_reads(after_each_entry(fight, seat))
    return Review(
        fight=fight.id,
        title=opening.title,
        campaign=opening.campaign,
        rules=opening.rules,
        view=seat.role,
        steps=entries,
        verification=found if seat.role == "gm" else found.for_players(),
        stats=_if_possible(lambda: stats([fight], seat)),
        odds=_if_possible(lambda: turning_points(fight, seat)) if odds is True else odds or None,
        blows=_as_far_as_it_reads(after_each_blow(fight, seat, len(entries))),
    )


def _as_far_as_it_reads(items: Iterator[T]) -> tuple[T, ...]:
    read: list[T] = []
    try:
        for item in items:
            read.append(item)
    except Refusal as refusal:
        if refusal.code != "damaged_log":  # which the verification reports
            raise
    return tuple(read)


def _if_possible(work: Callable[[], T]) -> T | None:
    try:
        return work()
    except Refusal:
        return None
