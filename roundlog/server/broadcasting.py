"""Getting each new entry to every open stream.

A topic is read once however many streams follow it, and encoded once for each different view. A stream
holds only its place and the batch that it is sending: one that stalls falls behind, and later reads the log.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from typing import NamedTuple

from roundlog import Log, Refusal, Seat, hosting, seats
from roundlog.diagnostics import report
from roundlog.seats import Booking
from roundlog.server.topics import Batch, Topic
from roundlog.server.workers import Workers

_READINGS_KEPT = 4

Holders = dict[str, Booking | None]  # by a token's key: its seat, or None for the host's


class Listener:
    """One stream's line to the broadcaster. It has no `booking` if it is the host's."""

    def __init__(self, key: str, booking: Booking | None, place: int) -> None:
        self.key = key
        self.place = place  # as far as it has been sent
        self.booking = booking
        self.view = _view_of(booking)
        self.stirred = asyncio.Event()
        self.cut_off = asyncio.Event()
        self.owes_heartbeat = False
        self.owes_seat = False
        self.owes_state = False

    def check(self, holders: Holders) -> None:
        """Follow an edit to the seat, or end if its token no longer holds it."""
        if self.key not in holders:
            self.cut_off.set()
        elif (booking := holders[self.key]) != self.booking:
            self.booking, self.view, self.owes_seat = booking, _view_of(booking), True


class Channel:
    """One topic's listeners, and its last few batches in each of their views."""

    def __init__(self, topic: Topic, latest: int) -> None:
        self.topic = topic
        self.latest = latest  # as far as it has read
        self.listeners: set[Listener] = set()
        self.recent: deque[dict[tuple[int, Seat], Batch]] = deque(maxlen=_READINGS_KEPT)
        self.stale = False
        self.reading = False

    def keep(self, news: dict[tuple[int, Seat], Batch]) -> None:
        """Earlier batches stay only while a stream that lags can go on from them."""
        wanted = {(each.place, each.view) for each in self.listeners}
        while self.recent and wanted.isdisjoint(self.recent[0]):
            self.recent.popleft()
        self.recent.append(news)

    def batch_for(self, listener: Listener) -> Batch | None:
        key = listener.place, listener.view
        return next((each[key] for each in reversed(self.recent) if key in each), None)


class _Reading(NamedTuple):
    """What a worker needs of a channel, copied so that the loop can go on changing it."""

    channel: Channel
    views: list[Seat]
    listeners: set[Listener]


class Broadcaster:
    """It runs only while a stream is open, and belongs to the event loop's thread."""

    def __init__(self, log: Log, workers: Workers, heartbeat: float) -> None:
        self._log = log
        self._workers = workers
        self._heartbeat = heartbeat
        self._channels: dict[str | None, dict[object, Channel]] = {}  # by campaign, then by their topic's key
        self._due: set[Channel] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._on_duty: asyncio.Task[None] | None = None
        self._closed = False

    @contextmanager
    def connected(self, topic: Topic, latest: int, listener: Listener) -> Iterator[Channel]:
        its_campaigns = self._channels.setdefault(topic.campaign, {})
        channel = its_campaigns.setdefault(topic.key, Channel(topic, latest))
        channel.listeners.add(listener)
        if self._closed:
            listener.cut_off.set()
        self._stir(channel)  # to see an entry, or a revocation, that came while it was connecting
        # In a context of its own, so that its log lines do not carry the first listener's request id.
        self._on_duty = self._on_duty or asyncio.create_task(self._keep_watch(), context=Context())
        try:
            yield channel
        finally:
            channel.listeners.remove(listener)
            if not channel.listeners:
                del its_campaigns[topic.key]
            if not its_campaigns:
                del self._channels[topic.campaign]
            if not self._channels:
                self._on_duty.cancel()
                self._on_duty = None

    async def catch_up(self, channel: Channel, listener: Listener) -> Batch | None:
        """Read the log for one listener alone. None means that its seat has changed meanwhile."""
        known, after, view = channel.latest, listener.place, listener.view
        batch, holders = await self._workers.run(
            lambda: (channel.topic.read_alone(after, view), self._holders([listener]))
        )
        if batch.latest < known or batch.upto == after < known:
            raise Refusal(
                "no_such_entry", "The log has been put back to an earlier state.", "Read it afresh."
            )
        listener.check(holders)
        return None if listener.cut_off.is_set() or listener.owes_seat else batch

    async def seat_event(self, channel: Channel, listener: Listener) -> bytes:
        assert listener.booking
        return await self._workers.run(channel.topic.seat_event, listener.booking)

    def cut_off_all(self) -> None:
        for listener in self._listeners():
            listener.cut_off.set()

    def close(self) -> None:
        """End every stream, and each new one at once."""
        self._closed = True
        self.cut_off_all()

    def _every_channel(self) -> list[Channel]:
        return [channel for channels in self._channels.values() for channel in channels.values()]

    def _listeners(self) -> list[Listener]:
        return [listener for channel in self._every_channel() for listener in channel.listeners]

    async def _keep_watch(self) -> None:
        loop = asyncio.get_running_loop()

        def written(touched: hosting.Touched) -> None:
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(self._note_write, *touched)

        stop = hosting.watch(self._log, written)
        try:
            while True:
                await asyncio.sleep(self._heartbeat)
                for listener in self._listeners():
                    listener.owes_heartbeat = True
                    listener.stirred.set()
        finally:
            stop()

    def _note_write(self, campaign: str | None, fight: str | None) -> None:
        if campaign is None:
            channels = self._every_channel()
        else:
            channels = [*self._channels.get(campaign, {}).values(), *self._channels.get(None, {}).values()]
        for channel in channels:
            if fight is None or channel.topic.fight in (None, fight):
                self._stir(channel)

    def _stir(self, channel: Channel) -> None:
        channel.stale = True
        if not channel.reading and channel.listeners:
            if not self._due:
                # It takes all that fall due in this turn of the loop.
                task = asyncio.create_task(self._read_due(), context=Context())
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)
            channel.reading = True
            self._due.add(channel)

    async def _read_due(self) -> None:
        readings = []
        while self._due:
            channel = self._due.pop()
            channel.stale, listeners = False, channel.listeners.copy()
            readings.append(_Reading(channel, list({each.view for each in listeners}), listeners))
        found, holders = await self._workers.run(self._read, readings)
        for reading in readings:
            self._deliver(reading, found.get(reading.channel), holders)

    def _read(self, readings: list[_Reading]) -> tuple[dict[Channel, list[Batch]], Holders]:
        """The news of each channel that could be read, and who may have it."""
        found, holders = {}, Holders()
        for channel, views, _ in readings:
            with _noting_faults(topic=channel.topic.key):
                found[channel] = channel.topic.read(channel.latest, views) if views else []
        with _noting_faults():  # last, so that nothing written after a revocation or an edit is sent
            holders = self._holders([each for reading in readings for each in reading.listeners])
        return found, holders

    def _holders(self, listeners: Collection[Listener]) -> Holders:
        hosts = {each.key for each in listeners if not each.booking}
        held = seats.still_held(self._log, {each.key for each in listeners if each.booking})
        return {**held, **{key: None for key in hosts if hosting.holds_key(self._log, key)}}

    def _deliver(self, reading: _Reading, batches: list[Batch] | None, holders: Holders) -> None:
        channel = reading.channel
        if not batches or any(each.latest < channel.latest for each in batches):
            holders = {}  # a fault, or a backup restored: its listeners learn which when they come back
        else:
            self._keep(channel, dict(zip(reading.views, batches, strict=True)))
        for listener in channel.listeners:
            if listener in reading.listeners:
                listener.check(holders)
            listener.stirred.set()
        channel.reading = False
        if channel.stale:
            self._stir(channel)

    def _keep(self, channel: Channel, batches: dict[Seat, Batch]) -> None:
        if news := {(each.after, view): each for view, each in batches.items() if each.upto > each.after}:
            channel.keep(news)
            channel.latest = min(each.upto for each in batches.values())
            channel.stale |= any(channel.latest < each.latest for each in batches.values())
        if any(each.events and each.upto == each.after for each in batches.values()):
            for listener in channel.listeners:
                listener.owes_state = True


def _view_of(booking: Booking | None) -> Seat:
    """GMs share a view, as do those who play nobody. A player's is their own, as is what they may undo."""
    if booking is None:
        return Seat("", "spectator")
    return booking.seat if booking.plays else Seat("", booking.role, campaign=booking.campaign)


@contextmanager
def _noting_faults(**about: object) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        is_erased = isinstance(error, Refusal) and error.code in ("no_such_fight", "no_such_campaign")
        if not is_erased:
            report(logging.ERROR, "stream fault", **about, error=repr(error))
