"""A campaign's entries as a tree, and what it holds at any point on it."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

import msgspec

from roundlog.events import campaign as ev
from roundlog.events.entry import GENESIS, Row
from roundlog.events.refusal import Refusal
from roundlog.events.stores import campaigns, directory
from roundlog.events.stores.contract import Snapshot, Store
from roundlog.projections.campaign.careers import Careers
from roundlog.projections.campaign.state import CampaignState
from roundlog.projections.record import Record
from roundlog.replay.chains import ChainReader
from roundlog.replay.snapshots import EVERY, FOLD_VERSION

SNAPSHOT_VERSION = 1_000 + FOLD_VERSION  # add a thousand whenever `CampaignState` or its fold changes


class CampaignMoment(NamedTuple):
    """A campaign just after one entry: its record, what it holds at its head, and that entry's hash."""

    record: Record
    held: CampaignState
    hash: str


class CampaignFrame(NamedTuple):
    """One entry, the moment before it, and the moment after."""

    entry: ev.CampaignEntry
    before: CampaignMoment
    after: CampaignMoment


_latest: WeakKeyDictionary[Store, dict[str, CampaignMoment]] = WeakKeyDictionary()


class CampaignTimeline(ChainReader[ev.CampaignEntry]):
    """Reads one campaign. Without `snapshots`, everything is worked out from the entries."""

    def __init__(self, store: Store, name: str, *, snapshots: bool = True) -> None:
        self.store = store
        self.name = name
        self._snapshots = snapshots
        self._passed: dict[int, CampaignState] = {}  # by head, so that an undo need not fold them again

    def rows(self, after: int, upto: int | None) -> Iterator[Row]:
        return campaigns.rows(self.store, self.name, after, upto)

    def read(self, row: Row) -> ev.CampaignEntry:
        try:
            return ev.entry_in(row)
        except Refusal as refusal:
            raise self.damaged(row.seq, "cannot be read") from refusal.__cause__

    def damaged(self, seq: int, fault: str) -> Refusal:
        if self.store.was_erased(f"campaign:{self.name}") and not directory.exists(self.store, self.name):
            return directory.no_such_campaign(self.name)  # erased under this reader, which is no damage
        message = f"Entry {seq} of the campaign {self.name} {fault}."
        return Refusal("damaged_log", message, "Verify the log. An export saves what is sound.")

    def latest(self) -> CampaignMoment:
        """The campaign as it now stands, whoever wrote last. Only new entries are read."""
        seq, hash = campaigns.last(self.store, self.name)
        if not seq:
            return beginning()
        known = _latest.setdefault(self.store, {})
        moment = known.get(self.name)
        if moment is None or moment.hash != hash:
            if moment is None or campaigns.hash_at(self.store, self.name, moment.record.seq) != moment.hash:
                moment = self.nearest(seq)  # what was known may have been rolled back
            moment = known[self.name] = self._read_on(moment, seq)
        return moment

    def at(self, seq: int) -> CampaignMoment:
        return self._read_on(self.nearest(seq), seq)

    def held_at(self, head: int) -> CampaignState:
        """What was held just after an entry on the timeline."""
        if head in self._passed:
            return self._passed[head]
        known, since = self._back_to_snapshot(head, self.nearest)
        held = known.held
        for entry in since:
            held = self._fold(held, entry)
        return held

    def frames(self, moment: CampaignMoment, upto: int) -> Iterator[CampaignFrame]:
        """Each entry after a moment, in the order written."""
        for row, entry in self._entries(moment.record.seq, upto):
            frame = self.advance(moment, row, entry)
            moment = frame.after
            yield frame

    def advance(self, moment: CampaignMoment, row: Row, entry: ev.CampaignEntry) -> CampaignFrame:
        self._passed[moment.record.head] = moment.held
        record = moment.record.copy().note(entry)
        head = record.head if entry.onto is None else entry.onto
        if not 0 <= head < entry.seq:
            raise self.damaged(entry.seq, "is not on the timeline")
        held = self._fold(self.held_at(head), entry)
        return CampaignFrame(entry, moment, CampaignMoment(record, held, row.hash))

    def change_at(self, head: int) -> ev.CampaignEntry | None:
        """The latest change that stands at a head. An undo of format 2 is on the timeline, but is none."""
        return next((entry for entry in self.line(head) if not ev.is_old_undo(entry)), None)

    def careers(self, head: int) -> Careers:
        return Careers(event for entry in reversed(list(self.line(head))) for event in entry.events)

    def nearest(self, seq: int) -> CampaignMoment:
        """The latest snapshot at or before an entry. Losing or damaging one changes only speed."""
        while self._snapshots and seq >= EVERY:
            if not (snapshot := campaigns.snapshot(self.store, self.name, seq, SNAPSHOT_VERSION)):
                break
            with suppress(zlib.error, msgspec.DecodeError, UnicodeError, TypeError):
                moment = msgspec.msgpack.decode(zlib.decompress(snapshot.body), type=CampaignMoment)
                if (moment.record.seq, moment.hash) == (snapshot.seq, snapshot.hash):
                    return moment
            seq = snapshot.seq - 1
        return beginning()

    def keep_snapshots(self) -> None:
        """Inside a transaction, keep any that are due: one as a rule, or many after an import or upgrade."""
        seq = campaigns.last(self.store, self.name)[0]
        if seq < EVERY or campaigns.snapshot_seq(self.store, self.name, SNAPSHOT_VERSION) > seq - EVERY:
            return
        for _, _, moment in self.frames(self.nearest(seq), seq):
            if moment.record.seq % EVERY == 0:
                body = zlib.compress(msgspec.msgpack.encode(moment), 1)  # each holds the whole bestiary
                snapshot = Snapshot(moment.record.seq, moment.hash, body)
                self.store.keep_snapshot(campaigns.key_of(self.name), SNAPSHOT_VERSION, snapshot)

    def _read_on(self, moment: CampaignMoment, upto: int) -> CampaignMoment:
        for frame in self.frames(moment, upto):
            moment = frame.after
        return moment

    def _fold(self, held: CampaignState, entry: ev.CampaignEntry) -> CampaignState:
        try:
            return held.following(entry)
        except LookupError as error:
            raise self.damaged(entry.seq, "names a character who is not there") from error


def beginning() -> CampaignMoment:
    return CampaignMoment(Record(), CampaignState(), GENESIS)


def held_by(store: Store, campaign: str) -> CampaignState:
    return CampaignTimeline(store, campaign).latest().held
