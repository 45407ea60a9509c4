"""What there is to tell of one entry: the blows that it began, changed or took away."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, get_args

from msgspec.structs import replace

from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lines import Line, narrate, sender
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import Seen
from roundlog.projections.story import revisions
from roundlog.projections.story.blows import BlowView, Gist
from roundlog.projections.story.grouping import Group, Played
from roundlog.projections.story.history import BlowHistory, Groups, rewrites
from roundlog.projections.story.model import Blow

_OF_THE_RECORD = frozenset({*get_args(ev.RecordEvent), ev.CarryHeld}) - {ev.Ruled}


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
                left = timeline.combat_at(ruling.back or 0)
                self._old = history.replaced_by(ruling, left)
                if ruling is entry:
                    self._left = left
                    self._new = history.begun_by(entry.onto, self._old) | self._new
                again = history.between(ruling.onto or 0, entry.onto) | self._new
                self._lost = [old for id, old in self._old.items() if id not in again and self._drops(old)]
        elif move := next((each for each in entry.events if isinstance(each, ev.Undone | ev.Redone)), None):
            head = timeline.head_at(entry.seq - 1)
            self._old, self._new = history.apart(head, move.to)
            self._crossed = history.ruling_between(head, move.to)

    def to(self, view: BlowView) -> EntryView:
        events = tuple(filter(None, view.seen(self._played)[1]))
        tell = self._off_the_timeline if self._played.entry.onto is None else self._on_the_timeline
        return tell(view, events, view.blows(self._new.values()))

    def lost(self, view: BlowView) -> list[Blow]:
        """The blows that a ruling gives up on here."""
        return [blow for blow in view.blows(self._lost) if blow.kind not in ("round", "end")]

    def _line(self, blow: Blow) -> Line:
        """A round is a heading only where it begins."""
        goes_on = blow.kind == "round" and blow.entries[0] != self._played.entry.seq
        return replace(blow.line, kind="roll") if goes_on else blow.line

    def _off_the_timeline(self, view: BlowView, events: tuple[Seen, ...], new: list[Blow]) -> EntryView:
        """An undo, a redo or a matter of record."""
        played, sight = self._played, view.seen(self._played)[0]
        old, stays, lines = _by_id(view.blows(self._old.values())), _by_id(new), list[Line]()
        for event in events:
            if isinstance(event, ev.Undone | ev.Redone):
                crossed = view.seen(self._crossed)[1] if self._crossed else ()
                ruling = next((each for each in crossed if isinstance(each, ev.Ruled)), None)
                # It could be about anyone, so it is for the GM alone.
                reason = getattr(played.entry.command, "reason", "") if sight.sees_all else ""
                lines.append(revisions.moved(event, sender(played.entry.by), old, stays, ruling, reason))
            else:
                lines += narrate([event], sight, played.before, played.entry.by)
        changed = tuple([blow for blow in new if blow != old.get(blow.id)])
        return EntryView(events, tuple(lines), changed, tuple([id for id in old if id not in stays]))

    def _on_the_timeline(self, view: BlowView, events: tuple[Seen, ...], new: list[Blow]) -> EntryView:
        played, sight = self._played, view.seen(self._played)[0]
        old = view.gists(self._old.values()) if self._old else {}
        now = view.gists(self._new.values()) if old else {}
        lines = [self._ruling(view, event, old, now) for event in events if type(event) is ev.Ruled]
        for blow in new:
            if played.entry.seq in blow.entries and (
                blow.id not in old or revisions.differs(old[blow.id], now[blow.id])
            ):
                lines.append(self._line(blow))
        if self._lost:
            lines += revisions.fallen_away(view.blows(self._lost))
        if of_the_record := [event for event in events if type(event) in _OF_THE_RECORD]:
            lines += narrate(of_the_record, sight, played.before, played.entry.by)
        stays = _by_id(new) if self._left else old
        return EntryView(events, tuple(lines), tuple(new), tuple([id for id in old if id not in stays]))

    def _ruling(self, view: BlowView, ruled: ev.Ruled, old: dict[str, Gist], new: dict[str, Gist]) -> Line:
        played, sight = self._played, view.seen(self._played)[0]
        if self._left is None:  # it upholds
            return narrate([ruled], sight, played.before, played.entry.by)[0]
        said = narrate([replace(ruled, reason="", voided=())], sight, played.before, played.entry.by)[0]
        was = next((each for each in _rolls(view, self._old) if each.roll == ruled.roll), None)
        now = next(
            (each for each in _rolls(view, self._new) if ruled.roll in (each.roll, each.replaces)), None
        )
        effects = [revisions.turned((was, now), old, new.values())]
        if not played.after.carry:
            effects += revisions.standings(view.sight_of(self._left), sight)
        return revisions.ruled(said, ruled.reason, list(filter(None, effects)), ruled.voided)

    def _drops(self, old: Group) -> bool:
        """Whether it is this entry that gives up on a blow which has not been played again."""
        rolls = rolls_among(part.event for part in old.parts)

        def holds(combat: Combat) -> bool:
            return not rolls.isdisjoint(rolls_among(combat.carry)) if rolls else bool(combat.carry)

        return (self._left is not None or holds(self._played.before)) and not holds(self._played.after)


def _rolls(view: BlowView, groups: Groups) -> Iterator[ev.Rolled]:
    for group in groups.values():
        yield from (each.event for each in view.shown(group) if type(each.event) is ev.Rolled)


def _by_id(blows: Iterable[Blow]) -> dict[str, Blow]:
    return {blow.id: blow for blow in blows}
