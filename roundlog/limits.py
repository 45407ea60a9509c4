"""The sizes past which input is refused, for a client that checks before it sends."""

from roundlog.events.limits import (
    AUTO_ROUNDS,
    FIGHTERS,
    FILE_BYTES,
    LINE_LENGTH,
    NAME_LENGTH,
    OPEN_REQUESTS,
    REQUEST_BYTES,
    RULING_REACH,
    SHEETS_BYTES,
    over_limit,
)

__all__ = [
    "AUTO_ROUNDS",
    "FIGHTERS",
    "FILE_BYTES",
    "LINE_LENGTH",
    "NAME_LENGTH",
    "OPEN_REQUESTS",
    "REQUEST_BYTES",
    "RULING_REACH",
    "SHEETS_BYTES",
    "over_limit",
]
