"""What a stream can follow, and its news as the bytes of server-sent events.

A place in any topic is one number, which is the id of its events.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar, NamedTuple

import msgspec
from msgspec.structs import asdict

from roundlog import Changes, Fight, Log, LogEntry, News, Seat, Status, hosting
from roundlog import campaign as campaigns
from roundlog.seats import Booking

_ENTRIES = 100  # in a batch, which `Fight.news` also keeps to half a megabyte, or one large entry
_BATCH_BYTES = 500_000


class StreamEntry(LogEntry, frozen=True, kw_only=True):
    """An entry on a fight's stream."""

    status: Status | None
    """How the fight now stands, if this is its latest entry."""


class CampaignEntry(StreamEntry, frozen=True, kw_only=True):
    """An entry on a campaign's stream."""

    fight: str
    """The id of its fight."""


class SeatEdited(Booking, frozen=True, kw_only=True):
    """The data of `event: seat`, which a stream sends when its seat has been edited."""

    status: Status | None
    """On a fight's stream of entries, how the fight stands in the seat's new view."""


class Batch(NamedTuple):
    """The events that take a stream from one place to another.

    Events that lead nowhere say that the topic has changed with no entry, and that its streams begin again.
    """

    events: bytes
    after: int
    upto: int
    latest: int  # the topic's last place, which is later if there is more to read


class Topic(ABC):
    """Topics with equal keys share one reader. `campaign` and `fight` say which writes concern it."""

    OPENS_WITH_ID: ClassVar[bool] = False  # so that a client that leaves before any event can still resume
    OPENS_WITH_STATE: ClassVar[bool] = False  # its first batch is each stream's own, even with no new entry

    def __init__(self, log: Log, campaign: str | None = None, fight: str | None = None) -> None:
        self.log = log
        self.campaign = campaign
        self.fight = fight
        self.key = type(self).__name__, campaign, fight

    @abstractmethod
    def latest(self) -> int: ...

    @abstractmethod
    def read(self, after: int, views: Sequence[Seat]) -> list[Batch]:
        """The next batch, read once and told in each view."""

    def check(self, place: int) -> None:  # noqa: B027
        """Refuse a place that is not past the end, and yet is not this topic's."""

    def is_stale(self, id: str) -> bool:
        """Whether an id was given to an event that a restore has lost, though its place is in use again."""
        return False

    def read_alone(self, after: int, view: Seat) -> Batch:
        """The next batch for one stream, which is new or has fallen behind."""
        return self.read(after, [view])[0]

    def seat_event(self, booking: Booking) -> bytes:
        return event("seat", SeatEdited(**asdict(booking), status=self._status_for(booking.seat)))

    def _status_for(self, seat: Seat) -> Status | None:
        return None


class FightTopic(Topic):
    """One fight's entries."""

    def __init__(self, log: Log, fight: Fight) -> None:
        super().__init__(log, fight.campaign, fight.id)
        self._fight = fight

    def latest(self) -> int:
        return self._fight.status().entry

    def read(self, after: int, views: Sequence[Seat]) -> list[Batch]:
        return [
            Batch(b"".join(self._events(news)), after, after + len(news.entries), news.status.entry)
            for news in self._fight.news(after, views, most=_ENTRIES)
        ]

    def is_stale(self, id: str) -> bool:
        return int(id) > 0 and id != self._id(int(id))

    @cached_property
    def _lost(self) -> list[range]:
        return hosting.lost_entries(self.log, self._fight.id)

    def _id(self, seq: int) -> str:
        """A zero for each lost entry that had this number. It is still the number, but is not their id."""
        return "0" * sum(seq in span for span in self._lost) + str(seq)

    def _events(self, news: News) -> list[bytes]:
        return [
            event("entry", StreamEntry(**_fields(each, news)), self._id(each.seq)) for each in news.entries
        ]

    def _status_for(self, seat: Seat) -> Status | None:
        return self._fight.status(viewer=seat)


class ChangesTopic(FightTopic):
    """One fight's status and story: whole at first, and then only what changes."""

    OPENS_WITH_STATE = True

    def __init__(self, log: Log, fight: Fight) -> None:
        super().__init__(log, fight)
        self._followers: dict[Seat, Changes] = {}

    def read(self, after: int, views: Sequence[Seat]) -> list[Batch]:
        """Each call goes on from the last. A view that is new begins with everything."""
        self._followers = {view: self._followers.get(view) or Changes(self._fight, view) for view in views}
        return [
            Batch(
                event("change", each, each.entry) if each.entry > after or each.patch else b"",
                after,
                each.entry,
                each.entry,
            )
            for each in Changes.next_of_each(list(self._followers.values()), after)
        ]

    def is_stale(self, id: str) -> bool:
        return False  # it begins afresh, so nothing is skipped

    def read_alone(self, after: int, view: Seat) -> Batch:
        update = Changes(self._fight, view).next(after)
        if shared := self._followers.get(view):
            shared.forget_menus()
        return Batch(event("change", update, update.entry), after, update.entry, update.entry)

    def _status_for(self, seat: Seat) -> None:
        return None


class CampaignTopic(Topic):
    """A campaign's acts and all its fights' entries, in the order that they were written."""

    OPENS_WITH_ID = True
    campaign: str

    def latest(self) -> int:
        return hosting.last_position(self.log, self.campaign)

    def check(self, place: int) -> None:
        hosting.written(self.log, self.campaign, place, most=0)

    def read(self, after: int, views: Sequence[Seat]) -> list[Batch]:
        told, upto = [bytearray() for _ in views], after
        written = hosting.written(self.log, self.campaign, after, most=_ENTRIES)
        for fight, rows in groupby(written, lambda each: each.fight):
            run = list(rows)
            for so_far, data in zip(told, self._data(fight, run, views), strict=True):
                for row, each in zip(run, data, strict=False):
                    so_far += event("entry" if fight else "act", each, upto := row.position)
            if upto < run[-1].position or len(told[0]) > _BATCH_BYTES:
                break
        latest = self.latest()
        return [Batch(bytes(events), after, upto, latest) for events in told]

    def _data(
        self, fight: str | None, run: list[hosting.Written], views: Sequence[Seat]
    ) -> Iterator[Sequence[object]]:
        """Some entries that follow one another in one chain, in each view."""
        after = run[0].seq - 1
        if fight is None:
            yield from (campaigns.acts(self.log, self.campaign, view, after=after) for view in views)
            return
        for news in self.log.fight(fight).news(after, views, most=len(run)):
            yield [CampaignEntry(**_fields(each, news), fight=fight) for each in news.entries]


class HostTopic(Topic):
    """Each fight that moves, in any campaign."""

    OPENS_WITH_ID = True

    def latest(self) -> int:
        return hosting.last_move(self.log)

    def read(self, after: int, views: Sequence[Seat]) -> list[Batch]:
        page = hosting.moves(self.log, after, most=_ENTRIES)
        events = b"".join([event("move", move, move.number) for move in page.moves])
        return [Batch(events, after, page.upto, page.latest)] * len(views)


def event(name: str, data: object, id: int | str | None = None) -> bytes:
    heading = f"event: {name}\n" if id is None else f"id: {id}\nevent: {name}\n"
    return b"%bdata: %b\n\n" % (heading.encode(), msgspec.json.encode(data))


def _fields(entry: LogEntry, news: News) -> dict[str, Any]:
    return asdict(entry) | {"status": news.status if entry.seq == news.status.entry else None}
