"""Timing contestants in turn, and holding the ratios against their targets."""

import gc
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple


class Figure(NamedTuple):
    work: str
    ratio: float
    at_least: float | None = None
    at_most: float | None = None
    detail: str = ""

    def __str__(self) -> str:
        target, met = "no target", True
        if self.at_least is not None:
            target, met = f"at least {self.at_least:.3g}", self.ratio >= self.at_least
        elif self.at_most is not None:
            target, met = f"at most {self.at_most:.3g}", self.ratio <= self.at_most
        return f"{self.work:<62} {self.ratio:6.2f}  {target:<14} {'' if met else 'MISSED':<7} {self.detail}"


class Times(dict[str, list[float]]):
    """Each contestant's seconds in each heat."""

    def ratio(self, one: str, other: str) -> float:
        """How many times as long one took as the other: the median over heats."""
        return statistics.median(a / b for a, b in zip(self[one], self[other], strict=True))

    def each(self, things: int = 1) -> str:
        """Median microseconds for one of the things that a heat does."""
        return ", ".join(
            f"{name} {statistics.median(all) / things * 1e6:,.0f} µs" for name, all in self.items()
        )


def race(jobs: Mapping[str, Callable[[], object]], heats: int, *, agree: bool = False) -> Times:
    """Run every job once a heat, in shuffled order. With `agree`, all must give the same result."""
    times, order = Times({name: [] for name in jobs}), random.Random(1)
    for _ in range(heats):
        results = []
        for name in order.sample(list(jobs), len(jobs)):
            gc.collect()
            start = time.perf_counter()
            results.append(jobs[name]())
            times[name].append(time.perf_counter() - start)
        if agree and any(result != results[0] for result in results):
            raise AssertionError(f"{', '.join(jobs)} do not agree")
    return times


def peak_memory(work: Callable[[Path], None], path: Path) -> int:
    """Of a whole process that does only that, in kB."""
    program = (
        f"from {work.__module__} import Path, {work.__name__} as work; work(Path({str(path)!r}));"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)
