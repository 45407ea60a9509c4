"""Tests of whether some faces could have come from a fair die. Each gives a p-value."""

from collections import Counter
from collections.abc import Mapping
from math import ceil, comb, erfc, exp, lgamma, log, sqrt
from random import Random

Faces = Mapping[int, int]  # how often each face came up

_MOST_SUMMED_EXACTLY = 300  # rolls
_PLENTY = 20  # rolls for each face, from which the chi-squared curve can be trusted
_ENOUGH_MATCHES = 20


def high_or_low(faces: Faces, sides: int) -> float:
    """The chance of a total at least this far from the middle, either way."""
    rolls = sum(faces.values())
    pips = sum((face - 1) * count for face, count in faces.items())
    pips = min(pips, rolls * (sides - 1) - pips)
    if rolls > _MOST_SUMMED_EXACTLY:
        gap = rolls * (sides - 1) / 2 - pips - 0.5
        return min(erfc(gap / sqrt(rolls * (sides**2 - 1) / 6)), 1.0)
    # Ways to roll no more than this, by inclusion and exclusion over the dice that would overflow.
    ways = sum(
        (-1) ** k * comb(rolls, k) * comb(pips - k * sides + rolls, rolls) for k in range(pips // sides + 1)
    )
    return min(float(2 * ways / sides**rolls), 1.0)


def uneven(faces: Faces, sides: int, threshold: float) -> float:
    """The chance of faces at least this lumpy, by Pearson's measure, told finely enough for `threshold`.

    Few rolls are compared with fair ones, until enough of those match them (Besag and Clifford's test).
    """
    rolls, lumpiness = sum(faces.values()), _squares(faces)
    if rolls >= _PLENTY * sides:
        return chi_squared_tail(lumpiness * sides / rolls - rolls, sides - 1)
    chance, matches = Random(f"{sides}:{sorted(faces.items())}"), 0
    most = ceil(_ENOUGH_MATCHES / 2 / threshold)
    for tried in range(1, most + 1):
        matches += _squares(Counter(chance.choices(range(sides), k=rolls))) >= lumpiness
        if matches == _ENOUGH_MATCHES:
            return matches / tried
    return (matches + 1) / (most + 1)


def chi_squared_tail(value: float, freedom: int) -> float:
    """By its finite series, as the degrees of freedom are whole."""
    if value <= 0:
        return 1.0
    half, odd = value / 2, freedom % 2
    powers = (n + odd / 2 for n in range(freedom // 2))
    return min(odd * erfc(sqrt(half)) + sum(exp(k * log(half) - half - lgamma(k + 1)) for k in powers), 1.0)


def _squares(faces: Faces) -> int:
    return sum([count * count for count in faces.values()])
