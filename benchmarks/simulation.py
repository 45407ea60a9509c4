"""Simulation beside `d20` merely rolling the same dice, and on two cores beside one."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path
from statistics import median

import d20

from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.odds import simulate, starts
from roundlog.odds.simulating import trial_of
from roundlog.odds.trial import Arena

from benchmarks.harness import SYSTEMS, Figure, race

SEED = 1


def figures(folder: Path) -> Iterator[Figure]:
    for rules in SYSTEMS:
        yield against_d20(rules, fights=50)
    yield on_two_cores(fights=3000)
    yield the_machines_own_gain()


def against_d20(rules: str, fights: int) -> Figure:
    file = bundled(rules)
    rolls = rolls_in(file, fights)
    times = race(
        {
            "roundlog": partial(simulate, file, fights, seed=SEED, script=False),
            "d20": lambda: [d20.roll(each).total for each in rolls],
        },
        heats=9,
    )
    detail = f"a roll: {times.each(len(rolls))}; {fights / median(times['roundlog']):,.0f} fights a second"
    return Figure(
        f"Simulation, time against d20: {rules}", times.ratio("roundlog", "d20"), at_most=3, detail=detail
    )


def on_two_cores(fights: int) -> Figure:
    """Starting the workers is part of the time."""
    run = partial(simulate, bundled("nemisis"), fights, seed=SEED, script=False)
    times = race({"one": partial(run, workers=1), "two": partial(run, workers=2)}, heats=3, agree=True)
    detail = f"a fight: {times.each(fights)}"
    return Figure("Simulation, speed on two cores", times.ratio("one", "two"), at_least=1.7, detail=detail)


def the_machines_own_gain() -> Figure:
    """Two cores that share a physical one cannot be twice as fast at anything."""

    def spin(processes: int) -> None:
        loop = f"for n in range({40_000_000 // processes}): str(n)"
        for each in [subprocess.Popen([sys.executable, "-c", loop]) for _ in range(processes)]:
            each.wait()

    times = race({"one": partial(spin, 1), "two": partial(spin, 2)}, heats=3)
    return Figure("A bare loop, speed on two cores", times.ratio("one", "two"))


def bundled(rules: str) -> str:
    return str(files("roundlog") / "fights" / f"{rules}.toml")


def rolls_in(file: str, fights: int) -> list[str]:
    """Every roll of those very fights, with its bonuses, as d20 writes it."""
    arena = Arena(trial_of([starts.read(file, None, script=False, log=None)], SEED, limits.AUTO_ROUNDS, None))
    return [
        event.notation + "".join(f"{bonus.value:+}" for bonus in event.bonuses)
        for number in range(1, fights + 1)
        for event in arena.play(number).events
        if isinstance(event, ev.Rolled)
    ]
