"""Setting up a table: seats and rule systems."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from roundlog import Refusal, importers, limits, rules, seats
from roundlog.rules import System
from roundlog.seats import Booking, Role
from roundlog.server import links
from roundlog.server.calls import Call
from roundlog.server.operations import JSON, Label, Operations, decoded

routes = Operations()

FighterName = Annotated[str, Meta(min_length=1, max_length=20 * limits.NAME_LENGTH)]


class NewSeat(Struct, frozen=True, forbid_unknown_fields=True):
    """`plays` holds the names or ids of a player's own fighters."""

    name: Label
    role: Role = "player"
    plays: Annotated[tuple[FighterName, ...], Meta(max_length=limits.FIGHTERS)] = ()


class Invitation(Struct, frozen=True):
    """`qr` is `link` as a `data:` image. If it is `local`, it works on the server's machine alone."""

    seat: Booking
    token: str
    link: str
    qr: str
    local: bool
    warnings: tuple[str, ...] = ()


class SeatEdit(Struct, frozen=True, forbid_unknown_fields=True):
    plays: Annotated[tuple[Label, ...], Meta(max_length=limits.FIGHTERS)]


class EditedSeat(Struct, frozen=True):
    seat: Booking
    warnings: tuple[str, ...]


class SeatList(Struct, frozen=True):
    seats: tuple[Booking, ...]


class RulesList(Struct, frozen=True):
    """`suffixes` are those of the files that sheets can be read from."""

    rules: list[System]
    suffixes: tuple[str, ...]


class Rulebook(Struct, frozen=True):
    """`schema` is a JSON Schema of its fight files. `starter` and `example` are fight files in TOML."""

    description: rules.Description
    schema: dict[str, Any]
    starter: str
    example: str
    heroes: list[dict[str, Any]]  # the example's sheets, for a party
    creatures: list[dict[str, Any]]  # and for a bestiary


@routes.add("GET", "/v1/me")
def get_own_seat(call: Call) -> Booking:
    """The seat that this token holds."""
    return call.booking


@routes.add("GET", "/v1/seats", who="gm")
def list_seats(call: Call, revoked: bool = False) -> SeatList:
    """The campaign's seats, oldest first."""
    return SeatList(seats.list(call.log, call.campaign, revoked=revoked))


@routes.add("POST", "/v1/seats", who="gm", work="write", status=201, takes={JSON: (NewSeat,)})
def add_seat(call: Call) -> Invitation:
    """Add a seat. Its token is given this once."""
    new = decoded(call.body, NewSeat)
    return _invite(call, seats.add(call.log, new.name, new.role, plays=new.plays, campaign=call.campaign))


@routes.add("POST", "/v1/seats/{name:path}/renewal", who="gm", work="write", status=201)
def renew_seat(call: Call) -> Invitation:
    """Give a seat a new token, and end its old one."""
    return _invite(call, seats.renew(call.log, call.request.path_params["name"], call.campaign))


@routes.add("PATCH", "/v1/seats/{name:path}", who="gm", work="write", takes={JSON: (SeatEdit,)})
def edit_seat(call: Call) -> EditedSeat:
    """Change whom a seat plays. Its token goes on working, and its open streams end, to be opened afresh."""
    plays = decoded(call.body, SeatEdit).plays
    booking = seats.edit(call.log, call.request.path_params["name"], call.campaign, plays=plays)
    return EditedSeat(booking, seats.strangers(call.log, booking))


@routes.add("DELETE", "/v1/seats/{name:path}", who="gm", work="write")
def revoke_seat(call: Call) -> Booking:
    """Revoke a seat, and end its open streams."""
    return seats.revoke(call.log, call.request.path_params["name"], call.campaign)


@routes.add("GET", "/v1/rules")
def list_rules(call: Call) -> RulesList:
    """The installed rule systems."""
    return RulesList(rules.systems(), importers.SUFFIXES)


@routes.add("GET", "/v1/rules/{name}")
def get_rules(call: Call) -> Rulebook:
    """What a rule system's fight files may hold."""
    name = call.request.path_params["name"][: limits.NAME_LENGTH]
    try:
        return Rulebook(
            description=rules.describe(name),
            schema=rules.schema(name),
            starter=rules.starter(name),
            example=rules.example(name),
            heroes=rules.example_sheets(name, heroes=True),
            creatures=rules.example_sheets(name, heroes=False),
        )
    except Refusal as refusal:
        if refusal.code != "unknown_rules":
            raise
        raise Refusal("no_such_rules", refusal.message, refusal.hint) from None


def _invite(call: Call, issued: seats.Issued) -> Invitation:
    link = links.join_link(call.table_url, issued.token)
    image = links.qr_code(link).svg_data_uri(scale=6, light="white")
    return Invitation(
        issued.booking,
        issued.token,
        link,
        image,
        links.is_local(link),
        seats.strangers(call.log, issued.booking),
    )
