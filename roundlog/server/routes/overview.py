"""A campaign as a whole: what it is called, what it plays, and how a sheet reads under its rules."""

from msgspec import Struct

from roundlog import hosting
from roundlog.campaign import PrintedSheet
from roundlog.server.calls import Call
from roundlog.server.operations import JSON, Label, Operations, decoded
from roundlog.server.routes.describing import LoneSheet

routes = Operations()


class Overview(Struct, frozen=True):
    """The seat's own campaign."""

    title: str
    """What it was called when it was made."""
    rules: str | None
    """The rule system that it plays, or null if nothing tells yet."""


@routes.add("GET", "/v1/campaign")
def get_overview(call: Call) -> Overview:
    """The title of this seat's campaign, and its rule system."""
    return Overview(hosting.campaign(call.log, call.campaign).title, call.rulebook.game())


@routes.add("POST", "/v1/campaign/stat-block", takes={JSON: (LoneSheet,)})
def print_sheet(call: Call, rules: Label) -> PrintedSheet:
    """Any sheet, under the campaign's house rules and homebrew. Nothing is kept."""
    return call.rulebook.printed(decoded(call.body, LoneSheet).sheet, rules=rules)
