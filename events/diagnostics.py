"""Structured logging that stays silent, and unloaded, until the host asks for it."""

import logging
from functools import cache
from typing import Any

_logger = logging.getLogger("roundlog")
_logger.addHandler(logging.NullHandler())


def report(level: int, event: str, **fields: object) -> None:
    if _logger.isEnabledFor(level):
        _structured().log(level, event, **fields)


@cache
def _structured() -> Any:
    import structlog  # here, because importing it takes longer than most commands do

    return structlog.wrap_logger(
        _logger,
        wrapper_class=structlog.stdlib.BoundLogger,
        processors=[
            structlog.stdlib.filter_by_level,
            structlog.contextvars.merge_contextvars,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
    )
