"""Putting the routes together as an app."""

from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from roundlog import Log, Refusal, web
from roundlog.names import quoted
from roundlog.server.limits import Limits
from roundlog.server.routes import OPERATIONS
from roundlog.server.service import Endpoint, Service
from roundlog.server.tracing import Tracing


def app(
    log: Log, *, limits: Limits | None = None, public_url: str | None = None, heartbeat: float = 15.0
) -> Starlette:
    """An ASGI app for every campaign in an open log, which it leaves for its caller to close.

    `public_url` is where players reach it, for join links; by default, wherever the GM did. `heartbeat` is
    how many seconds a stream may stay silent. It needs no lifespan events, so it can be mounted.
    """
    service = Service(log, limits or Limits(), public_url and checked_url(public_url), heartbeat)
    endpoints = {
        path: Endpoint(service, [each for each in OPERATIONS if each.path == path])
        for path in dict.fromkeys(operation.path for operation in OPERATIONS)
    }
    built = Starlette(
        routes=[*(Route(path, at, methods=at.by_method) for path, at in endpoints.items()), *web.routes()],
        middleware=[Middleware(Tracing)],
        exception_handlers={HTTPException: _leave_to_tracing},
    )
    built.router.redirect_slashes = False
    built.state.broadcaster = service.broadcaster
    return built


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        sound = parts.scheme in ("http", "https") and parts.hostname and not (parts.query or parts.fragment)
    except ValueError:
        sound = False
    if not sound:
        hint = "Give one such as https://fights.example.org."
        raise Refusal("bad_usage", f"{quoted(url)} is not an address for the table.", hint)
    return url.rstrip("/")


async def _leave_to_tracing(request: Request, error: Exception) -> Response:
    raise error
