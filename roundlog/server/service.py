"""From a request to its answer: the seat, the limits, one hop to a thread, and the encoding."""

from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from urllib.parse import quote

import msgspec
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from roundlog import Log, Refusal, seats
from roundlog.server import limits
from roundlog.server.broadcasting import Broadcaster
from roundlog.server.calls import Call, Download, Feed
from roundlog.server.operations import Operation
from roundlog.server.streams import Stream
from roundlog.server.tracing import NOTES
from roundlog.server.workers import Workers

_PIECES_A_HOP = 200


class Service:
    """What one app's requests share."""

    def __init__(self, log: Log, most: limits.Limits, public_url: str | None, heartbeat: float) -> None:
        self._log = log
        self._public_url = public_url
        self._body_bytes = most.body_bytes
        self._pace = limits.Pace(most.commands_per_second)
        self._reports = limits.Quota(most.reports, limits.too_many_reports)
        self._streams = limits.Quota(most.streams, limits.too_many_streams)
        # Apart, so that writers who wait for a lock hold up no reader, and long reports hold up no play.
        self._readers = Workers(8, "read")
        self._writers = Workers(8, "write")
        self._reporters = Workers(2, "report")
        self.broadcaster = Broadcaster(log, self._readers, heartbeat)

    async def serve(self, operation: Operation, request: Request, send: Send) -> None:
        request.scope[NOTES]["route"] = f"{operation.method} {operation.path}"
        with ExitStack() as until_sent:
            answer = await self._respond(operation, request, until_sent)
            await answer(request.scope, request.receive, send)

    async def _respond(self, operation: Operation, request: Request, until_sent: ExitStack) -> ASGIApp:
        if operation.who == "anyone":
            return self._encoded(operation, await self._readers.run(operation.handler, self._log))
        token = _token_in(request)
        body = await self._body(request) if operation.takes else b""
        if operation.work != "report":
            workers = self._writers if operation.work == "write" else self._readers
            return await workers.run(
                lambda: self._answer(operation, self._admit(operation, request, body, token))
            )
        call = await self._readers.run(self._admit, operation, request, body, token)
        until_sent.enter_context(self._reports.hold(call.key))
        return await self._reporters.run(self._answer, operation, call)

    async def _body(self, request: Request) -> bytes:
        declared = request.headers.get("content-length", "")
        if declared.isdecimal() and (len(declared) > 18 or int(declared) > self._body_bytes):
            raise limits.too_large(self._body_bytes)
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if len(body) > self._body_bytes:
                raise limits.too_large(self._body_bytes)
        return bytes(body)

    def _admit(self, operation: Operation, request: Request, body: bytes, token: str) -> Call:
        booking = seats.find(self._log, token)
        if booking is None:
            raise Refusal("bad_token", "That token is unknown or revoked.", "Ask the GM for a new link.")
        request.scope[NOTES].update(campaign=booking.campaign, seat=booking.name)
        call = Call(self._log, request, body, booking, seats.key_of(token), self._public_url)
        if operation.who == "gm" and booking.role != "gm":
            raise Refusal("forbidden", "Only a GM's seat can do that.", "Ask the GM.")
        if operation.work == "write":
            self._pace.spend(call.key)
        return call

    def _answer(self, operation: Operation, call: Call) -> ASGIApp:
        query = call.request.query_params if call.request.scope["query_string"] else None
        return self._encoded(
            operation, operation.handler(call, **operation.arguments(query) if query else {})
        )

    def _encoded(self, operation: Operation, answer: object) -> ASGIApp:
        match answer:
            case Feed():
                return Stream(answer, self.broadcaster, self._streams)
            case Download(name, pieces):
                saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
                first = _some(pieces)  # while a refusal can still be the answer
                return StreamingResponse(self._rest(first, pieces), 200, saved_as, operation.media_type)
            case str():
                return Response(answer, operation.status, media_type=operation.media_type)
            case _:
                return Response(
                    msgspec.json.encode(answer), operation.status, media_type=operation.media_type
                )

    async def _rest(self, some: bytes, pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
        while some:
            yield some
            some = await self._reporters.run(_some, pieces)


class Endpoint:
    """The operations at one path, as an ASGI app."""

    def __init__(self, service: Service, operations: Iterable[Operation]) -> None:
        self._service = service
        self.by_method = {operation.method: operation for operation in operations}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        operation = self.by_method["GET" if scope["method"] == "HEAD" else scope["method"]]
        await self._service.serve(operation, Request(scope, receive), send)


def _token_in(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token.strip():
        hint = "Send `Authorization: Bearer TOKEN`. `roundlog seat add` makes a token."
        raise Refusal("bad_token", "This route needs a seat's token.", hint)
    return token.strip()


def _some(pieces: Iterator[bytes]) -> bytes:
    return b"".join(islice(pieces, _PIECES_A_HOP))
