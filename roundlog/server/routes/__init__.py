"""Every route. A handler runs in a worker's thread, and its docstring describes it in the API."""

from functools import cache
from typing import Any, Literal

from msgspec import Struct

from roundlog import Log, seats
from roundlog.server import openapi
from roundlog.server.operations import Operations
from roundlog.server.routes import playing, reporting, table

OPERATIONS = Operations([*playing.routes, *reporting.routes, *table.routes])


class Health(Struct, frozen=True):
    status: Literal["ok"]


@OPERATIONS.add("GET", "/healthz", who="anyone")
def health(log: Log) -> Health:
    """Whether the server is up and its log answers."""
    seats.find(log, "")
    return Health("ok")


@OPERATIONS.add("GET", "/openapi.json", who="anyone")
def description(log: Log) -> dict[str, Any]:
    """This description."""
    return _description()


@cache
def _description() -> dict[str, Any]:
    return openapi.describe(OPERATIONS)
