"""Where a chart seems to swing: a great blow, a steep stretch, or failing those a long slide."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import sqrt
from typing import NamedTuple

from roundlog.odds.results import Point

_MOST = 5
_SMALLEST, _GREAT, _STRETCH = 0.1, 0.2, 0.25
_BULK = 2 / 3  # of the largest gain, which is what a slide must cover


class Candidate(NamedTuple):
    before: Point
    after: Point
    side: str

    @property
    def gain(self) -> float:
        return self.after.chances[self.side] - self.before.chances[self.side]


def candidates_among(points: Sequence[Point], sides: Sequence[str], most: int) -> list[Candidate]:
    """The `most` likeliest, and then the slide, which can overlap them."""
    spans = [
        (end - start, candidate)
        for (start, before), (end, after) in combinations(enumerate(points), 2)
        for side in sides
        # Drift adds up as the root of time, so a stretch must gain more.
        if (candidate := Candidate(before, after, side)).gain >= min(_SMALLEST * sqrt(end - start), _STRETCH)
    ]
    if not spans:
        return []
    steep = apart(
        candidate for _, candidate in sorted(spans, key=lambda span: _steepness(*span), reverse=True)
    )
    bulk = _BULK * max(candidate.gain for _, candidate in spans)
    _, slide = min(
        (span for span in spans if span[1].gain >= bulk), key=lambda span: (span[0], -span[1].gain)
    )
    return steep[:most] if slide in steep[:most] else [*steep[:most], slide]


def apart(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The first few that do not overlap."""
    kept: list[Candidate] = []
    for new in candidates:
        if len(kept) == _MOST:
            break
        if all(new.after.step <= old.before.step or new.before.step >= old.after.step for old in kept):
            kept.append(new)
    return kept


def _steepness(length: int, candidate: Candidate) -> tuple[bool, float]:
    return length == 1 and candidate.gain >= _GREAT, candidate.gain / sqrt(length)
