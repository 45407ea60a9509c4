"""Everything that the replay viewer shows of a fight, as one viewer may see it."""

from msgspec import Struct

from roundlog.fight import Fight, Viewer, seat_of
from roundlog.web.steps import Step, steps_of


class Review(Struct, frozen=True):
    """The replay viewer's data. Its fields serve that viewer, and change with it."""

    fight: str
    title: str
    campaign: str
    rules: str
    view: str  # the role of whoever it was made for
    steps: tuple[Step, ...]


def review(fight: Fight, viewer: Viewer = None, *, odds: bool = True) -> Review:
    """What the replay viewer shows. Without `odds`, it leaves out the chances, which take longest."""
    seat = seat_of(viewer)
    status = fight.status(viewer=seat)
    return Review(
        fight=fight.id,
        title=status.title,
        campaign=status.campaign,
        rules=status.rules,
        view=seat.role,
        steps=tuple(steps_of(fight, seat, status.entry)),
    )
