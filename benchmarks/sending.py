"""`send` and `do` against the release's `do`, and the bytes that one blow costs the GM's page."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.fights import SYSTEMS
from benchmarks.harness import Figure, race
from benchmarks.releases import PYTHONS, contestant

PARTS = SYSTEMS
BATCH, WARM_UP, HEATS = 256, 2, 7
FIGHTERS, BLOWS = 20, 40
RIVALS = {"send": ("ours", "send"), "do": ("ours", "do"), "release": ("release", "do")}


def figures(folder: Path, rules: str) -> Iterator[Figure]:
    with ExitStack() as stack:
        jobs = {}
        for name, (who, method) in RIVALS.items():
            if who in PYTHONS:
                do = stack.enter_context(contestant(PYTHONS[who]))
                do("open_fight", str(folder / f"{rules}-{name}.db"), rules, BATCH * (WARM_UP + HEATS))
                jobs[name] = partial(do, "play", method, BATCH)
        race(jobs, WARM_UP)  # only now, since a log that is left idle empties its write-ahead file
        times = race(jobs, HEATS)
    work = f"Durable commands, {rules}:"
    yield Figure(f"{work} `send` against `do`", times.ratio("do", "send"), detail=times.each(BATCH))
    if "release" in times:
        yield Figure(f"{work} `send` against the release", times.ratio("release", "send"), at_least=1.5)
        yield Figure(f"{work} `do` against the release", times.ratio("release", "do"), at_least=1)
    if "release" in PYTHONS:
        yield _bytes_for_a_blow(rules)


def _bytes_for_a_blow(rules: str) -> Figure:
    sizes = {}
    for who, python in PYTHONS.items():
        with contestant(python) as do:
            sizes[who] = mean(do("bytes_to_the_page", rules, FIGHTERS, BLOWS))
    detail = f"{sizes['ours']:,.0f} and {sizes['release']:,.0f} bytes"
    work = f"Bytes to the GM's page for a command, {rules}: against the release"
    return Figure(work, sizes["ours"] / sizes["release"], at_most=0.2, detail=detail)
