"""One open stream of server-sent events."""

import asyncio
from contextlib import suppress

from starlette.types import Receive, Scope, Send

from roundlog import Refusal
from roundlog.server.broadcasting import Broadcaster, Channel, Listener
from roundlog.server.calls import Feed
from roundlog.server.limits import Quota

MEDIA_TYPE = "text/event-stream"

# The second stops nginx from holding events back.
_HEADERS = ((b"content-type", f"{MEDIA_TYPE}; charset=utf-8".encode()), (b"x-accel-buffering", b"no"))
_HEARTBEAT = b": heartbeat\n\n"
_FAREWELL_SECONDS = 1.0


class Stream:
    """The answer to one request for a stream, as an ASGI app."""

    def __init__(self, feed: Feed, broadcaster: Broadcaster, quota: Quota) -> None:
        self._fight, self._key, self._seat = feed.call.fight, feed.call.key, feed.call.seat
        self._after = feed.after
        self._broadcaster = broadcaster
        self._quota = quota

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._quota.hold(self._key):
            await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
            if scope["method"] != "HEAD":
                await self._stay_open(receive, send)
        with suppress(TimeoutError, OSError):  # it is not reading, or has gone
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await send({"type": "http.response.body", "body": b""})

    async def _stay_open(self, receive: Receive, send: Send) -> None:
        listener = Listener(self._key, self._seat)
        with self._broadcaster.connected(self._fight, listener) as channel:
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

        await write(_HEARTBEAT)
        place = self._after
        while not listener.cut_off.is_set():
            batch = channel.batch_after(place, listener.view)
            if batch is None and (channel.latest is None or place < channel.latest):
                batch = await self._broadcaster.catch_up(channel, listener, place)
            if batch is not None:
                place = batch.upto
                if batch.events:
                    await write(batch.events)
            elif listener.owes_heartbeat:
                listener.owes_heartbeat = False
                await write(_HEARTBEAT)
            else:
                listener.stirred.clear()
                await listener.stirred.wait()


async def _hang_up(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
