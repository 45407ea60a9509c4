"""One open stream of server-sent events.

It does not use `sse-starlette`, whose import patches uvicorn's signal handling for the whole host.
"""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from starlette.types import Receive, Scope, Send

from roundlog import Refusal
from roundlog.seats import Booking
from roundlog.server.broadcasting import Broadcaster, Channel, Listener
from roundlog.server.limits import Quota
from roundlog.server.topics import Topic

MEDIA_TYPE = "text/event-stream"

# The second stops nginx from holding events back.
_HEADERS = ((b"content-type", f"{MEDIA_TYPE}; charset=utf-8".encode()), (b"x-accel-buffering", b"no"))
_HEARTBEAT = b": heartbeat\n\n"
_FAREWELL_SECONDS = 1.0


class Feed(NamedTuple):
    """An answer that is a topic's events from `after` a place, and then each as it comes."""

    key: str
    booking: Booking | None  # the host has none
    topic: Topic
    after: int
    latest: int


class Stream:
    """The answer to one request for a stream, as an ASGI app."""

    def __init__(self, feed: Feed, broadcaster: Broadcaster, quota: Quota) -> None:
        self._feed = feed
        self._broadcaster = broadcaster
        self._quota = quota

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._quota.hold(self._feed.key):
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            if scope["method"] != "HEAD":
                await self._stay_open(receive, send)
        with suppress(TimeoutError, OSError):  # it is not reading, or has gone
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await send({"type": "http.response.body", "body": b""})

    async def _stay_open(self, receive: Receive, send: Send) -> None:
        listener = Listener(self._feed.key, self._feed.booking, self._feed.after)
        with self._broadcaster.connected(self._feed.topic, self._feed.latest, listener) as channel:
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

        async def write_next_batch() -> None:
            """Apart, so that an idle stream does not hold on to its batch, which may be a whole story."""
            shared = None if listener.owes_state else channel.batch_for(listener)
            listener.owes_state = False
            if batch := shared or await self._broadcaster.catch_up(channel, listener):
                listener.place = batch.upto
                await write(batch.events)

        topic = channel.topic
        listener.owes_state = topic.OPENS_WITH_STATE
        await write(b"id: %d\n\n" % listener.place if topic.OPENS_WITH_ID else _HEARTBEAT)
        while not listener.cut_off.is_set():
            if listener.owes_seat:
                listener.owes_seat, listener.owes_state = False, topic.OPENS_WITH_STATE
                await write(await self._broadcaster.seat_event(channel, listener))
            elif listener.owes_state or listener.place < channel.latest:
                await write_next_batch()
            elif listener.owes_heartbeat:
                listener.owes_heartbeat = False
                await write(_HEARTBEAT)
            else:
                listener.stirred.clear()
                await listener.stirred.wait()


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
