"""Comparing what an earlier engine recorded with what this one gives.

What happened must be the same. How the engine kept its place (facts, steps, the keys of actions) and which
options it offered may differ, so the replay goes on from its own, and a forged one shows in what follows.
"""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry, Row
from roundlog.replay.snapshots import OwnSnapshots
from roundlog.replay.timeline import Timeline


def outcomes(events: Iterable[ev.AnyEvent], gauges: Collection[str]) -> list[object]:
    """Of the facts, only `gauges` were ever shown."""
    return [_outcome(e) for e in events if not isinstance(e, ev.FactSet) or (e.fighter and e.key in gauges)]


def _outcome(event: ev.AnyEvent) -> object:
    match event:
        case ev.Prompted():
            return replace(event, action="", step={}, options=())
        case ev.Decided() | ev.Rolled() | ev.Intervened():
            return replace(event, action="")
        case ev.Unsealed():
            return {"unsealed": outcomes(event.decisions, ())}
        case ev.CarryHeld() | ev.Dropped():
            return {str(event.__struct_config__.tag): outcomes(event.inputs, ())}
        case _:
            return event


class ReplayedTimeline(Timeline):
    """A fight's entries with the replay's own events, wherever those differ from the recorded ones."""

    def __init__(self, recorded: Timeline) -> None:
        super().__init__(recorded.store, recorded.fight, OwnSnapshots())
        self.replayed: dict[int, Sequence[ev.AnyEvent]] = {}

    def read(self, row: Row) -> Entry:
        entry = super().read(row)
        if row.seq not in self.replayed:
            return entry
        of_the_dice = [event for event in entry.events if isinstance(event, ev.EpochOpened)]
        return replace(entry, events=(*of_the_dice, *self.replayed[row.seq]))
