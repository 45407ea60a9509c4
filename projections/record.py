"""The record: what undo never takes back, folded over every entry in the order written."""

from collections.abc import Iterable
from hashlib import sha256
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from roundlog.events import vocabulary as ev
from roundlog.events.campaign import CampaignEntry
from roundlog.events.commands import Undo
from roundlog.events.entry import Entry, Revision
from roundlog.projections.docket import Docket


class Record(Struct, omit_defaults=True):
    """Fold only onto a `copy()` of one that others can see."""

    seq: int = 0
    revision: Revision = Revision(0, 0)  # of the latest entry
    head: int = 0  # the timeline entry that play stands at
    redo: tuple[int, ...] = ()  # the heads that undo has left, latest last
    moved: int = 0  # the latest entry that moved the head by a jump
    options_changed: int = 0  # the latest entry that may have changed the options at an open prompt
    rolls: int = 0
    draws: int = 0
    mix: str = ""  # a running hash of every cut
    epoch: ev.EpochOpened | None = None  # None once its secret is revealed
    unrevealed: tuple[str, ...] = ()
    hidden_draws: int = 0  # these three are for the dice that players cannot see
    hidden_epoch: ev.EpochOpened | None = None
    hidden_secrets: tuple[str, ...] = ()  # their commitments, among those unrevealed
    docket: Docket = Docket()

    def copy(self) -> "Record":
        return replace(self)

    def epoch_of(self, hidden: bool) -> ev.EpochOpened | None:
        return self.hidden_epoch if hidden else self.epoch

    @property
    def open_disputes(self) -> tuple[ev.Disputed, ...]:
        """Each has the number that its roll has now."""
        if not self.docket.requests:
            return ()
        return tuple([replace(request.dispute, roll=roll) for request, roll in self.docket.open_requests()])

    def note(self, entry: Entry | CampaignEntry) -> "Record":
        """Apply an entry in place."""
        self.seq = entry.seq
        if self.revision != (entry.engine, entry.rules):
            self.revision = Revision(entry.engine, entry.rules)
        if entry.onto is not None:
            if entry.onto != self.head:
                self.moved = entry.seq
            # An undo to a blow plays the fight again that far.
            is_an_undo = type(entry) is Entry and type(entry.command) is Undo
            self.head, self.redo = entry.seq, (*self.redo, self.head) if is_an_undo else ()
        if not _QUIET.issuperset(map(type, entry.events)):
            self.options_changed = entry.seq
        for event in entry.events:
            if type(event) not in _RECORDED:
                continue
            if type(event) is not ev.Rolled:
                self._note(cast(ev.AnyEvent, event))  # a campaign's own kinds are not recorded
            elif not event.carried:
                self.rolls = event.roll
                if event.replaces:
                    self._note(event)
                if event.draw is not None and event.hidden:
                    self.hidden_draws = event.draw + len(event.dice) - len(event.kept)
                elif event.draw is not None:
                    self.draws = event.draw + len(event.dice) - len(event.kept)
        return self

    def _note(self, event: ev.AnyEvent) -> None:
        self.docket = self.docket.after(event, self.seq)
        match event:
            case ev.EpochOpened():
                if event.hidden:
                    self.hidden_epoch = event
                    self.hidden_secrets += (event.commitment,)
                else:
                    self.epoch = event
                self.unrevealed += (event.commitment,)
            case ev.DiceCut():
                self.mix = mixed(self.mix, event.words)
            case ev.SecretRevealed():
                self.unrevealed = tuple(c for c in self.unrevealed if c != event.commitment)
                self.hidden_secrets = tuple(c for c in self.hidden_secrets if c != event.commitment)
                if self.epoch and self.epoch.commitment == event.commitment:
                    self.epoch = None
                if self.hidden_epoch and self.hidden_epoch.commitment == event.commitment:
                    self.hidden_epoch = None
            case ev.Undone() | ev.Redone():
                self.redo = (*self.redo, self.head) if isinstance(event, ev.Undone) else self.redo[:-1]
                self.head, self.moved = event.to, self.seq


# While others asked together are still to answer, these leave their options as they were.
_QUIET = frozenset({ev.Decided, ev.Rolled, ev.FactSet})
_RECORDED = frozenset(
    {ev.Rolled, ev.Dropped, ev.EpochOpened, ev.DiceCut, ev.SecretRevealed}
    | {ev.Disputed, ev.RequestWithdrawn, ev.Ruled, ev.WentBack, ev.Undone, ev.Redone}
)


def mixed(mix: str, words: str) -> str:
    """The running hash of cuts, after one more."""
    return sha256(f"{mix}:{words}".encode()).hexdigest()


def rolls_among(events: Iterable[ev.AnyEvent]) -> set[int]:
    """Roll numbers. A replacement that is yet to be made has none."""
    return {event.roll for event in events if isinstance(event, ev.Rolled) and event.roll}


def drawn(values: tuple[int, ...], roll: ev.Rolled) -> tuple[int, ...]:
    """Of a roll's dice or faces, those thrown for it, and not kept from the roll that it replaces."""
    return tuple([value for place, value in enumerate(values) if place not in roll.kept])


def prompt_id(record: Record, prompt: int) -> str:
    """Prompt numbers are unique along one line of play, and every jump to another line changes `moved`."""
    return f"p{prompt}.{record.moved}" if record.moved else f"p{prompt}"
