"""Diagnostics on standard error, for a command line that was asked for them."""

import logging
import sys

# What the server and the bot run on. Left alone, their warnings would be bare text among the records.
_BENEATH = ("asyncio", "discord", "psycopg", "uvicorn")


def show_diagnostics(level: int = logging.INFO, *, as_json: bool = False) -> None:
    """Print the library's structured records, one a line. Calling it again replaces the last call."""
    import structlog  # here, because importing it takes longer than most commands do

    render = (
        structlog.processors.JSONRenderer()
        if as_json
        else structlog.processors.KeyValueRenderer(key_order=["timestamp", "level", "event"])
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.name = __name__
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processors=[
                structlog.stdlib.add_log_level,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.processors.format_exc_info,
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                render,
            ]
        )
    )
    for name, least in {"roundlog": level, **dict.fromkeys(_BENEATH, max(level, logging.WARNING))}.items():
        logger = logging.getLogger(name)
        logger.handlers = [*(other for other in logger.handlers if other.name != __name__), handler]
        logger.setLevel(least)
