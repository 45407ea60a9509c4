"""Whoever a caller says is looking or speaking, as a seat."""

from functools import lru_cache
from typing import get_args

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
    return Seat(viewer.name, viewer.role, _ids(frozenset(viewer.plays)))


@lru_cache(maxsize=4096)
def _ids(names: frozenset[str]) -> frozenset[str]:
    """What is already an id stands too, since another version of Unicode might fold it otherwise."""
    return frozenset(id for name in names for id in (slug(name), name) if id != name or could_be_id(name))
