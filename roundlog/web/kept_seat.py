"""A spare copy of a seat's token, in a cookie.

Safari deletes what a site's scripts have stored after seven days without a visit, but keeps a cookie that the
server set. The cookie authorises nothing: the page reads its token back, and sends it by hand as always.
"""

import re
from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

_LIFE = 400 * 24 * 3600  # seconds; browsers allow no more
_BEARER = re.compile(r"Bearer ([\w-]{1,100})", re.ASCII)
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def kept_seat_routes() -> list[Route]:
    """A GM's is kept apart, so that trying a player's link does not replace it."""
    cookies = {"/seat/token": "roundlog-seat", "/seat/gm": "roundlog-gm"}
    methods = ["GET", "PUT", "DELETE"]
    return [Route(path, partial(_answer, cookie), methods=methods) for path, cookie in cookies.items()]


async def _answer(cookie: str, request: Request) -> Response:
    name = f"{cookie}-{request.url.port or ''}"  # a host's ports share their cookies
    if request.method in ("GET", "HEAD"):
        return PlainTextResponse(request.cookies.get(name, ""), headers=_HEADERS)
    # Another site's page cannot send this header, so it cannot change the seat.
    bearer = _BEARER.fullmatch(request.headers.get("Authorization", ""))
    if not bearer:
        raise HTTPException(404)
    response = Response(status_code=204, headers=_HEADERS)
    keeping = request.method == "PUT"
    if keeping or request.cookies.get(name) == bearer[1]:
        response.set_cookie(
            name,
            bearer[1] if keeping else "",
            max_age=_LIFE if keeping else 0,
            path=None,  # the browser then sends it to `seat/` alone, wherever a proxy has put the pages
            secure=request.url.scheme == "https",
            httponly=True,
            samesite="strict",
        )
    return response
