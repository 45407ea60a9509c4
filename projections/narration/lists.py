"""Several things in words: a count, or a list with a crowd of copies as the GM would type them."""

import re
from collections.abc import Iterable
from itertools import groupby

_COPY = re.compile(r"(.+) ([1-9][0-9]{0,5})")
_LEAST_RANGE = 4  # fewer copies than this are named one by one


def listed(words: Iterable[object], last: str = "or", most: int = 12) -> str:
    """Such as `a, b or c`. The `last` joint may begin with a comma."""
    shown = list(map(str, words))
    if len(shown) == 1:
        return shown[0]
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1} more"]
    joint = f"{last} " if last.startswith(",") else f" {last} "
    return joint.join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def counted(number: int, one: str, many: str = "") -> str:
    """Such as `1 entry` or `2,000 entries`."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def with_ranges(names: Iterable[str]) -> list[str]:
    """Numbered copies in a row become one name, such as `Goblin 3–6`."""

    def run_of(placed: tuple[int, str]) -> tuple[str, int]:
        place, name = placed
        copy = _COPY.fullmatch(name)
        return (copy[1], int(copy[2]) - place) if copy else ("", place)

    told = []
    for _, placed in groupby(enumerate(names), run_of):
        run = [name for _, name in placed]
        told += run if len(run) < _LEAST_RANGE else [f"{run[0]}–{run[-1].rpartition(' ')[2]}"]
    return told
