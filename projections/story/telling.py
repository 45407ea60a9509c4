"""The story: the blows in play, each with its requests and its rulings, for one seat."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import purposes
from roundlog.events import vocabulary as ev
from roundlog.events.actions import turn_in
from roundlog.events.entry import Entry
from roundlog.events.refusal import Refusal
from roundlog.projections.combat import Combat
from roundlog.projections.narration.lines import sender
from roundlog.projections.narration.rulings import tell_request
from roundlog.projections.record import Record, rolls_among
from roundlog.projections.sight import Seat, Sight
from roundlog.projections.story import rulings
from roundlog.projections.story.blows import BlowView, Gist
from roundlog.projections.story.entries import EntryBlows
from roundlog.projections.story.grouping import Group, Played, in_order, marks_of
from roundlog.projections.story.history import BlowHistory
from roundlog.projections.story.labels import label_of
from roundlog.projections.story.model import Blow, Notice, Request, RequestState, Ruling, Story
from roundlog.projections.story.rulings import ruler

_NOTICED = frozenset({ev.Ruled, ev.WentBack, ev.Undone, ev.Redone})
_MOST_HELD = 12
_LAPSED = "That roll no longer counts"
_PASSED_OVER = "That choice no longer comes up"


class _Told(Struct, frozen=True, gc=False):
    """A blow in play. Its `marks` are what a ruling may know it by."""

    position: tuple[int, ...]
    blow: Blow
    gist: Gist
    marks: tuple[Hashable, ...]


class _Ruled(NamedTuple):
    """A ruling as this seat saw it."""

    event: ev.Ruled
    stored: ev.Ruled  # never shown: it only tells whether a request was granted as asked
    by: str
    does: str
    marks: tuple[Hashable, ...]  # of its own blow, best first
    opening: tuple[Hashable, ...]  # of that blow, which may outlast the roll or choice that was ruled on
    earlier: tuple[str, ...]  # the blows before that, nearest first, to tell it at if its own is no more
    old: Gist | None  # that blow as it was just before
    title: str  # of that blow


class _Asked(NamedTuple):
    """The blow that a request was about, as this seat saw it then."""

    blow: Blow
    places: tuple[Hashable, ...]  # where to tell it once its roll is void, best first


class Storyteller:
    """It keeps the blows that it has told, and tells again only those that an entry changes."""

    def __init__(
        self, history: BlowHistory, seat: Seat, sight_of: Callable[[Combat], Sight] | None = None
    ) -> None:
        """`sight_of` stands in for the seat's own sight of each state."""
        self._history = history
        self._timeline = history.timeline
        self._seat = seat
        self._sight_of = sight_of or partial(Sight, seat)
        self._head: Entry | None = None
        self._told: dict[str, _Told] = {}  # by the id of its group
        self._rulings: dict[int, _Ruled | None] = {}
        self._asked: dict[int, _Asked | None] = {}
        self._notice: Notice | None = None

    def story(self, record: Record, combat: Combat) -> Story:
        """The story as of a record, whose head has that state."""
        view = self._view()
        self._move_to(record.head, view)
        told = sorted(self._told.values(), key=attrgetter("position"))
        blows, requests = list(map(attrgetter("blow"), told)), list[Request]()
        if told and (record.docket.requests or record.docket.rulings):
            index = {mark: each for each in told for mark in each.marks}
            requests = list(self._requests(record, index, combat))
            blows = _annotated(
                blows, requests, self._standing_rulings(record, index, told[-1], carrying=bool(combat.carry))
            )
        redone = self._timeline.entry(record.redo[-1]) if record.redo else None
        return Story(
            entry=record.seq,
            blows=tuple(blows),
            requests=tuple([each for each in requests if each.state == "open"]),
            notice=self._latest_notice(record, combat),
            undo=label_of(self._history, record.head, view) if record.head > 1 else "",
            redo=self._redo_label(redone, record.head) if redone else "",
            held=self._held(record.head, combat, view) if combat.carry else (),
        )

    def _held(self, head: int, combat: Combat, view: BlowView) -> tuple[str, ...]:
        """The titles of the blows that are still to be played again, as this seat first saw them."""
        if (ruling := self._history.ruling_behind(self._timeline.entry(head))) is None:
            return ()
        waiting = set(filter(None, map(_deed_of, combat.carry)))
        groups = self._history.replaced_by(ruling, self._timeline.combat_at(ruling.back or 0))
        blows = (
            view.blow(group)
            for group in in_order(groups.values())
            if not self._is_told(group) and any(_deed_of(part.event) in waiting for part in group.parts)
        )
        titles = [
            blow.title for blow in blows if blow and blow.option != purposes.END and blow.kind != "round"
        ]
        more = len(titles) - _MOST_HELD
        return tuple(titles if more <= 1 else [*titles[:_MOST_HELD], f"{more:,} more blows"])

    def _is_told(self, old: Group) -> bool:
        """Its id alone does not say, since an inserted action may have taken that."""
        told = self._told.get(old.id)
        return told is not None and not {*old.marks(), *old.origins()}.isdisjoint(told.marks)

    def _view(self) -> BlowView:
        return BlowView(self._sight_of)

    def _move_to(self, head: int, view: BlowView) -> None:
        history, was, entry = self._history, self._head, self._timeline.entry(head)
        if was and was.nonce == entry.nonce:
            return
        if was and not self._is_in_the_log(was):  # it has been restored from a backup
            was, self._told, self._rulings, self._asked, self._notice = None, {}, {}, {}, None
        fork = 0 if was is None else was.seq if entry.onto == was.seq else history.fork(was.seq, head)
        groups = history.between(fork, head)
        if was and fork != was.seq:
            self._told = {id: each for id, each in self._told.items() if each.position[0] <= fork}
            groups = history.at(fork).groups | groups
        for id, group in groups.items():
            if told := view.told(group):
                self._told[id] = _Told(group.position, *told, (id, *group.marks()))
            else:
                self._told.pop(id, None)
        self._head = entry

    def _is_in_the_log(self, entry: Entry) -> bool:
        try:
            return self._timeline.entry(entry.seq).nonce == entry.nonce
        except Refusal:
            return False

    def _standing_rulings(
        self, record: Record, index: dict[Hashable, _Told], last: _Told, *, carrying: bool
    ) -> Iterator[Ruling]:
        for id in sorted(record.docket.standing()):
            if not ((ruled := self._ruled(id)) and rulings.changes_play(ruled.event)):
                continue
            text = f"Put right by {ruler(ruled.by)}: {ruled.does}"
            if own := next(filter(None, map(index.get, ruled.marks)), None):
                was = rulings.what_it_was(ruled.old, own.gist)
            elif carrying:  # its blow is among the later play that waits for an answer
                continue
            elif own := next(filter(None, map(index.get, ruled.opening)), None):
                was = f"{_PASSED_OVER if type(ruled.stored.was) is ev.Decided else _LAPSED}."
            else:
                blow = f"Its blow, {ruled.title}," if ruled.title else "Its blow"
                was = "" if ruled.event.verdict == "erase" else f"{blow} no longer happens."
            at = own or next(filter(None, map(index.get, ruled.earlier)), last)
            take_back = f"gm: erase {id}" if self._seat.role == "gm" else ""
            yield Ruling(id, at.blow.id, text, was, take_back, gone=own is None)

    def _ruled(self, id: int) -> _Ruled | None:
        if id not in self._rulings:
            self._rulings[id] = self._read_ruling(self._history.played(id))
        return self._rulings[id]

    def _read_ruling(self, played: Played) -> _Ruled | None:
        entry, view = played.entry, self._view()
        stored = next(event for event in entry.events if type(event) is ev.Ruled)
        sight = view.sight_of(played.after)
        if (seen := sight.ruling(stored)) is None:
            return None
        old = self._history.ruled_on(entry, stored) if rulings.changes_play(stored) else None
        marks = [mark for each in (stored.now, stored.was) if each for mark in marks_of(each)]
        marks += [stored.roll] if stored.verdict != "insert" else []
        if old and not stored.was:  # the first release did not record what it changed
            marks.append(old.id)
        does, gist = rulings.what_it_does(seen, sight.name), view.gist(old) if old else None
        earlier = self._before(old, entry.onto or 0) if old else ()
        blow = view.blow(old) if old and stored.verdict != "insert" else None
        opening = old.opening_marks() if old and stored.verdict != "erase" else ()
        title = blow.title if blow else ""
        return _Ruled(seen, stored, entry.by, does, tuple(marks), opening, earlier, gist, title)

    def _before(self, old: Group, onto: int) -> tuple[str, ...]:
        """The ids of the blows before one, nearest first, as far back as the round of entry `onto`."""
        groups = self._history.at(onto).groups | self._history.between(onto, old.position[0])
        return tuple([each.id for each in in_order(groups.values())[::-1] if each.position < old.position])

    def _asked_about(self, dispute: ev.Disputed) -> _Asked | None:
        if dispute.id not in self._asked:
            self._asked[dispute.id] = None
            old = self._history.with_roll(self._timeline.head_at(dispute.id - 1), dispute.roll)
            if old and (blow := self._view().blow(old)):
                earlier = self._before(old, self._timeline.entry(old.position[0]).onto or 0)
                self._asked[dispute.id] = _Asked(blow, (*old.marks(), *old.origins(), *earlier))
        return self._asked[dispute.id]

    def _requests(self, record: Record, index: dict[Hashable, _Told], combat: Combat) -> Iterator[Request]:
        docket, sight, held = record.docket, self._sight_of(combat), rolls_among(combat.carry)
        still_open = {request.dispute.id: roll for request, roll in docket.open_requests()}
        for request in docket.requests:
            dispute = request.dispute
            if not sight.knows(dispute.fighter):
                continue
            at = next(filter(None, map(index.get, reversed(request.rolls))), None)
            roll = max(set(request.rolls).intersection(at.blow.rolls if at else ()), default=dispute.roll)
            present = rulings.roll_in(at.blow, roll, sight.name) if at else ""
            about, asked = present or f"{sight.name(dispute.fighter)}'s roll", self._asked_about(dispute)
            if asked:
                about = rulings.roll_in(asked.blow, dispute.roll, sight.name)
                if at and dispute.id in still_open and about != present:  # a yes would fall on this
                    about += f" (now {present})"
            if asked and not at:
                waits = dispute.id in still_open or not held.isdisjoint(request.rolls)
                at = None if waits else _nearest(asked, index)
            state: RequestState = "open" if dispute.id in still_open else "lapsed"
            answer = _LAPSED if state == "lapsed" else ""
            if request.is_withdrawn:
                state, answer = "withdrawn", f"{sender(dispute.by)} withdraws it"
            elif (answered_by := docket.answer_to(request)) and (ruled := self._ruled(answered_by)):
                state = "granted" if rulings.changes_play(ruled.event) else "refused"
                answer = rulings.answer(dispute, ruled.stored, sender(ruled.by), ruled.event.reason)
            text = tell_request(sight.dispute(dispute), sender(dispute.by), about, sight.name)
            blow, roll = at.blow.id if at else "", still_open.get(dispute.id, roll)
            yield Request(dispute.id, blow, roll, dispute.by, text, state, answer, dispute.wants is not None)

    def _latest_notice(self, record: Record, combat: Combat) -> Notice | None:
        """Requests and cuts may have come since, but no play."""
        for seq in range(record.seq, record.head - 1, -1):
            entry = self._head if self._head and seq == self._head.seq else self._timeline.entry(seq)
            if _NOTICED.isdisjoint(map(type, entry.events)):
                continue
            if not (self._notice and self._notice.entry == seq):
                played = self._undone(entry, combat) if entry.onto is None else self._history.played(seq)
                self._notice = Notice(seq, EntryBlows(self._history, played).notice(self._view()))
            return self._notice if self._notice.text else None
        return None

    def _undone(self, entry: Entry, after: Combat) -> Played:
        return Played(entry, self._timeline.combat_at(self._timeline.head_at(entry.seq - 1)), after)

    def _redo_label(self, redone: Entry, head: int) -> str:
        return label_of(self._history, redone.seq, self._view()) if redone.back == head else "what was undone"


def _nearest(asked: _Asked, index: dict[Hashable, _Told]) -> _Told | None:
    """If its whole round has been undone, that is the last blow so far."""
    if found := next(filter(None, map(index.get, asked.places)), None):
        return found
    so_far = (each for each in index.values() if each.blow.round <= asked.blow.round)
    return max(so_far, key=attrgetter("position"), default=None)


def _deed_of(event: ev.AnyEvent) -> Hashable:
    """What a choice or a word is known by while it is held. A ruling may renumber the deeds of a turn."""
    if isinstance(event, ev.Decided):
        return event.fighter, event.option, turn_in(event.action)
    return event.entry if isinstance(event, ev.Intervened) else None


def _annotated(blows: list[Blow], requests: Iterable[Request], standing: Iterable[Ruling]) -> list[Blow]:
    asked, ruled = defaultdict[str, list[Request]](list), defaultdict[str, list[Ruling]](list)
    for request in requests:
        asked[request.blow].append(request)
    for ruling in standing:
        ruled[ruling.blow].append(ruling)

    def annotated(blow: Blow) -> Blow:
        was = next((each.was for each in ruled[blow.id] if each.was and not each.gone), "")
        return replace(blow, requests=tuple(asked[blow.id]), rulings=tuple(ruled[blow.id]), was=was)

    return [annotated(blow) if blow.id in asked or blow.id in ruled else blow for blow in blows]
