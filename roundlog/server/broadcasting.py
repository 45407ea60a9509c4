"""Getting each new entry to every open stream.

A fight is read once however many streams follow it, and encoded once for each different view. A stream
holds only its place, so one that stops reading costs no memory: it falls behind, and later reads the log.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import Context
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import astuple

from roundlog import Fight, Log, LogEntry, Refusal, Seat, Status, seats
from roundlog.events.diagnostics import report
from roundlog.server.workers import Workers

BATCH = 100  # entries
_BATCHES_KEPT = 4


class StreamEntry(LogEntry, frozen=True):
    """An entry on the stream. The latest has the fight's `status`."""

    status: Status | None


class Batch(NamedTuple):
    """Some entries in one view, as the bytes to send."""

    after: int
    upto: int
    latest: int
    events: bytes


def batches(fight: Fight, after: int, views: Sequence[Seat]) -> list[Batch]:
    """The next entries in each view. It reads the log, so it is for a worker."""
    return [
        Batch(
            after,
            after + len(news.entries),
            news.status.entry,
            b"".join([_event(e, news.status) for e in news.entries]),
        )
        for news in fight.news(after, views, most=BATCH)
    ]


def _event(entry: LogEntry, status: Status) -> bytes:
    fields: tuple[Any, ...] = (*astuple(entry), status if entry.seq == status.entry else None)
    return b"id: %d\nevent: entry\ndata: %b\n\n" % (entry.seq, msgspec.json.encode(StreamEntry(*fields)))


class Listener:
    """One stream's line to the broadcaster. GMs share a `view`, as do those who play nobody."""

    def __init__(self, key: str, seat: Seat) -> None:
        self.key = key
        self.view = seat if seat.plays else Seat("", seat.role)  # a player may undo only what they sent
        self.stirred = asyncio.Event()
        self.cut_off = asyncio.Event()
        self.owes_heartbeat = False


class Channel:
    """One fight's listeners, and its last few batches in each of their views."""

    def __init__(self, fight: Fight) -> None:
        self.fight = fight
        self.listeners: set[Listener] = set()
        self.recent: deque[dict[Seat, Batch]] = deque(maxlen=_BATCHES_KEPT)
        self.latest: int | None = None  # unknown until a listener has read the log
        self.stale = False
        self.reading = False

    def batch_after(self, entry: int, view: Seat) -> Batch | None:
        for by_view in reversed(self.recent):
            if (batch := by_view.get(view)) and batch.after == entry:
                return batch
        return None


class _Errand(NamedTuple):
    """What a worker needs of a channel, copied so that the loop can go on changing it."""

    channel: Channel
    after: int
    views: list[Seat]
    keys: set[str]


class Broadcaster:
    """It runs only while a stream is open, and belongs to the event loop's thread."""

    def __init__(self, log: Log, workers: Workers, heartbeat: float) -> None:
        self._log = log
        self._workers = workers
        self._heartbeat = heartbeat
        self._channels: dict[str, Channel] = {}
        self._due: set[Channel] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._on_duty: asyncio.Task[None] | None = None
        self._closed = False

    @contextmanager
    def connected(self, fight: Fight, listener: Listener) -> Iterator[Channel]:
        channel = self._channels.get(fight.id) or self._channels.setdefault(fight.id, Channel(fight))
        channel.listeners.add(listener)
        if self._closed:
            listener.cut_off.set()
        self._note_write(fight.id)  # to see an entry, or a revocation, that came while it was connecting
        # In a context of its own, so that its log lines do not carry the first listener's request id.
        self._on_duty = self._on_duty or asyncio.create_task(self._keep_watch(), context=Context())
        try:
            yield channel
        finally:
            channel.listeners.remove(listener)
            if not channel.listeners:
                del self._channels[fight.id]
            if not self._channels:
                self._on_duty.cancel()
                self._on_duty = None

    async def catch_up(self, channel: Channel, listener: Listener, after: int) -> Batch:
        """Read the log for one listener alone, who is new or has fallen behind."""
        known = channel.latest or 0
        [batch] = await self._workers.run(batches, channel.fight, after, [listener.view])
        if batch.latest < known:
            raise Refusal(
                "no_such_entry", "The log has been put back to an earlier state.", "Read it afresh."
            )
        if not await self._workers.run(seats.still_held, self._log, [listener.key]):
            raise Refusal("bad_token", "That token has been revoked.", "Ask the GM for a new link.")
        if channel.latest is None:
            channel.latest = batch.latest
            self._read_soon(channel)
        return batch

    def cut_off_all(self) -> None:
        for listener in self._listeners():
            listener.cut_off.set()

    def close(self) -> None:
        """End every stream, and each new one at once."""
        self._closed = True
        self.cut_off_all()

    def _listeners(self) -> list[Listener]:
        return [listener for channel in self._channels.values() for listener in channel.listeners]

    async def _keep_watch(self) -> None:
        loop = asyncio.get_running_loop()

        def written(fight: str | None) -> None:
            if fight is None or fight in self._channels:
                with suppress(RuntimeError):  # the loop has just closed
                    loop.call_soon_threadsafe(self._note_write, fight)

        stop = self._log.watch(written)
        try:
            while True:
                await asyncio.sleep(self._heartbeat)
                for listener in self._listeners():
                    listener.owes_heartbeat = True
                    listener.stirred.set()
        finally:
            stop()

    def _note_write(self, fight: str | None) -> None:
        """None means that anything may have changed, the seats included."""
        for id in self._channels if fight is None else self._channels.keys() & {fight}:
            self._channels[id].stale = True
            self._read_soon(self._channels[id])

    def _read_soon(self, channel: Channel) -> None:
        if channel.stale and not channel.reading and channel.latest is not None and channel.listeners:
            if not self._due:
                # It takes all that fall due in this turn of the loop.
                task = asyncio.create_task(self._read_due(), context=Context())
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
            channel.reading = True
            self._due.add(channel)

    async def _read_due(self) -> None:
        errands = []
        while self._due:
            channel = self._due.pop()
            channel.stale = False
            views, keys = {each.view for each in channel.listeners}, {each.key for each in channel.listeners}
            errands.append(_Errand(channel, channel.latest or 0, list(views), keys))
        for errand, news in zip(errands, await self._workers.run(self._read, errands), strict=True):
            self._deliver(errand, *news)

    def _read(self, errands: list[_Errand]) -> list[tuple[list[Batch], set[str]]]:
        found: list[tuple[list[Batch], set[str]]] = []
        for channel, after, views, keys in errands:
            try:
                # The seats are checked second, so that nothing written after a revocation is sent.
                found.append((batches(channel.fight, after, views), seats.still_held(self._log, keys)))
            except Exception as error:  # its listeners are cut off, and get the reason when they come back
                report(logging.ERROR, "stream fault", fight=channel.fight.id, error=repr(error))
                found.append(([], set()))
        return found

    def _deliver(self, errand: _Errand, news: list[Batch], held: set[str]) -> None:
        channel = errand.channel
        if news and news[0].latest < errand.after:  # restored from a backup: all must start again
            held = set()
        elif news and news[0].events:
            channel.recent.append(dict(zip(errand.views, news, strict=True)))
            channel.latest = news[0].upto
            channel.stale |= news[0].upto < news[0].latest
        for listener in channel.listeners:
            if listener.key in errand.keys and listener.key not in held:
                listener.cut_off.set()
            listener.stirred.set()
        channel.reading = False
        self._read_soon(channel)
