"""Following a fight from an event loop, with no thread held while it is quiet."""

import asyncio
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Self

from roundlog.events.refusal import Refusal
from roundlog.library.fight import Fight
from roundlog.library.following import BATCH, Tail, is_gone
from roundlog.library.internals import narrator_of, seat_at, timeline_of
from roundlog.library.results import LogEntry
from roundlog.library.viewers import Viewer, seat_in
from roundlog.replay.timeline import Frame


class Follower:
    """For one task at a time. Unlike a generator, it can be cancelled while it waits and then go on."""

    def __init__(self, fight: Fight, after: int, viewer: Viewer, timeout: float | None) -> None:
        self._timeline = timeline_of(fight)
        self._narrator = narrator_of(fight)
        self._after = after
        self._fight, self._seat = fight, seat_in(fight.campaign, viewer)
        self._timeout = timeout
        self._tail: Tail | None = None
        self._unread: deque[LogEntry] = deque()
        self._woken = asyncio.Event()
        self._stop: Callable[[], object] = lambda: None
        self._over = False

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> LogEntry:
        try:
            await self._fill()
        except Refusal:
            if not await asyncio.to_thread(is_gone, self._timeline):
                raise
        if self._unread:
            return self._unread.popleft()
        await self.aclose()
        raise StopAsyncIteration

    async def aclose(self) -> None:
        self._over = True
        self._unread.clear()
        self._stop()
        self._woken.set()

    async def _fill(self) -> None:
        loop = asyncio.get_running_loop()
        if self._tail is None:
            self._tail = await asyncio.to_thread(Tail, self._timeline, self._after)
            stop = self._timeline.store.watch(partial(_wake, loop, self._woken), self._timeline.fight)
            self._stop = weakref.finalize(self, stop)  # leaving an `async for` does not say so
            self._woken.set()
        deadline = None if self._timeout is None else loop.time() + self._timeout
        while not self._unread and await self._wait(deadline) and not self._over:
            self._woken.clear()
            try:
                found = await asyncio.to_thread(self._look, self._tail)
            except BaseException:
                self._woken.set()  # the tail has not moved, so the next call reads them again
                raise
            if found is None:
                return
            frames, entries = found
            self._tail.move_past(frames)
            self._unread.extend(entries)
            if len(frames) == BATCH:
                self._woken.set()

    async def _wait(self, deadline: float | None) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await self._woken.wait()
        return self._woken.is_set()

    def _look(self, tail: Tail) -> tuple[list[Frame], list[LogEntry]] | None:
        """None once the fight has been erased."""
        if not (frames := tail.ahead()) and tail.timeline.is_erased():
            return None
        seat = seat_at(self._fight, self._seat)  # which may read the log
        return frames, [self._narrator.entry(seat, frame) for frame in frames]


def _wake(loop: asyncio.AbstractEventLoop, woken: asyncio.Event, _: str | None) -> None:
    with suppress(RuntimeError):  # the loop has closed
        loop.call_soon_threadsafe(woken.set)
