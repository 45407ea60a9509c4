"""Entries and blows as each seat sees them."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from roundlog.events.entry import Entry, digest_of
from roundlog.library.results import LogEntry, Outcome
from roundlog.projections.combat import Combat, fold
from roundlog.projections.narration.lines import Line
from roundlog.projections.onlooker import Onlooker
from roundlog.projections.presenter import Presenter
from roundlog.projections.sight import Seat, Seen, Sight, sent_by
from roundlog.projections.status import Status
from roundlog.projections.story.blows import BlowView
from roundlog.projections.story.entries import EntryBlows, EntryView
from roundlog.projections.story.grouping import UNTOLD, Group, Played
from roundlog.projections.story.history import BlowHistory, by_round
from roundlog.projections.story.model import Blow, Story
from roundlog.projections.story.telling import Storyteller
from roundlog.replay.timeline import Frame, Timeline


class _Told(NamedTuple):
    frame: Frame
    blows: EntryBlows
    sender: Seat
    view: EntryView

    def is_for(self, seat: Seat) -> bool:
        is_alike = (self.sender.role, self.sender.plays) == (seat.role, seat.plays)
        return is_alike and (seat.role == "gm" or sent_by(seat, self.sender.name, self.sender.person))


class Narrator:
    """Tells one fight. It is safe to share between threads."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._history = BlowHistory(timeline)
        self._latest: _Told | None = None  # a sender's outcome, which the streams want next

    def story_at(self, seat: Seat, entry: int) -> Story:
        record, combat, _ = self._timeline.at(entry)
        return Storyteller(BlowHistory(self._timeline), seat).story(record, combat)

    def entry(self, seat: Seat, frame: Frame) -> LogEntry:
        return _entry(frame, self.view(seat, frame), for_gm=seat.role == "gm")

    def view(self, seat: Seat, frame: Frame) -> EntryView:
        return self._blows_in(frame).to(_view_of(seat))

    def notice(self, seat: Seat, frame: Frame) -> tuple[str, Blow | None]:
        """What a ruling did, and the last blow that it played again. It is quicker than a whole `view`."""
        its_blows, view = self._blows_in(frame), _view_of(seat)
        return its_blows.notice(view), its_blows.last(view)

    def entry_for_each(self, seats: Sequence[Seat], frame: Frame) -> list[LogEntry]:
        """Most entries look the same to every player, and are then built once."""
        told = latest if (latest := self._latest) and latest.frame is frame else None
        its_blows, onlooker = told.blows if told else self._blows_in(frame), Onlooker(frame.after.combat)
        shared = _entry(frame, its_blows.to(BlowView(onlooker.at)), for_gm=False)

        def their_own(seat: Seat) -> LogEntry:
            view = told.view if told and told.is_for(seat) else its_blows.to(_view_of(seat))
            return _entry(frame, view, for_gm=seat.role == "gm")

        return [shared if onlooker.stands_for(seat) else their_own(seat) for seat in seats]

    def outcome(self, seat: Seat, frames: Sequence[Frame], status: Status) -> Outcome:
        events: list[Seen] = []
        lines: list[Line] = []
        blows: dict[str, Blow] = {}
        gone: list[str] = []
        for frame in frames:
            told = (its_blows := self._blows_in(frame)).to(_view_of(seat))
            self._latest = _Told(frame, its_blows, seat, told)
            again = {line.blow for line in told.lines} - {None}
            lines = [line for line in lines if line.blow not in again] + list(told.lines)
            events += told.events
            gone += told.gone
            for blow in told.blows:
                blows.pop(blow.id, None)
                blows[blow.id] = blow
        narration = [line.text for line in lines]
        if frames[-1].entry.seq < status.entry:
            narration.append(f"Automatic play goes on to entry {status.entry}")
        first = frames[0].entry.seq
        return Outcome(status, tuple(events), tuple(narration), first, tuple(blows.values()), tuple(gone))

    def unwritten(self, seat: Seat, entry: Entry, before: Combat, after: Combat) -> EntryView:
        """How an entry would be told if it came next."""
        return EntryBlows(self._history, Played(entry, before, after), written=False).to(_view_of(seat))

    def blows(self, seat: Seat, upto: int) -> Iterator[Blow]:
        for groups in by_round(frame.played for frame in self._timeline.live_frames(upto)):
            yield from _view_of(seat).blows(groups)

    def replay(self, presenter: Presenter, seat: Seat, upto: int) -> Iterator[tuple[Blow, Status]]:
        """The log keeps no state from inside an entry, so events are folded as far as each blow's last."""
        frames, combat, folded = deque[Frame](), Combat(), 0

        def read() -> Iterator[Played]:
            for frame in self._timeline.live_frames(upto):
                frames.append(frame)
                yield frame.played

        for groups in by_round(read()):
            view = _view_of(seat)
            for group in groups:
                if (blow := view.blow(group)) is None:
                    continue
                while frames[0].entry.seq < group.position[0]:
                    combat, folded = frames.popleft().after.combat, 0
                end = max(_end_of(group), folded)
                combat, folded = fold(combat.copy(), frames[0].entry.events[folded:end]), end
                yield blow, presenter.status(frames[0].after.record, combat)

    def _blows_in(self, frame: Frame) -> EntryBlows:
        return EntryBlows(self._history, frame.played)


def _view_of(seat: Seat) -> BlowView:
    return BlowView(partial(Sight, seat))


def _end_of(group: Group) -> int:
    """Just past its last event, and any changes that follow it untold."""
    events, end = group.parts[-1].played.entry.events, group.position[1] + 1
    while end < len(events) and type(events[end]) in UNTOLD:
        end += 1
    return end


def _entry(frame: Frame, told: EntryView, *, for_gm: bool) -> LogEntry:
    entry, (record, combat, hash) = frame.entry, frame.after
    return LogEntry(
        seq=entry.seq,
        at=entry.at,
        by=entry.by,
        via=entry.via,
        command=entry.command if for_gm else None,
        events=told.events,
        lines=told.lines,
        round=combat.round,
        onto=entry.onto,
        head=record.head,
        digest=digest_of(frame.row.body),
        hash=hash,
        blows=told.blows,
        gone=told.gone,
    )
