"""Putting the routes together as an app."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from roundlog import Log, Refusal, web
from roundlog.names import quoted
from roundlog.server.limits import Limits
from roundlog.server.routes import OPERATIONS
from roundlog.server.service import Endpoint, Service
from roundlog.server.tracing import Tracing

_USUAL_PORTS = {"http": 80, "https": 443}


def app(
    log: Log,
    *,
    limits: Limits | None = None,
    public_url: str | None = None,
    heartbeat: float = 15.0,
    allow_origins: Iterable[str] = (),
    workers: int | None = 1,
) -> Starlette:
    """An ASGI app for every campaign in an open log, which it leaves for its caller to close.

    `public_url` is where players reach it, for join links; by default, wherever the GM did. `heartbeat` is
    how many seconds a stream may stay silent. Pages from `allow_origins` may call the API. A fight's
    chances are worked out by so many `workers`, as in `roundlog.odds`. It needs no lifespan events, so it
    can be mounted.
    """
    service = Service(log, limits or Limits(), public_url and checked_url(public_url), heartbeat, workers)
    endpoints = {
        path: Endpoint(service, [each for each in OPERATIONS if each.path == path])
        for path in dict.fromkeys(operation.path for operation in OPERATIONS)
    }
    built = Starlette(
        routes=[*(Route(path, at, methods=at.by_method) for path, at in endpoints.items()), *web.routes()],
        middleware=[*_cors(allow_origins), Middleware(Tracing)],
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


def checked_origin(url: str) -> str:
    """As a browser writes it in `Origin`, which is compared letter for letter."""
    if url == "*":
        return url
    try:
        parts = urlsplit(url)
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not (host and parts.scheme) or "*" in host:
        hint = "Give one such as https://vtt.example.org or http://localhost:5173, or * for any."
        raise Refusal("bad_usage", f"{quoted(url)} is not an origin.", hint)
    origin = f"{parts.scheme}://[{host}]" if ":" in host else f"{parts.scheme}://{host}"
    origin += "" if port in (None, _USUAL_PORTS.get(parts.scheme)) else f":{port}"
    if parts.path.strip("/") or parts.query or parts.fragment:
        message = f"{quoted(url)} is one page, and a browser can only let in a whole site."
        raise Refusal("bad_usage", message, f"Give {origin} if you trust all of it.")
    return origin


def _cors(urls: Iterable[str]) -> list[Middleware]:
    """It goes outermost, so that a page can read refusals too."""
    origins = list(map(checked_origin, [urls] if isinstance(urls, str) else urls))
    cors = Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods={each.method for each in OPERATIONS},
        allow_headers=["*"],  # tokens are sent by hand, never as cookies, so no header lends any authority
        allow_private_network=True,
        expose_headers=["Content-Disposition", "Preference-Applied", "Retry-After", "X-Request-Id"],
    )
    return [cors] if origins else []


async def _leave_to_tracing(request: Request, error: Exception) -> Response:
    raise error
