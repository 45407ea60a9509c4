"""Where answers that read whole fights are made, so that they hold up neither play nor each other.

Odds take seconds and the rest milliseconds, so each kind has its own threads. No campaign gets more than
half of either.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakValueDictionary

from roundlog import Fight, Seat, odds
from roundlog.server.workers import Result, Workers

_ODDS_KEPT = 128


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


class Reports:
    """It belongs to the event loop's thread."""

    def __init__(self) -> None:
        self.read = SharedWorkers(4, "report").run
        self.simulate = SharedWorkers(2, "odds").run
        self._odds: OrderedDict[_Asked, asyncio.Task[odds.TurningPoints]] = OrderedDict()

    async def odds(self, fight: Fight, seat: Seat) -> odds.TurningPoints:
        """They are worked out once for each entry and view, however many ask and whenever."""
        view = Seat("", seat.role, seat.plays)
        asked = _Asked(await self.read(fight.campaign, lambda: _last_hash(fight)), view)
        if asked not in self._odds:
            work = self.simulate(fight.campaign, lambda: odds.turning_points(fight, view))
            self._odds[asked] = asyncio.create_task(work)
        self._odds.move_to_end(asked)
        found = self._odds[asked]
        if len(self._odds) > _ODDS_KEPT:
            self._odds.popitem(last=False)
        try:
            return await asyncio.shield(found)
        except Exception:
            self._odds.pop(asked, None)  # the log may only have been busy
            raise


def _last_hash(fight: Fight) -> str:
    return next(fight.entries(fight.status().entry - 1)).hash
