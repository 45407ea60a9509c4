"""Following a fight from an event loop, with no thread held while it is quiet."""

import asyncio
from contextlib import suppress
from typing import Self

from roundlog.fight import Fight, Viewer, entry_for, seat_of, timeline_of
from roundlog.following import BATCH, Tail
from roundlog.replay.timeline import Frame
from roundlog.results import LogEntry


class Follower:
    """Use it in an `async with`, from one task at a time."""

    def __init__(self, fight: Fight, after: int = 0, *, viewer: Viewer = None) -> None:
        self.seats_changed = False  # whether they may have, between the last two reads
        self._timeline = timeline_of(fight)
        self._after = after
        self._seat = seat_of(viewer)
        self._woken = asyncio.Event()
        self._unsure = False

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._tail = await asyncio.to_thread(Tail, self._timeline, self._after)
        self._stop = self._timeline.store.watch(self._call, self._timeline.fight)
        self._woken.set()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._stop()

    async def read(self, timeout: float | None = None) -> list[LogEntry]:
        """The next entries. None come back after `timeout` seconds, or as soon as the seats may have changed.

        Cancelling it loses nothing: the follower moves on only as it returns.
        """
        deadline = None if timeout is None else self._loop.time() + timeout
        entries: list[LogEntry] = []
        while await self._wait(deadline):
            self._woken.clear()
            try:
                frames, entries = await asyncio.to_thread(self._look)
            except BaseException:
                self._woken.set()
                raise
            self._tail.move_past(frames)
            if len(frames) == BATCH:
                self._woken.set()
            if entries or self._unsure:
                break
        self.seats_changed, self._unsure = self._unsure, False
        return entries

    async def _wait(self, deadline: float | None) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await self._woken.wait()
        return self._woken.is_set()

    def _look(self) -> tuple[list[Frame], list[LogEntry]]:
        frames = self._tail.ahead()
        return frames, [entry_for(self._seat, frame) for frame in frames]

    def _call(self, fight: str | None) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._wake, fight)

    def _wake(self, fight: str | None) -> None:
        self._unsure |= fight is None
        self._woken.set()
