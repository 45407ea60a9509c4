"""Getting each new entry to every open stream.

A fight is read once however many streams follow it, and encoded once for each different view. A stream
holds only its place and the batch that it is sending: one that stalls falls behind, and later reads the log.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from typing import NamedTuple

from roundlog import Log, Refusal, Seat, seats
from roundlog.diagnostics import report
from roundlog.server.batches import Batch, Places, Start, Topic, behind
from roundlog.server.workers import Workers

_READINGS_KEPT = 4

Reading = dict[Start, Batch]


class Listener:
    """One stream's line to the broadcaster. GMs share a `view`, as do those who play nobody."""

    def __init__(self, key: str, seat: Seat) -> None:
        self.key = key
        self.seat = seat
        self.view = seat if seat.plays else Seat("", seat.role)  # a player may undo only what they sent
        self.stirred = asyncio.Event()
        self.cut_off = asyncio.Event()
        self.owes_heartbeat = False


class Channel:
    """One topic's listeners, and its last few batches in each of their views."""

    def __init__(self, topic: Topic, latest: Places) -> None:
        self.topic = topic
        self.latest = latest  # as far as it has read; replaced, never changed
        self.listeners: set[Listener] = set()
        self.recent: deque[Reading] = deque(maxlen=_READINGS_KEPT)
        self.stale = False
        self.reading = False

    def batch_at(self, start: Start) -> Batch | None:
        return next((reading[start] for reading in reversed(self.recent) if start in reading), None)


class _Errand(NamedTuple):
    """What a worker needs of a channel, copied so that the loop can go on changing it."""

    channel: Channel
    views: list[Seat]
    keys: set[str]


class Broadcaster:
    """It runs only while a stream is open, and belongs to the event loop's thread."""

    def __init__(self, log: Log, workers: Workers, heartbeat: float) -> None:
        self._log = log
        self._workers = workers
        self._heartbeat = heartbeat
        self._channels: dict[tuple[str, str | None], Channel] = {}
        self._due: set[Channel] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._on_duty: asyncio.Task[None] | None = None
        self._closed = False

    @contextmanager
    def connected(self, topic: Topic, lengths: Places, listener: Listener) -> Iterator[Channel]:
        channel = self._channels.setdefault(topic.key, Channel(topic, lengths))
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
                del self._channels[topic.key]
            if not self._channels:
                self._on_duty.cancel()
                self._on_duty = None

    async def catch_up(self, channel: Channel, listener: Listener, start: Start) -> Batch:
        """Read the log for one listener alone, who is new or has fallen behind."""
        known = channel.latest[start.fight]
        batch = (await self._workers.run(channel.topic.read, start.fight, start.after, [start.view]))[start]
        if batch.latest < known:
            raise Refusal(
                "no_such_entry", "The log has been put back to an earlier state.", "Read it afresh."
            )
        if not await self._workers.run(seats.still_held, self._log, [listener.key]):
            raise Refusal("bad_token", "That token has been revoked.", "Ask the GM for a new link.")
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
            keys = None
            with suppress(Refusal):  # each channel will meet the fault itself
                if fight is not None:
                    campaign = self._log.fight(fight).campaign
                    keys = [(campaign, fight), (campaign, None)]
            if keys is None or any(key in self._channels for key in keys):
                with suppress(RuntimeError):  # the loop has just closed
                    loop.call_soon_threadsafe(self._note_write, keys)

        stop = self._log.watch(written)
        try:
            while True:
                await asyncio.sleep(self._heartbeat)
                for listener in self._listeners():
                    listener.owes_heartbeat = True
                    listener.stirred.set()
        finally:
            stop()

    def _note_write(self, keys: list[tuple[str, str | None]] | None) -> None:
        """None means that anything may have changed, the seats included."""
        for key in self._channels if keys is None else keys:
            if key in self._channels:
                self._stir(self._channels[key])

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
        errands = []
        while self._due:
            channel = self._due.pop()
            channel.stale = False
            views, keys = {each.view for each in channel.listeners}, {each.key for each in channel.listeners}
            errands.append(_Errand(channel, list(views), keys))
        found, held = await self._workers.run(self._read, errands)
        for errand in errands:
            if news := found.get(errand.channel):
                self._deliver(errand, *news, held)
            else:  # its listeners are cut off, and get the reason when they come back
                self._deliver(errand, {}, errand.channel.latest, {})

    def _read(
        self, errands: list[_Errand]
    ) -> tuple[dict[Channel, tuple[Reading, Places]], dict[str, seats.Booking]]:
        """The news of each channel that could be read, and the keys of the seats that may have it."""
        found, held = {}, dict[str, seats.Booking]()
        for channel, views, _ in errands:
            with _noting_faults(topic=channel.topic.key):
                found[channel] = channel.topic.read_on(channel.latest, views)
        with _noting_faults():  # last, so that nothing written after a revocation is sent
            held = seats.still_held(self._log, [key for errand in errands for key in errand.keys])
        return found, held

    def _deliver(
        self, errand: _Errand, reading: Reading, lengths: Places, held: dict[str, seats.Booking]
    ) -> None:
        channel = errand.channel
        if behind(lengths, channel.latest):  # restored from a backup: all must start again
            held = {}
        elif reading := {start: batch for start, batch in reading.items() if batch.events}:
            channel.recent.append(reading)
            read = {start.fight: start.after + len(batch.events) for start, batch in reading.items()}
            channel.latest = dict.fromkeys(lengths, 0) | channel.latest | read
            channel.stale |= bool(behind(channel.latest, lengths))
        for listener in channel.listeners:
            if listener.key in errand.keys and (
                listener.key not in held or held[listener.key].seat != listener.seat
            ):
                listener.cut_off.set()
            listener.stirred.set()
        channel.reading = False
        if channel.stale:
            self._stir(channel)


@contextmanager
def _noting_faults(**about: object) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        report(logging.ERROR, "stream fault", **about, error=repr(error))
