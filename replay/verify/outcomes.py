"""Comparing what another revision recorded with what this one gives.

What happened must be the same. The wording may differ, and so may how the engine kept its place (prompts,
facts, steps and ids). So the replay goes on from its own events, and a forged fact shows in what follows.
"""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry, Row
from roundlog.replay.snapshots import OwnSnapshots
from roundlog.replay.timeline import Timeline

_COMPARED: dict[type, tuple[str, ...]] = {
    ev.FighterJoined: ("fighter", "side", "hp", "max_hp", "status"),
    ev.RoundStarted: ("round",),
    ev.OrderSet: ("order",),
    ev.TurnStarted: ("fighter",),
    ev.TurnLost: ("fighter",),
    ev.TurnDelayed: ("fighter", "after"),
    ev.TurnHeld: ("fighter",),
    ev.Decided: ("fighter", "option", "values"),
    ev.Rolled: ("roll", "fighter", "dice", "faces", "total", "source"),
    ev.AttackResolved: ("attacker", "target", "hit", "number"),
    ev.HpChanged: ("fighter", "change", "hp", "absorbed"),
    ev.TempHpSet: ("fighter", "temp_hp"),
    ev.StatusChanged: ("fighter", "status"),
    ev.Condition: ("name",),  # its terms show in what follows
    ev.ConditionAdded: ("fighter", "condition"),
    ev.ConditionRemoved: ("fighter", "name"),
    ev.FactSet: ("fighter", "key", "value"),
    ev.SheetEdited: ("fighter", "sheet", "max_hp"),
    ev.Renamed: ("fighter", "name"),
    ev.SideChanged: ("fighter", "side"),
    ev.ControlChanged: ("fighter", "dice", "auto", "always"),
    ev.Revealed: ("fighter", "secret"),
    ev.Intervened: ("command", "by", "entry"),
    ev.FightEnded: ("winner",),
    ev.DiceCut: ("words",),
    ev.Disputed: ("roll", "fighter", "by", "reason"),
    ev.RequestWithdrawn: ("request", "roll"),
    ev.Ruled: ("roll", "verdict", "reason", "voided"),
    ev.WentBack: ("blow", "voided", "lifted"),
    ev.Undone: ("to", "voided", "restored"),
    ev.Redone: ("to", "voided", "restored"),
}


def outcomes(events: Iterable[ev.AnyEvent], gauges: Collection[str]) -> list[object]:
    """Of the facts, only `gauges` were ever shown."""
    return [
        _outcome(event)
        for event in events
        if type(event) in _COMPARED and (type(event) is not ev.FactSet or event.key in gauges)
    ]


def without_new_conditions(
    played: Iterable[ev.AnyEvent], recorded: Iterable[ev.AnyEvent], gauges: Collection[str]
) -> list[ev.AnyEvent]:
    """What was a gauge alone, as exhaustion was, may now be a condition too. The gauge is still compared."""
    new = set(gauges).difference(map(_condition_in, recorded))
    return [event for event in played if _condition_in(event) not in new]


def _condition_in(event: ev.AnyEvent) -> str:
    if isinstance(event, ev.ConditionAdded):
        return event.condition.name
    return event.name if isinstance(event, ev.ConditionRemoved) else ""


def _outcome(value: object) -> object:
    if (fields := _COMPARED.get(type(value))) is None:
        return value
    return [type(value).__name__, *[_outcome(getattr(value, field)) for field in fields]]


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
