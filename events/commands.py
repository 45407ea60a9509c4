"""What someone can ask for: the typed form of every command line.

Tags and defaults are part of the log format. A fighter may be named as loosely as in a line;
the log keeps the id. The GM's words are in `words.py`, and can all be reached from here.
"""

# ruff: noqa: F403, F405

import re
from typing import Annotated

import msgspec
from msgspec import Meta

from roundlog.events import limits
from roundlog.events.fields import *
from roundlog.events.refusal import Refusal
from roundlog.events.spoken import Spoken as Spoken
from roundlog.events.words import *

BLOW_ID = (
    r"start|end|e[0-9]{1,15}|[0-9]{1,15}\.[^. ]*\.e?[0-9]{1,15}"  # but for a round's, which is its number
)


class Start(Command, frozen=True, tag="start"):
    """Open a fight. Its fight file is recorded in the entry's events."""


class Resume(Command, frozen=True, tag="resume"):
    """Go on with automatic play that filled an entry. The engine sends this itself."""

    after: Number
    """The entry at which automatic play paused."""


class Answer(Command, frozen=True, tag="answer"):
    """Choose an option."""

    fighter: Who
    """The fighter's name or id."""
    option: Name
    """The option's name."""
    values: dict[Name, Value] = {}
    """Its values, by parameter."""
    words: tuple[Prose, ...] = ()
    """Further values, which are matched to parameters as in a line."""
    prompt: Label = ""
    """The id of the prompt that this answers. It is refused if that prompt has closed."""


class Roll(Command, frozen=True, tag="roll"):
    """Give the faces of real dice, their sum or their result, or let the engine roll this once."""

    fighter: Who
    """The fighter's name or id."""
    faces: Faces = ()
    """What each die showed, before any bonus."""
    engine: bool = False
    """Whether to leave this roll to the engine."""
    prompt: Label = ""
    """The id of the prompt that this answers. It is refused if that prompt has closed."""
    total: Number | None = None
    """The sum of the dice before any bonus, in place of their faces."""
    final: Whole | None = None
    """The result as the table says it, to which nothing is added."""
    natural: Whole | None = None
    """What the d20 showed, beside `final`."""
    by_face: bool = False
    """Whether a lone number is a face, even from a fighter who gives totals."""


class Undo(Command, frozen=True, tag="undo"):
    """Take back one command, or go back to how things stood at an entry, as a round began or after a blow."""

    _in_order = ("to",)
    to: Annotated[Number, read_as("entry")] | None = None
    """The entry to go back to, on any branch."""
    round: Number | None = None
    """The round to go back to the start of."""
    reason: Prose = ""
    """Why, for the record."""
    blow: Annotated[Prose, read_as("text")] | None = None
    """The id of the blow to go back to just after."""


class Redo(Command, frozen=True, tag="redo"):
    """Take back the latest undo."""

    reason: Prose = ""
    """Why, for the record."""


class Cut(Command, frozen=True, tag="cut"):
    """Mix your own words into all later engine dice."""

    words: Annotated[str, Meta(min_length=1, max_length=limits.NOTE_LENGTH)]
    """Any words."""


class Close(Reasoned, frozen=True, tag="close"):
    """Reveal the secret behind the open engine dice, so that anyone can check them."""

    _topic = OTHER


class Unveil(Close, frozen=True, tag="unveil"):
    """Reveal the secret behind the hidden dice as well. Anyone can then work out every secret roll."""


class Uphold(Reasoned, frozen=True, tag="uphold"):
    """Let a roll stand."""

    roll: RollNumber
    """The roll's number: 5 is `r5`."""


class Reroll(Reasoned, frozen=True, tag="reroll"):
    """Have a roll made again, keeping later play."""

    roll: RollNumber
    """The roll's number: 5 is `r5`."""


class Correct(Reasoned, frozen=True, tag="correct"):
    """Change a roll's faces, or its result if it was given as a total, keeping later play."""

    _in_order = ("faces",)
    roll: RollNumber
    """The roll's number: 5 is `r5`."""
    faces: Faces = ()
    """What each die should show."""
    final: Whole | None = None
    """The result as the table says it, to which nothing is added."""
    natural: Whole | None = None
    """What the d20 showed, beside `final`."""


class Bonus(Reasoned, frozen=True, tag="bonus"):
    """Add a forgotten number or dice to a roll, keeping its faces and later play."""

    roll: RollNumber
    """The roll's number: 5 is `r5`."""
    plus: Annotated[Whole | Notation, read_as("text")]
    """A number, or dice such as `+1d4`."""
    name: Label = ""
    """What to call it, such as `bless`."""


def roll_or_entry(where: int | str) -> tuple[int | None, int]:
    """The roll that `r5` names, or else None and an entry's number, which for a blow is 0."""
    text = str(where).lower()
    if re.fullmatch(BLOW_ID, text):
        return None, 0
    return (int(text[1:]), 0) if text.startswith("r") else (None, int(text))


class _Placed(Reasoned, frozen=True):
    where: Annotated[
        Number | Annotated[str, Meta(pattern=rf"^(?:[rR]?[0-9]{{1,15}}|{BLOW_ID})$")], read_as("text")
    ]
    """A blow's id, an entry's number, or a roll such as `r5`, which stands for its action."""

    @property
    def roll(self) -> int:
        return roll_or_entry(self.where)[0] or 0

    @property
    def entry(self) -> int:
        return roll_or_entry(self.where)[1]


class Amend(_Placed, frozen=True, tag="amend"):
    """Change what was chosen for a roll's action, in a blow or in an entry, keeping its dice and later play.

    Programs give an answer or a word, typed or as the rest of its line.
    """

    instead: Annotated[Answer | Word | Prose, read_as("text")]
    """The answer or word that should have been given, typed or as the rest of its line."""


class Insert(_Placed, frozen=True, tag="insert"):
    """Put the GM's word or a fighter's action just before a roll's action, a blow or an entry."""

    word: Annotated[Answer | Word | Prose, read_as("text")]
    """The GM's word or the fighter's answer that was forgotten, typed or as a line."""


class Erase(Reasoned, frozen=True, tag="erase"):
    """Take back the GM's word or the ruling in an entry, keeping later play and later rulings."""

    entry: Number
    """The number of the entry that holds the word or the ruling."""


Wish = Reroll | Correct | Bonus | Amend | Insert


class Dispute(Command, frozen=True, tag="dispute"):
    """Challenge a roll, and perhaps ask for a ruling, as in wants="bonus +2"."""

    _in_order = ("reason",)
    roll: RollNumber
    """The roll's number: 5 is `r5`."""
    reason: Prose = ""
    """Why, for the record."""
    wants: Annotated[Wish | None, read_as("text")] = None
    """The ruling that is asked for."""


class Withdraw(Command, frozen=True, tag="withdraw"):
    """Take back a request of your own that is still open."""

    roll: RollNumber
    """The roll's number: 5 is `r5`."""
    request: Number | None = None
    """The request's id, if you have several on that roll."""


class Accept(Reasoned, frozen=True, tag="accept"):
    """Make the ruling that a dispute asks for."""

    roll: RollNumber
    """The roll's number: 5 is `r5`."""
    sender: Label = ""
    """Whose request it is, if the roll has several."""
    request: Number | None = None
    """The request's id, if the roll has several."""


class Refuse(Reasoned, frozen=True, tag="refuse"):
    """Turn down one request, and leave any others on that roll open."""

    roll: RollNumber
    """The roll's number: 5 is `r5`."""
    sender: Label = ""
    """Whose request it is, if the roll has several."""
    request: Number | None = None
    """The request's id, if the roll has several."""


Ruling = Uphold | Wish | Erase | Accept | Refuse
Sendable = Answer | Roll | Undo | Redo | Dispute | Withdraw | Cut | Close | Unveil | Ruling | Word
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
