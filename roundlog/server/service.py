"""From a request to its answer: the seat, the limits, one hop to a thread, and the encoding."""

import re
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import ExitStack
from inspect import iscoroutinefunction
from urllib.parse import quote

import msgspec
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from roundlog import Log, Refusal, hosting, seats
from roundlog.server import limits
from roundlog.server.broadcasting import Broadcaster
from roundlog.server.calls import Admitted, Call, Download, HostCall, Visit
from roundlog.server.committing import Committer
from roundlog.server.operations import JSON, Operation, Receipt
from roundlog.server.report_workers import ReportWorkers
from roundlog.server.streams import Feed, Stream
from roundlog.server.tracing import NOTES
from roundlog.server.workers import Workers

_BYTES_A_HOP = 250_000
_MINIMAL = re.compile(r'(^|,)\s*return\s*=\s*"?minimal\b', re.IGNORECASE)  # as RFC 7240 writes it
_MINIMAL_APPLIED = {"Preference-Applied": "return=minimal"}


class Service:
    """What one app's requests share."""

    def __init__(
        self, log: Log, most: limits.Limits, public_url: str | None, heartbeat: float, workers: int | None
    ) -> None:
        self._log = log
        self._public_url = public_url
        self._body_bytes = most.body_bytes
        self._pace = limits.Pace(most.commands_per_second)
        self._tokenless = limits.Pace(most.tokenless_per_second, limits.too_many_tokenless, in_hand=10)
        self._in_the_making = limits.Quota(most.reports, limits.too_many_reports)
        self._streams = limits.Quota(most.streams, limits.too_many_streams)
        # Apart, so that writers who wait for a lock hold up no reader, and long reports hold up no play.
        self._readers = Workers(8, "read")
        self._writers = Workers(8, "write")
        self._committer = Committer(log, self._writers)
        self._reports = ReportWorkers(workers)
        self.broadcaster = Broadcaster(log, self._readers, heartbeat)

    async def serve(self, operation: Operation, request: Request, send: Send) -> None:
        request.scope[NOTES]["route"] = f"{operation.method} {operation.path}"
        with ExitStack() as until_sent:
            answer = await self._respond(operation, request, until_sent)
            await answer(request.scope, request.receive, send)

    async def _respond(self, operation: Operation, request: Request, until_sent: ExitStack) -> ASGIApp:
        visit, token = Visit(self._log, self._reports, request, self._public_url), _token_in(request)
        if operation.who == "anyone":
            return await self._readers.run(self._answer_anyone, operation, visit, token)
        if not token:
            self._count_tokenless(request)
            needed = "the host's key" if operation.who == "host" else "a seat's token"
            raise Refusal("bad_token", f"This route needs {needed}.", "Send `Authorization: Bearer TOKEN`.")
        body = await self._body(request, operation) if operation.takes else b""
        if (minimal := operation.minimal) and any(map(_MINIMAL.search, request.headers.getlist("prefer"))):
            entry = await self._committer.send(lambda: minimal(self._admit(operation, visit, body, token)))
            return Response(msgspec.json.encode(Receipt(entry)), 200, _MINIMAL_APPLIED, JSON)
        if operation.work != "report":
            workers = self._writers if operation.work == "write" else self._readers
            return await workers.run(
                lambda: self._answer(operation, self._admit(operation, visit, body, token))
            )
        call = await self._readers.run(self._admit_seat, operation, visit, body, token)
        until_sent.enter_context(self._in_the_making.hold(call.key))
        if not iscoroutinefunction(operation.handler):
            return await self._reports.read(call.campaign, lambda: self._answer(operation, call))
        await self._readers.run(lambda: "id" in request.path_params and call.fight)  # found off the loop
        answer = await operation.handler(call, **operation.arguments(request.query_params))
        return await self._reports.read(call.campaign, lambda: self._encoded(operation, answer, call))

    async def _body(self, request: Request, operation: Operation) -> bytes:
        most = self._body_bytes * (limits.FILE_ALLOWANCE if operation.takes_sheets else 1)
        declared = request.headers.get("content-length", "")
        if declared.isdecimal() and (len(declared) > 18 or int(declared) > most):
            raise limits.too_large(most)
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if len(body) > most:
                raise limits.too_large(most)
        return bytes(body)

    def _count_tokenless(self, request: Request) -> None:
        """A valid token is never held to this, since a whole table may share one address."""
        self._tokenless.spend(request.client.host if request.client else "")

    def _admit(self, operation: Operation, visit: Visit, body: bytes, token: str) -> Admitted:
        admit = self._admit_host if operation.who == "host" else self._admit_seat
        call = admit(operation, visit, body, token)
        if operation.work == "write":
            self._pace.spend(call.key)
        return call

    def _admit_seat(self, operation: Operation, visit: Visit, body: bytes, token: str) -> Call:
        booking, key = seats.find(self._log, token), seats.key_of(token)
        if booking is None and hosting.holds_key(self._log, key):
            raise Refusal("forbidden", "The host's key reads no campaign.", "Send a seat's token.")
        if booking is None:
            self._count_tokenless(visit.request)
            raise Refusal("bad_token", "That token is unknown or revoked.", "Ask the GM for a new link.")
        visit.request.scope[NOTES].update(campaign=booking.campaign, seat=booking.name)
        if operation.who == "gm" and booking.role != "gm":
            raise Refusal("forbidden", "Only a GM's seat can do that.", "Ask the GM.")
        return Call(visit, body, booking, key)

    def _admit_host(self, operation: Operation, visit: Visit, body: bytes, token: str) -> HostCall:
        if hosting.holds_key(self._log, key := seats.key_of(token)):
            return HostCall(visit, body, key)
        if seats.find(self._log, token):
            raise Refusal("forbidden", "Only the host can do that.", "Send the host's key.")
        self._count_tokenless(visit.request)
        raise Refusal("bad_token", "That is not the host's key.", "The host makes one at a terminal.")

    def _answer_anyone(self, operation: Operation, visit: Visit, token: str) -> ASGIApp:
        if not (token and seats.find(self._log, token)):
            self._count_tokenless(visit.request)
        return Response(msgspec.json.encode(operation.handler(visit)), media_type=operation.media_type)

    def _answer(self, operation: Operation, call: Admitted) -> ASGIApp:
        request = call.request
        has_query = request.scope["query_string"] or operation.required
        query = operation.arguments(request.query_params) if has_query else {}
        if not (operation.receipt and (id := call.idempotency_key)):
            return self._encoded(operation, operation.handler(call, **query), call)

        def work() -> tuple[str, bytes]:
            answer = msgspec.json.encode(operation.handler(call, **query))
            return call.campaign, answer

        asked = msgspec.json.encode([operation.method, operation.path, request.path_params, query, call.body])
        answer = hosting.once(self._log, _token_in(request), id, asked, work)
        return Response(answer, operation.status, media_type=JSON)

    def _encoded(self, operation: Operation, answer: object, call: Admitted) -> ASGIApp:
        match answer:
            case Feed():
                return Stream(answer, self.broadcaster, self._streams)
            case Download(name, pieces):
                saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
                first = _some(pieces)  # while a refusal can still be the answer
                rest = self._rest(first, pieces, call.campaign)
                return StreamingResponse(rest, 200, saved_as, operation.media_type)
            case _:
                return Response(
                    msgspec.json.encode(answer), operation.status, media_type=operation.media_type
                )

    async def _rest(self, some: bytes, pieces: Iterator[bytes], campaign: str) -> AsyncIterator[bytes]:
        while some:
            yield some
            some = await self._reports.read(campaign, lambda: _some(pieces))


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
    return token.strip() if scheme.lower() == "bearer" else ""


def _some(pieces: Iterator[bytes]) -> bytes:
    some = bytearray()
    for piece in pieces:
        some += piece
        if len(some) >= _BYTES_A_HOP:
            break
    return bytes(some)
