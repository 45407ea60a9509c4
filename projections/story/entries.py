"""What there is to tell of one entry: the blows that it began, changed or took away."""

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple, get_args

from msgspec.structs import replace

from roundlog.events import commands as cmd
from roundlog.events import vocabulary as ev
from roundlog.events.actions import turn_in
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lines import Line, narrate, sender
from roundlog.projections.narration.lists import listed
from roundlog.projections.narration.rulings import tell_request, tell_ruling
from roundlog.projections.record import rolls_among
from roundlog.projections.sight import Seen, Sight
from roundlog.projections.story import revisions, rulings
from roundlog.projections.story.blows import BlowView, Gist
from roundlog.projections.story.grouping import Group, Played, in_order, marks_of
from roundlog.projections.story.history import BlowHistory, Groups, rewrites
from roundlog.projections.story.model import Blow

_OF_THE_RECORD = frozenset({*get_args(ev.RecordEvent), ev.CarryHeld}) - {ev.Ruled, ev.WentBack}


class EntryView(NamedTuple):
    """An entry in one viewer's sight."""

    events: tuple[Seen, ...]
    lines: tuple[Line, ...]
    blows: tuple[Blow, ...]
    gone: tuple[str, ...]
    notice: str = ""  # what an undo, a redo or a ruling did, in the table's words


class EntryBlows:
    """Worked out once for an entry, and then told to any number of viewers."""

    def __init__(self, history: BlowHistory, played: Played, *, written: bool = True) -> None:
        self._history = history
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
                self._lost = list(filter(self._drops, _not_played_again(self._old, again)))
        elif move := next((each for each in entry.events if isinstance(each, ev.Undone | ev.Redone)), None):
            head = timeline.head_at(entry.seq - 1)
            self._old, self._new = history.apart(head, move.to)
            self._crossed = history.ruling_between(head, move.to)

    def to(self, view: BlowView) -> EntryView:
        events = tuple(filter(None, view.seen(self._played)[1]))
        tell = self._off_the_timeline if self._played.entry.onto is None else self._on_the_timeline
        return tell(view, events)

    def notice(self, view: BlowView) -> str:
        """The `notice` of `to`, for which a ruling's many later blows need not be told."""
        for event in reversed(view.seen(self._played)[1]):
            if type(event) is ev.Ruled:
                return self._ruling(view, event)[1]
            if isinstance(event, ev.Undone | ev.Redone | ev.WentBack):
                return self.to(view).notice
        return ""

    def last(self, view: BlowView) -> Blow | None:
        """The last blow that the viewer saw it begin or change."""
        return next(filter(None, map(view.blow, reversed(in_order(self._new.values())))), None)

    def lost(self, view: BlowView) -> list[Blow]:
        """The blows that a ruling gives up on here."""
        return [blow for blow in view.blows(self._lost) if blow.kind not in ("round", "end")]

    def _line(self, blow: Blow) -> Line:
        """A round is a heading only where it begins."""
        goes_on = blow.kind == "round" and blow.entries[0] != self._played.entry.seq
        return replace(blow.line, kind="roll") if goes_on else blow.line

    def _off_the_timeline(self, view: BlowView, events: tuple[Seen, ...]) -> EntryView:
        """An undo, a redo or a matter of record."""
        played, sight, new = self._played, view.seen(self._played)[0], view.blows(self._new.values())
        old, stays, lines, notice = _by_id(view.blows(self._old.values())), _by_id(new), list[Line](), ""
        for event in events:
            if isinstance(event, ev.Undone | ev.Redone):
                line, notice = self._move(view, event, old, stays)
                lines.append(line)
            elif isinstance(event, ev.Disputed):
                lines.append(self._request(view, event))
            else:
                lines += narrate([event], sight, played.before, played.entry.by)
        changed = tuple([blow for blow in new if blow != old.get(blow.id)])
        return EntryView(events, tuple(lines), changed, tuple([id for id in old if id not in stays]), notice)

    def _on_the_timeline(self, view: BlowView, events: tuple[Seen, ...]) -> EntryView:
        played, sight = self._played, view.seen(self._played)[0]
        old = view.gists(self._old.values()) if self._old else {}
        told = list(filter(None, map(view.told, in_order(self._new.values()))))
        new = [blow for blow, _ in told]
        lines, notice, lost = list[Line](), "", self._lost
        for event in events:
            if type(event) is ev.Ruled:
                line, notice = self._ruling(view, event)
                lines.append(line)
            elif type(event) is ev.WentBack:
                line, notice = self._going_back(view, event, new)
                lines, lost = [*lines, line], []
        for blow, gist in told:
            if played.entry.seq in blow.entries and revisions.differs(old.get(blow.id), gist):
                lines.append(self._line(blow))
        if lost:
            lines += revisions.fallen_away(view.blows(lost))
        if of_the_record := [event for event in events if type(event) in _OF_THE_RECORD]:
            lines += narrate(of_the_record, sight, played.before, played.entry.by)
        stays = _by_id(new) if self._left else old
        return EntryView(
            events, tuple(lines), tuple(new), tuple([id for id in old if id not in stays]), notice
        )

    def _request(self, view: BlowView, dispute: ev.Disputed) -> Line:
        entry, name = self._played.entry, view.seen(self._played)[0].name
        group = self._history.with_roll(self._history.timeline.head_at(entry.seq - 1), dispute.roll)
        blow = view.blow(group) if group else None
        about = rulings.roll_in(blow, dispute.roll, name) if blow else f"{name(dispute.fighter)}'s roll"
        return Line("record", tell_request(dispute, sender(entry.by), f"{about} (r{dispute.roll})", name))

    def _move(
        self, view: BlowView, event: ev.Undone | ev.Redone, old: dict[str, Blow], new: dict[str, Blow]
    ) -> tuple[Line, str]:
        played, sight = self._played, view.seen(self._played)[0]
        by, effects = sender(played.entry.by), revisions.standings(view.sight_of(played.before), sight)
        ruled = _ruling_in(self._crossed, view) if self._crossed else None
        if ruled:
            takes_back = isinstance(event, ev.Undone) != (ruled.verdict == "lift")
            text = f"{by} {'takes' if takes_back else 'brings'} back {self._called(view, ruled, sight)}"
        else:
            if isinstance(event, ev.Undone):
                old = _unless_held(old, self._old, new, played.after)
            else:
                new = _unless_held(new, self._new, old, played.before)
            text = revisions.moved(event, by, old, new)
        line = revisions.of_record(
            text, effects if ruled else (), self._reason(sight), event.voided, event.restored
        )
        return line, revisions.with_effects(text, effects)

    def _going_back(self, view: BlowView, event: ev.WentBack, new: list[Blow]) -> tuple[Line, str]:
        played, sight = self._played, view.seen(self._played)[0]
        left, board = _by_id(view.blows(self._old.values())), self._left or played.before
        live = self._history.between(played.entry.onto or 0, played.entry.back or 0)
        held = {id: blow for id, blow in left.items() if _holds(board, self._old[id])}
        left = {id: blow for id, blow in left.items() if id in live} | held
        text = revisions.went_back(event, sender(played.entry.by), left, _by_id(new))
        effects = revisions.standings(view.sight_of(board), sight)
        line = revisions.of_record(text, (), self._reason(sight), event.voided, ())
        return line, revisions.with_effects(text, effects)

    def _reason(self, sight: Sight) -> str:
        """An undo's reason could be about anyone, so it is for the GM alone."""
        return getattr(self._played.entry.command, "reason", "") if sight.sees_all else ""

    def _called(self, view: BlowView, ruled: ev.Ruled, sight: Sight) -> str:
        """Of a ruling that takes another back, it is that other's name."""
        lifted = _ruling_in(self._history.played(ruled.entry), view) if ruled.verdict == "lift" else None
        return rulings.called(lifted or ruled, sight.name)

    def _ruling(self, view: BlowView, ruled: ev.Ruled) -> tuple[Line, str]:
        played, sight = self._played, view.seen(self._played)[0]
        by, askers = sender(played.entry.by), self._askers(ruled)
        effects = revisions.standings(view.sight_of(self._left), sight) if self._left else []
        if ruled.verdict == "lift":
            text = f"{by} takes back {self._called(view, ruled, sight)}"
            notice = revisions.with_effects(text, effects)
        elif rulings.changes_play(ruled):
            if askers and isinstance(played.entry.command, cmd.Accept):
                by = f"{by} says yes to {askers}, and"
            text = tell_ruling(ruled, by, sight.name)
            first = self._first_to_differ(view)
            notice = f"{by} puts it right: {rulings.what_it_does(ruled, sight.name)}"
            notice = revisions.with_effects(
                notice, [*filter(None, [revisions.turned((None, None), *first)]), *effects], ";"
            )
            was = next((each for each in _rolls(view, self._old) if each.roll == ruled.roll), None)
            now = next((r for r in _rolls(view, self._new) if ruled.roll in (r.roll, r.replaces)), None)
            effects = [*filter(None, [revisions.turned((was, now), *first)]), *effects]
        else:
            roll = f"{sight.name(ruled.fighter)}'s roll"
            notice = f"{by} says no to {askers} about {roll}" if askers else f"{by} lets {roll} stand"
            text = f"{notice} (r{ruled.roll})" if askers else tell_ruling(ruled, by, sight.name)
            notice += f': "{ruled.reason}"' if ruled.reason else ""
        return revisions.of_record(text, effects, ruled.reason, ruled.voided, ruled.restored), notice

    def _first_to_differ(self, view: BlowView) -> tuple[Gist | None, Gist | None]:
        """The first blow that has come out differently, as it was and as it is."""
        for group in in_order(self._new.values()):
            if now := view.gist(group):
                was = view.gist(self._old[now.id]) if now.id in self._old else None
                if revisions.differs(was, now):
                    return was, now
        return None, None

    def _askers(self, ruled: ev.Ruled) -> str:
        """Those whose requests a ruling answers."""
        senders = dict.fromkeys(self._history.timeline.entry(id).by for id in ruled.settles or ())
        return listed([rulings.ruler(by) for by in senders], "and")

    def _drops(self, old: Group) -> bool:
        """Whether it is this entry that gives up on a blow which has not been played again."""
        played = self._played
        return (self._left is not None or _holds(played.before, old)) and not _holds(played.after, old)


def _holds(combat: Combat, old: Group) -> bool:
    """Whether a blow may be among the later play that waits for an answer."""
    rolls = rolls_among(part.event for part in old.parts)
    return not rolls.isdisjoint(rolls_among(combat.carry)) if rolls else bool(combat.carry)


def _ruling_in(played: Played, view: BlowView) -> ev.Ruled | None:
    ruled = next((event for event in played.entry.events if type(event) is ev.Ruled), None)
    return view.sight_of(played.after).ruling(ruled) if ruled else None


def _rolls(view: BlowView, groups: Groups) -> Iterator[ev.Rolled]:
    for group in groups.values():
        yield from (each.event for each in view.shown(group) if type(each.event) is ev.Rolled)


def _by_id(blows: Iterable[Blow]) -> dict[str, Blow]:
    return {blow.id: blow for blow in blows}


def _unless_held(
    blows: dict[str, Blow], groups: Groups, others: dict[str, Blow], board: Combat
) -> dict[str, Blow]:
    """Without those that the other line of play lacks only because a ruling holds them on its `board`."""
    held = {mark for each in board.carry for mark in marks_of(each)}
    return {
        id: blow
        for id, blow in blows.items()
        if id in others or not held or held.isdisjoint(groups[id].marks())
    }


def _not_played_again(old: Groups, again: Groups) -> Iterator[Group]:
    """When a blow falls away, its fighter's next takes its id. So the id that is missing is of the last."""
    shifted = {
        sign: old[id] for id, group in again.items() if id in old for sign in _signs(group) - _signs(old[id])
    }
    for id, group in old.items():
        if id not in again:
            while earlier := [shifted.pop(sign) for sign in _signs(group) if sign in shifted]:
                group = earlier[0]
            yield group


def _signs(group: Group) -> set[Hashable]:
    """What a blow is known by when it is played again. A spell's later rays have rolls, but no choice."""
    events = [part.event for part in group.parts]
    rolls = {
        roll for each in events if type(each) is ev.Rolled for roll in (each.roll, each.replaces) if roll
    }
    choices = [(e.fighter, e.text, turn_in(e.action)) for e in events if type(e) is ev.Decided]
    return {*rolls, *choices[:1]}
