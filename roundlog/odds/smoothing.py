"""One side's chance at every point, from pairs of playouts between each point and the next.

A point's own playouts are few. But the pairs measure how far it lies from its neighbours, and a chance is a
martingale, which seldom moves far in one blow. Least squares weighs all three, as a Kalman smoother does.
"""

from collections.abc import Sequence
from math import sqrt
from typing import NamedTuple

_CERTAIN = 1e-9  # the variance of a fight that is over
_MOST_ALIKE = 0.9  # a few pairs that all agree do not show that they always will


class Measured(NamedTuple):
    """Pairs of playouts from a point and the next: how many the side won from both, or from just one."""

    pairs: int
    both: int
    lost: int
    gained: int
    weight: float  # its share of all that happened in the fight, or infinite to let it jump freely

    @property
    def change(self) -> float:
        """Drawn a little towards none, so that a few pairs which agree do not pass for certainty."""
        return (self.gained - self.lost) / (self.pairs + 2)

    @property
    def scatter(self) -> float:
        """The variance of one pair's difference."""
        return (self.gained + self.lost + 0.5) / (self.pairs + 2) - self.change**2


class Estimate(NamedTuple):
    chance: float
    error: float  # the standard one


def smoothed(links: Sequence[Measured], *, is_over: bool) -> list[Estimate]:
    """One more than there are links. Noise depends on the chances, so a first fit weighs the second."""
    variances = [0.25] * (len(links) + 1)
    for _ in range(2):
        if is_over:
            variances[-1] = _CERTAIN
        estimates = _fitted(links, variances)
        hedge = 1 / (links[0].pairs + 1)  # since a side that has always won may yet lose
        hedged = [(chance + hedge) / (1 + 2 * hedge) for chance, _ in estimates]
        variances = [chance * (1 - chance) for chance in hedged]
    return estimates


def _fitted(links: Sequence[Measured], variances: Sequence[float]) -> list[Estimate]:
    diagonal, right, beside = [0.0] * len(variances), [0.0] * len(variances), []
    for n, link in enumerate(links):
        was, now = (link.both + link.lost) / link.pairs, (link.both + link.gained) / link.pairs
        one, other = variances[n : n + 2]
        alike = min(max((one + other - link.scatter) / (2 * sqrt(one * other)), 0), _MOST_ALIKE)
        alike *= other > _CERTAIN
        trust = link.pairs / (1 - alike**2)
        shared = -trust * alike / sqrt(one * other)
        # The squares of a martingale's moves add up to its variance. One that is plainly large is let be.
        plain = max(link.change**2 - 2 * link.scatter / link.pairs, 0)
        stiffness = 1 / (2 * max(one, other) * link.weight + plain)
        diagonal[n] += trust / one + stiffness
        diagonal[n + 1] += trust / other + stiffness
        beside.append(shared - stiffness)
        right[n] += trust / one * was + shared * now
        right[n + 1] += trust / other * now + shared * was
    return _solved(diagonal, beside, right)


def _solved(diagonal: list[float], beside: list[float], right: list[float]) -> list[Estimate]:
    """A symmetric tridiagonal system, with the diagonal of its inverse for the errors."""
    for n, off in enumerate(beside):
        right[n + 1] -= off / diagonal[n] * right[n]
        diagonal[n + 1] -= off**2 / diagonal[n]
    chance, variance, estimates = 0.0, 0.0, []
    for pivot, off, value in reversed(list(zip(diagonal, [*beside, 0.0], right, strict=True))):
        chance, variance = (value - off * chance) / pivot, 1 / pivot + (off / pivot) ** 2 * variance
        estimates.append(Estimate(min(max(chance, 0), 1), sqrt(variance)))
    return estimates[::-1]
