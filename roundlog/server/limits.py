"""How much one seat may ask of one server."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from roundlog import Refusal, limits


class Limits(Struct, frozen=True, kw_only=True):
    """Each is for one seat on one server. A report is an answer that reads whole fights, such as `verify`."""

    body_bytes: int = limits.REQUEST_BYTES
    commands_per_second: int = 500  # and twice as many in a burst
    streams: int = 200
    reports: int = 8

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            if getattr(self, name) < 1:
                raise Refusal("bad_usage", f"The limit on {name} is less than 1.", "Give 1 or more.")


class Pace:
    """Lets each key through so many times a second, with two seconds' worth in hand."""

    _IN_HAND = 2.0

    def __init__(self, per_second: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_second = per_second
        self._clock = clock
        self._lock = threading.Lock()
        self._paid_until: dict[str, float] = {}

    def spend(self, key: str) -> None:
        with self._lock:
            now = self._clock()
            until = max(self._paid_until.get(key, now), now) + 1 / self._per_second
            if until - now > self._IN_HAND + 1e-6:
                raise Refusal(
                    "too_fast",
                    f"This seat is past the limit of {self._per_second:,} commands a second.",
                    "Wait a second, and send it again with the same id.",
                )
            self._paid_until[key] = until


class Quota:
    """Lets each key hold so many of something at once. It belongs to the event loop's thread."""

    def __init__(self, most: int, refusal: Callable[[int], Refusal]) -> None:
        self._most = most
        self._refusal = refusal
        self._held: Counter[str] = Counter()

    @contextmanager
    def hold(self, key: str) -> Iterator[None]:
        if self._held[key] >= self._most:
            raise self._refusal(self._most)
        self._held[key] += 1
        try:
            yield
        finally:
            self._held[key] -= 1
            if not self._held[key]:
                del self._held[key]


def too_large(most: int) -> Refusal:
    return Refusal("too_large", f"The request is past the limit of {most:,} bytes.", "Send less.")


def too_many_streams(most: int) -> Refusal:
    message = f"This seat is at the limit of {most:,} open streams."
    return Refusal("too_many_streams", message, "Close one, or use another seat.")


def too_many_reports(most: int) -> Refusal:
    message = f"This seat is at the limit of {most:,} reports in the making."
    return Refusal("too_many_reports", message, "Wait for one to finish.")
