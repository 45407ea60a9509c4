"""Whoever a caller says is looking or speaking, as a seat."""

from functools import lru_cache
from typing import get_args

from msgspec.structs import replace

from roundlog.core.language.names import listed, slug
from roundlog.events.entry import could_be_id
from roundlog.events.refusal import Refusal, quoted
from roundlog.library.arguments import wrong_type
from roundlog.projections.sight import GM, Role, Seat

Viewer = Seat | str | None

_ROLES = get_args(Role)


def seat_of(viewer: Viewer) -> Seat:
    """A name stands for whoever plays that fighter, and nobody for the GM."""
    if viewer is None:
        return GM
    if isinstance(viewer, str):
        return GM if slug(viewer) == "gm" else Seat(viewer, "player", _ids(frozenset([viewer])))
    if not isinstance(viewer, Seat):
        raise wrong_type("viewer", viewer, (Seat, str, type(None)))
    if viewer.role not in _ROLES:
        raise Refusal("bad_seat", f"{quoted(viewer.role)} is not a role.", f"Use {listed(_ROLES)}.")
    plays = _ids(frozenset(viewer.plays))
    return (
        viewer if type(viewer.plays) is frozenset and plays == viewer.plays else replace(viewer, plays=plays)
    )


def seat_in(campaign: str, viewer: Viewer) -> Seat:
    """As `seat_of`, but a seat from another campaign is refused. One that names none is taken on trust."""
    seat = seat_of(viewer)
    if seat.campaign not in (None, campaign):
        raise Refusal("forbidden", "That seat is in another campaign.", "Use a seat of this campaign.")
    return seat


@lru_cache(maxsize=4096)
def _ids(names: frozenset[str]) -> frozenset[str]:
    """What is already an id stands too, since another version of Unicode might fold it otherwise."""
    return frozenset(id for name in names for id in (slug(name), name) if id != name or could_be_id(name))
