"""What commands are made of. A field's kind says how it is read from a line and asked for in a form."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from roundlog.events import limits


def read_as(kind: str) -> Meta:
    return Meta(extra={"kind": kind})


Name = Annotated[str, Meta(min_length=1, max_length=limits.NAME_LENGTH)]
# Folding a name's case and form can lengthen it, so an id gets more room than a name.
Who = Annotated[str, Meta(min_length=1, max_length=20 * limits.NAME_LENGTH), read_as("fighter")]
Several = Annotated[tuple[Who, ...], Meta(min_length=1, max_length=limits.FIGHTERS), read_as("fighters")]
Group = Annotated[Who | Several, read_as("fighters")]  # each is a name, a side, or copies as `Goblin 1-3`
Label = Annotated[str, Meta(max_length=limits.NAME_LENGTH)]
Prose = Annotated[str, Meta(max_length=limits.NOTE_LENGTH)]
Whole = Annotated[int, Meta(ge=-limits.WHOLE, le=limits.WHOLE)]
Amount = Annotated[int, Meta(ge=1, le=limits.WHOLE)]
Number = Annotated[int, Meta(ge=0, le=2**53)]
RollNumber = Annotated[Number, read_as("roll")]
Faces = Annotated[tuple[Whole, ...], Meta(max_length=limits.DICE), read_as("faces")]
Notation = Annotated[str, Meta(pattern="[dD]", max_length=limits.EXPRESSION_LENGTH)]
AmountOrDice = Annotated[Amount | Notation, read_as("amount")]
Value = Prose | Whole | bool | Several
DiceMode = Literal["engine", "table", "totals"]


class Command(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Anything that can be sent to a fight."""


class Reasoned(Command, frozen=True, kw_only=True):
    reason: Prose = ""
    """Why, for the record."""


def tag_of(struct: Struct | type[Struct]) -> str:
    """The stored name of a command or an event."""
    return str(struct.__struct_config__.tag)
