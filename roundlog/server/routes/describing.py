"""What a client needs to build its forms: the words that can be said, and the sheets."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from roundlog import StatBlock, language, limits, rules
from roundlog.server.calls import Call
from roundlog.server.operations import JSON, Operations, decoded

routes = Operations()

Group = Annotated[str, Meta(min_length=1, max_length=limits.LINE_LENGTH)]


class Words(Struct, frozen=True):
    words: tuple[language.Word, ...]
    """Each word, with its usage and fields."""


class Sheets(Struct, frozen=True):
    sheets: dict[str, dict[str, Any]]
    """Each sheet as a fight file would have it, by the fighter's id."""


class StatBlocks(Struct, frozen=True):
    blocks: Annotated[dict[str, StatBlock], Meta(description="By each fighter's id.")]


class LoneSheet(Struct, frozen=True, forbid_unknown_fields=True):
    sheet: Annotated[dict[str, Any], Meta(description="A fighter, as a fight file would have them.")]


@routes.add("GET", "/v1/fights/{id}/words")
def list_words(call: Call) -> Words:
    """The GM's and the table's words in this fight, each with its usage and its fields."""
    return Words(call.fight.words(viewer=call.seat))


@routes.add("GET", "/v1/fights/{id}/sheets")
def list_sheets(call: Call, fighters: Group | None = None) -> Sheets:
    """The sheets that this seat may see, by id: all, or those of a name, a list or a side."""
    return Sheets(call.fight.sheets(fighters, viewer=call.seat))


@routes.add("GET", "/v1/fights/{id}/stat-blocks")
def list_stat_blocks(call: Call, fighters: Group | None = None) -> StatBlocks:
    """The same sheets, as the rulebook would print them. A fighter's `sheet` says when to ask again."""
    return StatBlocks(call.fight.stat_blocks(fighters, viewer=call.seat))


@routes.add("POST", "/v1/rules/{name}/stat-block", takes={JSON: (LoneSheet,)})
def describe_sheet(call: Call) -> StatBlock:
    """Any sheet, as the rulebook would print it. Nothing is kept."""
    name = call.request.path_params["name"][: limits.NAME_LENGTH]
    return rules.stat_block(name, decoded(call.body, LoneSheet).sheet)
