"""Where answers that read whole fights are made, so that they hold up neither play nor each other.

Odds take seconds and the rest milliseconds, so each kind has its own threads. No campaign gets more than
half of either.
"""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakValueDictionary

from roundlog import Fight, Seat, odds
from roundlog.server.workers import Result, Workers

_ODDS_KEPT = 128
_PATIENCE = 4.0  # seconds that odds are worked on after the last request for them


class SharedWorkers:
    def __init__(self, most: int, name: str) -> None:
        self._workers = Workers(most, name)
        self._share = most // 2
        self._shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()

    async def run(self, campaign: str, work: Callable[[], Result]) -> Result:
        async with self._shares.setdefault(campaign, asyncio.Semaphore(self._share)):
            return await self._workers.run(work)


class _Asked(NamedTuple):
    hash: str  # of the latest entry, which covers the fight's uid and all its play
    view: Seat


class _Unwanted(Exception):
    """The page has closed, or the fight has moved on."""


class _Working:
    """One fight's odds as they sharpen."""

    def __init__(self, fight: Fight, view: Seat, workers: int | None, threads: SharedWorkers) -> None:
        self.latest = odds.TurningPoints(fight.id, (), (), (), settled=False)
        self._waiting, self._asked_at = 0, time.monotonic()

        def work() -> odds.TurningPoints:
            self._sharpened(self.latest)
            return odds.turning_points(
                fight, view, workers=workers, progress=self._sharpened, seconds=odds.REPLAY_SECONDS
            )

        self.task = asyncio.create_task(threads.run(fight.campaign, work))
        self.task.add_done_callback(lambda _: self.has_failed)  # or asyncio would log what nobody awaited

    @property
    def has_failed(self) -> bool:
        return self.task.done() and (self.task.cancelled() or self.task.exception() is not None)

    async def within(self, seconds: float | None) -> odds.TurningPoints:
        self._waiting += 1
        try:
            await asyncio.wait([self.task], timeout=seconds)
        finally:
            self._waiting, self._asked_at = self._waiting - 1, time.monotonic()
        return self.task.result() if self.task.done() else self.latest

    def _sharpened(self, found: odds.TurningPoints) -> None:
        if not self._waiting and time.monotonic() > self._asked_at + _PATIENCE:
            raise _Unwanted
        self.latest = found


class ReportWorkers:
    """It belongs to the event loop's thread."""

    def __init__(self, workers: int | None) -> None:
        self._workers, self._odds_threads = workers, SharedWorkers(2, "odds")
        self.read = SharedWorkers(4, "report").run
        self.simulate = self._odds_threads.run
        self._odds: OrderedDict[_Asked, _Working] = OrderedDict()

    async def odds(self, fight: Fight, seat: Seat, within: float | None = None) -> odds.TurningPoints:
        """They are worked out once for each entry and view, however many ask and whenever.

        If they are not settled `within` so many seconds, they are given as they stand.
        """
        view = Seat("", seat.role, seat.plays)
        asked = _Asked(await self.read(fight.campaign, lambda: _last_hash(fight)), view)
        while True:
            if asked not in self._odds or self._odds[asked].has_failed:  # the log may only have been busy
                self._odds[asked] = _Working(fight, view, self._workers, self._odds_threads)
            self._odds.move_to_end(asked)
            working = self._odds[asked]
            if len(self._odds) > _ODDS_KEPT:
                self._odds.popitem(last=False)
            with suppress(_Unwanted):  # it was given up just as this request came
                return await working.within(within)


def _last_hash(fight: Fight) -> str:
    return next(fight.entries(fight.status().entry - 1)).hash
