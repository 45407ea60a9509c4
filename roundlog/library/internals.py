"""What roundlog's own modules need of a `Fight`, beyond its public methods."""

from collections.abc import Iterator, Sequence

from roundlog.library.entries import Narrator
from roundlog.library.fight import Fight
from roundlog.library.viewers import Viewer
from roundlog.library.writer import Writer
from roundlog.projections.presenter import Presenter
from roundlog.projections.sight import Seat, Seen, Sight
from roundlog.projections.status import Status
from roundlog.projections.story.model import Story
from roundlog.replay.timeline import Frame, Timeline


def seat_at(fight: Fight, viewer: Viewer) -> Seat:
    """A viewer as this fight takes them."""
    return fight._seat(viewer)


def narrator_of(fight: Fight) -> Narrator:
    return fight._narrator


def writer_of(fight: Fight) -> Writer:
    return fight._writer


def past_presenter(fight: Fight, seat: Seat) -> Presenter:
    """For one status after another, with no lock."""
    return fight._past_presenter(seat)


def present_of(fight: Fight, seats: Sequence[Seat]) -> list[tuple[Status, Story]]:
    """Each seat's, all as of one entry."""
    with fight._writer.lock:
        moment = fight._writer.catch_up()
        stories = fight._stories.for_each(seats, moment)
        return list(zip(fight._statuses(moment, seats), stories, strict=True))


def frames_of(fight: Fight, after: int, upto: int) -> Iterator[Frame]:
    """The latest few are already in memory."""
    while after < upto:
        with fight._writer.lock:
            frames = fight._writer.frames(after, upto)
        yield from frames
        after += len(frames)


def timeline_of(fight: Fight) -> Timeline:
    return fight._writer.timeline


def events_seen(fight: Fight, seat: Seat, *, live: bool = False) -> Iterator[tuple[Frame, tuple[Seen, ...]]]:
    """For reports that count events, and would not read the telling that `Fight.entries` makes."""
    timeline, seat = timeline_of(fight), seat_at(fight, seat)
    last = timeline.store.last(fight.id)[0]
    for frame in timeline.live_frames(last) if live else timeline.frames(0, last):
        yield frame, Sight(seat, frame.after.combat).events(frame.entry.events, frame.before)
