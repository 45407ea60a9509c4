"""What the library gives back."""

from msgspec import Struct

from roundlog.events.commands import Stored
from roundlog.projections.blows import Blow
from roundlog.projections.changes import Change
from roundlog.projections.narration import Line
from roundlog.projections.sight import Seen
from roundlog.projections.status import Status


class Outcome(Struct, frozen=True):
    """What came of a command."""

    status: Status
    events: tuple[Seen, ...]
    narration: tuple[str, ...]
    entry: int = 0  # the command's own; long automatic play goes on to `status.entry`
    blows: tuple[Blow, ...] = ()  # as in `LogEntry`
    gone: tuple[str, ...] = ()


class Preview(Struct, frozen=True):
    """What a command would do, as far as the first die that it would need."""

    status: Status
    changes: tuple[Change, ...]
    voided: tuple[int, ...]  # the rolls that it would make void
    dropped: tuple[str, ...]  # the later play that would no longer apply
    narration: tuple[str, ...]


class LogEntry(Struct, frozen=True):
    """One entry, as one viewer sees it. `digest` and `hash` let anyone check the chain's continuity."""

    seq: int
    at: str
    by: str
    via: str
    command: Stored | None  # for the GM alone
    events: tuple[Seen, ...]
    lines: tuple[Line, ...]
    round: int
    onto: int | None  # the entry whose state it follows from; None if it is not on the timeline
    head: int  # the entry that play stood at after it
    digest: str
    hash: str


class News(Struct, frozen=True):
    """What one viewer has yet to be told of a fight, and how it stands now."""

    entries: tuple[LogEntry, ...]
    status: Status
