"""`roundlog.Fight`, awaited."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from functools import wraps
from itertools import islice
from typing import Any, Concatenate, ParamSpec, TypeVar

from roundlog.aio.follower import Follower
from roundlog.library import fight as blocking
from roundlog.library.following import BATCH
from roundlog.library.results import LogEntry
from roundlog.library.viewers import Viewer
from roundlog.projections.status import Status
from roundlog.projections.story.model import Blow

P = ParamSpec("P")
R = TypeVar("R")


def _awaited(
    method: Callable[Concatenate[blocking.Fight, P], R],
) -> Callable[Concatenate["Fight", P], Coroutine[Any, Any, R]]:
    """The same method with the same signature, run on a worker thread."""

    @wraps(method)
    async def call(self: "Fight", /, *arguments: P.args, **keywords: P.kwargs) -> R:
        return await asyncio.to_thread(method, self.blocking, *arguments, **keywords)

    return call


async def _batched(start: Callable[[], Iterator[R]]) -> AsyncIterator[R]:
    items = await asyncio.to_thread(start)
    while batch := await asyncio.to_thread(lambda: list(islice(items, BATCH))):
        for item in batch:
            yield item


class Fight:
    """Get one from `Log.start` or `Log.fight`, or wrap a `roundlog.Fight`, which is then its `blocking`.

    A command that is cancelled is written whole or not at all. Send it again with its `id` to be sure.
    """

    def __init__(self, fight: blocking.Fight) -> None:
        self.blocking = fight
        self.id, self.uid, self.campaign = fight.id, fight.uid, fight.campaign

    def __repr__(self) -> str:
        return f"<aio.Fight {self.id}>"

    do = _awaited(blocking.Fight.do)
    send = _awaited(blocking.Fight.send)
    undo = _awaited(blocking.Fight.undo)
    redo = _awaited(blocking.Fight.redo)
    parse = _awaited(blocking.Fight.parse)
    words = _awaited(blocking.Fight.words)
    sheets = _awaited(blocking.Fight.sheets)
    suggest = _awaited(blocking.Fight.suggest)
    play_out = _awaited(blocking.Fight.play_out)
    status = _awaited(blocking.Fight.status)
    at = _awaited(blocking.Fight.at)
    news = _awaited(blocking.Fight.news)
    choices = _awaited(blocking.Fight.choices)
    preview = _awaited(blocking.Fight.preview)
    compare = _awaited(blocking.Fight.compare)
    story = _awaited(blocking.Fight.story)
    stat_blocks = _awaited(blocking.Fight.stat_blocks)
    recap = _awaited(blocking.Fight.recap)

    async def entries(
        self, after: int = 0, *, viewer: Viewer = None, live: bool = False
    ) -> AsyncIterator[LogEntry]:
        """The entries written so far, or with `live` those of the live line, read as they are needed."""
        async for entry in _batched(lambda: self.blocking.entries(after, viewer=viewer, live=live)):
            yield entry

    def steps(
        self, after: int = 0, *, viewer: Viewer = None, live: bool = False
    ) -> AsyncIterator[tuple[LogEntry, Status]]:
        """Each of `entries`, with the status that `at` gives for it."""
        return _batched(lambda: self.blocking.steps(after, viewer=viewer, live=live))

    def blows(self, *, viewer: Viewer = None) -> AsyncIterator[Blow]:
        """The blows now in play, in the order that they were settled, and read as they are needed."""
        return _batched(lambda: self.blocking.blows(viewer=viewer))

    def replay(self, *, viewer: Viewer = None) -> AsyncIterator[tuple[Blow, Status]]:
        """Each of `blows`, with the board just after it."""
        return _batched(lambda: self.blocking.replay(viewer=viewer))

    def follow(
        self, after: int = 0, *, viewer: Viewer = None, timeout: float | None = None
    ) -> AsyncIterator[LogEntry]:
        """Each later entry as it comes, until the log closes, the fight is erased or a wait times out."""
        return Follower(self.blocking, after, viewer, timeout)
