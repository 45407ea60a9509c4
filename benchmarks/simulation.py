"""Simulation beside `d20` merely rolling the same dice, beside a release, and on two cores beside one."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import d20

from roundlog.odds import simulate

from benchmarks.fights import SEED, SYSTEMS, bundled
from benchmarks.harness import Figure, race
from benchmarks.releases import PYTHONS, contestant

PARTS = (*SYSTEMS, "cores")
FIGHTS, HEATS = 100, 5


def figures(folder: Path, part: str) -> Iterator[Figure]:
    if part == "cores":
        yield on_two_cores(fights=3000)
        yield the_machines_own_gain()
        return
    with ExitStack() as stack:
        engines = {name: stack.enter_context(contestant(python)) for name, python in PYTHONS.items()}
        yield from of_system(part, {name: do for name, do in engines.items() if part in do("systems")})


def of_system(rules: str, engines: dict[str, Callable[..., Any]]) -> Iterator[Figure]:
    rolls = {name: do("rolls_in", rules, FIGHTS) for name, do in engines.items()}
    jobs = {name: partial(do, "simulate", rules, FIGHTS) for name, do in engines.items()}
    times = race(jobs | {"d20": lambda: [d20.roll(each).total for each in rolls["ours"]]}, HEATS)
    rates = {name: f"{FIGHTS / median(times[name]):,.0f} fights a second" for name in engines}
    work, most = f"Simulation, {rules}:", 4 if rules == "srd5" else None
    yield Figure(f"{work} time against d20", times.ratio("ours", "d20"), at_most=most, detail=rates["ours"])
    if "release" in engines:  # whose tactics differ, and so the length of its fights
        longer = len(rolls["ours"]) / len(rolls["release"])
        speed = longer * times.ratio("release", "ours")
        detail = f"it plays {rates['release']}, and ours have {longer:.2f} times the rolls"
        yield Figure(f"{work} rolls a second against the release", speed, at_least=0.9, detail=detail)


def on_two_cores(fights: int) -> Figure:
    """Starting the workers is part of the time."""
    run = partial(simulate, bundled("nemisis"), fights, seed=SEED, script=False)
    times = race({"one": partial(run, workers=1), "two": partial(run, workers=2)}, heats=3, agree=True)
    detail = f"a fight: {times.each(fights)}"
    return Figure("Simulation, speed on two cores", times.ratio("one", "two"), at_least=1.7, detail=detail)


def the_machines_own_gain() -> Figure:
    """Two cores that share a physical one cannot be twice as fast at anything."""

    def spin(processes: int) -> None:
        loop = f"for n in range({6_000_000 // processes}): str(n)"
        for each in [subprocess.Popen([sys.executable, "-c", loop]) for _ in range(processes)]:
            each.wait()

    times = race({"one": partial(spin, 1), "two": partial(spin, 2)}, heats=5)
    return Figure("A bare loop, speed on two cores", times.ratio("one", "two"))
