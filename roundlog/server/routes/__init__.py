"""Every route. A handler's docstring describes it in the API."""

from functools import cache
from typing import Any, Literal

from msgspec import Struct

from roundlog import seats
from roundlog.server import openapi
from roundlog.server.calls import Visit
from roundlog.server.operations import Operations
from roundlog.server.routes import (
    campaigning,
    campaigns,
    describing,
    following,
    heroes,
    overview,
    playing,
    preparing,
    reports,
    seating,
    telling,
    witnessing,
)

OPERATIONS = Operations(
    [
        *playing.routes,
        *following.routes,
        *telling.routes,
        *describing.routes,
        *heroes.routes,
        *reports.routes,
        *seating.routes,
        *campaigns.routes,
        *overview.routes,
        *campaigning.routes,
        *preparing.routes,
        *witnessing.routes,
    ]
)


class Health(Struct, frozen=True):
    status: Literal["ok"]
    """Always `ok`."""


@OPERATIONS.add("GET", "/healthz", who="anyone")
def health(visit: Visit) -> Health:
    """Whether the server is up and its log answers."""
    seats.find(visit.log, "")
    return Health("ok")


@OPERATIONS.add("GET", "/openapi.json", who="anyone")
def description(visit: Visit) -> dict[str, Any]:
    """This description."""
    return _description() | {"servers": [{"url": visit.table_url}]}


@cache
def _description() -> dict[str, Any]:
    return openapi.describe(OPERATIONS)
