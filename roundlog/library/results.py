"""What the library gives back."""

from msgspec import Struct

from roundlog.events.commands import Answer, Stored
from roundlog.projections.changes import Change
from roundlog.projections.narration.lines import Line
from roundlog.projections.sight import Seen
from roundlog.projections.status import Lists, Prompt, Status
from roundlog.projections.story.model import Blow


class Outcome(Struct, frozen=True):
    """What came of a command."""

    status: Status
    events: tuple[Seen, ...]
    narration: tuple[str, ...]
    entry: int = 0  # the command's own; long automatic play goes on to `status.entry`
    blows: tuple[Blow, ...] = ()  # as in `LogEntry`
    gone: tuple[str, ...] = ()


class Range(Struct, frozen=True):
    """A `Change` that hangs on a new die or answer. `after` has each value that was found, in order."""

    fighter: str | None
    what: str
    before: int | str | None
    after: tuple[int | str | None, ...]


class Preview(Struct, frozen=True):
    """What a command would do. `status` and `narration` go as far as the first die that it would need.

    For a ruling the rest is of how things will stand once later play is back. What is sure is in `changes`,
    `voided` and `dropped`; what is not is in `ranges`, and in words in `unsettled`.
    """

    status: Status
    changes: tuple[Change, ...]
    voided: tuple[int, ...]  # the rolls that it would make void
    dropped: tuple[str, ...]  # the later play that would no longer apply
    narration: tuple[str, ...]
    ranges: tuple[Range, ...] = ()
    unsettled: tuple[str, ...] = ()


class PastChoice(Struct, frozen=True):
    """A choice that can be amended: what was chosen, and all that could have been."""

    chosen: Answer
    prompt: Prompt
    lists: Lists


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
    blows: tuple[Blow, ...] = ()  # those that it began or changed, each replacing any earlier one of its id
    gone: tuple[str, ...] = ()  # the ids of those that it took out of play


class News(Struct, frozen=True):
    """What one viewer has yet to be told of a fight, and how it stands now."""

    entries: tuple[LogEntry, ...]
    status: Status
