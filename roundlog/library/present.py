"""A fight's present story for each seat, kept up entry by entry under the writer's lock."""

from collections.abc import Iterator, Sequence

from roundlog.events.entry import Entry
from roundlog.library.writer import Writer
from roundlog.projections.combat import Combat
from roundlog.projections.onlooker import Onlooker
from roundlog.projections.sight import GM, Seat, sent_by
from roundlog.projections.story.history import BlowHistory
from roundlog.projections.story.model import Story
from roundlog.projections.story.telling import Storyteller
from roundlog.replay.snapshots import Moment

_MOST_TELLERS = 16


class _RecentTimeline:
    """The writer's timeline, which does not read again the few entries that it has just written."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer

    def entry(self, seq: int) -> Entry:
        return self._writer.entry(seq)

    def line(self, head: int) -> Iterator[Entry]:
        return self._writer.timeline.line(head)

    def head_at(self, seq: int) -> int:
        return self._writer.timeline.head_at(seq)

    def combat_at(self, head: int) -> Combat:
        return self._writer.timeline.combat_at(head)


class Stories:
    """Most players see the same story as a spectator, and it is then told once for them all."""

    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._history = BlowHistory(_RecentTimeline(writer))
        self._onlooker = Onlooker(Combat())
        self._shared = Storyteller(self._history, self._onlooker.seat, self._onlooker.at)
        self._tellers: dict[Seat, Storyteller] = {}

    def for_each(self, seats: Sequence[Seat], moment: Moment) -> Iterator[Story]:
        """Seats that see the same story get the very same object."""
        record, combat, _ = moment
        for frame in self._writer.recent:
            if frame.entry.onto is not None:
                self._history.after(frame.played)  # which saves folding it again
        shared = self._shared.story(record, combat) if any(seat.role != "gm" for seat in seats) else None
        askers = {(each.dispute.by, each.dispute.person) for each in record.docket.requests}
        for seat in seats:
            has_asked = any(sent_by(seat, *asker) for asker in askers)  # and sees their own in full
            if shared and self._onlooker.stands_for(seat) and not has_asked:
                yield shared
            else:
                yield self._teller_for(GM if seat.role == "gm" else seat).story(record, combat)

    def _teller_for(self, seat: Seat) -> Storyteller:
        if seat not in self._tellers:
            if len(self._tellers) >= _MOST_TELLERS:
                self._tellers.clear()
            self._tellers[seat] = Storyteller(self._history, seat)
        return self._tellers[seat]
