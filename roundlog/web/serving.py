"""Serving the pages, which hold nothing of any fight and so need no token."""

from functools import cache
from hashlib import sha256

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from roundlog.web.assets import STATIC, policy
from roundlog.web.kept_seat import kept_seat_routes

# Not from `mimetypes`: some systems call JavaScript plain text, which a browser will not run as a module.
_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": policy(script="'self'", style="'self'", img="'self' data:", connect="'self'")
    + "; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def page_routes() -> list[BaseRoute]:
    return [Route("/", _serve), Route("/static/{name:path}", _serve), *kept_seat_routes()]


async def _serve(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if name not in _files():
        raise HTTPException(404)
    body, tag = _files()[name]
    headers = _HEADERS | {"ETag": tag}
    if tag in request.headers.get("If-None-Match", ""):  # it may be in a list, or weakened by a proxy
        return Response(status_code=304, headers=headers)
    return Response(body, headers=headers, media_type=_TYPES[name.rpartition(".")[2]])


@cache
def _files() -> dict[str, tuple[bytes, str]]:
    """Each file's bytes and ETag. A request only ever picks from these, so it cannot name a path."""
    paths = (path for path in STATIC.rglob("*") if path.suffix[1:] in _TYPES)
    bodies = {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in paths}
    return {name: (body, f'"{sha256(body).hexdigest()[:20]}"') for name, body in bodies.items()}
