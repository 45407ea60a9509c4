"""How much one seat may ask of one server."""

import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from roundlog import Refusal, limits


class Limits(Struct, frozen=True, kw_only=True):
    """Each is for one seat on one server. A report is an answer that reads whole fights, such as `verify`.

    Requests with no valid token have no seat, and are counted by the address that they come from.
    """

    body_bytes: int = limits.REQUEST_BYTES  # and five times as many in a party or bestiary file
    commands_per_second: int = 500  # and twice as many in a burst
    streams: int = 200
    reports: int = 8
    tokenless_per_second: int = 50  # and ten times as many in a burst

    def __post_init__(self) -> None:
        for name in self.__struct_fields__:
            if getattr(self, name) < 1:
                raise Refusal("bad_usage", f"The limit on {name} is less than 1.", "Give 1 or more.")


FILE_ALLOWANCE = limits.SHEETS_BYTES // limits.REQUEST_BYTES


def too_large(most: int) -> Refusal:
    return Refusal("too_large", f"The request is past the limit of {most:,} bytes.", "Send less.")


def too_many_streams(most: int) -> Refusal:
    message = f"This seat is at the limit of {most:,} open streams."
    return Refusal("too_many_streams", message, "Close one, or use another seat.")


def too_many_reports(most: int) -> Refusal:
    message = f"This seat is at the limit of {most:,} reports in the making."
    return Refusal("too_many_reports", message, "Wait for one to finish.")


def too_many_commands(most: int) -> Refusal:
    message = f"This seat is past the limit of {most:,} commands a second."
    return Refusal("too_fast", message, "Wait a second, and send it again with the same id.")


def too_many_tokenless(most: int) -> Refusal:
    message = f"This address is past the limit of {most:,} requests a second with no valid token."
    return Refusal("too_fast", message, "Wait a second, or send a seat's token.")


class Pace:
    """Lets each key through so many times a second, with some seconds' worth in hand."""

    def __init__(
        self,
        per_second: int,
        refusal: Callable[[int], Refusal] = too_many_commands,
        in_hand: float = 2.0,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._per_second = per_second
        self._refusal = refusal
        self._in_hand = in_hand
        self._clock = clock
        self._lock = threading.Lock()
        self._paid_until: OrderedDict[str, float] = OrderedDict()

    def spend(self, key: str) -> None:
        with self._lock:
            now, paid = self._clock(), self._paid_until
            while paid and next(iter(paid.values())) <= now:  # there is no end of addresses
                paid.popitem(last=False)
            until = max(paid.get(key, now), now) + 1 / self._per_second
            if until - now > self._in_hand + 1e-6:
                raise self._refusal(self._per_second)
            paid[key] = until
            paid.move_to_end(key)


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
