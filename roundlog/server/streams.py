"""One open stream of server-sent events."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from starlette.types import Receive, Scope, Send

from roundlog import Refusal
from roundlog.server.batches import Places, Start, Topic, behind, event_id
from roundlog.server.broadcasting import Broadcaster, Channel, Listener
from roundlog.server.calls import Call
from roundlog.server.limits import Quota

MEDIA_TYPE = "text/event-stream"

# The second stops nginx from holding events back.
_HEADERS = ((b"content-type", f"{MEDIA_TYPE}; charset=utf-8".encode()), (b"x-accel-buffering", b"no"))
_HEARTBEAT = b": heartbeat\n\n"
_FAREWELL_SECONDS = 1.0


class Feed(NamedTuple):
    """An answer that is a topic's entries from `after` some places, and then each as it comes."""

    call: Call
    topic: Topic
    after: Places
    lengths: Places


class Stream:
    """The answer to one request for a stream, as an ASGI app."""

    def __init__(self, feed: Feed, broadcaster: Broadcaster, quota: Quota) -> None:
        self._feed = feed
        self._broadcaster = broadcaster
        self._quota = quota

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._quota.hold(self._feed.call.key):
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            if scope["method"] != "HEAD":
                await self._stay_open(receive, send)
        with suppress(TimeoutError, OSError):  # it is not reading, or has gone
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await send({"type": "http.response.body", "body": b""})

    async def _stay_open(self, receive: Receive, send: Send) -> None:
        listener = Listener(self._feed.call.key, self._feed.call.seat)
        with self._broadcaster.connected(self._feed.topic, self._feed.lengths, listener) as channel:
            endings = (self._pour(channel, listener, send), _hang_up(receive), listener.cut_off.wait())
            tasks = [asyncio.create_task(ending) for ending in endings]
            try:
                done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
        with suppress(Refusal, OSError):  # a client that comes back is told why
            for task in done:
                task.result()

    async def _pour(self, channel: Channel, listener: Listener, send: Send) -> None:
        """`send` waits while the reader's socket is full, and only this task waits with it."""

        async def write(events: bytes) -> None:
            await send({"type": "http.response.body", "body": events, "more_body": True})

        places = dict(self._feed.after)
        # An id with no event, so that a client that leaves before the first one can still resume.
        await write(_HEARTBEAT if channel.topic.fight else b"id: %b\n\n" % event_id(places))
        while not listener.cut_off.is_set():
            if fights := behind(places, latest := channel.latest):
                places = dict.fromkeys(latest, 0) | places
                for fight in fights:
                    while places[fight] < latest[fight]:
                        await write(await self._next_events(channel, listener, places, fight))
            elif listener.owes_heartbeat:
                listener.owes_heartbeat = False
                await write(_HEARTBEAT)
            else:
                listener.stirred.clear()
                await listener.stirred.wait()

    async def _next_events(self, channel: Channel, listener: Listener, places: Places, fight: str) -> bytes:
        """It moves `places` past them."""
        start, events = Start(fight, places[fight], listener.view), []
        batch = channel.batch_at(start) or await self._broadcaster.catch_up(channel, listener, start)
        for event in batch.events:
            places[fight] += 1
            events += [b"id: %b\n" % event_id(places), event]
        return b"".join(events)


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
