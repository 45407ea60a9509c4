"""roundlog inside a club's own site, which signs its members in and hands each a seat.

uvicorn --factory mounted_app:site --timeout-graceful-shutdown 3
"""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Mount, Route

import roundlog
import roundlog.server
from roundlog import seats

TABLE = "/table"


def site() -> Starlette:
    log = roundlog.open(os.environ.get("ROUNDLOG_LOG", "club.db"))

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        with log:
            yield

    table = roundlog.server.app(log, limits=roundlog.server.Limits(streams=10))
    return Starlette(routes=[Route("/", home), Mount(TABLE, table)], lifespan=lifespan)


async def home(request: Request) -> HTMLResponse:
    return HTMLResponse(f'<h1>The Thursday club</h1><a href="{TABLE}/">To the table</a>')


def link_for(log: roundlog.Log, member: str, fighter: str) -> str:
    """Where to send a member whom the site has signed in. Any link that they had before stops working."""
    if any(booking.name == member for booking in seats.list(log, "club")):
        issued = seats.renew(log, member, "club")
    else:
        issued = seats.add(log, member, plays=[fighter], campaign="club")
    return f"{TABLE}/#token={issued.token}"
