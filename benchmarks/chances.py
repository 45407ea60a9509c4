"""The chart of the chances: how far it is from many playouts of a blow, and how long it takes."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, median

import roundlog
from roundlog.events import limits
from roundlog.library.internals import timeline_of
from roundlog.odds import keep, simulate, turning_points
from roundlog.odds.playouts import Playouts
from roundlog.odds.positions import Positions
from roundlog.odds.turning import FIGHTS
from roundlog.projections.sight import GM

from benchmarks.fights import SEED, SYSTEMS, bundled
from benchmarks.harness import Figure, race

PARTS = SYSTEMS
PLAYOUTS, HEATS = 2000, 3


def figures(folder: Path, rules: str) -> Iterator[Figure]:
    yield from charted(rules, checked=8)


def charted(rules: str, checked: int) -> Iterator[Figure]:
    """The truth costs as much as the chart for every two blows, so it is found for an even sample of them."""
    with roundlog.open(":memory:") as log:
        fight = keep(bundled(rules), 1, log, seed=SEED, script=False)
        found = turning_points(fight)
        simulating = partial(simulate, bundled(rules), FIGHTS, seed=SEED, script=False)
        times = race({"chart": partial(turning_points, fight), "fights": simulating}, HEATS)
        positions = Positions(timeline_of(fight), fight.status().entry, GM)
        unsure = [point for point in found.points if point.margin]
        points = [unsure[(2 * n + 1) * len(unsure) // (2 * checked)] for n in range(checked)]
        starts = {point.step: positions.position(point.step) for point in points}
    playouts, errors, within = Playouts(starts, limits.AUTO_ROUNDS, ration=10**6), [], 0
    for point in points:
        seeds = range(PLAYOUTS * point.step, PLAYOUTS * (point.step + 1))
        endings = [each.ending for each in playouts.play(point.step, seeds)]
        misses = [abs(endings.count(side) / PLAYOUTS - chance) for side, chance in point.chances.items()]
        errors.append(100 * fmean(misses))
        within += max(misses) <= point.margin
    detail = (
        f"{len(found.points)} of {len(positions.blows)} blows charted; of {checked} checked,"
        f" {within} were within their margin, and the worst was out by {max(errors):.1f}"
    )
    yield Figure(f"Chances, mean error in points: {rules}", fmean(errors), at_most=4, detail=detail)
    work = f"Chances, time against {FIGHTS:,} fights: {rules}"
    yield Figure(work, times.ratio("chart", "fights"), at_most=1, detail=f"{median(times['chart']):.1f} s")
