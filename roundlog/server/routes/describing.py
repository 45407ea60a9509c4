"""What a client needs to build its forms: the words that can be said, and the sheets."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from roundlog import language, limits
from roundlog.server.calls import Call
from roundlog.server.operations import Operations

routes = Operations()


class Words(Struct, frozen=True):
    words: tuple[language.Word, ...]


class Sheets(Struct, frozen=True):
    sheets: dict[str, dict[str, Any]]


@routes.add("GET", "/v1/fights/{id}/words")
def list_words(call: Call) -> Words:
    """The GM's and the table's words in this fight, each with its usage and its fields."""
    return Words(call.fight.words(viewer=call.seat))


@routes.add("GET", "/v1/fights/{id}/sheets")
def list_sheets(
    call: Call, fighters: Annotated[str, Meta(min_length=1, max_length=limits.LINE_LENGTH)] | None = None
) -> Sheets:
    """The sheets that this seat may see, by id: all, or those of a name, a list or a side."""
    return Sheets(call.fight.sheets(fighters, viewer=call.seat))
