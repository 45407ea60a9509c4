"""A fight in one line."""

from msgspec import Struct

from roundlog.events.stores.contract import FightRow
from roundlog.events.vocabulary import Phase
from roundlog.library.campaigns import label_of
from roundlog.library.fight import Fight
from roundlog.library.internals import timeline_of
from roundlog.library.viewers import Viewer, seat_of


class Summary(Struct, frozen=True):
    """One fight in a list."""

    id: str
    """Its id."""
    title: str
    """Its title."""
    campaign: str
    """The id of its campaign."""
    rules: str
    """The name of its rule system."""
    started: str
    """When its first entry was written."""
    entry: int
    """The number of its latest entry."""
    round: int
    """The present round."""
    phase: Phase
    """The present phase, which at last is `ended`."""
    winner: str | None
    """The side that won."""
    fighters: int
    """How many fighters the viewer knows of."""
    disputes: int
    """How many requests are open."""
    latest: str = ""
    """When its latest entry was written."""
    put_away: bool = False
    """Whether the GM has put it away."""
    yours: bool = False
    """Whether the viewer plays one of its fighters."""

    @property
    def result(self) -> str:
        if self.phase != "ended":
            return f"in round {self.round}"
        return f"{self.winner or 'nobody'} won in round {self.round}"


def summary(fight: Fight, viewer: Viewer = None) -> Summary:
    timeline = timeline_of(fight)
    status = fight.at(max(timeline.store.last(fight.id)[0], 1), viewer=viewer)
    label = label_of(timeline.store, FightRow(fight.id, fight.uid, fight.campaign))
    return Summary(
        id=fight.id,
        title=status.title,
        campaign=status.campaign,
        rules=status.rules,
        started=timeline.entry(1).at,
        entry=status.entry,
        round=status.round,
        phase=status.phase,
        winner=status.winner,
        fighters=len(status.fighters),
        disputes=len(status.disputes),
        latest=timeline.entry(status.entry).at,
        put_away=label.put_away,
        yours=not seat_of(viewer).plays.isdisjoint(fighter.id for fighter in status.fighters),
    )
