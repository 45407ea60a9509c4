"""One fight in a log: play it, look at any moment of it, and take things back."""

import logging
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from roundlog import following
from roundlog.core import language
from roundlog.core.referee.words import fight_over
from roundlog.entries import entry_for, entry_for_each
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.diagnostics import report
from roundlog.events.refusal import Refusal
from roundlog.gathering import with_sheets
from roundlog.projections.changes import Change, changes
from roundlog.projections.narration import narrate
from roundlog.projections.record import prompt_id, rolls_among
from roundlog.projections.sight import GM, Seat, Sight
from roundlog.projections.status import Lists, Offer, Presenter, Status, names_alone
from roundlog.replay.clerk import check_entry
from roundlog.replay.snapshots import Moment
from roundlog.replay.timeline import Frame, Timeline
from roundlog.results import LogEntry, Outcome, Preview
from roundlog.scribe import Scribe, Sender
from roundlog.viewers import Viewer, seat_of

Sent = str | cmd.Command | Mapping[str, Any]

# While others asked together are still to answer, these leave their options as they were.
_QUIET = frozenset({ev.Decided, ev.Rolled, ev.FactSet})
_MOST_PRESENTERS = 32


class Fight:
    """Get one from `Log.start` or `Log.fight`. It is safe to share between threads.

    A `viewer` is a `Seat`, or a fighter's name for the view of whoever plays them. The default is the GM.
    """

    def __init__(self, scribe: Scribe) -> None:
        self.id, self.uid, self.campaign = scribe.row
        self._scribe = scribe
        self._lock = threading.RLock()
        self._presenters: dict[Seat, Presenter] = {}
        self._presented = ""  # the hash of the moment that their prompts are good for
        self._recent: deque[Frame] = deque(maxlen=4)  # consecutive, so that followers need no refold

    def __repr__(self) -> str:
        return f"<Fight {self.id}>"

    def do(
        self,
        command: Sent,
        *,
        id: str | None = None,
        by: str | None = None,
        prompt: str | None = None,
        expect: int | None = None,
        seat: Seat | None = None,
    ) -> Outcome:
        """Send a line or a typed command, or raise `Refusal`.

        A repeated `id` gives the first outcome again. `prompt` is the id of the prompt being answered, and
        `expect` the entry that this is to follow. `by` names the sender. With a `seat`, the command has
        only that seat's authority, the outcome is in its view, and no file is read.
        """
        try:
            sender = Sender.of(seat, by, id)
            typed = typed_form(command, prompt, Path() if seat is None else None)
            with self._lock:
                frame = self._write(typed, sender, expect)
                status = self._status(frame.after, sender.seat)
        except Refusal as refusal:
            report(
                logging.INFO,
                "refused",
                fight=self.id,
                entry=self._scribe.moment.record.seq,
                code=refusal.code,
            )
            raise
        sight = Sight(sender.seat, frame.after.combat)
        events = sight.events(frame.entry.events)
        lines = narrate(events, sight, frame.before, frame.entry.by)
        return Outcome(status, events, tuple([line.text for line in lines]))

    def undo(
        self,
        to: int | None = None,
        *,
        id: str | None = None,
        by: str | None = None,
        expect: int | None = None,
        seat: Seat | None = None,
    ) -> Outcome:
        """Take back the latest command, or go back to how things stood at entry `to`."""
        return self.do(cmd.Undo(to), id=id, by=by, expect=expect, seat=seat)

    def redo(
        self,
        *,
        id: str | None = None,
        by: str | None = None,
        expect: int | None = None,
        seat: Seat | None = None,
    ) -> Outcome:
        """Take back the latest undo, bringing back the same dice."""
        return self.do(cmd.Redo(), id=id, by=by, expect=expect, seat=seat)

    def suggest(self, prompt: str | None = None) -> cmd.Answer | cmd.Roll:
        """How the tactics would answer an open prompt, by default the first. They know what the GM does."""
        with self._lock:
            record, combat, _ = self._scribe.now()
            for asked in combat.prompts.values():
                if prompt in (None, id := prompt_id(record, asked.prompt)):
                    return replace(self._scribe.referee().suggest(asked, combat), prompt=id)
        if combat.phase == "ended":
            raise fight_over()
        raise Refusal("stale_prompt", "No such prompt is open.", "Look at the status.")

    def play_out(self, rounds: int = limits.AUTO_ROUNDS) -> Status:
        """Let the tactics answer every prompt, one entry each, until the end or for so many more rounds."""
        with self._lock:
            last_round = self._scribe.now().combat.round + rounds
            while (combat := self._scribe.moment.combat).prompts and combat.round < last_round:
                self._write(self.suggest(), Sender.of(None, "auto", None), None)
            return self.status()

    def status(self, *, viewer: Viewer = None) -> Status:
        with self._lock:
            return self._status(self._scribe.now(), seat_of(viewer))

    def at(self, entry: int, *, viewer: Viewer = None) -> Status:
        """The status as it was at an entry, with the options' names but not their parameters."""
        check_entry(entry, self._scribe.store.last(self.id)[0])
        record, combat, _ = self._scribe.timeline.at(entry)
        return Presenter(self.id, seat_of(viewer)).status(record, combat)

    def entries(self, after: int = 0, *, viewer: Viewer = None, live: bool = False) -> Iterator[LogEntry]:
        """The entries written so far, in order and read as they are needed.

        With `live`, only those of the live line, whose events add up to the present state.
        """
        timeline, seat = self._scribe.timeline, seat_of(viewer)
        last = timeline.store.last(self.id)[0]
        frames = timeline.live_frames(last) if live else timeline.frames(min(max(after, 0), last), last)
        return (entry_for(seat, frame) for frame in frames if frame.entry.seq > after)

    def follow(
        self, after: int = 0, *, viewer: Viewer = None, timeout: float | None = None
    ) -> Iterator[LogEntry]:
        """Every later entry as it is written, until the log closes or none has come for `timeout` seconds."""
        seat, tail = seat_of(viewer), following.Tail(self._scribe.timeline, after)
        return (entry_for(seat, frame) for frame in following.follow(tail, timeout))

    def preview(self, command: Sent, *, by: str | None = None, seat: Seat | None = None) -> Preview:
        """What a command would change. It writes nothing and rolls nothing."""
        if seat_of(seat).role != "gm":
            # Trying answers out would show what a sealed or hidden foe is about to do.
            raise Refusal("forbidden", "Only the GM can preview a command.", "Ask the GM.")
        sender, typed = Sender.of(seat, by, None), typed_form(command, None, Path() if seat is None else None)
        with self._lock:
            record, combat, _ = self._scribe.now()
            entry, draft = self._scribe.rehearse(typed, sender)
        was = Presenter(self.id, GM).status(record, combat)
        would = Presenter(self.id, GM).status(record.copy().note(entry), draft.after)
        sight = Sight(GM, draft.after)
        dropped = [event for event in entry.events if isinstance(event, ev.Dropped)]
        voided = rolls_among(lost for event in dropped for lost in event.inputs)
        voided.update(roll for event in entry.events for roll in getattr(event, "voided", ()))
        return Preview(
            status=would,
            changes=changes(was, would),
            voided=tuple(sorted(voided)),
            dropped=tuple(line.text for line in narrate(dropped, sight, draft.before, entry.by)),
            narration=tuple(line.text for line in narrate(entry.events, sight, draft.before, entry.by)),
        )

    def compare(self, entry: int, other: int, *, viewer: Viewer = None) -> tuple[Change, ...]:
        """How the fight at one entry differs from the fight at another, on any branch."""
        return changes(self.at(entry, viewer=viewer), self.at(other, viewer=viewer))

    def _write(self, command: cmd.Sendable, sender: Sender, expect: int | None) -> Frame:
        before = self._scribe.moment
        frame = self._scribe.write(command, sender, expect)
        entry = frame.entry
        follows = self._presented == before.hash and entry.seq == before.record.seq + 1
        if follows and _QUIET.issuperset(map(type, entry.events)):
            self._presented = frame.row.hash
        if frame.after is self._scribe.moment:  # not a retry
            if self._recent and self._recent[-1].entry.seq != entry.seq - 1:
                self._recent.clear()
            self._recent.append(frame)
        report(
            logging.INFO, "command", fight=self.id, entry=entry.seq, command=cmd.tag_of(command), by=entry.by
        )
        return frame

    def _status(self, moment: Moment, seat: Seat) -> Status:
        if self._presented != moment.hash:
            self._presented = moment.hash
            for each in self._presenters.values():
                each.forget_prompts()
        if seat not in self._presenters:
            if len(self._presenters) >= _MOST_PRESENTERS:
                self._presenters.clear()
            self._presenters[seat] = Presenter(self.id, seat, self._describe)
        return self._presenters[seat].status(moment.record, moment.combat)

    def _describe(self, prompt: ev.Prompted, sight: Sight, lists: Lists) -> tuple[Offer, ...]:
        try:
            return self._scribe.referee().describe(prompt, sight, lists)
        except Refusal:  # its rule system is gone or broken, which the next command will say
            return names_alone(prompt, sight, lists)


def typed_form(sent: Sent, prompt: str | None, folder: Path | None) -> cmd.Sendable:
    """A checked command. A file that it names is read from `folder`, if there is one."""
    command = language.parse(sent) if isinstance(sent, str) else cmd.checked(sent)
    if prompt is not None:
        if not isinstance(command, cmd.Answer | cmd.Roll):
            raise Refusal(
                "bad_command", "Only an answer or a roll can name a prompt.", "Use `expect` instead."
            )
        command = cmd.checked(replace(command, prompt=prompt))
    if isinstance(command, cmd.Join) and command.file and folder is not None:
        command = cmd.checked(with_sheets(command, folder))
    return command


def news_of(
    fight: Fight, after: int, seats: Sequence[Seat], most: int
) -> list[tuple[list[LogEntry], Status]]:
    """For each seat, up to `most` entries after one, and the latest status, all of one moment. Not public."""
    with fight._lock:
        moment, recent = fight._scribe.now(), fight._recent
        if recent and recent[0].entry.seq <= after + 1 and recent[-1].row.hash == moment.hash:
            frames = [frame for frame in recent if frame.entry.seq > after][:most]
        else:
            last = min(moment.record.seq, after + most)
            frames = list(fight._scribe.timeline.frames(after, last)) if after < last else []
        views = [entry_for_each(seats, frame) for frame in frames]
        return [([each[n] for each in views], fight._status(moment, seat)) for n, seat in enumerate(seats)]


def timeline_of(fight: Fight) -> Timeline:
    """For the library's own modules. It is not part of the public surface."""
    return fight._scribe.timeline
