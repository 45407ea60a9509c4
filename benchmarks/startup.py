"""`roundlog status` as a whole process, against importing only the libraries that it loads."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Figure, race
from benchmarks.logs import played

LIBRARIES = ("msgspec", "transitions", "click")


def figures(folder: Path) -> Iterator[Figure]:
    played(folder / "status.db", "nemisis", commands=50)
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, cwd=folder)
    status = [Path(sys.executable).with_name("roundlog"), "status", "--log", "status.db"]
    traced = run([sys.executable, "-X", "importtime", *status], stderr=subprocess.PIPE, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in traced.splitlines()}
    imports = f"import {', '.join(library for library in LIBRARIES if library in loaded)}"
    jobs = {"status": partial(run, status), imports: partial(run, [sys.executable, "-c", imports])}
    race(jobs, 1)  # so that both have their bytecode cached
    times = race(jobs, 41)
    ratio = times.ratio("status", imports)
    yield Figure("status against its libraries: time", ratio, at_most=2, detail=times.each())
