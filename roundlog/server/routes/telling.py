"""A fight as people tell it: blow by blow, or in a few lines."""

from itertools import islice
from typing import Annotated

from msgspec import Meta, Struct

from roundlog import Blow, PastChoice, Recap, Refusal, Story
from roundlog.server.calls import Call
from roundlog.server.operations import EntryNumber, Operations

routes = Operations()


class BlowPage(Struct, frozen=True):
    """One page of a fight's blows."""

    blows: tuple[Blow, ...]
    """The blows, in the order that they were settled."""
    next: str | None
    """The `after` that fetches the following page, or null on the last."""


class PastChoices(Struct, frozen=True):
    choices: tuple[PastChoice, ...]
    """Each choice that this seat may see there."""


@routes.add("GET", "/v1/fights/{id}/story", work="report")
def get_story(call: Call, at: EntryNumber | None = None) -> Story:
    """The blows in play, each with its requests and rulings: now, or as they stood at an entry."""
    return call.fight.story(viewer=call.seat, at=at)


@routes.add("GET", "/v1/fights/{id}/blows", work="report")
def list_blows(call: Call, after: str = "", limit: Annotated[int, Meta(ge=1, le=1000)] = 200) -> BlowPage:
    """The blows now in play, in the order that they were settled."""
    blows = call.fight.blows(viewer=call.seat)
    if after and not any(blow.id == after for blow in blows):
        hint = "An undo or a ruling may have taken it away. Ask again from the start."
        raise Refusal("stale_entry", "No such blow is in play.", hint)
    page = tuple(islice(blows, limit))
    return BlowPage(page, page[-1].id if next(blows, None) else None)


@routes.add("GET", "/v1/fights/{id}/recap", work="report")
def recap_fight(call: Call) -> Recap:
    """Who fought, what mattered, who fell and how it ended, in lines that fit one chat message."""
    return call.fight.recap(viewer=call.seat)


@routes.add("GET", "/v1/fights/{id}/choices", work="write")
def list_choices(
    call: Call, where: Annotated[str, Meta(min_length=1, max_length=2_100)] = "1"
) -> PastChoices:
    """This seat's choices behind a roll such as `r5`, an entry or a blow, and what else was on offer."""
    return PastChoices(call.fight.choices(where, viewer=call.seat))
