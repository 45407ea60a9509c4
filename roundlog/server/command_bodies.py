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
    """The same as the `Idempotency-Key` header: sent again with the same id, a command is done once."""
    prompt: Label | None = None
    """The id of the prompt that this answers. It is refused if that prompt has closed."""
    expect: EntryNumber | None = None
    """The entry that this must follow. It is refused if the fight has moved on."""
    by: Label | None = None
    """For a GM's seat, the person in whose name it is sent."""


class LineBody(Envelope, frozen=True):
    """A command line, such as `Mara: punch Thug`."""

    line: str
    """The line."""


class TypedBody(Envelope, frozen=True):
    """A typed command."""

    command: Sendable
    """The command, whose `type` says which it is."""


class FlatBody(Envelope, frozen=True, forbid_unknown_fields=False):
    """A typed command with its fields given flat, beside `id`."""

    type: str
    """Which command it is, such as `answer`."""


class Posted(NamedTuple):
    command: str | dict[str, Any]
    envelope: Envelope


def command_in(body: bytes, id: str | None = None) -> Posted:
    """The command itself is left for the library to check, so that it is refused alike everywhere.

    `id` is the request's `Idempotency-Key`.
    """
    fields = decoded(body, dict[str, Any])
    around = {name: fields.pop(name) for name in Envelope.__struct_fields__ if name in fields}
    if id is not None and around.get("id") not in (None, id):
        raise bad_request("The body's `id` and Idempotency-Key differ", "Give the id once.")
    around["id"] = id or around.get("id")
    try:
        envelope = msgspec.convert(around, Envelope)
    except msgspec.ValidationError as error:
        raise bad_request(error) from None
    match fields:
        case {"line": str(command)} | {"command": dict(command)} if len(fields) == 1:
            return Posted(command, envelope)
        case {"command": str()}:
            raise bad_request("`command` takes an object", "Send a command line as `line`.")
        case {"type": _}:
            return Posted(fields, envelope)
    raise bad_request(
        "The body needs just one of `line` (text), `command` (an object) and `type`",
        'Send {"id": "a1", "line": "Mara: punch Thug"}. It may also have `prompt`, `expect` and `by`.',
    )
