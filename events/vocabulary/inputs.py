"""What a fight asks, and the choices, rolls and words that it is given."""

from typing import Any, Literal

from msgspec import Struct

from roundlog.events.commands import Value, Word
from roundlog.events.stored import Data, Event
from roundlog.events.vocabulary.effects import Modifier

Automatic = Literal["", "only", "standing", "tactic"]
Source = Literal["engine", "table", "gm"]


class Remarked(Event, frozen=True, tag="remarked"):
    """The rules said something for the story."""

    text: str
    """What they said."""
    about: tuple[str, ...] = ()
    """The ids of the fighters whom it names."""
    working: str = ""
    """The figures behind it, which may come from those fighters' sheets."""


class Begun(Struct, frozen=True, forbid_unknown_fields=True):
    """A roll of real dice that has called for more of them, as an explosion does."""

    dice: tuple[int, ...]
    """The sides of the dice that were first asked for."""
    faces: tuple[int, ...]
    """All the faces that have been typed so far."""
    replaces: int | None = None
    """The roll whose place it will take."""


class Prompted(Event, frozen=True, tag="prompted"):
    """A fighter was asked for a decision, or for a roll of real dice."""

    prompt: int
    """The prompt's number."""
    fighter: str
    """The fighter's id."""
    purpose: str
    """What it is for, such as `attack` or `damage`."""
    action: str
    """The round, turn, deed, attack and part that it is for. A ruling matches old answers by it."""
    step: dict[str, Any]
    """Where the rule system resumes, in its own terms."""
    options: tuple[str, ...] = ()
    """The names of a decision's options."""
    dice: tuple[int, ...] = ()
    """The sides of each die of a roll."""
    context: Remarked | None = None
    """What the prompt is about, such as what a save is against."""
    begun: Begun | None = None
    """The dice so far, if they called for these."""


class PromptWithdrawn(Event, frozen=True, tag="prompt_withdrawn"):
    """A prompt closed with no answer."""

    prompt: int
    """Its number."""


class FirstPlayed(Data, frozen=True):
    """Where a choice, roll or word was first played, before a ruling played it again."""

    entry: int
    """The entry that first held it."""
    hidden: tuple[str, ...] = ()
    """The fighters in it who were hidden at the time."""
    secret: tuple[str, ...] = ()
    """Those whose sheets were secret at the time."""
    early: bool = False
    """Whether it came while a roll that the GM had called for was still unanswered."""
    place: int = 0
    """Its place among that entry's inputs. With `entry`, this identifies it for ever."""


class Decided(Event, frozen=True, tag="decided"):
    """A fighter chose an option."""

    fighter: str
    """The fighter's id."""
    purpose: str
    """What it is for, such as `attack` or `damage`."""
    action: str
    """The round, turn, deed, attack and part that it is for. A ruling matches old answers by it."""
    option: str
    """The option's name."""
    text: str
    """The words that follow the fighter's name, such as `kicks Thug`."""
    values: dict[str, Value] = {}
    """The values that were chosen, by parameter."""
    prompt: int = 0
    """The number of the prompt that it answers, or 0."""
    automatic: Automatic = ""
    """Why nobody was asked: it was the `only` option, a `standing` answer or a `tactic`."""
    sealed: bool = False
    """Whether it is kept from others until it is `unsealed`."""
    carried: bool = False
    """Whether a ruling played it again."""
    names: tuple[str, ...] = ()
    """The fighters whom a sealed decision or a delay names, who may be hidden."""
    interrupts: str = ""
    """If it was sent out of turn, the purpose of the prompt that it cut into."""
    first: FirstPlayed | None = None
    """Where it was first played, if it was carried."""
    settled: bool = False
    """Whether the table settled its result, as in `hit Orc 14`."""
    implied: bool = False
    """Whether the save that it answers tells of it, so that the story need not."""


class Unsealed(Event, frozen=True, tag="unsealed"):
    """Everyone has answered, so the sealed decisions were shown."""

    decisions: tuple[Decided, ...]
    """Those decisions."""


class Bonus(Data, frozen=True):
    """A named number in a roll's working."""

    name: str
    """Its name, such as `karate`."""
    value: int
    """What it adds."""
    of: str | None = None
    """The fighter whose sheet it is from, if that is not the roller."""


class Rolled(Event, frozen=True, tag="rolled"):
    """Dice were rolled."""

    roll: int
    """The roll's number: 5 is `r5`."""
    fighter: str
    """The fighter's id."""
    purpose: str
    """What it is for, such as `attack` or `damage`."""
    action: str
    """The round, turn, deed, attack and part that it is for. A ruling matches old answers by it."""
    notation: str
    """The dice as they are written, such as `2d6`."""
    dice: tuple[int, ...]
    """The sides of each die."""
    faces: tuple[int, ...]
    """What each die showed."""
    total: int | None
    """The result, with every bonus. It is null for a viewer who may not see it."""
    source: Source
    """Whether the engine rolled it, the table did, or the GM set it."""
    bonuses: tuple[Bonus, ...] = ()
    """The named numbers that were added."""
    draw: int | None = None
    """The dice counter at an engine roll's first die."""
    prompt: int = 0
    """The number of the prompt that it answers, or 0."""
    secret: bool = False
    """Whether the GM called for it in secret."""
    carried: bool = False
    """Whether a ruling played it again."""
    replaces: int | None = None
    """The roll that a ruling made void for this one."""
    first: FirstPlayed | None = None
    """Where it was first played, if it was carried."""
    granted: tuple[Modifier, ...] = ()
    """What `bonus` rulings have added to this roll."""
    kept: tuple[int, ...] = ()
    """The places in `faces` that stand from the roll that it replaces, and so were not drawn."""
    typed: tuple[int, ...] = ()
    """Those of `kept` that are real dice, whose roll the engine finished."""
    further: tuple[int, ...] = ()
    """The places of the dice that an explosion or a reroll called for."""
    dropped: tuple[int, ...] = ()
    """The places of the faces that do not count."""
    summed: int | None = None
    """The sum of real dice that were given with no faces."""
    guards: tuple[Bonus, ...] = ()
    """For an attack, what its target's modifiers add to the number to reach."""
    hidden: bool = False
    """Whether it was drawn from the hidden secret, which has a counter of its own."""
    final: int | None = None
    """The result as the table said it. Only what a ruling granted is added to it."""
    natural: int | None = None
    """What its d20 showed, if that was said beside `final`."""
    unlikely: bool = False
    """Whether the sheet could not have given `final`."""

    @property
    def is_total(self) -> bool:
        """Whether a result stands for all its dice. Once a ruling has added dice, `dice` are only those."""
        return self.final is not None and not any(each.dice for each in self.granted)


class Intervened(Event, frozen=True, tag="intervened"):
    """The GM gave a word."""

    command: Word
    """The word."""
    by: str
    """Who gave it."""
    entry: int
    """The entry in which it was first given."""
    action: str = ""
    """The action that was waiting at the time."""
    purpose: str = ""
    """What that action was waiting for."""
    carried: bool = False
    """Whether a ruling played it again."""
    first: FirstPlayed | None = None
    """Where it was first played, if it was carried."""
    text: str = ""
    """A rule system's own word as it follows a fighter's name, such as `has earned a level (hp: 9)`."""
    gist: str = ""
    """As much of that as a player may hear."""


Input = Decided | Rolled | Intervened


class CarryHeld(Event, frozen=True, tag="carry_held"):
    """A ruling stopped at a new question, with later play still to carry over."""

    inputs: tuple[Input, ...]
    """The choices, rolls and words that are waiting. Roll 0 stands for the ruling's replacement."""


class Dropped(Event, frozen=True, tag="dropped"):
    """Later play no longer applies after a ruling."""

    inputs: tuple[Input, ...]
    """The choices, rolls and words that were dropped."""
