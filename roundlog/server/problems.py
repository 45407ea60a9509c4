"""Refusals as RFC 9457 problem documents."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

import msgspec
from msgspec import Struct
from starlette.responses import Response

from roundlog import FieldFault, Refusal
from roundlog.diagnostics import report

MEDIA_TYPE = "application/problem+json"

_CODES = {
    400: "bad_request",
    401: "bad_token",
    403: "forbidden",
    404: "no_such_fight no_such_entry no_such_seat no_such_rules no_such_route no_such_character"
    " no_such_plan no_such_proposal no_such_campaign",
    405: "bad_method",
    409: "stale_prompt stale_entry not_your_turn fight_over id_reused nothing_to_undo nothing_to_redo"
    " void_roll not_possible seat_taken name_taken character_busy",
    413: "too_large",
    429: "too_fast too_many_streams too_many_reports",
    500: "server_fault damaged_log broken_rules not_a_log newer_format no_log no_rights",
    503: "log_busy log_closed store_fault commit_unknown",
}
_STATUS_OF = {code: status for status, codes in _CODES.items() for code in codes.split()}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
_CAUSES = {
    "damaged_log": "The log is damaged.",
    "broken_rules": "The rule system failed.",
    "no_rights": "The server's database role has not been granted the right to do that.",
    "log_busy": "The log is busy.",
    "log_closed": "The server is stopping.",
    "commit_unknown": "The log went out of reach while that was being written.",
    "store_fault": "The log cannot be reached.",
}
# The library's hints suit any caller, so here they gain the route that helps.
_ROUTE_FOR = {
    "bad_fight_file": "/v1/rules/{name}",
    "no_such_campaign": "/v1/campaigns",
    "no_such_character": "/v1/party",
    "no_such_creature": "/v1/bestiary",
    "no_such_plan": "/v1/plans",
    "no_such_proposal": "/v1/proposals",
    "no_such_rules": "/v1/rules",
    "no_such_seat": "/v1/seats",
    "not_your_turn": "/v1/fights/{id}",
}


class Problem(Struct, frozen=True, omit_defaults=True):
    """Why a request was refused."""

    type: str
    """Always `about:blank`."""
    title: str
    """The HTTP status in words."""
    status: int
    """The HTTP status."""
    code: str
    """Which refusal it is. It is stable, and meant for programs."""
    detail: str
    """The cause, in a sentence."""
    hint: str
    """The way out."""
    request: str
    """The `X-Request-Id`, which is on the server's log lines too."""
    faults: tuple[FieldFault, ...] = ()
    """For a bad file, each field that is wrong."""


def status_of(code: str) -> int:
    return _STATUS_OF.get(code, 422)


def problem(refusal: Refusal, request: str, headers: Mapping[str, str] | None = None) -> Response:
    status, detail, hint = status_of(refusal.code), refusal.message, refusal.hint
    if (route := _ROUTE_FOR.get(refusal.code)) and "/v1/" not in hint:
        hint = f"{hint} See `GET {route}`."
    if status >= 500:
        # Its own words may give the log's address, or name a hidden fighter: they are for the host alone.
        report(logging.ERROR, "fault", code=refusal.code, cause=detail, hint=hint)
        detail = _CAUSES.get(refusal.code, "The server failed.")
        hint = "Send it again with the same id." if status == 503 else "Tell the host this request's id."
    title = HTTPStatus(status).phrase
    faults = refusal.faults if status < 500 else ()
    document = Problem("about:blank", title, status, refusal.code, detail, hint, request, faults)
    return Response(
        msgspec.json.encode(document), status, {**_HEADERS.get(status, {}), **(headers or {})}, MEDIA_TYPE
    )


def bad_request(
    cause: object, hint: str = "Mend it and send it again. /openapi.json has each shape."
) -> Refusal:
    shown = "It is nested too deeply" if isinstance(cause, RecursionError) else str(cause)[:300]
    return Refusal("bad_request", f"{shown.replace(' - at `$.', ' for `')}.", hint)
