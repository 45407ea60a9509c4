"""Whom the built-in tactics strike at."""

from itertools import islice
from typing import Any, TypeVar
from zlib import crc32

from roundlog.core.kit import Fighter

F = TypeVar("F", bound=Fighter[Any])
NEARBY = 4


def weakest_foe(fighter: F) -> F:
    """The nearby foe who is closest to falling.

    In a crowd each fighter has their own stretch of the enemy line. That keeps the choice cheap, and
    keeps a whole army from swinging at one foe.
    """
    foes = fighter.foes()
    beyond = len(foes) - NEARBY
    first = crc32(fighter.id.encode()) % (beyond + 1) if beyond > 0 else 0
    return min(islice(foes, first, first + NEARBY), key=lambda foe: foe.hp)
