"""A fight in one line."""

from msgspec import Struct

from roundlog.events.vocabulary import Phase
from roundlog.library.fight import Fight, timeline_of
from roundlog.library.viewers import Viewer


class Summary(Struct, frozen=True):
    id: str
    title: str
    campaign: str
    rules: str
    started: str
    entry: int
    round: int
    phase: Phase
    winner: str | None
    fighters: int
    disputes: int

    @property
    def result(self) -> str:
        if self.phase != "ended":
            return f"in round {self.round}"
        return f"{self.winner or 'nobody'} won in round {self.round}"


def summary(fight: Fight, viewer: Viewer = None) -> Summary:
    timeline = timeline_of(fight)
    status = fight.at(max(timeline.store.last(fight.id)[0], 1), viewer=viewer)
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
    )
