"""Intervals and tests for counts of simulated fights."""

from collections.abc import Sequence
from math import exp, lgamma, log, sqrt
from statistics import NormalDist

from roundlog.odds.results import Chance

NOISE = 0.05  # how often chance alone may pass for a finding
Z = NormalDist().inv_cdf(1 - NOISE / 2)


def chance(count: int, total: int) -> Chance:
    """With Wilson's interval, which stays honest near 0 and 1."""
    middle = (count + Z**2 / 2) / (total + Z**2)
    margin = Z * sqrt(count * (total - count) / total + Z**2 / 4) / (total + Z**2)
    return Chance(
        count, count / total, middle - margin if count else 0.0, middle + margin if count < total else 1.0
    )


def paired_interval(gained: int, lost: int, pairs: int) -> tuple[float, float]:
    """For a difference between two chances on the same dice, by Agresti and Min's adjustment."""
    total = pairs + 2
    middle = (gained - lost) / total
    margin = Z * sqrt(gained + lost + 1 - (gained - lost) ** 2 / total) / total
    return max(middle - margin, -1.0), min(middle + margin, 1.0)


def sign_test(gained: int, lost: int) -> float:
    """The chance of gaining this many of the pairs that differ, or more, if neither way is favoured."""
    pairs = gained + lost
    every = lgamma(pairs + 1) - pairs * log(2)
    return min(sum(exp(every - lgamma(k + 1) - lgamma(pairs - k + 1)) for k in range(gained, pairs + 1)), 1.0)


def mcnemar(gained: int, lost: int) -> float:
    """The exact two-sided test for paired outcomes."""
    return min(2 * sign_test(max(gained, lost), min(gained, lost)), 1.0)


def holm(ps: Sequence[float]) -> list[float]:
    """Each p-value corrected for all the others, however they depend on one another."""
    corrected, floor = [1.0] * len(ps), 0.0
    for rank, place in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        corrected[place] = floor = max(floor, min((len(ps) - rank) * ps[place], 1.0))
    return corrected
