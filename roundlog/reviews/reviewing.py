"""Everything that the replay viewer shows of a fight, as one viewer may see it."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Annotated, TypeVar

from msgspec import Struct

from roundlog import Log, Refusal, Status, Story
from roundlog.audit import Verification, verify
from roundlog.campaign import Stats, stats
from roundlog.events.stored import doc
from roundlog.library.fight import Fight
from roundlog.library.internals import seat_at, timeline_of
from roundlog.library.viewers import Viewer
from roundlog.odds import REPLAY_SECONDS, TurningPoints, turning_points
from roundlog.projections.sight import Role
from roundlog.reviews.boards import AfterBlow, AfterEntry, after_each_blow, after_each_entry

T = TypeVar("T")


class Review(Struct, frozen=True):
    """The replay viewer's data. Its fields serve that viewer, and change with it."""

    fight: Annotated[str, doc("The fight's id.")]
    title: Annotated[str, doc("The fight's name.")]
    campaign: Annotated[str, doc("The id of its campaign.")]
    rules: Annotated[str, doc("The name of its rule system.")]
    view: Annotated[Role, doc("The role of whoever it was made for.")]
    steps: Annotated[tuple[AfterEntry, ...], doc("The board after every entry, in play or not.")]
    verification: Annotated[Verification | None, doc("What `verify` finds, if the checks were asked for.")]
    stats: Annotated[Stats | None, doc("Each fighter's figures, if the whole fight can be read.")]
    odds: Annotated[TurningPoints | None, doc("Each side's chances, if they were asked for and can be had.")]
    blows: Annotated[tuple[AfterBlow, ...], doc("The board after each of the story's blows.")]
    story: Annotated[Story, doc("The story as it stands.")]


def review(
    fight: Fight, viewer: Viewer = None, *, odds: bool | TurningPoints = True, checks: bool = True
) -> Review:
    """What the replay viewer shows. The `odds` take longest, and then the `checks`, so each can be left out.

    Chances that are already worked out can be given as `odds`.
    A damaged fight is shown as far as it can be read, and one whose rule system is gone has no odds.
    """
    seat = seat_at(fight, viewer)
    opening = fight.at(1, viewer=seat)
    found = verify(Log(timeline_of(fight).store), fight=fight.id) if checks else None
    last = len(_as_far_as_it_reads(frame.entry.seq for frame in timeline_of(fight).frames()))
    ends: dict[int, tuple[str, Status]] = {}
    blows = tuple(after_each_blow(fight, seat, last, ends))
    return Review(
        fight=fight.id,
        title=opening.title,
        campaign=opening.campaign,
        rules=opening.rules,
        view=seat.role,
        steps=tuple(islice(after_each_entry(fight, seat, ends), last)),
        verification=found.for_players() if found and seat.role != "gm" else found,
        stats=_if_possible(lambda: stats([fight], seat)),
        odds=_if_possible(lambda: turning_points(fight, seat, seconds=REPLAY_SECONDS))
        if odds is True
        else odds or None,
        blows=blows,
        story=fight.story(viewer=seat, at=last),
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
