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

_CHANGE: dict[str, Any] = {"who": "gm", "work": "write", "receipt": True}

FighterName = Annotated[str, Meta(min_length=1, max_length=20 * limits.NAME_LENGTH)]


class NewSeat(Struct, frozen=True, forbid_unknown_fields=True):
    """A seat to be added."""

    name: Label
    """It goes on all that the seat sends."""
    role: Role = "player"
    """A GM may do anything, a player acts for their own fighters, and a spectator reads."""
    plays: Annotated[tuple[FighterName, ...], Meta(max_length=limits.FIGHTERS)] = ()
    """The names or ids of a player's own fighters."""
    person: Label | None = None
    """The host's own id for whoever sits there. It can stand for the seat's name in a path."""


class Invitation(Struct, frozen=True):
    """A seat, and the way to it."""

    seat: Booking
    """The seat."""
    token: str
    """It is given only this once."""
    link: str
    """The address at which the token's holder sits down."""
    qr: str
    """The link as a QR code, in a `data:` URL."""
    local: bool
    """Whether the link works on the server's machine alone."""
    warnings: tuple[str, ...] = ()
    """Such as a fighter whom nobody in the campaign is called."""


class SeatEdit(Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out stays as it is."""

    plays: Annotated[tuple[FighterName, ...], Meta(max_length=limits.FIGHTERS)] | None = None
    """The names or ids of all that the seat is to play."""
    name: Label | None = None
    """A new name. Past entries keep the old one."""


class EditedSeat(Struct, frozen=True):
    """A seat after an edit."""

    seat: Booking
    """The seat as it now is."""
    warnings: tuple[str, ...]
    """Such as a fighter whom nobody in the campaign is called."""


class SeatList(Struct, frozen=True):
    """A campaign's seats."""

    seats: tuple[Booking, ...]
    """The oldest comes first."""


class RulesList(Struct, frozen=True):
    """What this server can play and read."""

    rules: list[System]
    """The installed rule systems."""
    suffixes: tuple[str, ...]
    """The suffixes of the files that sheets can be read from."""


class Rulebook(Struct, frozen=True):
    """A rule system, described for forms and editors."""

    description: rules.Description
    """Every field that its fight files may hold."""
    schema: dict[str, Any]
    """A JSON Schema of those files."""
    starter: str
    """A fight file to begin from, in TOML."""
    example: str
    """Its example fight, in TOML."""
    heroes: list[dict[str, Any]]
    """The example's sheets for a party."""
    creatures: list[dict[str, Any]]
    """The example's sheets for a bestiary."""


@routes.add("GET", "/v1/me")
def get_own_seat(call: Call) -> Booking:
    """The seat that this token holds."""
    return call.booking


@routes.add("GET", "/v1/seats", who="gm")
def list_seats(call: Call, revoked: bool = False) -> SeatList:
    """The campaign's seats, oldest first."""
    return SeatList(seats.list(call.log, call.campaign, revoked=revoked))


@routes.add("POST", "/v1/seats", **_CHANGE, status=201, takes={JSON: (NewSeat,)})
def add_seat(call: Call) -> Invitation:
    """Add a seat. Its token is given this once."""
    new = decoded(call.body, NewSeat)
    issued = seats.add(
        call.log, new.name, new.role, plays=new.plays, campaign=call.campaign, person=new.person
    )
    return _invite(call, issued)


@routes.add("POST", "/v1/seats/{name:path}/renewal", **_CHANGE, status=201)
def renew_seat(call: Call) -> Invitation:
    """Give a seat a new token, and end its old one."""
    return _invite(call, seats.renew(call.log, call.request.path_params["name"], call.campaign))


@routes.add("PATCH", "/v1/seats/{name:path}", **_CHANGE, takes={JSON: (SeatEdit,)})
def edit_seat(call: Call) -> EditedSeat:
    """Change whom a seat plays, or its name. Its token goes on working, and its open streams follow."""
    name, edit = call.request.path_params["name"], decoded(call.body, SeatEdit)
    booking = seats.edit(call.log, name, call.campaign, plays=edit.plays, rename=edit.name)
    return EditedSeat(booking, seats.strangers(call.log, booking))


@routes.add("DELETE", "/v1/seats/{name:path}", **_CHANGE)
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
