"""The library for asyncio: the same methods, awaited, and none of them blocks the loop.

async with roundlog.aio.open("campaign.db") as log:
    fight = await log.start("ambush.toml")
    async for entry in fight.follow():
        ...
"""

from roundlog.aio.fight import Fight
from roundlog.aio.log import Log, open

__all__ = ["Fight", "Log", "open"]
