"""Each side's chance over the course of a fight, and the steps that swung it most.

Work is counted in simulated events, so that it is bounded and yet the same on every machine. Steps are
picked on one set of dice and then tested on another, so that picking the largest does not pick out noise.
"""

from collections.abc import Sequence
from itertools import pairwise

from roundlog.core.simulation import Midfight
from roundlog.library.fight import Fight, timeline_of
from roundlog.library.viewers import Viewer, seat_of
from roundlog.odds.gauge import Gauge
from roundlog.odds.inference import NOISE, chance, evidence_of_gain
from roundlog.odds.results import Point, Swing, TurningPoints
from roundlog.odds.steps import Steps
from roundlog.odds.trial import check_count
from roundlog.projections.sight import Seat, Sight

MOST_EFFORT = 1000

_CHART_WORK, _SWING_WORK = 70_000, 80_000
_FEWEST_POINTS, _MOST_POINTS = 5, 40
_FEWEST_FIGHTS, _MOST_FIGHTS = 20, 400
_MOST_SWINGS = 5
_SMALLEST_SWING = 0.05
_BATCH = 5  # pairs of fights between looks at the evidence
_HOPELESS = 0.15

_RUNNING = "Chances depend on every sheet, so players see them once the fight is over."
_TOO_LONG = "The fight is too long to chart from its start at this effort."


def turning_points(fight: Fight, viewer: Viewer = None, *, effort: int = 1) -> TurningPoints:
    """The chances along the live line if the tactics took over. It takes a few seconds for each `effort`."""
    check_count("effort", effort, MOST_EFFORT)
    timeline, seat = timeline_of(fight), seat_of(viewer)
    record, combat, _ = timeline.at(timeline.store.last(fight.id)[0])
    sight = Sight(seat, combat)
    sides = tuple(dict.fromkeys(each.side for each in combat.fighters.values() if sight.knows(each.id)))
    if not sight.sees_all and combat.phase != "ended":
        # Even when nothing is hidden: or the chart's absence would itself give a hidden fighter away.
        return TurningPoints(fight.id, sides, (), (), _RUNNING)
    steps = Steps(timeline, record.head)
    gauge = Gauge(steps, crowd=len(combat.fighters))
    charted = _chart(steps, gauge, effort)
    swung = _confirmed(_suspects(steps, gauge, charted, sides), gauge, effort)
    shown = sorted({*charted, *(each for step, _ in swung for each in (step - 1, step))})
    points = {step: _point(step, steps, gauge, sides) for step in shown}
    swings = filter(None, (_swing(points[step - 1], points[step], side, steps, seat) for step, side in swung))
    largest_first = sorted(swings, key=lambda swing: swing.before - swing.after)
    note = "" if 0 in points else _TOO_LONG
    return TurningPoints(fight.id, sides, tuple(points.values()), tuple(largest_first), note)


def _chart(steps: Steps, gauge: Gauge, effort: int) -> list[int]:
    """Simulate at evenly spaced steps: over the whole fight, or as much of its end as can be afforded."""
    work, first, last = _CHART_WORK * effort, 0, len(steps.marks) - 1
    dearest = 2 * work / (_FEWEST_POINTS * _FEWEST_FIGHTS)
    while (cost := gauge.cost(first, dearest)) > dearest and first < last:
        first += (3 * (last - first) + 3) // 4
    cost = (cost + gauge.cost(last, dearest)) / 2
    if cost > dearest:
        return []
    count = min(last - first + 1, _MOST_POINTS, int(work / cost / _FEWEST_FIGHTS))
    fights = min(int(work / cost / count), _MOST_FIGHTS * effort)
    grid = [last - round(n * (last - first) / max(count - 1, 1)) for n in range(count)]
    gauge.allowance = 2 * work
    return sorted(step for step in grid if gauge.play(step, range(fights)))


def _suspects(steps: Steps, gauge: Gauge, charted: list[int], sides: Sequence[str]) -> list[tuple[int, str]]:
    """Steps that may have been swings, likeliest first, each with the side that seems to have gained."""
    suspects = []
    for before, after in pairwise(charted):
        gains = {side: gauge.share(after, side) - gauge.share(before, side) for side in sides}
        if gains and gains[side := max(gains, key=gains.__getitem__)] >= _SMALLEST_SWING:
            step = max(range(after, before, -1), key=lambda step: steps.marks[step].harm)
            # A step in which nobody was hurt is more often noise.
            suspects.append((gains[side] * (1 if steps.marks[step].harm else 0.5), step, side))
    return [(step, side) for _, step, side in sorted(suspects, reverse=True)[:_MOST_SWINGS]]


def _confirmed(suspects: list[tuple[int, str]], gauge: Gauge, effort: int) -> list[tuple[int, str]]:
    """Each suspect in turn may use half of the work that is left."""
    confirmed, work = [], float(_SWING_WORK * effort)
    for number, (step, side) in enumerate(suspects, 1):
        gauge.allowance = work = work / 2
        fresh = range(number * 10**9, number * 10**9 + _MOST_FIGHTS * effort)
        if _is_swing(step, side, gauge, fresh, NOISE / len(suspects)):
            confirmed.append((step, side))
        work += max(gauge.allowance, 0)
    return confirmed


def _is_swing(step: int, side: str, gauge: Gauge, numbers: range, risk: float) -> bool:
    """Play pairs of fights from before and after a step, until it is clear whether it helped the side."""
    gained = lost = 0
    for played in range(_BATCH, len(numbers) + 1, _BATCH):
        batch = numbers[played - _BATCH : played]
        before, after = gauge.play(step - 1, batch), gauge.play(step, batch)
        if not (before and after):
            return False
        changes = [(now == side) - (was == side) for was, now in zip(before, after, strict=True)]
        gained, lost = gained + changes.count(1), lost + changes.count(-1)
        evidence = evidence_of_gain(gained, lost)
        if evidence < _HOPELESS or (evidence >= 1 / risk and played >= _FEWEST_FIGHTS):
            return evidence >= 1 / risk
    return False


def _point(step: int, steps: Steps, gauge: Gauge, sides: Sequence[str]) -> Point:
    endings, position = gauge.endings[step], gauge.position(step)
    chances = {side: chance(endings[side], endings.total()) for side in sides}
    margins = [max(each.high - each.share, each.share - each.low) for each in chances.values()]
    is_over = isinstance(position, Midfight) and position.combat.phase == "ended"
    shares = {side: each.share for side, each in chances.items()}
    return Point(
        step, steps.entry(step), steps.marks[step].round, shares, 0 if is_over else max(margins, default=0)
    )


def _swing(before: Point, after: Point, side: str, steps: Steps, seat: Seat) -> Swing | None:
    was, now, lines = before.chances[side], after.chances[side], steps.lines(after.step, seat)
    if now - was < _SMALLEST_SWING or not lines:
        return None
    rolls = tuple(dict.fromkeys(line.roll for line in lines if line.roll))
    return Swing(after.step, after.entry, after.round, side, was, now, rolls, lines)
