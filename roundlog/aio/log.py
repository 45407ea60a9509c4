"""`roundlog.Log`, awaited."""

import asyncio
import os
import threading
from collections.abc import Callable, Generator
from typing import Any, Self

from roundlog.aio.fight import Fight
from roundlog.library import log as blocking
from roundlog.loading import FightFile
from roundlog.projections.sight import Seat


def open(where: str | os.PathLike[str] = "roundlog.db", *, create: bool = True) -> "Opening":
    """As `roundlog.open`. Use it in an `async with`; or await it, and `close` the log yourself."""
    return Opening(where, create)


class Log:
    """Get one from `roundlog.aio.open`, or wrap a `roundlog.Log`, which is then its `blocking`."""

    def __init__(self, log: blocking.Log) -> None:
        self.blocking = log

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        """End every follower and let go of the database, even if the caller is cancelled meanwhile."""
        await asyncio.shield(asyncio.get_running_loop().run_in_executor(None, self.blocking.close))

    async def start(
        self,
        source: FightFile,
        *,
        seed: int | None = None,
        id: str | None = None,
        by: str | None = None,
        seat: Seat | None = None,
    ) -> Fight:
        """Open a fight from a file or a dict, and play its script."""
        return Fight(await asyncio.to_thread(self.blocking.start, source, seed=seed, id=id, by=by, seat=seat))

    async def fight(self, id: str | None = None, *, campaign: str | None = None) -> Fight:
        """A fight by its id, or else the one that was started last. With a `campaign`, only one of that."""
        return Fight(await asyncio.to_thread(self.blocking.fight, id, campaign=campaign))

    async def fights(self, campaign: str | None = None) -> list[Fight]:
        """Every fight, or those of one campaign, oldest first."""
        return list(map(Fight, await asyncio.to_thread(self.blocking.fights, campaign)))

    async def lengths(self, campaign: str | None = None) -> dict[str, int]:
        """The latest entry of each fight that `fights` would give, by id."""
        return await asyncio.to_thread(self.blocking.lengths, campaign)

    def watch(self, callback: Callable[[str | None], object]) -> Callable[[], None]:
        """As `roundlog.Log.watch`, which never blocks. The callback runs on another thread."""
        return self.blocking.watch(callback)


class Opening:
    """A log that is yet to be opened."""

    def __init__(self, where: str | os.PathLike[str], create: bool) -> None:
        self._where = where
        self._create = create

    def __await__(self) -> Generator[Any, None, Log]:
        return self.__aenter__().__await__()

    async def __aenter__(self) -> Log:
        loop = asyncio.get_running_loop()
        opening = loop.run_in_executor(None, lambda: blocking.open(self._where, create=self._create))
        try:
            self._log = Log(await asyncio.shield(opening))
        except asyncio.CancelledError:
            opening.add_done_callback(_close_unwanted)  # a thread cannot be stopped
            raise
        return self._log

    async def __aexit__(self, *_: object) -> None:
        await self._log.close()


def _close_unwanted(opening: asyncio.Future[blocking.Log]) -> None:
    if not opening.cancelled() and opening.exception() is None:
        threading.Thread(target=opening.result().close).start()
