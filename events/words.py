"""The GM's words: how each is written, told and shown to players. What each does is in `core/words`.

A word's line, usage, completion and form follow from its fields, and its help is its docstring.
"""

from typing import Annotated, Any, Self

from msgspec import Meta, field
from msgspec.structs import replace

from roundlog.events import limits
from roundlog.events.fields import (
    Amount,
    AmountOrDice,
    DiceMode,
    Group,
    Label,
    Name,
    Prose,
    Several,
    Value,
    Who,
    Whole,
    read_as,
)  # fmt: skip
from roundlog.events.spoken import Names, Spoken, Viewer

HEALTH, EFFECTS, PRESENCE, CONTROL, OTHER = "Health", "Effects", "Who is fighting", "Who answers", "More"


def _help(text: str) -> Meta:
    return Meta(description=text)


class OfFighters(Spoken, frozen=True):
    _group = "fighter"
    fighter: Group
    """A name, a side, copies such as `Goblin 1-3`, or a list of those."""


class OfControl(Spoken, frozen=True):
    _topic, _group = CONTROL, "who"
    who: Group
    """A name, a side, copies such as `Goblin 1-3`, or a list of those."""


class Dealt(OfFighters, frozen=True):
    """Dice are rolled once for all: by `from`, who gets the credit, or else by the first named."""

    _topic, _shown = HEALTH, "reads"
    amount: AmountOrDice
    """A number, or dice."""
    from_: Annotated[Who | None, _help("Who rolls, and gets the credit.")] = field(default=None, name="from")

    def _tell(self, names: Names) -> str:
        return Spoken._tell(self, names) + (f", from {names.of(self.from_)}" if self.from_ else "")

    def _seen(self, viewer: Viewer) -> Self | None:
        return None if self.from_ and not viewer.reads(self.from_) else Spoken._seen(self, viewer)


class Hurt(Dealt, frozen=True, tag="hurt"):
    """Deal damage that ignores armour."""

    _told = "hurts {whom} for {amount}"
    kind: Annotated[Label, _help("Of damage, such as fire.")] = ""

    def _tell(self, names: Names) -> str:
        amount = f"{self.amount} {self.kind}".strip()
        return Dealt._tell(replace(self, amount=amount), names)


class Heal(Dealt, frozen=True, tag="heal"):
    """Give back HP, up to full."""

    _told = "heals {whom} for {amount}"


class Temp(Dealt, frozen=True, tag="temp"):
    """Give temporary HP, which all damage takes first. The larger amount stands."""

    _told = "gives {whom} {amount} temporary HP"


class Stabilise(OfFighters, frozen=True, tag="stabilise"):
    """Put a fighter who is dying out of danger."""

    _topic, _told = HEALTH, "stabilises {whom}"


class Revive(OfFighters, frozen=True, tag="revive"):
    """Bring back a fighter who is down, dead or gone."""

    _topic, _told, _shown, _in_order = HEALTH, "revives {whom}", "reads", ("hp",)
    hp: AmountOrDice | None = None
    """The HP that they come back with. By default they keep their own, and have at least 1."""


class Kill(OfFighters, frozen=True, tag="kill"):
    """Rule a death."""

    _topic = HEALTH

    def _tell(self, names: Names) -> str:
        return f"rules that {names.whom} dies" if names.one else f"rules the death of {names.whom}"


class Condition(OfFighters, frozen=True, tag="condition"):
    """Put on a condition, for a time or until cleared. It can hurt, heal or cost turns."""

    _topic, _told = EFFECTS, "marks {whom} as {name}"
    name: Annotated[Name, read_as("condition")]
    """The condition's name."""
    rounds: Amount | None = None
    """It ends as the round that many after this one starts."""
    until: Annotated[Who | None, _help("Their next turn starts.")] = None
    turns: Annotated[Amount | None, _help("Its bearer's own.")] = None
    hurt: Annotated[AmountOrDice | None, _help("Each round.")] = None
    heal: Annotated[AmountOrDice | None, _help("Each round.")] = None
    skip: Annotated[bool | None, _help("They lose their turns.")] = None
    from_: Annotated[Who | None, _help("Who put it on.")] = field(default=None, name="from")

    def _seen(self, viewer: Viewer) -> Self | None:
        return Spoken._seen(type(self)(self.fighter, self.name, reason=self.reason), viewer)


class Modifier(OfFighters, frozen=True, tag="modifier"):
    """Change a fighter's next roll of a kind, or all of them `during` a condition."""

    _topic, _shown, _in_order = EFFECTS, "reads", ("plus",)
    purpose: Annotated[Name, read_as("purpose")]
    """The kind of roll, such as `attack`; or `any`; or `defence`."""
    plus: Annotated[Whole | Label, read_as("change")] = 0
    """A number, dice, or one of the rule system's own changes, such as `advantage`."""
    steps: Annotated[Whole, _help("Die sizes up or down.")] = 0
    during: Annotated[Label, _help("A condition for it to last with.")] = ""
    name: Label = ""
    """What to call it. A modifier of the same name is renewed."""

    def _tell(self, names: Names) -> str:
        parts = [self.plus if isinstance(self.plus, str) else f"{self.plus:+}"] if self.plus else []
        parts += [f"{self.steps:+} step{'' if abs(self.steps) == 1 else 's'}"] if self.steps else []
        which = "" if self.purpose == "any" else f"{self.purpose} "
        rolls = f"every {which}roll while {self.during}" if self.during else f"the next {which}roll"
        return f"gives {names.whom} {' and '.join(parts)} on {rolls}"


class Clear(OfFighters, frozen=True, tag="clear"):
    """End a condition or a modifier."""

    _topic, _told, _shown = EFFECTS, "clears {name} from {whom}", "reads"
    name: Annotated[Prose, read_as("effect")]
    """A condition's name, or a modifier's name or purpose."""


class FreeRoll(OfFighters, frozen=True, tag="free_roll"):
    """Call for a roll outside the procedure: any dice, or one that the rule system names."""

    _topic, _shown, _in_order = EFFECTS, "reads", ("label",)
    dice: Annotated[str, Meta(min_length=1, max_length=limits.EXPRESSION_LENGTH), read_as("dice")]
    """The dice, or the name of one of the rule system's rolls."""
    secret: bool = False
    """Whether the engine rolls it unseen by players."""
    label: Label = ""
    """What it is for."""

    def _tell(self, names: Names) -> str:
        return f"calls for a {'secret ' if self.secret else ''}roll of {self.dice} from {names.whom}"

    def _seen(self, viewer: Viewer) -> Self | None:
        return None if self.secret else Spoken._seen(self, viewer)


class Edit(OfFighters, frozen=True, tag="edit"):
    """Change fields of a sheet. A dotted key reaches inside one, `+=` and `-=` add and take away."""

    _topic, _shown = EFFECTS, "plays"
    values: dict[Prose, Any]
    """The new values, by field. A key that ends in `+` or `-` adds or takes away."""

    def _tell(self, names: Names) -> str:
        changes = (
            f"{key[:-1]} {key[-1]}= {value}" if key.endswith(("+", "-")) else f"{key} = {value}"
            for key, value in self.values.items()
        )
        return f"edits {names.whom}'s sheet ({', '.join(changes)})"


class Join(Spoken, frozen=True, tag="join"):
    """Bring in a character, a creature, or fighters from a file. Programs give `fighters` instead."""

    _topic, _told, _in_order = PRESENCE, "brings in reinforcements", ("file", "name")
    file: Annotated[Prose, read_as("file")] = ""
    """A party or bestiary file, or the name of one of the campaign's characters or creatures."""
    name: Label = ""
    """Which of the file's fighters joins. By default they all do."""
    count: Amount | None = None
    """How many copies join."""
    side: Annotated[Label, read_as("side")] = ""
    """The side that they join."""
    hidden: bool = False
    """Whether they join hidden."""
    fighters: Annotated[tuple[dict[str, Any], ...], read_as("sheets")] = ()
    """Sheets, in place of a file."""
    # Filled in from the roster, each as the event by which they join. Whatever is sent here is replaced.
    characters: Annotated[tuple[dict[str, Any], ...], read_as("unasked")] = ()
    """The roster's characters, as their `fighter_joined` events. The engine fills this in."""

    def _seen(self, viewer: Viewer) -> Self | None:
        keys = (
            key.lower() for sheet in self.fighters + self.characters for key, value in sheet.items() if value
        )
        may_hide = self.hidden or any("hidden" in key or key == "from" for key in keys)
        return None if may_hide else type(self)(reason=self.reason)


class Copy(OfFighters, frozen=True, tag="copy"):
    """Bring in fresh copies of a fighter."""

    _topic, _told, _in_order = PRESENCE, "brings in reinforcements", ("count",)
    count: Amount = 1
    """How many copies join."""
    hidden: bool = False
    """Whether they join hidden."""

    def _seen(self, viewer: Viewer) -> Self | None:
        return None if self.hidden else Spoken._seen(self, viewer)


class Reveal(OfFighters, frozen=True, tag="reveal"):
    """Show a hidden fighter to the players; said of one they can see, show a secret sheet's numbers."""

    _topic, _told = PRESENCE, "reveals {whom}"


class Side(OfFighters, frozen=True, tag="side"):
    """Move a fighter to another side."""

    _topic, _told = PRESENCE, "changes {whom}'s side"
    side: Annotated[Name, read_as("side")]
    """Their new side."""


class Rename(OfFighters, frozen=True, tag="rename"):
    """Give a fighter another name in this fight. Their id, and whoever plays them, stay."""

    _topic, _told = PRESENCE, "renames {whom}"
    name: Prose
    """Their new name."""


class Order(Spoken, frozen=True, tag="order"):
    """Put these fighters first in this round's order."""

    _topic, _told, _group = PRESENCE, "reorders the round", "fighters"
    fighters: Several
    """Those who go first, in order."""

    def _naming(self, names: tuple[str, ...]) -> Self:
        return replace(self, fighters=names)


class Flee(OfFighters, frozen=True, tag="flee"):
    """Have a fighter run from the fight."""

    _topic, _told = PRESENCE, "has {whom} flee"


class Surrender(OfFighters, frozen=True, tag="surrender"):
    """Have a fighter give up, and so leave the fight."""

    _topic, _told = PRESENCE, "has {whom} surrender"


class Remove(OfFighters, frozen=True, tag="remove"):
    """Take a fighter out of the fight."""

    _topic, _told = PRESENCE, "removes {whom}"


class Auto(OfControl, frozen=True, tag="auto"):
    """Hand a fighter or a side to the tactics."""

    _told = "hands {whom} to the tactics"


class Manual(OfControl, frozen=True, tag="manual"):
    """Take a fighter or a side back from the tactics."""

    _told = "takes {whom} back from the tactics"


class Always(OfFighters, frozen=True, tag="always"):
    """Give standing answers, in order of preference. With none, be asked again."""

    _topic, _shown, _in_order = CONTROL, "plays", ("options",)
    options: Annotated[tuple[Name, ...], Meta(max_length=limits.DEPTH)] = ()
    """The options to take without asking, in order of preference."""

    def _tell(self, names: Names) -> str:
        asked = f"says that {names.whom} {'is to' if names.one else 'will'} be asked"
        if len(self.options) == 1 and self.options[0].startswith("ask "):
            return f"{asked} about {self.options[0].removeprefix('ask ')}"
        if self.options:
            habits = ", or else ".join(self.options)
            return f"says that {names.whom} will {'' if habits.startswith('never ') else 'always '}{habits}"
        return f"{asked} each time"


class Dice(OfControl, frozen=True, tag="dice"):
    """Switch a fighter or a side between the engine's dice, real dice by their faces, and totals."""

    _told = "switches {whom} to {mode} dice"
    mode: DiceMode
    """Who rolls: the `engine`, the `table` by faces, or the table by `totals`."""


class Allow(OfControl, frozen=True, tag="allow"):
    """Let a player say `hit`, `miss` and `heal` though the engine rolls their dice."""

    _told = "takes the word of {whom} for hits and healing"


class Disallow(OfControl, frozen=True, tag="disallow"):
    """Take back `allow`."""

    _told = "no longer takes the word of {whom} for hits and healing"


class Next(Spoken, frozen=True, tag="next"):
    """End the present turn, whoever has it."""

    _topic = PRESENCE
    whose: Annotated[Who | None, _help("Only if the turn is theirs.")] = None

    def _tell(self, names: Names) -> str:
        return f"ends {names.of(self.whose)}'s turn" if self.whose else "ends the turn"

    def _seen(self, viewer: Viewer) -> Self | None:
        return None if self.whose and not viewer.knows(self.whose) else self


class Note(Spoken, frozen=True, tag="note"):
    """Put words on the record."""

    _topic = OTHER
    text: Annotated[str, Meta(min_length=1, max_length=limits.NOTE_LENGTH)]
    """The words."""
    secret: bool = False
    """Whether only the GM sees them."""

    def _tell(self, names: Names) -> str:
        return f"notes{' in secret' if self.secret else ''}: {self.text}"

    def _seen(self, viewer: Viewer) -> Self | None:
        return None if self.secret else self


class End(Spoken, frozen=True, tag="end"):
    """End the fight with no winner."""

    _topic, _told = OTHER, "ends the fight"


class Special(Spoken, frozen=True, tag="special"):
    """A GM's word that belongs to one rule system, such as gaining a level."""

    _topic, _shown, _group = "These rules", "reads", "fighter"
    word: Name
    """The rule system's name for the word."""
    fighter: Group
    """A name, a side, copies such as `Goblin 1-3`, or a list of those."""
    values: dict[Name, Value] = {}
    """Its values, by parameter."""
    words: tuple[Prose, ...] = ()
    """Further values, which are matched to parameters as in a line."""

    def _tell(self, names: Names) -> str:
        named = (key if value is True else f"{key} {value}" for key, value in self.values.items())
        return f"rules on {names.whom}: {', '.join([' '.join([self.word, *self.words]), *named])}"

    def _seen(self, viewer: Viewer) -> Self | None:
        return Spoken._seen(replace(self, values={}, words=()), viewer)  # they may name anyone


Word = (
    Hurt | Heal | Temp | Stabilise | Revive | Kill | Condition | Modifier | Clear | FreeRoll | Edit
    | Join | Copy | Reveal | Side | Rename | Order | Flee | Surrender | Remove
    | Auto | Manual | Always | Dice | Allow | Disallow | Next | Note | End | Special
)  # fmt: skip
