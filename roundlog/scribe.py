"""Writing one fight: under its lock, look up the command id, check for staleness, decide, append."""

import secrets
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec

from roundlog import systems
from roundlog.core.dice import Dice, NoDice
from roundlog.core.referee import Referee
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.entry import Entry, digest_of, seal, sender_of
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.contract import FightRow, Store
from roundlog.projections.sight import GM, Seat
from roundlog.replay.clerk import Clerk, Draft
from roundlog.replay.epochs import DiceBox
from roundlog.replay.snapshots import Moment, beginning
from roundlog.replay.timeline import Frame, Timeline
from roundlog.viewers import seat_of


class Sender(NamedTuple):
    """Who sent a command, with what authority, and under which command id."""

    seat: Seat
    by: str
    via: str
    id: str

    @classmethod
    def of(cls, seat: Seat | None, by: str | None, id: str | None) -> "Sender":
        seat = None if seat is None else seat_of(seat)
        for what, text in (("sender's name", by), ("command id", id)):
            if text is not None:
                _check_label(what, text)
        if seat is None or by in (None, seat.name):
            return cls(seat or GM, by or (seat or GM).name, "", id or "")
        if seat.role != "gm":
            raise Refusal("forbidden", "Only a GM's seat can act for someone else.", "Leave out `by`.")
        return cls(seat, by or "", seat.name, id or "")

    @property
    def key(self) -> str:
        return sender_of(self.by, self.via)


THE_GM = Sender(GM, GM.name, "", "")


def request_digest(*parts: object) -> str:
    """Tells a retry from another request that reuses its id."""
    return digest_of(msgspec.json.encode(parts, order="deterministic"))[:32]


def id_reused(id: str) -> Refusal:
    return Refusal(
        "id_reused", f"The id {quoted(id)} was used for another request.", "Make a new id for each command."
    )


class Scribe:
    """Keeps one fight's latest moment. Its caller must let in one thread at a time."""

    def __init__(self, store: Store, row: FightRow) -> None:
        self.store = store
        self.row = row
        self.timeline = Timeline(store, row.id)
        self.moment = beginning()
        self._referee: Referee | None = None

    def now(self) -> Moment:
        """The latest moment, whoever wrote it."""
        seq, hash = self.store.last(self.row.id)
        if hash != self.moment.hash or not seq:
            self.moment = self.timeline.at(max(seq, 1))
        return self.moment

    def referee(self) -> Referee:
        if self._referee is None:
            opened = self.moment.combat.opened
            self._referee = Referee(systems.load(opened.rules), opened)
        return self._referee

    def open(
        self,
        opened: ev.FightOpened,
        fighters: Sequence[ev.FighterJoined],
        sender: Sender,
        request: str,
        seed: int | None,
    ) -> None:
        """Write the first entry, inside the caller's transaction."""
        self._referee = Referee(systems.load(opened.rules), opened)
        frame = self._append(lambda clerk: clerk.open([opened, *fighters]), sender, request, seed)
        self.moment = frame.after

    def write(self, command: cmd.Sendable, sender: Sender, expect: int | None) -> Frame:
        """The command's entry: a new one, or the first one again if this is a retry."""
        request = request_digest(command, expect) if sender.id else ""
        with self.store.writing(self.row.id):
            latest = self.now().record.seq
            if sender.id and (seq := self.store.sent(self.row.id, sender.key, sender.id)):
                first = next(self.timeline.frames(seq - 1, seq))
                if first.entry.request != request:
                    raise id_reused(sender.id)
                return first
            if expect is not None and expect != latest:
                raise Refusal(
                    "stale_entry",
                    f"The fight has moved on: it is at entry {latest}.",
                    "Look at what has happened since, and send it again if you still mean it.",
                )
            frame = self._append(lambda clerk: clerk.draft(command), sender, request)
        self.moment = frame.after  # only once it is durable
        return frame

    def rehearse(self, command: cmd.Sendable, sender: Sender) -> tuple[Entry, Draft]:
        """The entry that a command would make from `moment`, with no dice rolled and nothing written."""
        draft = self._clerk(NoDice(), sender).draft(command)
        return self._entry(draft, tuple(draft.events), sender, ""), draft

    def _append(
        self, decide: Callable[[Clerk], Draft], sender: Sender, request: str, seed: int | None = None
    ) -> Frame:
        record, _, previous = self.moment
        box = DiceBox(self.store, self.row.id, record, seed)
        draft = decide(self._clerk(box.dice, sender))
        entry = self._entry(draft, box.around(draft.command, draft.events), sender, request)
        row = seal(entry, self.row.uid, previous)
        after = Moment(record.copy().note(entry), draft.after, row.hash)
        self.store.append(self.row.id, row, entry)
        self.timeline.snapshots.offer(after)
        return Frame(row, entry, draft.before, after)

    def _clerk(self, dice: Dice, sender: Sender) -> Clerk:
        return Clerk(self.timeline, self.moment, self.referee, dice, sender.seat, sender.by)

    def _entry(self, draft: Draft, events: tuple[ev.AnyEvent, ...], sender: Sender, request: str) -> Entry:
        return Entry(
            seq=self.moment.record.seq + 1,
            at=datetime.now(UTC).isoformat(timespec="milliseconds"),
            by=sender.by,
            command=draft.command,
            events=events,
            nonce=secrets.token_hex(16),
            onto=draft.onto,
            back=draft.back,
            via=sender.via,
            id=sender.id,
            request=request,
        )


def _check_label(what: str, text: object) -> None:
    if isinstance(text, str) and len(text) > limits.NAME_LENGTH:
        raise limits.over_limit(f"That {what}", limits.NAME_LENGTH, "characters")
    if not (isinstance(text, str) and text.strip() and text.isprintable()):
        raise Refusal("bad_command", f"{quoted(text)} cannot be a {what}.", "Use printable text.")
