"""Entries as the bytes of server-sent events, a bounded batch at a time."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import asdict

from roundlog import Fight, Log, LogEntry, News, Seat, Status
from roundlog import campaign as campaigns

_ENTRIES = 100  # in a batch, which `Fight.news` also keeps to half a megabyte, or one large entry
_FIGHTS_AT_ONCE = 4

_ACTS = ""  # stands among the fights' ids for the campaign's own chain

Places = dict[str, int]  # an entry's number for the acts and then for each fight, oldest fight first


class StreamEntry(LogEntry, frozen=True, kw_only=True):
    """An entry on a fight's stream. The latest has the fight's `status`."""

    status: Status | None


class CampaignEntry(StreamEntry, frozen=True, kw_only=True):
    """An entry on a campaign's stream, with the id of its fight."""

    fight: str


class Start(NamedTuple):
    """What tells one batch from another."""

    fight: str
    after: int
    view: Seat


class Batch(NamedTuple):
    """The events of some entries, each without its id."""

    events: list[bytes]
    latest: int


class Topic(NamedTuple):
    """What a stream follows: one fight, or else a campaign's acts and all its fights."""

    log: Log
    campaign: str
    fight: Fight | None = None

    @property
    def key(self) -> tuple[str, str | None]:
        return self.campaign, self.fight.id if self.fight else None

    def lengths(self) -> Places:
        if self.fight:
            return {self.fight.id: self.fight.status().entry}
        fights = self.log.lengths(self.campaign)  # first, so that no fight comes before the act that began it
        return {_ACTS: campaigns.count_acts(self.log, self.campaign)} | fights

    def read(self, id: str, after: int, views: Sequence[Seat]) -> dict[Start, Batch]:
        """A fight's next entries, read once and told in each view."""
        if id == _ACTS:
            return {Start(id, after, view): self._acts(after, view) for view in views}
        told = (self.fight or self.log.fight(id)).news(after, views, most=_ENTRIES)
        return {Start(id, after, view): self._batch(news) for view, news in zip(views, told, strict=True)}

    def read_on(self, places: Places, views: Sequence[Seat]) -> tuple[dict[Start, Batch], Places]:
        """The next batches of a few fights that have grown, and how long every fight now is."""
        if self.fight:  # its batch says as much, which saves a query for each entry
            batches = self.read(self.fight.id, places[self.fight.id], views)
            return batches, {start.fight: batch.latest for start, batch in batches.items()}
        batches, lengths = {}, self.lengths()
        for id in islice(behind(places, lengths), _FIGHTS_AT_ONCE):
            batches |= self.read(id, places.get(id, 0), views)
        return batches, lengths

    def _acts(self, after: int, view: Seat) -> Batch:
        told = campaigns.acts(self.log, self.campaign, view)
        events = [b"event: act\ndata: %b\n\n" % msgspec.json.encode(act) for act in told[after:][:_ENTRIES]]
        return Batch(events, len(told))

    def _batch(self, news: News) -> Batch:
        return Batch([self._event(entry, news.status) for entry in news.entries], news.status.entry)

    def _event(self, entry: LogEntry, status: Status) -> bytes:
        fields: dict[str, Any] = asdict(entry) | {"status": status if entry.seq == status.entry else None}
        data = StreamEntry(**fields) if self.fight else CampaignEntry(**fields, fight=status.fight)
        return b"event: entry\ndata: %b\n\n" % msgspec.json.encode(data)


def behind(places: Mapping[str, int], others: Mapping[str, int]) -> list[str]:
    """The fights in which some places fall short of others."""
    return [id for id, entry in others.items() if places.get(id, 0) < entry]


def event_id(places: Places) -> bytes:
    """Fights have no common order, so a campaign's id is the place in its acts and in each: `5.40.12`."""
    return b".".join([b"%d" % entry for entry in places.values()])
