"""A progress bar, for a terminal alone."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from roundlog.odds import TurningPoints

_PATIENCE = 0.5  # seconds; a shorter job is done before a bar could be read


@contextmanager
def progress_bar(label: str, *, long: int | None = None) -> Iterator[Callable[[int, int], None] | None]:
    """Gives a function to call with how much is done, and of how much. The bar is gone afterwards.

    It appears once the job has taken a while, or at once if the total is `long`.
    """
    if not sys.stderr.isatty():
        yield None
        return
    bar: Any = None
    due = time.monotonic() + _PATIENCE
    with ExitStack() as stack:

        def show(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and (time.monotonic() >= due or (long and total >= long)):
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                stack.enter_context(bar).add_task(label, total=total)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=done)

        yield show


@contextmanager
def chart_progress() -> Iterator[Callable[["TurningPoints"], None] | None]:
    """As `progress_bar`, for a chart of the odds as it sharpens."""
    with progress_bar("Working out the odds") as show:
        yield show and (lambda chart: show(round(100 * chart.done), 100))
