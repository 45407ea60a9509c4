"""One fight in a log: play it, look at any moment of it, and take things back."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from roundlog.core.authority import bar_to_undoing
from roundlog.core.kit.table import check_has_tactics
from roundlog.core.language.grammar import Word
from roundlog.core.sheets.showing import headed, sheets_of, stat_block_of
from roundlog.core.words import fight_over
from roundlog.events import commands as cmd
from roundlog.events import limits
from roundlog.events.diagnostics import report
from roundlog.events.refusal import Refusal
from roundlog.library import choices, following, namesakes, typed_forms
from roundlog.library.arguments import checks_arguments
from roundlog.library.campaigns import label_of
from roundlog.library.describing import CardDescriber, LiveDescriber
from roundlog.library.entries import Narrator
from roundlog.library.present import Stories
from roundlog.library.results import LogEntry, News, Outcome, PastChoice, Preview
from roundlog.library.senders import Sender
from roundlog.library.typed_forms import Sent, typed_form
from roundlog.library.viewers import Viewer, seat_in
from roundlog.library.writer import Writer
from roundlog.projections.changes import Change, changes
from roundlog.projections.combat import Combat
from roundlog.projections.descriptions import StatBlock
from roundlog.projections.open_prompts import open_prompts
from roundlog.projections.presenter import Presenter
from roundlog.projections.record import Record, prompt_id
from roundlog.projections.sight import GM, Seat, Sight
from roundlog.projections.status import Status
from roundlog.projections.story.model import Blow, Story
from roundlog.projections.story.recap import Recap, recap
from roundlog.replay.snapshots import Moment
from roundlog.replay.timeline import Frame, check_entry

_MOST_ENTRIES_TOLD = 16  # of automatic play, in one outcome
_MOST_PRESENTERS = 32
_HERE = Path()
_TACTICS = Sender(GM, "auto")


@checks_arguments
class Fight:
    """Get one from `Log.start` or `Log.fight`. It is safe to share between threads.

    A `viewer` is a `Seat`, or a fighter's name for the view of whoever plays them. The default is the GM.
    """

    def __init__(self, writer: Writer) -> None:
        self.id, self.uid, self.campaign = writer.row
        self._writer = writer
        self._narrator = Narrator(writer.timeline)
        self._describer = LiveDescriber(writer.referee)
        self._stories = Stories(writer)
        self._presenters: dict[Seat, Presenter] = {}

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
        with self._sending() as frames:
            sender, last = self._write(frames, command, self._sender(seat, by, id), prompt, expect, seat)
            with self._writer.lock:
                [status] = self._statuses(last.after, [sender.seat])
            return self._narrator.outcome(sender.seat, frames, status)

    def send(
        self,
        command: Sent,
        *,
        id: str | None = None,
        by: str | None = None,
        prompt: str | None = None,
        expect: int | None = None,
        seat: Seat | None = None,
    ) -> int:
        """As `do`, but it gives only the number of the command's entry, and so is quicker."""
        with self._sending() as frames:
            self._write(frames, command, self._sender(seat, by, id), prompt, expect, seat)
            return frames[0].entry.seq

    def undo(
        self,
        to: int | str | None = None,
        *,
        id: str | None = None,
        by: str | None = None,
        expect: int | None = None,
        seat: Seat | None = None,
    ) -> Outcome:
        """Take back the latest command, or go back to how things stood at entry `to` or after blow `to`."""
        if isinstance(to, str) and to.isdecimal():
            raise Refusal("bad_usage", f"{to!r} could be an entry or a round.", "Give an entry as an int.")
        undo = cmd.Undo(blow=to) if isinstance(to, str) else cmd.Undo(to)
        return self.do(undo, id=id, by=by, expect=expect, seat=seat)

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

    def parse(self, line: str, *, seat: Seat | None = None) -> cmd.Sendable:
        """A line's typed form, as `do` would read it now."""
        return typed_forms.parse(line, self._writer, self._seat(seat))

    def words(self, *, viewer: Viewer = None) -> tuple[Word, ...]:
        """Every word that can be said in this fight, described for help, completion and forms."""
        with self._writer.lock:
            return self._writer.referee().describe_words(
                Sight(self._seat(viewer), self._writer.catch_up().combat)
            )

    def sheets(self, fighters: str | None = None, *, viewer: Viewer = None) -> dict[str, dict[str, Any]]:
        """Sheets as they now stand, by id: of a name, a list or a side, or else all that the viewer plays."""
        with self._writer.lock:
            return sheets_of(fighters, Sight(self._seat(viewer), self._writer.catch_up().combat))

    def stat_blocks(self, fighters: str | None = None, *, viewer: Viewer = None) -> dict[str, StatBlock]:
        """The same `sheets`, as the rulebook would print them, in any shape that has been taken."""
        with self._writer.lock:
            ids, combat = self.sheets(fighters, viewer=viewer), self._writer.moment.combat
            shown = [combat.fighters[id] for id in ids]
            return self._writer.referee().ask(
                combat,
                lambda scene: {
                    f.id: headed(shape, f.name, f.max_hp)
                    if (shape := scene.rules.card(scene.fighter(f.id)).shape)
                    else stat_block_of(type(scene.rules), f.name, f.max_hp, f.sheet, combat.opened)
                    for f in shown
                },
            )

    def suggest(self, prompt: str | None = None) -> cmd.Answer | cmd.Roll:
        """How the tactics would answer an open prompt, by default the first. They know what the GM does."""
        with self._writer.lock:
            record, stored, _ = self._writer.catch_up()
            combat = self._writer.playable(stored)
            for asked in open_prompts(combat):
                if prompt in (None, id := prompt_id(record, asked.prompt)):
                    return replace(self._writer.referee().suggest(asked, combat), prompt=id)
        if combat.phase == "ended":
            raise fight_over()
        raise Refusal("stale_prompt", "No such prompt is open.", "Look at the status.")

    def play_out(self, rounds: int = limits.AUTO_ROUNDS) -> Status:
        """Let the tactics answer every prompt, one entry each, until the end or for so many more rounds.

        No prompt asks for an action out of turn, such as a legendary one, so whoever has one is put on
        automatic meanwhile. The rounds are counted only while someone else is left to ask.
        """
        with self._writer.lock:
            last_round = self._writer.catch_up().combat.round + rounds
            check_has_tactics(self._writer.referee().procedure.rules)
            handed, cast = list[str](), set[str]()
            while (combat := self._writer.moment.combat).prompts and combat.round < last_round:
                if cast == combat.fighters.keys():
                    self._writer.write(self.suggest(), _TACTICS)
                    continue
                cast, cutters = set(combat.fighters), self._writer.referee().cutters_in(combat)
                for id in cutters:
                    now = self._writer.moment.combat
                    if now.prompts and id in now.fighters and not now.fighters[id].auto:
                        self._writer.write(cmd.Auto(id), _TACTICS)
                        handed.append(id)
            for id in handed:
                if combat.prompts and id in combat.fighters:
                    self._writer.write(cmd.Manual(id), _TACTICS)
            return self.status()

    def status(self, *, viewer: Viewer = None) -> Status:
        with self._writer.lock:
            return self._statuses(self._writer.catch_up(), [self._seat(viewer)])[0]

    def at(self, entry: int, *, viewer: Viewer = None) -> Status:
        """The status as it was at an entry, with the options' names but not their parameters."""
        check_entry(entry, self._writer.store.last(self.id)[0])
        record, combat, _ = self._writer.timeline.at(entry)
        presenter = Presenter(self.id, self._seat(viewer), CardDescriber.of(combat.opened))
        return _titled(presenter.status(record, combat), self._title())

    def entries(self, after: int = 0, *, viewer: Viewer = None, live: bool = False) -> Iterator[LogEntry]:
        """The entries written so far, in order and read as they are needed.

        With `live`, only those of the live line, whose events add up to the present state.
        """
        seat = self._seat(viewer)
        return (self._narrator.entry(seat, frame) for frame in self._frames(after, live=live))

    def steps(
        self, after: int = 0, *, viewer: Viewer = None, live: bool = False
    ) -> Iterator[tuple[LogEntry, Status]]:
        """Each of `entries`, with the status that `at` gives for it."""
        seat, title = self._seat(viewer), self._title()
        presenter = self._past_presenter(seat)
        return (
            (self._narrator.entry(seat, frame), _titled(presenter.status(*frame.after[:2]), title))
            for frame in self._frames(after, live=live)
        )

    def story(self, *, viewer: Viewer = None, at: int | None = None) -> Story:
        """The blows in play, each with its requests and rulings: now, or as they stood `at` an entry."""
        if at is not None:
            check_entry(at, self._writer.store.last(self.id)[0])
            return self._narrator.story_at(self._seat(viewer), at)
        with self._writer.lock:
            return next(self._stories.for_each([self._seat(viewer)], self._writer.catch_up()))

    def blows(self, *, viewer: Viewer = None) -> Iterator[Blow]:
        """The story's blows without their requests and rulings, read as they are needed."""
        return self._narrator.blows(self._seat(viewer), self._writer.store.last(self.id)[0])

    def replay(self, *, viewer: Viewer = None) -> Iterator[tuple[Blow, Status]]:
        """Each of `blows`, with the board just after it. Options have their names alone, as in `at`."""
        seat = self._seat(viewer)
        boards = self._narrator.replay(self._past_presenter(seat), seat, self._writer.store.last(self.id)[0])
        title = self._title()
        return ((blow, _titled(status, title)) for blow, status in boards)

    def recap(self, *, viewer: Viewer = None) -> Recap:
        """The fight in a few lines, which fit one chat message."""
        status = self.at(self._writer.store.last(self.id)[0], viewer=viewer)
        first_title = self._writer.timeline.at(1).combat.opened.title
        return recap(self._narrator.blows(self._seat(viewer), status.entry), status, first_title)

    def follow(
        self, after: int = 0, *, viewer: Viewer = None, timeout: float | None = None
    ) -> Iterator[LogEntry]:
        """Each later entry as it comes, until the log closes, the fight is erased or a wait times out."""
        seat, tail = self._seat(viewer), following.Tail(self._writer.timeline, after)
        return following.follow(tail, timeout, lambda frame: self._narrator.entry(seat, frame))

    def news(self, after: int, viewers: Sequence[Viewer], *, most: int = 100) -> list[News]:
        """For each viewer, the entries that follow one and the latest status, all read once."""
        seats = list(map(self._seat, viewers))
        with self._writer.lock:
            moment = self._writer.catch_up()
            frames = self._writer.frames(after, min(moment.record.seq, after + most))
            views = [self._narrator.entry_for_each(seats, frame) for frame in frames]
            return [
                News(tuple(each[n] for each in views), status)
                for n, status in enumerate(self._statuses(moment, seats))
            ]

    def preview(self, command: Sent, *, by: str | None = None, seat: Seat | None = None) -> Preview:
        """What a command would change. It writes nothing and rolls nothing."""
        if self._seat(seat).role != "gm":
            # Trying answers out would show what a sealed or hidden foe is about to do.
            raise Refusal("forbidden", "Only the GM can preview a command.", "Ask the GM.")
        from roundlog.library import previews  # here, since few commands need it and it slows start-up

        typed = self._typed(command, None, seat)
        return previews.preview(self._writer, self._narrator, typed, self._sender(seat, by, None))

    def choices(self, where: int | str, *, viewer: Viewer = None) -> tuple[PastChoice, ...]:
        """The viewer's own choices behind a roll, such as `r5`, or in an entry, for `amend` to change."""
        return choices.behind(self._writer, where, self._seat(viewer), self._describer)

    def compare(self, entry: int, other: int, *, viewer: Viewer = None) -> tuple[Change, ...]:
        """How the fight at one entry differs from the fight at another, on any branch."""
        return changes(self.at(entry, viewer=viewer), self.at(other, viewer=viewer))

    def _seat(self, viewer: Viewer) -> Seat:
        seat = seat_in(self.campaign, viewer)
        impostors = seat.plays and self._impostors.among(seat.plays)
        return replace(seat, plays=seat.plays - impostors) if impostors else seat

    @cached_property
    def _impostors(self) -> namesakes.Impostors:
        return namesakes.Impostors(self._writer.store, self._writer.row)

    def _sender(self, seat: Seat | None, by: str | None, id: str | None) -> Sender:
        sender = Sender.of(None if seat is None else self._seat(seat), by, id)
        return sender.within(self._writer.store, self.campaign)

    def _frames(self, after: int, *, live: bool) -> Iterator[Frame]:
        timeline, last = self._writer.timeline, self._writer.store.last(self.id)[0]
        frames = timeline.live_frames(last) if live else timeline.frames(min(max(after, 0), last), last)
        return (frame for frame in frames if frame.entry.seq > after)

    @contextmanager
    def _sending(self) -> Iterator[list[Frame]]:
        """Gives the list for a command's entries, so that a later fault cannot say that none was written."""
        frames: list[Frame] = []
        try:
            yield frames
        except Refusal as refusal:
            report(
                logging.INFO,
                "refused",
                fight=self.id,
                entry=self._writer.moment.record.seq,
                code=refusal.code,
            )
            if frames and refusal.code in ("store_fault", "log_busy", "no_rights"):
                message = f"That was written as entry {frames[0].entry.seq}, but then: {refusal.message}"
                hint = "Send it again with the same id for its outcome. If it had none, look at the log."
                raise Refusal("commit_unknown", message, hint) from refusal
            raise

    def _write(
        self,
        frames: list[Frame],
        command: Sent,
        sender: Sender,
        prompt: str | None,
        expect: int | None,
        seat: Seat | None,
    ) -> tuple[Sender, Frame]:
        """Write a command and any automatic play that it sets off. The first few entries go in `frames`."""
        typed = self._typed(command, prompt, seat)
        if sender.id:
            sender = sender.asking(typed_forms.as_requested(command, typed), expect)
        frames.append(last := self._writer.write(typed, sender, expect))
        for last in self._writer.play_on(frames[0], sender):
            frames += [last][: _MOST_ENTRIES_TOLD - len(frames)]
        return sender, last

    def _typed(self, sent: Sent, prompt: str | None, seat: Seat | None) -> cmd.Sendable:
        folder, read = _HERE if seat is None else None, partial(self.parse, seat=seat)
        return typed_form(sent, prompt, folder, self._writer, read, by_gm=self._seat(seat).role == "gm")

    def _statuses(self, moment: Moment, seats: Sequence[Seat]) -> list[Status]:
        combat = self._writer.playable(moment.combat)
        return [self._status(moment.record, combat, seat) for seat in seats]

    def _status(self, record: Record, combat: Combat, seat: Seat) -> Status:
        seat = GM if seat.role == "gm" else seat  # all GMs see the same
        if seat not in self._presenters:
            if len(self._presenters) >= _MOST_PRESENTERS:
                self._presenters.clear()
            self._presenters[seat] = Presenter(self.id, seat, self._describer)
        may_undo = seat.role == "player" and bool(seat.plays)
        if may_undo:
            latest = self._writer.entry(record.head)
            may_undo = not bar_to_undoing(latest, Sight(seat, combat), seat.name)
        return _titled(self._presenters[seat].status(record, combat, may_undo=may_undo), self._writer.title)

    def _past_presenter(self, seat: Seat) -> Presenter:
        return Presenter(self.id, seat, CardDescriber.of(self._writer.timeline.combat_at(1).opened))

    def _title(self) -> str:
        """For a look at the past, which must work even if the present cannot be read."""
        return label_of(self._writer.store, self._writer.row).title


def _titled(status: Status, title: str) -> Status:
    return replace(status, title=title) if title else status
