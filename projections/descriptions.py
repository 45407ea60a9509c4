"""How a rule system describes its options, fighters and sheets, for every face to lay out."""

from collections.abc import Mapping
from typing import Annotated, Literal

from msgspec import Struct

from roundlog.events.stored import doc

Tone = Annotated[Literal["", "good", "warn"], doc("Whether it is good news or a warning, for its colour.")]
Presets = Mapping[str, str | int | bool]


class Description(Struct, frozen=True, omit_defaults=True):
    """A field that is at its default is left out of JSON."""


class Note(Description, frozen=True):
    """A few words beside a choice, such as `ends your bless`."""

    text: Annotated[str, doc("The words.")]
    tone: Tone = ""
    of: Annotated[str | None, doc("The id of another fighter whose sheet it gives away, if it does.")] = None


class MenuItem(Description, frozen=True):
    """One way to take an option, as a menu prints it. An option such as `attack` has one for each weapon."""

    label: Annotated[str, doc("Its name, such as `Bite`.")]
    group: Annotated[str, doc("The heading that it is printed under, such as `Bonus action`.")] = ""
    figures: Annotated[str, doc("What it does, such as `+7 · 2d10+4 piercing`.")] = ""
    cost: Annotated[str, doc("What it takes, such as `level 1`.")] = ""
    left: Annotated[str, doc("What is left of it, such as `2 of 3`.")] = ""
    notes: Annotated[tuple[Note, ...], doc("What the chooser should know, whoever the target is.")] = ()
    rank: Annotated[
        Literal["main", "minor", "rare"], doc("It is printed in full, as a small button, or under More.")
    ] = "main"
    intent: Annotated[
        Literal["", "harms", "helps"], doc("Foes are listed first for what harms, and allies for what helps.")
    ] = ""
    verb: Annotated[str, doc("What goes before the target's name on its button, such as `Cast at`.")] = ""
    values: Annotated[Presets, doc("Values that are sent with it, and so are not asked for.")] = {}
    beside: Annotated[dict[str, tuple[Note, ...]], doc("Notes on each possible target, by id.")] = {}
    ticked: Annotated[tuple[str, ...], doc("The ids of the targets that start out chosen.")] = ()
    barred: Annotated[tuple[str, ...], doc("The ids of the option's targets whom this way cannot take.")] = ()
    picks: Annotated[int, doc("How many picks, such as rays, are shared out. A target may take several.")] = 0
    then: Annotated[
        tuple[Presets, ...], doc("The rest of a multiattack: the `values` to send next with the same option.")
    ] = ()
    rare: Annotated[tuple[str, ...], doc("The parameters that are rarely wanted.")] = ()
    labels: Annotated[dict[str, str], doc("Better words for some parameters' names and values.")] = {}
    habit: Annotated[bool, doc("Whether it can be set to always or never, from its own prompt.")] = False
    ends_turn: Annotated[bool, doc("Whether it does nothing but end the turn.")] = False
    pressing: Annotated[bool, doc("Whether a phone lists it first, as it does standing up.")] = False
    asks: Annotated[tuple[str, ...], doc("Optional parameters that a menu asks for all the same.")] = ()


class Figure(Description, frozen=True):
    """A labelled value, such as AC 17."""

    label: Annotated[str, doc("What it is.")]
    value: Annotated[str, doc("Its value, ready to print.")]


class Resource(Description, frozen=True):
    """Something that a fighter can run out of."""

    label: Annotated[str, doc("What it is.")]
    left: Annotated[int, doc("How many there are now.")]
    of: Annotated[int | None, doc("How many there are at most, if that is known.")] = None
    group: Annotated[str, doc("What it is shown with. `turn` is for what each turn gives back.")] = ""

    @property
    def text(self) -> str:
        """For faces that have only text, such as `ki 2/3`."""
        return f"{self.label} {self.left}{'' if self.of is None else f'/{self.of}'}"


class Chip(Description, frozen=True):
    """One effect on a fighter."""

    id: Annotated[str, doc("The effect's id.")]
    label: Annotated[str, doc("Its name, such as `bless`.")] = ""
    tone: Tone = ""
    concentration: Annotated[bool, doc("Whether its bearer is concentrating on it.")] = False
    source: Annotated[str, doc("Whom it is from. Rules give an id, and a status has the name.")] = ""
    does: Annotated[str, doc("What it does, such as `+1d4 to attacks and saves`.")] = ""
    ends: Annotated[str, doc("When it ends, such as `until round 4`.")] = ""

    @property
    def text(self) -> str:
        """For faces that have only text, such as `poisoned (for 2 turns)`."""
        label = f"concentrating on {self.label}" if self.concentration else self.label
        return f"{label} ({self.ends})" if self.ends else label


class Feature(Description, frozen=True):
    """One entry of a stat block, such as an attack or a trait."""

    name: Annotated[str, doc("Its name.")]
    figures: Annotated[str, doc("Its numbers, such as `+4 · 1d6+2 piercing`.")] = ""
    text: Annotated[str, doc("What it does, in sentences.")] = ""
    tag: Annotated[str, doc("A mark beside it, such as `yours to judge`.")] = ""


class Section(Description, frozen=True):
    """A part of a stat block."""

    heading: Annotated[str, doc("Such as `Actions`. It may be empty.")]
    entries: Annotated[tuple[Feature, ...], doc("What is printed under it.")] = ()


class StatBlock(Description, frozen=True):
    """A sheet, as a rulebook would print it."""

    name: Annotated[str, doc("The fighter's name.")] = ""
    subtitle: Annotated[str, doc("Such as `Large dragon · CR 6`.")] = ""
    figures: Annotated[tuple[Figure, ...], doc("The line of main figures, such as AC, HP and speed.")] = ()
    abilities: Annotated[tuple[Figure, ...], doc("The table of abilities.")] = ()
    sections: Annotated[tuple[Section, ...], doc("Traits, actions and the rest.")] = ()


class Card(Description, frozen=True):
    """What a rule system adds to a fighter's place in the order."""

    defence: Annotated[Figure | None, doc("The number that attacks must reach.")] = None
    initiative: Annotated[int | None, doc("What put them where they are in the order.")] = None
    resources: Annotated[tuple[Resource, ...] | None, doc("By default, the facts that have a gauge.")] = None
    chips: Annotated[
        tuple[Chip, ...], doc("One with an effect's id rewords that effect's chip. Any other is added.")
    ] = ()
    unlisted: Annotated[tuple[str, ...], doc("The ids of effects that get no chip.")] = ()
    shape: Annotated[StatBlock | None, doc("What stands in for their stat block, in another shape.")] = None


class Reminder(Description, frozen=True):
    """Something that people forget, such as a lair action. It holds up nobody."""

    text: Annotated[str, doc("What to remember.")]
    fighter: Annotated[str | None, doc("Whom it is about. It is shown to the GM and to their player.")] = None
    command: Annotated[str, doc("A line that acts on it, if there is one.")] = ""
    public: Annotated[bool, doc("Whether it is also shown to everyone who knows of that fighter.")] = False
