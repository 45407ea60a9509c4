"""A command as it is posted: a line or a typed form, and how it is to be taken."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from roundlog.commands import Sendable
from roundlog.server.operations import EntryNumber, Label, decoded
from roundlog.server.problems import bad_request


class Envelope(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What may come with any command."""

    id: Label | None = None
    prompt: Label | None = None
    expect: EntryNumber | None = None
    by: Label | None = None


class LineOrder(Envelope, frozen=True):
    """A command line, such as `Mara: punch Thug`."""

    line: str


class TypedOrder(Envelope, frozen=True):
    """A typed command."""

    command: Sendable


class FlatOrder(Envelope, frozen=True, forbid_unknown_fields=False):
    """A typed command with its fields given flat, beside `id`."""

    type: str


class Order(NamedTuple):
    command: str | dict[str, Any]
    envelope: Envelope


def order_in(body: bytes) -> Order:
    """The command itself is left for the library to check, so that it is refused alike everywhere."""
    fields = decoded(body, dict[str, Any])
    around = {name: fields.pop(name) for name in Envelope.__struct_fields__ if name in fields}
    try:
        envelope = msgspec.convert(around, Envelope)
    except msgspec.ValidationError as error:
        raise bad_request(error) from None
    match fields:
        case {"line": str(command)} | {"command": dict(command)} if len(fields) == 1:
            return Order(command, envelope)
        case {"command": str()}:
            raise bad_request("`command` takes an object", "Send a command line as `line`.")
        case {"type": _}:
            return Order(fields, envelope)
    raise bad_request(
        "The body needs just one of `line` (text), `command` (an object) and `type`",
        'Send {"id": "a1", "line": "Mara: punch Thug"}. It may also have `prompt`, `expect` and `by`.',
    )
