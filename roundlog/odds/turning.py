"""Each side's chance at every blow of a fight, and the blows or stretches that swung it most.

Work is counted in simulated rolls, so that it is bounded and yet the same on every machine. Swings are
picked on one set of dice and then tested on another, so that picking the largest does not pick out noise.
"""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import pairwise, takewhile
from statistics import fmean

from msgspec.structs import replace

from roundlog.events.refusal import Refusal
from roundlog.library.fight import Fight
from roundlog.library.internals import seat_at, timeline_of
from roundlog.library.viewers import Viewer
from roundlog.odds.inference import NOISE, Z, holm, sign_test
from roundlog.odds.playouts import Link, Pairs, Playouts
from roundlog.odds.positions import Positions
from roundlog.odds.results import Point, Swing, TurningPoints
from roundlog.odds.smoothing import Measured, smoothed
from roundlog.odds.swings import apart, candidates_among
from roundlog.odds.trial import check_count
from roundlog.odds.workers import MOST_WORKERS, shared_out
from roundlog.projections.combat import Combat
from roundlog.projections.sight import Sight

MOST_EFFORT = 1000
FIGHTS = 2000  # it takes as long as this many simulated fights, unless told otherwise
REPLAY_SECONDS = 20  # the longest that a replay waits for its chart

_MOST_FIGHTS = 1_000_000
_CHARTING, _TESTING = 0.54, 0.17  # shares of that time; the rest is left for reading the log and measuring
_MEASURING = 0.2  # the most of its `seconds` that may go on finding what a playout costs
_LONGEST_FIGHT = 150  # in rolls; a longer one gets no more time than this
_RATION = 2  # the rolls that one playout may take, for each fight's worth of time
_CROWD = 100  # with this many fighters, a roll takes about twice the work
_FEWEST_PAIRS, _FEWEST_TO_TEST, _MOST_LINKS = 8, 30, 200
_SHARPENS_EVERY = 0.25  # seconds

_RUNNING = "Chances depend on every sheet, so players see them once the fight is over."
_COARSE = "The fight is long, so the chances are worked out at {} of its {:,} blows."
_HURRIED = "Time ran out, so the margins are wider than usual and a swing may have been missed."
_JUDGED = "Playouts that ran very long were decided by the HP left, which widens the margins."


def turning_points(
    fight: Fight,
    viewer: Viewer = None,
    *,
    effort: int = 1,
    fights: int | None = None,
    workers: int | None = 1,
    progress: Callable[[TurningPoints], object] | None = None,
    seconds: float = math.inf,
) -> TurningPoints:
    """The chances after each blow in play, if the tactics took over.

    It takes about as long as simulating `effort` times `fights` fights. `progress` is given the chart as it
    sharpens. The result is the same on any number of `workers`, where None is every core, unless it has to
    stop short after so many `seconds`, which its `note` then says.
    """
    began = time.perf_counter()
    fights = FIGHTS if fights is None else fights
    check_count("effort", effort, MOST_EFFORT)
    check_count("number of fights", fights, _MOST_FIGHTS)
    check_count("number of workers", 1 if workers is None else workers, MOST_WORKERS)
    if not seconds > 0:
        raise Refusal("bad_usage", "The seconds must be more than 0.", "Leave them out for no limit.")
    timeline, seat = timeline_of(fight), seat_at(fight, viewer)
    last = timeline.store.last(fight.id)[0]
    combat = timeline.at(last).combat
    sight = Sight(seat, combat)
    sides = tuple(dict.fromkeys(each.side for each in combat.fighters.values() if sight.knows(each.id)))
    if not sight.sees_all and combat.phase != "ended":
        # Even when nothing is hidden: or the chart's absence would itself give a hidden fighter away.
        return TurningPoints(fight.id, sides, (), (), _RUNNING)
    positions, due = Positions(timeline, last, seat), 0.0
    chart = _Chart(fight.id, positions, combat, sides, effort * fights, seconds)
    with closing(chart.sharpen(workers, began + seconds * _CHARTING / (_CHARTING + _TESTING))) as sharpening:
        for done in sharpening:
            if progress and (now := time.perf_counter()) >= due:
                progress(replace(chart.so_far(), done=round(min(max(done, (now - began) / seconds), 1), 2)))
                due = time.perf_counter() + _SHARPENS_EVERY
    swings = chart.swings(workers, began + seconds)
    return replace(chart.so_far(), swings=swings, settled=True)


class _Chart:
    """The blows that are charted, and the pairs of playouts that link each to the next.

    It is worked out on all the blows, so that everyone gets the same numbers for those that they saw.
    """

    def __init__(
        self,
        fight: str,
        positions: Positions,
        end: Combat,
        sides: tuple[str, ...],
        fights: int,
        seconds: float,
    ) -> None:
        self._fight, self._positions, self._sides, self._end = fight, positions, sides, end
        self._crowding = 1 + len(end.fighters) / _CROWD
        self._ration = int((_LONGEST_FIGHT + _RATION * fights) / self._crowding)
        self._places = [place for place in range(len(positions.blows)) if not positions.repeats(place)]
        self._is_hurried = False
        whole, self._cost, pace = self._costs(min(1 + fights // 400, 6), _MEASURING * seconds)
        self._work = fights * min(whole, _LONGEST_FIGHT / self._crowding)
        if self._is_hurried:  # so that even one pair on every link does not outlast its time
            self._work = min(self._work, pace * seconds)
        pairs = int(_CHARTING * self._work / (2 * self._cost))
        fewest = min(_FEWEST_PAIRS, 1 + fights // 250)
        self._grid = _spread(self._places, 1 + min(max(pairs // fewest, 2), _MOST_LINKS))
        self._links: list[Link] = list(pairwise(self._grid)) or [(0, 0)]
        self._planned = max(pairs // len(self._links), fewest)
        self._pairs, self._judged = [Pairs() for _ in self._links], Counter[int]()

    def sharpen(self, workers: int | None, deadline: float) -> Generator[float, None, None]:
        """It gives the share of all the work that is done, the testing of swings included."""
        with closing(self._play(self._links, 1, self._planned, workers, self._pairs, deadline)) as parts:
            for played, judged in enumerate(parts, 1):
                self._judged.update(judged)
                yield played / self._planned * _CHARTING / (_CHARTING + _TESTING)

    def so_far(self) -> TurningPoints:
        seen = self._positions.seen
        notes = [
            len(self._grid) < len(self._places) and _COARSE.format(len(seen.keys() & self._grid), len(seen)),
            self._judged and _JUDGED,
            self._is_hurried and _HURRIED,
        ]
        note = " ".join(each for each in notes if each)
        points = [
            replace(point, step=its[0], blow=its[1].id)
            for point in self._points()
            if (its := seen.get(point.step))
        ]
        return TurningPoints(self._fight, self._sides, tuple(points), (), note, settled=False)

    def swings(self, workers: int | None, deadline: float) -> tuple[Swing, ...]:
        """Those of the likeliest few that fresh dice bear out."""
        charted = [point for point in self._points() if point.step in self._grid]
        affordable = int(_TESTING * self._work / (2 * self._cost))
        candidates = candidates_among(charted, self._sides, most=max(affordable // _FEWEST_TO_TEST, 1))
        if not candidates:
            return ()
        links = [(before.step, after.step) for before, after, _ in candidates]
        count = max(affordable // len(links), 1)
        fresh = [Pairs() for _ in links]
        for _ in self._play(links, 2, count, workers, fresh, deadline):
            pass
        tests = [_measured(pairs, side) for pairs, (*_, side) in zip(fresh, candidates, strict=True)]
        risks = holm([sign_test(each.gained, each.lost) for each in tests])
        borne_out = [each for each, risk in zip(candidates, risks, strict=True) if risk <= NOISE]
        swings = filter(None, [self._swing(*each) for each in apart(borne_out)])
        return tuple(sorted(swings, key=lambda swing: swing.before - swing.after))

    def _costs(self, count: int, seconds: float) -> tuple[float, float, float]:
        """The work of a whole fight, that of the average playout, and how much is done in a second."""
        playouts = self._playouts(places := _spread(self._places, 7))
        seeds = {place: range(count * place, count * (place + 1)) for place in places} | {0: range(6 * count)}
        works, began = defaultdict[int, list[int]](list), time.perf_counter()
        for _, place, seed in sorted((n, p, seed) for p in places for n, seed in enumerate(seeds[p])):
            works[place] += [each.work for each in playouts.play(place, [seed])]
            if time.perf_counter() - began > seconds:
                self._is_hurried = True
                break
        costs, spent = list(map(fmean, works.values())), max(time.perf_counter() - began, _SHARPENS_EVERY)
        return max(costs[0], fmean(costs)), fmean(costs), sum(map(sum, works.values())) / spent

    def _playouts(self, places: Iterable[int]) -> Playouts:
        positions = {place: self._positions.position(place) for place in sorted(set(places))}
        return Playouts(positions, self._end.round, self._ration)

    def _play(
        self,
        links: Sequence[Link],
        batch: int,
        count: int,
        workers: int | None,
        totals: list[Pairs],
        deadline: float,
    ) -> Generator[list[int], None, None]:
        """Add to the `totals`, and tell which playouts were judged."""
        job = partial(self._playouts(place for link in links for place in link).paired, links, batch)
        with closing(shared_out(job, range(count), workers)) as parts:
            for played, part in enumerate(parts, 1):
                for total, pairs in zip(totals, part.pairs, strict=True):
                    total.update(pairs)
                yield part.judged
                if played < count and time.perf_counter() > deadline:
                    self._is_hurried = True
                    return

    def _points(self) -> Iterator[Point]:
        blows, is_over = self._positions.blows, self._end.phase == "ended"
        # A blow that changes nobody moves the chances less.
        weights = [
            sum(4 if blow.changes else 1 for blow in blows[a + 1 : b + 1]) or 1 for a, b in self._links
        ]
        shares = [weight / sum(weights) for weight in weights]
        if is_over and any(blow.kind == "gm" for blow in blows[self._links[-1][0] + 1 :]):
            shares[-1] = math.inf  # a truce or a surrender says nothing of the chances before it
        curves = {
            side: smoothed(list(map(_measured, self._pairs, [side] * len(shares), shares)), is_over=is_over)
            for side in self._sides
        }
        for n, place in enumerate(self._grid):
            total = max(sum(curve[n].chance for curve in curves.values()), 1)
            chances = {side: round(curve[n].chance / total, 3) for side, curve in curves.items()}
            played = sum(pairs.total() for pairs in self._pairs[max(n - 1, 0) : n + 1])
            error = max((curve[n].error for curve in curves.values()), default=0)
            margin = round(min(Z * error + self._judged[place] / played / 2, 1), 3)
            for step in self._standing(place):
                yield Point(step, self._positions.entry(step), blows[step].round, chances, margin)

    def _standing(self, place: int) -> list[int]:
        """The blows for which a place's chances stand."""
        return [place, *takewhile(self._positions.repeats, range(place + 1, len(self._positions.blows)))]

    def _swing(self, before: Point, after: Point, side: str) -> Swing | None:
        """It runs on through blows that followed of themselves, to the last that changed anyone."""
        first, every = next(place for place in self._places if place > before.step), self._positions.blows
        last = max(
            place for place in self._standing(after.step) if place == after.step or every[place].changes
        )
        seen = [
            self._positions.seen[place] for place in range(first, last + 1) if place in self._positions.seen
        ]
        if not seen:
            return None
        (step, final), blows = seen[-1], [blow for _, blow in seen]
        rolls = tuple([roll for blow in blows for roll in blow.rolls])
        was, now, lines = before.chances[side], after.chances[side], tuple([blow.line for blow in blows])
        return Swing(step, after.entry, final.round, side, was, now, rolls, lines, final.id)


def _spread(places: Sequence[int], most: int) -> list[int]:
    """Evenly, from the first to the last."""
    return sorted({places[round(n * (len(places) - 1) / (most - 1))] for n in range(most)})


def _measured(pairs: Pairs, side: str, weight: float = 0) -> Measured:
    won = Counter[tuple[bool, bool]]()
    for (before, after), count in pairs.items():
        won[before == side, after == side] += count
    return Measured(pairs.total(), won[True, True], won[True, False], won[False, True], weight)
