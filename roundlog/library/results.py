"""What the library gives back."""

from typing import Annotated, Literal

from msgspec import Struct

from roundlog.events.commands import Answer, Stored
from roundlog.events.stored import doc
from roundlog.events.vocabulary import Ruled, WentBack
from roundlog.projections.changes import Change
from roundlog.projections.narration.lines import Line
from roundlog.projections.sight import Seen
from roundlog.projections.status import Lists, Prompt, Status
from roundlog.projections.story.model import Blow


class Outcome(Struct, frozen=True):
    """What came of a command."""

    status: Annotated[Status, doc("The fight as it now stands.")]
    events: Annotated[tuple[Seen, ...], doc("What happened, as far as the sender may know.")]
    narration: Annotated[tuple[str, ...], doc("The same in words.")]
    entry: Annotated[int, doc("The command's own entry. Long automatic play goes on to `status.entry`.")] = 0
    blows: Annotated[tuple[Blow, ...], doc("Those that it began or changed, each as it now is.")] = ()
    gone: Annotated[tuple[str, ...], doc("The ids of the blows that it took out of play.")] = ()


class Range(Struct, frozen=True):
    """A `Change` that hangs on a new die or answer."""

    fighter: str | None
    """The fighter whom it is about, or None for the fight itself."""
    what: str
    """What would change, such as `hp`."""
    before: int | str | None
    """Its value now."""
    after: tuple[int | str | None, ...]
    """Each value that it could come to, in order."""


class Standing(Struct, frozen=True):
    """One row of a preview's table: something about a fighter, or the fight, that may change."""

    fighter: Annotated[str | None, doc("Their id, or null for the fight itself.")]
    name: Annotated[str, doc("What heads the row.")]
    now: Annotated[str, doc("Such as `3 HP`.")]
    then: Annotated[str, doc("Such as `dead`, or `38 or 43`.")]


class BlowFate(Struct, frozen=True):
    """What becomes of one blow."""

    blow: Annotated[str, doc("Its id.")]
    title: Annotated[str, doc("What it is now, such as `Kit hits Goblin 2 with a rapier`.")]
    fate: Annotated[
        Literal["gone", "chosen again", "changed", "open"],
        doc("What becomes of it. `open` hangs on a new choice."),
    ]
    words: Annotated[str, doc("Such as `never happens`.")]


class Case(Struct, frozen=True):
    """The blows that come out differently under one condition."""

    when: Annotated[str, doc("Such as `If Thorn rolls 3 or more`. Empty for whatever happens.")]
    fates: Annotated[tuple[BlowFate, ...], doc("In the order of the fight.")]


class Preview(Struct, frozen=True):
    """What a command would do. For a ruling, that is how things will stand once later play is back."""

    status: Annotated[Status, doc("The fight as far as the first die or answer that it would need.")]
    changes: Annotated[tuple[Change, ...], doc("The changes that are sure.")]
    voided: Annotated[tuple[int, ...], doc("The rolls that are sure to become void.")]
    dropped: Annotated[tuple[str, ...], doc("The later play that is sure to apply no longer.")]
    narration: Annotated[tuple[str, ...], doc("How it would be told, as far as `status` goes.")]
    ranges: Annotated[tuple[Range, ...], doc("The changes that are not sure.")] = ()
    unsettled: Annotated[tuple[str, ...], doc("All that is not sure, in plain lines.")] = ()
    headline: Annotated[str, doc("For a ruling or an undo to a blow, such as `The miss becomes a hit`.")] = ""
    detail: Annotated[str, doc("What it will ask for, and what becomes of the dice.")] = ""
    sure: Annotated[bool, doc("Whether every way was tried, so that nothing else can come of it.")] = True
    standings: Annotated[tuple[Standing, ...], doc("How things will stand, or may if it is not `sure`.")] = ()
    cases: Annotated[tuple[Case, ...], doc("What becomes of later blows.")] = ()
    rest: Annotated[str, doc("A word on the other blows, and on why it is not `sure`.")] = ""
    text: Annotated[tuple[str, ...], doc("The whole preview in plain lines.")] = ()


class PastChoice(Struct, frozen=True):
    """A choice that can be amended: what was chosen, and all that could have been."""

    chosen: Answer
    """The answer that was given."""
    prompt: Prompt
    """The prompt as it then stood."""
    lists: Lists
    """The lists of fighters that its parameters refer to."""


class LogEntry(Struct, frozen=True):
    """One entry, as one viewer sees it. `digest` and `hash` let anyone check the chain's continuity."""

    seq: Annotated[int, doc("Its number.")]
    at: Annotated[str, doc("When it was written.")]
    by: Annotated[str, doc("Who sent its command.")]
    via: Annotated[str, doc("The seat that spoke for them, if another did.")]
    command: Annotated[Stored | None, doc("Its command, for the GM alone.")]
    events: Annotated[tuple[Seen, ...], doc("What happened, as far as this viewer may know.")]
    lines: Annotated[tuple[Line, ...], doc("What there is to tell of it.")]
    round: Annotated[int, doc("The round that play stood in after it.")]
    onto: Annotated[int | None, doc("The entry whose state it follows from, if it is on the timeline.")]
    head: Annotated[int, doc("The entry that play stood at after it.")]
    digest: Annotated[str, doc("The digest of its stored bytes.")]
    hash: Annotated[str, doc("Its hash in the chain.")]
    blows: Annotated[tuple[Blow, ...], doc("Those that it began or changed, each as it now is.")] = ()
    gone: Annotated[tuple[str, ...], doc("The ids of the blows that it took out of play.")] = ()

    @property
    def settled(self) -> list[Line]:
        """Its lines for a feed that cannot take one back, such as chat: each blow once, when it is done."""
        plays_on = self.onto is not None and not any(type(each) in (Ruled, WentBack) for each in self.events)
        # A blow can turn out to be done in an entry that adds nothing to it.
        ended = [blow.line for blow in self.blows if plays_on and blow.done and self.seq not in blow.entries]
        unfinished = {blow.id for blow in self.blows if not blow.done}
        return [*ended, *(line for line in self.lines if line.blow not in unfinished)]


class News(Struct, frozen=True):
    """What one viewer has yet to be told of a fight, and how it stands now."""

    entries: tuple[LogEntry, ...]
    """The entries that are new to them."""
    status: Status
    """The latest status, in their view."""
