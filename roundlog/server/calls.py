"""What a route is given: who is asking, and what for."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from starlette.requests import Request

from roundlog import Fight, Log, Refusal, limits
from roundlog.campaign import Rulebook
from roundlog.names import quoted
from roundlog.seats import Booking
from roundlog.server.problems import bad_request
from roundlog.server.report_workers import ReportWorkers
from roundlog.server.tracing import NOTES

_LONGEST_ID = 200


class Visit:
    """One request, from anyone."""

    def __init__(self, log: Log, reports: ReportWorkers, request: Request, public_url: str | None) -> None:
        self.log = log
        self.reports = reports
        self.request = request
        self.public_url = public_url

    @property
    def table_url(self) -> str:
        """Where other people reach the web table."""
        url = self.request.url
        return self.public_url or f"{url.scheme}://{url.netloc}{self.request.scope.get('root_path', '')}"


class Admitted(Visit):
    """One request with a valid token. `key` stands for that token, and `campaign` is the one it is about."""

    def __init__(self, visit: Visit, body: bytes, key: str, campaign: str = "") -> None:
        super().__init__(visit.log, visit.reports, visit.request, visit.public_url)
        self.body = body
        self.key = key
        self.campaign = campaign

    @property
    def idempotency_key(self) -> str | None:
        key = self.request.headers.get("idempotency-key")
        if key is not None and not (0 < len(key) <= limits.NAME_LENGTH and key.isprintable()):
            hint = f"Send printable text of at most {limits.NAME_LENGTH} characters, such as a UUID."
            raise bad_request("Idempotency-Key cannot be a request's id", hint)
        return key


class HostCall(Admitted):
    """One request with the host's key."""


class Call(Admitted):
    """One request from a seat."""

    def __init__(self, visit: Visit, body: bytes, booking: Booking, key: str) -> None:
        super().__init__(visit, body, key, booking.campaign)
        self.booking = booking
        self.seat = booking.seat

    @cached_property
    def fight(self) -> Fight:
        """The one that the path names."""
        fight = self.fight_called(self.request.path_params["id"])
        self.request.scope[NOTES]["fight"] = fight.id
        return fight

    @property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.log, self.campaign, seat=self.seat)

    def fight_called(self, id: str) -> Fight:
        """Another campaign's fight is refused in the very words of one that does not exist."""
        try:
            return self.log.fight(id[:_LONGEST_ID], campaign=self.campaign)
        except Refusal as refusal:
            if refusal.code != "no_such_fight":
                raise
        raise Refusal("no_such_fight", f"There is no fight {quoted(id)}.", "GET /v1/fights lists them.")


class Download(NamedTuple):
    """An answer that is a file. Its pieces are made as they are sent."""

    name: str
    pieces: Iterator[bytes]
