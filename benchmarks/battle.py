"""The memory that a long automatic battle takes to write, export and import."""

from collections.abc import Iterator
from pathlib import Path

import roundlog
from roundlog.library.log import store_of

from benchmarks.fights import SEED, crowded
from benchmarks.harness import Figure, peak_memory
from benchmarks.scaling import export, import_


def battle(path: Path) -> None:
    written = crowded("nemisis", 500)
    written["fighters"] = [sheet | {"hp": 1000, "auto": True} for sheet in written["fighters"]]
    with roundlog.open(path) as log:
        log.start(written, seed=SEED)


def figures(folder: Path) -> Iterator[Figure]:
    """Each peak is against the 300 MB that it must stay under."""
    path = folder / "battle.db"
    for work in (battle, export, import_):
        if work is import_:
            path.with_suffix(".out").rename(path.with_suffix(".jsonl"))
        peak = peak_memory(work, path)
        with roundlog.open(path) as log:
            [(entries, largest)] = store_of(log).execute("SELECT count(*), max(length(body)) FROM entries")
        detail = f"{peak:,} kB; {entries:,} entries, the largest {largest:,} bytes"
        name = f"500 automatic fighters of 1,000 HP, {work.__name__.rstrip('_')}: memory"
        yield Figure(name, peak / 300_000, at_most=1, detail=detail)
