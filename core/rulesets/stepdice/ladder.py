"""The ladder of dice. A die is handled as its rung: 1 is a d4, 5 is a d12, and 0 is no die."""

from functools import lru_cache

LADDER = (4, 6, 8, 10, 12)
NO_DIE, D4, D12 = 0, 1, len(LADDER)
RUNGS = {f"d{sides}": rung for rung, sides in enumerate(LADDER, D4)}


def on_ladder(rung: int, lowest: int = D4) -> int:
    return lowest if rung < lowest else D12 if rung > D12 else rung


@lru_cache(maxsize=64)
def sides(rung: int) -> int:
    return LADDER[on_ladder(rung) - D4]


@lru_cache(maxsize=64)
def die(rung: int) -> str:
    return f"1d{sides(rung)}"
