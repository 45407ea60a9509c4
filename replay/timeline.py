"""A fight's entries as a tree of play, and the state at any point on it."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry, Row, damaged, entry_of_kind
from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import Store
from roundlog.projections.combat import Combat, fold
from roundlog.projections.record import rolls_among
from roundlog.projections.story.grouping import Played
from roundlog.replay.chains import ChainReader
from roundlog.replay.snapshots import Moment, Snapshots, StoredSnapshots, beginning


class Frame(NamedTuple):
    """One entry, the state that its events fold onto, and the moment after it."""

    row: Row
    entry: Entry
    before: Combat
    after: Moment

    @property
    def played(self) -> Played:
        return Played(self.entry, self.before, self.after.combat)


class Timeline(ChainReader[Entry]):
    """Reads one fight. The states that it returns are never changed afterwards."""

    def __init__(self, store: Store, fight: str, snapshots: Snapshots | None = None) -> None:
        self.store = store
        self.fight = fight
        self.snapshots = snapshots or StoredSnapshots(store, fight)

    def read(self, row: Row) -> Entry:
        return entry_of_kind(row, Entry)

    def rows(self, after: int, upto: int | None) -> Iterator[Row]:
        return self.store.rows(self.fight, after, upto)

    def is_erased(self) -> bool:
        # An import can bring it back.
        return self.store.was_erased(self.fight) and not self.store.fight(self.fight)

    def damaged(self, seq: int, fault: str) -> Refusal:
        """Entries also go missing under a reader when their campaign is erased, and that is no damage."""
        return erased() if self.is_erased() else damaged(seq, fault)

    def at(self, seq: int) -> Moment:
        """How things stood just after an entry."""
        record, combat, hash = self.snapshots.nearest(seq)
        folded = record.head  # the entry whose state `combat` holds
        for row, entry in self._entries(record.seq, seq):
            if entry.onto == folded:
                _fold(combat, entry)
                folded = entry.seq
            record.note(entry)
            hash = row.hash
        return Moment(record, combat if folded == record.head else self.combat_at(record.head), hash)

    def head_at(self, seq: int) -> int:
        """The entry that play stood at just after an entry."""
        entry = self.entry(seq)
        return seq if entry.onto is not None else self.at(seq).record.head

    def combat_at(self, head: int) -> Combat:
        """The state at an entry on the timeline: back along its line to a snapshot, then forward."""
        known, since = self._back_to_snapshot(head, self.snapshots.nearest)
        for entry in since:
            _fold(known.combat, entry)
        return known.combat

    def frames(self, after: int = 0, upto: int | None = None) -> Iterator[Frame]:
        """Every entry in the order written, with the state on either side of it."""
        moment = self.at(after)
        for row, entry in self._entries(after, upto):
            frame = self.advance(moment, row, entry)
            moment = frame.after
            yield frame

    def live_frames(self, upto: int) -> Iterator[Frame]:
        """Those on the line that play stood on at an entry."""
        live = {entry.seq for entry in self.line(self.at(upto).record.head)}
        record, combat, _ = beginning()
        for row, entry in self._entries(0, upto):
            record = record.copy().note(entry)
            if entry.seq in live:
                before, combat = combat, _fold(combat.copy(), entry)
                yield Frame(row, entry, before, Moment(record, combat, row.hash))

    def advance(self, moment: Moment, row: Row, entry: Entry) -> Frame:
        """The frame of the entry that follows a moment."""
        record, before = moment.record.copy().note(entry), moment.combat
        if entry.onto is None:
            after = before if record.head == moment.record.head else self.combat_at(record.head)
        else:
            before = before if entry.onto == moment.record.head else self.combat_at(entry.onto)
            after = _fold(before.copy(), entry)
        return Frame(row, entry, before, Moment(record, after, row.hash))

    def rolls_apart(self, one: int, other: int) -> tuple[set[int], set[int]]:
        """The rolls on each of two lines since they parted. One that a ruling carried over is on both."""
        heads, lines = [one, other], (self.line(one), self.line(other))
        rolls: tuple[set[int], set[int]] = set(), set()
        while heads[0] != heads[1]:
            later = int(heads[1] > heads[0])
            entry = next(lines[later])
            rolls[later].update(rolls_among(entry.events))
            heads[later] = entry.onto or 0
        return rolls


def erased() -> Refusal:
    return Refusal("no_such_fight", "That fight has been erased.", "Start another.")


def _fold(combat: Combat, entry: Entry) -> Combat:
    try:
        return fold(combat, entry.events)
    except KeyError as error:
        raise damaged(entry.seq, "names a fighter or a prompt that is not there") from error


def opening_of(entry: Entry) -> tuple[ev.PlayEvent, ...]:
    """The events that came from the fight file, in an entry that folds onto nothing."""
    before_play = takewhile(lambda event: not isinstance(event, ev.RoundStarted), entry.events)
    return tuple(event for event in before_play if isinstance(event, ev.FightOpened | ev.FighterJoined))


def check_entry(seq: int, last: int) -> None:
    if not 1 <= seq <= last:
        shown = seq if abs(seq) < 10**20 else "of that number"
        raise Refusal("no_such_entry", f"There is no entry {shown}.", f"Name an entry from 1 to {last}.")
