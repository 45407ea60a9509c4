"""`roundlog status` as a whole process, against importing the libraries that it cannot do without."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.fights import played
from benchmarks.harness import Figure, race


def figures(folder: Path) -> Iterator[Figure]:
    played(folder / "status.db", "nemisis", commands=50)
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, cwd=folder)
    jobs = {
        "status": partial(run, [Path(sys.executable).with_name("roundlog"), "status", "--log", "status.db"]),
        "imports": partial(run, [sys.executable, "-c", "import msgspec, sqlite_utils, transitions, click"]),
    }
    race(jobs, 1)  # so that both have their bytecode cached
    times = race(jobs, 21)
    yield Figure(
        "status against the imports: time", times.ratio("status", "imports"), at_most=1.5, detail=times.each()
    )
