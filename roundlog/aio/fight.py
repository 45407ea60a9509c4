"""`roundlog.Fight`, awaited."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from functools import wraps
from itertools import islice
from typing import Any, Concatenate, ParamSpec, TypeVar

from roundlog.aio.follower import Follower
from roundlog.library import fight as blocking
from roundlog.library.following import BATCH
from roundlog.library.results import LogEntry
from roundlog.library.viewers import Viewer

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
    undo = _awaited(blocking.Fight.undo)
    redo = _awaited(blocking.Fight.redo)
    suggest = _awaited(blocking.Fight.suggest)
    play_out = _awaited(blocking.Fight.play_out)
    status = _awaited(blocking.Fight.status)
    at = _awaited(blocking.Fight.at)
    news = _awaited(blocking.Fight.news)
    preview = _awaited(blocking.Fight.preview)
    compare = _awaited(blocking.Fight.compare)

    async def entries(
        self, after: int = 0, *, viewer: Viewer = None, live: bool = False
    ) -> AsyncIterator[LogEntry]:
        """The entries written so far, or with `live` those of the live line, read as they are needed."""
        entries = await asyncio.to_thread(self.blocking.entries, after, viewer=viewer, live=live)
        while batch := await asyncio.to_thread(lambda: list(islice(entries, BATCH))):
            for entry in batch:
                yield entry

    def follow(
        self, after: int = 0, *, viewer: Viewer = None, timeout: float | None = None
    ) -> AsyncIterator[LogEntry]:
        """Every later entry as it is written, until the log closes or none has come for `timeout` seconds."""
        return Follower(self.blocking, after, viewer, timeout)
