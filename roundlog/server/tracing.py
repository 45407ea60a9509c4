"""Around every request: its id, its log line, the headers that all answers share, and its errors."""

import logging
import secrets
import time

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from structlog.contextvars import bind_contextvars, reset_contextvars

from roundlog import Refusal
from roundlog.diagnostics import report
from roundlog.server.problems import problem

NOTES = "roundlog.notes"  # in the scope: what a request's log line is to say

_ALWAYS = ((b"x-content-type-options", b"nosniff"), (b"cache-control", b"no-store"))


class Tracing:
    """Of a request's own words it logs none, not even the path, since any of them might hold a token."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, began = secrets.token_hex(8), time.perf_counter()
        notes = scope[NOTES] = {}
        bound = bind_contextvars(request=request)

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                notes["status"], own = message["status"], message.get("headers", ())
                named = {name for name, _ in own}
                shared = [header for header in _ALWAYS if header[0] not in named]
                message["headers"] = [*own, *shared, (b"x-request-id", request.encode())]
            await send(message)

        try:
            await self._app(scope, receive, send_marked)
        except ClientDisconnect:
            pass
        except Exception as error:
            refusal = _refusal_for(error)
            notes["code"] = refusal.code
            if "status" not in notes:  # or else the answer is left cut short, which its reader can tell
                headers = error.headers if isinstance(error, HTTPException) else None
                await problem(refusal, request, headers)(scope, receive, send_marked)
            del refusal  # its traceback has this frame, and the cycle would hold on to the request's body
        finally:
            report(logging.INFO, "request", **notes, ms=round(1000 * (time.perf_counter() - began), 1))
            reset_contextvars(**bound)


def _refusal_for(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case HTTPException(status_code=405):
            return Refusal("bad_method", "This route does not take that method.", "See the Allow header.")
        case HTTPException(status_code=status) if status < 500:
            return Refusal("no_such_route", "There is nothing here.", "/openapi.json lists the routes.")
        case _:
            report(logging.ERROR, "crash", exc_info=error)
            return Refusal("server_fault", f"{type(error).__name__} was raised.", "Please report it.")
