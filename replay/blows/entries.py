"""What there is to tell of one entry: the blows that it began, changed or took away."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from msgspec.structs import replace

from roundlog.events import vocabulary as ev
from roundlog.projections.blows import revisions
from roundlog.projections.blows.grouping import Group, Played
from roundlog.projections.blows.views import Blow, BlowView
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lines import Line, narrate, sender
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import Seen
from roundlog.replay.blows.history import BlowHistory, Groups, rewrites

_OF_THE_RECORD = frozenset({*get_args(ev.RecordEvent), ev.CarryHeld})


class EntryView(NamedTuple):
    """An entry in one viewer's sight."""

    events: tuple[Seen, ...]
    lines: tuple[Line, ...]
    blows: tuple[Blow, ...]
    gone: tuple[str, ...]


class EntryBlows:
    """Worked out once for an entry, and then told to any number of viewers."""

    def __init__(self, history: BlowHistory, played: Played, *, written: bool = True) -> None:
        self._played = played
        self._new: Groups = {}
        self._old: Groups = {}  # as they stood on the line that play has left
        self._lost: list[Group] = []  # those of them that will not be played again
        self._left: Combat | None = None  # the state that a ruling has left
        self._crossed: Played | None = None  # the ruling that an undo or a redo steps over
        entry, timeline = played.entry, history.timeline
        if entry.onto is not None:
            self._new = history.after(played, written=written).changed
            if (rewrites(entry) or played.before.carry) and (ruling := history.ruling_behind(entry)):
                self._old = history.replaced_by(ruling)
                if ruling is entry:
                    self._left = timeline.combat_at(entry.back or 0)
                    self._new = history.begun_by(entry.onto, self._old) | self._new
                again = history.between(ruling.onto or 0, entry.onto) | self._new
                self._lost = [old for id, old in self._old.items() if id not in again and self._drops(old)]
        for event in entry.events:
            if isinstance(event, ev.Undone | ev.Redone):
                head = timeline.at(entry.seq - 1).record.head
                self._old, self._new = history.apart(head, event.to)
                self._crossed = history.ruling_between(head, event.to)

    def to(self, view: BlowView) -> EntryView:
        played = self._played
        events = tuple(filter(None, view.seen(played)[1]))
        new, old = view.blows(self._new.values()), _by_id(view.blows(self._old.values()))
        record, stays = list(self._of_the_record(view, events, old, new)), _by_id(new)
        gone = tuple([id for id in old if id not in stays])
        if played.entry.onto is None:
            return EntryView(events, tuple(record), tuple([b for b in new if b != old.get(b.id)]), gone)
        news = [blow for blow in new if played.entry.seq in blow.entries]
        opens = int(any(isinstance(event, ev.Ruled) for event in events))
        lines = [
            *record[:opens],
            *(self._line(blow) for blow in news if revisions.differs(old.get(blow.id), blow)),
            *revisions.fallen_away(view.blows(self._lost)),
            *record[opens:],
        ]
        return EntryView(events, tuple(lines), tuple(new), gone if self._left else ())

    def lost(self, view: BlowView) -> list[Blow]:
        """The blows that a ruling gives up on here."""
        return [blow for blow in view.blows(self._lost) if blow.kind not in ("round", "end")]

    def _line(self, blow: Blow) -> Line:
        """A round is a heading only where it begins."""
        goes_on = blow.kind == "round" and blow.entries[0] != self._played.entry.seq
        return replace(blow.line, kind="roll") if goes_on else blow.line

    def _of_the_record(
        self, view: BlowView, events: Iterable[Seen], old: dict[str, Blow], new: list[Blow]
    ) -> Iterator[Line]:
        played = self._played
        sight, by = view.seen(played)[0], played.entry.by
        of_the_record = [event for event in events if type(event) in _OF_THE_RECORD]
        for event in sorted(of_the_record, key=lambda each: type(each) is not ev.Ruled):
            if isinstance(event, ev.Undone | ev.Redone):
                crossed = view.seen(self._crossed)[1] if self._crossed else ()
                ruling = next((each for each in crossed if isinstance(each, ev.Ruled)), None)
                # It could be about anyone, so it is for the GM alone.
                reason = getattr(played.entry.command, "reason", "") if sight.sees_all else ""
                yield revisions.moved(event, sender(by), old, _by_id(new), ruling, reason)
            elif isinstance(event, ev.Ruled) and self._left:
                said = narrate([replace(event, reason="", voided=())], sight, played.before, by)[0]
                effects = [revisions.turned(self._ruled_on(view, event.roll), old, new)]
                if not played.after.carry:
                    effects += revisions.standings(view.sight_of(self._left), sight)
                yield revisions.ruled(said, event.reason, list(filter(None, effects)), event.voided)
            else:
                yield from narrate([event], sight, played.before, by)

    def _ruled_on(self, view: BlowView, roll: int) -> tuple[ev.Rolled | None, ev.Rolled | None]:
        """The roll as it was, and as it is or what has replaced it."""
        was, now = (
            [each.event for group in groups.values() for each in view.shown(group)]
            for groups in (self._old, self._new)
        )
        return (
            next((e for e in was if isinstance(e, ev.Rolled) and e.roll == roll), None),
            next((e for e in now if isinstance(e, ev.Rolled) and roll in (e.roll, e.replaces)), None),
        )

    def _drops(self, old: Group) -> bool:
        """Whether it is this entry that gives up on a blow which has not been played again."""
        rolls = rolls_among(part.event for part in old.parts)

        def holds(combat: Combat) -> bool:
            return not rolls.isdisjoint(rolls_among(combat.carry)) if rolls else bool(combat.carry)

        return (self._left is not None or holds(self._played.before)) and not holds(self._played.after)


def _by_id(blows: Iterable[Blow]) -> dict[str, Blow]:
    return {blow.id: blow for blow in blows}
