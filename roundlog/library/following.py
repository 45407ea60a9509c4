"""Following a fight as it is written, by this process or any other.

A follower holds no queue. When the store wakes it, it reads on from the last entry that it saw, so it can
neither miss an entry nor repeat one, and a slow one costs nobody anything.
"""

import threading
import time
from collections.abc import Callable, Generator
from typing import TypeVar

from roundlog.events.entry import entry_in
from roundlog.events.refusal import Refusal
from roundlog.replay.timeline import Frame, Timeline, check_entry

__all__: list[str] = []  # reached through `Fight.follow` and `roundlog.aio`

BATCH = 100  # entries

T = TypeVar("T")


class Tail:
    """A place in a fight, with the state there, so that each new entry is folded only once."""

    def __init__(self, timeline: Timeline, after: int) -> None:
        if after:
            check_entry(after, timeline.store.last(timeline.fight)[0])
        self.timeline = timeline
        self.moment = timeline.at(after)

    def ahead(self) -> list[Frame]:
        """Up to `BATCH` entries that are already written, without moving past them."""
        timeline, moment, frames = self.timeline, self.moment, []
        seen = moment.record.seq
        for seq, row in enumerate(timeline.store.rows(timeline.fight, seen, seen + BATCH), seen + 1):
            if row.seq != seq:
                raise timeline.damaged(seq, "is missing")
            frames.append(timeline.advance(moment, row, entry_in(row)))
            moment = frames[-1].after
        return frames

    def move_past(self, frames: list[Frame]) -> None:
        if frames:
            self.moment = frames[-1].after


def follow(tail: Tail, timeout: float | None, tell: Callable[[Frame], T]) -> Generator[T, None, None]:
    """Every entry from there on, until the log closes, the fight is erased or `timeout` runs out."""
    store, woken = tail.timeline.store, threading.Event()
    stop = store.watch(lambda _: woken.set(), tail.timeline.fight)
    try:
        deadline = _deadline(timeout)
        while True:
            woken.clear()
            if frames := tail.ahead():
                tail.move_past(frames)
                yield from map(tell, frames)
                deadline = _deadline(timeout)
            elif tail.timeline.is_erased() or not woken.wait(deadline and deadline - time.monotonic()):
                return
    except Refusal:
        if not is_gone(tail.timeline):
            raise
    finally:
        stop()


def is_gone(timeline: Timeline) -> bool:
    """Whether a refusal needs no telling. An erase between two reads can cause one of any kind."""
    try:
        return timeline.store.closed or timeline.is_erased()
    except Refusal:
        return timeline.store.closed


def _deadline(timeout: float | None) -> float | None:
    return None if timeout is None else time.monotonic() + min(timeout, threading.TIMEOUT_MAX / 2)
