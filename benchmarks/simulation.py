"""Simulation beside `d20` merely rolling the same dice, and on two cores beside one. Prints JSON."""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from statistics import median

import d20

from roundlog.events import vocabulary as ev
from roundlog.odds import simulate, starts
from roundlog.odds.simulating import trial_of
from roundlog.odds.trial import Arena

SYSTEMS = ("nemisis", "stepdice", "degrees", "chimera")
SEED = 1
TARGETS = {"times_d20_at_most": 3.0, "two_cores_at_least": 1.7}


def fight_file(rules: str) -> str:
    return str(files("roundlog") / "fights" / f"{rules}.toml")


def race(
    contestants: list[Callable[[], object]], repeats: int, clock: Callable[[], float]
) -> list[list[float]]:
    """Each contestant's seconds, taking turns so that a busy spell slows them alike."""
    seconds: list[list[float]] = [[] for _ in contestants]
    for _ in range(repeats):
        for contestant, times in zip(contestants, seconds, strict=True):
            began = clock()
            contestant()
            times.append(clock() - began)
    return seconds


def rolls_in(file: str, fights: int) -> list[str]:
    """Every roll of those very fights, with its bonuses, as d20 writes it."""
    arena = Arena(trial_of([starts.read(file, None, script=False, log=None)], SEED, 200, None))
    return [
        event.notation + "".join(f"{bonus.value:+}" for bonus in event.bonuses)
        for number in range(1, fights + 1)
        for event in arena.play(number).events
        if isinstance(event, ev.Rolled)
    ]


def against_d20(rules: str, fights: int, repeats: int) -> dict[str, float]:
    file = fight_file(rules)
    rolls = rolls_in(file, fights)
    ours, theirs = race(
        [
            partial(simulate, file, fights, seed=SEED, script=False),
            lambda: [d20.roll(each).total for each in rolls],
        ],
        repeats,
        time.process_time,
    )
    return {
        "fights_a_second": round(fights / median(ours)),
        "rolls_a_fight": round(len(rolls) / fights, 1),
        "microseconds_a_roll": round(1e6 * median(ours) / len(rolls), 1),
        "d20_microseconds_a_roll": round(1e6 * median(theirs) / len(rolls), 1),
        "times_d20": round(median(a / b for a, b in zip(ours, theirs, strict=True)), 2),
    }


def on_two_cores(fights: int, repeats: int) -> dict[str, float]:
    """By the wall clock, with the workers' start included."""
    run = partial(simulate, fight_file("nemisis"), fights, seed=SEED, script=False)
    one, two = race([partial(run, workers=1), partial(run, workers=2)], repeats, time.perf_counter)
    return {
        "fights": fights,
        "seconds_on_one": round(median(one), 2),
        "seconds_on_two": round(median(two), 2),
        "times_faster": round(median(a / b for a, b in zip(one, two, strict=True)), 2),
    }


def measure(*, quick: bool = False) -> dict[str, object]:
    return {
        "targets": TARGETS,
        "one_core": {rules: against_d20(rules, *((20, 3) if quick else (100, 7))) for rules in SYSTEMS},
        "two_cores": on_two_cores(*((100, 1) if quick else (3000, 3))),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="only check that it runs")
    print(json.dumps(measure(quick=parser.parse_args().quick), indent=2))
