"""What someone can ask for: the typed form of every command line.

Tags and defaults are part of the log format. A fighter may be named as loosely as in a line;
the log keeps the id.
"""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from roundlog.events import limits
from roundlog.events.refusal import Refusal

Name = Annotated[str, Meta(min_length=1, max_length=limits.NAME_LENGTH)]
# Folding a name's case and form can lengthen it, so an id gets more room than a name.
Who = Annotated[str, Meta(min_length=1, max_length=20 * limits.NAME_LENGTH)]
Label = Annotated[str, Meta(max_length=limits.NAME_LENGTH)]
Prose = Annotated[str, Meta(max_length=limits.NOTE_LENGTH)]
Whole = Annotated[int, Meta(ge=-limits.WHOLE, le=limits.WHOLE)]
Amount = Annotated[int, Meta(ge=1, le=limits.WHOLE)]
Number = Annotated[int, Meta(ge=0, le=2**53)]
Faces = Annotated[tuple[Whole, ...], Meta(max_length=limits.DICE)]
Value = Prose | Whole | bool
DiceMode = Literal["engine", "table"]


class Command(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Anything that can be sent to a fight."""


class Start(Command, frozen=True, tag="start"):
    """Open a fight. Its fight file is recorded in the entry's events."""


class Resume(Command, frozen=True, tag="resume"):
    """Go on with automatic play that filled an entry. The engine sends this itself."""

    after: Number


class Answer(Command, frozen=True, tag="answer"):
    """Choose an option. `values` are by parameter name; `words` are matched to parameters as in a line."""

    fighter: Who
    option: Name
    values: dict[Name, Value] = {}
    words: tuple[Prose, ...] = ()
    prompt: Label = ""


class Roll(Command, frozen=True, tag="roll"):
    """Give the faces of real dice, or let the engine roll this once."""

    fighter: Who
    faces: Faces = ()
    engine: bool = False
    prompt: Label = ""


class Undo(Command, frozen=True, tag="undo"):
    """Take back one command, or go back to how things stood at an entry."""

    to: Number | None = None


class Redo(Command, frozen=True, tag="redo"):
    """Take back the latest undo."""


class Dispute(Command, frozen=True, tag="dispute"):
    """Challenge a roll."""

    roll: Number
    reason: Prose = ""


class Cut(Command, frozen=True, tag="cut"):
    """Mix your own words into all later engine dice."""

    words: Annotated[str, Meta(min_length=1, max_length=limits.NOTE_LENGTH)]


class Reasoned(Command, frozen=True, kw_only=True):
    reason: Prose = ""


class Close(Reasoned, frozen=True, tag="close"):
    """Reveal the secret behind the engine dice, so that anyone can check them."""


class Uphold(Reasoned, frozen=True, tag="uphold"):
    """Let a roll stand."""

    roll: Number


class Reroll(Reasoned, frozen=True, tag="reroll"):
    """Have a roll made again, keeping later play."""

    roll: Number


class Correct(Reasoned, frozen=True, tag="correct"):
    """Change a roll's faces, keeping later play."""

    roll: Number
    faces: Faces


class Heal(Reasoned, frozen=True, tag="heal"):
    """Give back HP, up to full."""

    fighter: Who
    amount: Amount


class Hurt(Reasoned, frozen=True, tag="hurt"):
    """Deal damage that ignores armour."""

    fighter: Who
    amount: Amount


class Remove(Reasoned, frozen=True, tag="remove"):
    """Take a fighter out of the fight."""

    fighter: Who


class Flee(Reasoned, frozen=True, tag="flee"):
    """Have a fighter run from the fight."""

    fighter: Who


class Stabilise(Reasoned, frozen=True, tag="stabilise"):
    """Put a fighter in a coma out of danger."""

    fighter: Who


class Revive(Reasoned, frozen=True, tag="revive"):
    """Bring back a fighter who is down, dead or gone."""

    fighter: Who
    hp: Amount | None = None


class Kill(Reasoned, frozen=True, tag="kill"):
    """Rule a death."""

    fighter: Who


class Reveal(Reasoned, frozen=True, tag="reveal"):
    """Show a hidden fighter to the players; said of one they can see, show a secret sheet's numbers."""

    fighter: Who


class Side(Reasoned, frozen=True, tag="side"):
    """Move a fighter to another side."""

    fighter: Who
    side: Name


class Join(Reasoned, frozen=True, tag="join"):
    """Bring in the fighters of a file, or one of them by name. Programs give `fighters` instead."""

    file: Prose = ""
    name: Label = ""
    count: Amount | None = None
    side: Label = ""
    hidden: bool = False
    fighters: tuple[dict[str, Any], ...] = ()


class Copy(Reasoned, frozen=True, tag="copy"):
    """Bring in fresh copies of a fighter."""

    fighter: Who
    count: Amount = 1
    hidden: bool = False


class Condition(Reasoned, frozen=True, tag="condition"):
    """Put a condition on a fighter: for some rounds, until someone's turn, or until cleared."""

    fighter: Who
    name: Name
    rounds: Amount | None = None
    until: Who | None = None


class Clear(Reasoned, frozen=True, tag="clear"):
    """End a condition or a modifier."""

    fighter: Who
    name: Prose


class Modifier(Reasoned, frozen=True, tag="modifier"):
    """Change a fighter's next roll of a kind, or all of them `during` a condition."""

    fighter: Who
    purpose: Name
    plus: Whole = 0
    steps: Whole = 0
    during: Label = ""
    name: Label = ""


class FreeRoll(Reasoned, frozen=True, tag="free_roll"):
    """Call for a roll outside the procedure: any dice, or one that the rule system names."""

    fighter: Who
    dice: Annotated[str, Meta(min_length=1, max_length=limits.EXPRESSION_LENGTH)]
    secret: bool = False


class Order(Reasoned, frozen=True, tag="order"):
    """Put these fighters first in this round's order."""

    fighters: Annotated[tuple[Who, ...], Meta(min_length=1, max_length=limits.FIGHTERS)]


class Edit(Reasoned, frozen=True, tag="edit"):
    """Change fields of a sheet. A dotted key reaches inside one, and `hp` is full HP."""

    fighter: Who
    values: dict[Prose, Any]


class Dice(Reasoned, frozen=True, tag="dice"):
    """Switch a fighter or a side between engine and table dice."""

    who: Who
    mode: DiceMode


class Auto(Reasoned, frozen=True, tag="auto"):
    """Hand a fighter or a side to the tactics."""

    who: Who


class Manual(Reasoned, frozen=True, tag="manual"):
    """Take a fighter or a side back from the tactics."""

    who: Who


class Always(Reasoned, frozen=True, tag="always"):
    """Give standing answers, in order of preference. With none, be asked again."""

    fighter: Who
    options: Annotated[tuple[Name, ...], Meta(max_length=limits.DEPTH)] = ()


class Note(Reasoned, frozen=True, tag="note"):
    """Put words on the record."""

    text: Annotated[str, Meta(min_length=1, max_length=limits.NOTE_LENGTH)]
    secret: bool = False


class End(Reasoned, frozen=True, tag="end"):
    """End the fight with no winner."""


class Special(Reasoned, frozen=True, tag="special"):
    """A GM's word that belongs to one rule system, such as gaining a level."""

    word: Name
    fighter: Who
    values: dict[Name, Value] = {}
    words: tuple[Prose, ...] = ()


Ruling = Uphold | Reroll | Correct
Word = (
    Heal | Hurt | Remove | Flee | Stabilise | Revive | Kill | Reveal | Side | Join | Copy | Condition | Clear
    | Modifier | FreeRoll | Order | Edit | Dice | Auto | Manual | Always | Note | End | Special
)  # fmt: skip
Sendable = Answer | Roll | Undo | Redo | Dispute | Cut | Close | Ruling | Word
Stored = Start | Resume | Sendable

_decode = msgspec.json.Decoder(Sendable).decode


def checked(command: object) -> Sendable:
    """A typed command, or its JSON form as a dict, with its types and limits enforced."""
    try:
        body = msgspec.json.encode(command)
        if len(body) > limits.REQUEST_BYTES:
            raise limits.over_limit("The command", limits.REQUEST_BYTES, "bytes")
        sound: Sendable = _decode(body)
    except (msgspec.MsgspecError, TypeError, ValueError, OverflowError, RecursionError) as error:
        cause = str(error)[:200].replace(" - at `$.", " for `")
        code = "over_limit" if "<=" in cause or f">= -{limits.WHOLE}" in cause else "bad_command"
        cause = re.sub(r"Expected `int` >= (\d+) for `(\w+)`", r"Its \2 must be \1 or more", cause)
        raise Refusal(code, f"That command cannot be used. {cause}.", "Mend it and send it again.") from None
    return sound


def tag_of(struct: Struct | type[Struct]) -> str:
    """The stored name of a command or an event."""
    return str(struct.__struct_config__.tag)
