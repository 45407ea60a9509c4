"""What a story is made of. Every face lays these out, and none works out what stands."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, Literal

from msgspec import Struct

from roundlog.events.stored import doc
from roundlog.projections.changes import Change
from roundlog.projections.narration.lines import Kind, Line

_LEAST_RANGE = 4  # fewer rolls than this are named one by one
_MOST_PARTS = 12  # a ruling in a large fight voids hundreds

RequestState = Literal["open", "granted", "refused", "lapsed", "withdrawn"]


class Request(Struct, frozen=True, omit_defaults=True):
    """Someone's doubt about a roll, and what became of it."""

    id: Annotated[int, doc("What `accept` and `refuse` call it. It is the entry that made it.")]
    blow: Annotated[str, doc("The id of its blow or, if that no longer happens, of the one before.")]
    roll: Annotated[int, doc("The number that its roll now has.")]
    by: Annotated[str, doc("Who sent it.")]
    text: Annotated[str, doc("What was asked, and about which blow.")]
    state: Annotated[RequestState, doc("It has lapsed if its roll went out of play unanswered.")]
    answer: Annotated[str, doc("The plain yes or no, with any reason.")] = ""
    wants: Annotated[bool, doc("Whether it asks for a particular ruling, which can be accepted.")] = False


class Ruling(Struct, frozen=True, omit_defaults=True):
    """A change to the past that stands."""

    id: Annotated[int, doc("What `erase` calls it. It is the entry that made it.")]
    blow: Annotated[str, doc("The id of the blow that it is told at.")]
    text: Annotated[str, doc("Such as `Put right by the GM: +2 for high ground`.")]
    was: Annotated[str, doc("What the blow was before, if it has come out differently.")] = ""
    take_back: Annotated[str, doc("The line that takes it back, for the GM.")] = ""
    gone: Annotated[bool, doc("Whether its own blow no longer happens, so it is told at another.")] = False


class Notice(Struct, frozen=True):
    """What the latest undo, redo or ruling did."""

    entry: Annotated[int, doc("The entry that did it.")]
    text: Annotated[str, doc("Such as `The GM takes back Ana's +2: Orc 15 → 23`.")]


class BlowRoll(Struct, frozen=True, omit_defaults=True):
    """One roll of a blow, for choosing which to dispute or put right."""

    roll: Annotated[int, doc("Its number.")]
    fighter: Annotated[str, doc("The id of whoever rolled it.")]
    label: Annotated[str, doc("Such as `Ana's attack`.")]
    notation: Annotated[str, doc("Its dice as written, such as `1d6!`. Empty if they were unseen.")] = ""
    dice: Annotated[tuple[int, ...], doc("The sides of those dice, without any that they called for.")] = ()
    faces: Annotated[tuple[int, ...], doc("What each die showed.")] = ()
    total: Annotated[int | None, doc("What it came to, if the viewer may know.")] = None
    purpose: Annotated[str, doc("Its kind, such as `attack`. Empty for a secret roll.")] = ""


class Blow(Struct, frozen=True, omit_defaults=True):
    """An action, an effect, the start of a round or the GM's word, with all that came of it."""

    id: Annotated[str, doc("The same for every viewer, and after a ruling. `undo blow=` takes it.")]
    kind: Annotated[Kind, doc("What sort of line it is. A `round` is a heading.")]
    round: Annotated[int, doc("The round that it is in.")]
    actor: Annotated[str | None, doc("The id of whoever acted, or was befallen.")]
    targets: Annotated[tuple[str, ...], doc("The ids of those whom it was aimed at, or changed.")]
    option: Annotated[str, doc("What the actor chose, if anything.")]
    text: Annotated[str, doc("All of it in one line, to be read aloud.")]
    title: Annotated[str, doc("What to call it, such as `Mara's kick at Thug`.")]
    working: Annotated[tuple[Line, ...], doc("Each step of it, with every die.")]
    rolls: Annotated[tuple[int, ...], doc("The numbers of its rolls.")]
    changes: Annotated[tuple[Change, ...], doc("What it did to HP, statuses, sides and conditions.")]
    entries: Annotated[tuple[int, ...], doc("The entries that hold it.")]
    done: Annotated[bool, doc("False while an open prompt may add to it.")]
    where: Annotated[str | None, doc("What an amendment calls it: one of its rolls, or else its entry.")]
    before: Annotated[int | None, doc("Undo to this entry to play it afresh.")]
    subject: Annotated[str, doc("The name that its headline starts with, if it starts with one.")] = ""
    deed: Annotated[str, doc("The rest of its headline, which has no figures.")] = ""
    detail: Annotated[str, doc("The figures behind it, such as `17 against AC 14`.")] = ""
    dice: Annotated[tuple[BlowRoll, ...], doc("Its rolls.")] = ()
    word: Annotated[int | None, doc("If it is the GM's word, the entry to amend or erase.")] = None
    played: Annotated[int | None, doc("Its last entry as the table played it, not as a ruling did.")] = None
    requests: Annotated[tuple[Request, ...], doc("In a `Story`, what was asked about it.")] = ()
    rulings: Annotated[tuple[Ruling, ...], doc("In a `Story`, the rulings on it that stand.")] = ()
    was: Annotated[str, doc("In a `Story`, what it was before the first of them.")] = ""

    @property
    def line(self) -> Line:
        """Its text, and then the numbers of its rolls."""
        numbers = f" [{roll_numbers(self.rolls)}]" if self.rolls else ""
        return Line(self.kind, self.text + numbers, self.rolls[0] if self.rolls else None, self.id)

    @property
    def remarks(self) -> dict[int, str]:
        """Its requests and rulings by id, in the order that they were made, for faces that have only text."""
        asked = [(each.id, ". ".join(filter(None, [each.text, each.answer]))) for each in self.requests]
        ruled = [(each.id, ". ".join(filter(None, [each.text, each.was]))) for each in self.rulings]
        return dict(sorted(asked + ruled))


class Story(Struct, frozen=True):
    """A fight as it now stands, told to one viewer."""

    entry: Annotated[int, doc("The number of the latest entry that this takes in.")]
    blows: Annotated[tuple[Blow, ...], doc("The blows in play, in the order of the fight.")]
    requests: Annotated[tuple[Request, ...], doc("The requests that are still open.")]
    notice: Annotated[Notice | None, doc("The latest undo, redo or ruling, until play moves on.")]
    undo: Annotated[str, doc("What an undo would take back, such as `Brenna's hit`.")]
    redo: Annotated[str, doc("What a redo would bring back.")]
    held: Annotated[
        tuple[str, ...], doc("Later blows that a ruling holds until its question is answered.")
    ] = ()


def roll_numbers(rolls: Sequence[int]) -> str:
    """Such as `r3 r4` or `r1–r5 r9`."""
    if len(rolls) < _LEAST_RANGE:
        return " ".join([f"r{roll}" for roll in sorted(rolls)])
    runs = groupby(enumerate(sorted(rolls)), lambda pair: pair[1] - pair[0])
    numbers = ([f"r{roll}" for _, roll in run] for _, run in runs)
    parts = [
        part for run in numbers for part in (run if len(run) < _LEAST_RANGE else [f"{run[0]}–{run[-1]}"])
    ]
    if len(parts) > _MOST_PARTS:
        return f"{' '.join(parts[: _MOST_PARTS - 2])} … {parts[-1]} ({len(rolls):,} in all)"
    return " ".join(parts)
