"""Effects and modifiers, and their coming and going."""

from typing import Any

from roundlog.events.stored import Data, Event


class Modifier(Data, frozen=True):
    """A change to one roll of a kind, or to all of them `during` a condition."""

    name: str
    """Its name."""
    purpose: str
    """The kind of roll that it changes, or `any`, or `defence`."""
    plus: int = 0
    """A number to add."""
    steps: int = 0
    """Die sizes to go up or down."""
    during: str = ""
    """The condition that it lasts with. If that is empty, it serves for one roll."""
    dice: str = ""
    """Dice to add, with their sign, as in `-1d4`."""
    tag: str = ""
    """A change that the rule system defines, such as `advantage`."""


class Condition(Data, frozen=True):
    """An effect on one fighter. It gives the condition of its own name, and perhaps others."""

    name: str
    """Its name."""
    until_round: int | None = None
    """It ends as this round starts or, with `until_turn`, at that fighter's turn in it."""
    until_turn: str | None = None
    """The id of the fighter whose next turn ends it."""
    source: str | None = None
    """The id of whoever put it on."""
    turns: int | None = None
    """How many of its turns have yet to begin. At 0 it ends with the present one."""
    turns_of: str | None = None
    """The id of the fighter whose turns it counts, if that is not its bearer."""
    hurt: str = ""
    """The damage that it deals once a round, as that fighter first comes up to act."""
    kind: str = ""
    """The kind of that damage."""
    heal: str = ""
    """The HP that it gives back once a round."""
    skip: bool = False
    """Whether its bearer loses their turns."""
    ticked: int | None = None
    """The latest round in which it counted a turn, hurt or healed."""
    data: Any = None
    """The rule system's own data."""
    id: str = ""
    """Its id among its bearer's effects. One that the GM put on has its name for an id."""
    cause: str = ""
    """What put it on, such as an attack."""
    parent: str = ""
    """The effect that it ends with, as `BEARER/ID`."""
    gives: tuple[str, ...] = ()
    """The other conditions that it gives."""
    modifiers: tuple[Modifier, ...] = ()
    """The modifiers that last with it."""
    at_end: bool = False
    """Whether it lasts to the end of the turn of `until_turn`."""
    ends_on_damage: bool = False
    """Whether it ends when its bearer takes damage."""
    lasting: bool = False
    """Whether it goes to the roster with its bearer. There, `until_round` is the rounds left."""

    @property
    def names(self) -> tuple[str, ...]:
        """Every condition that it gives."""
        return self.name, *self.gives

    @property
    def ticks(self) -> bool:
        return self.turns is not None or bool(self.hurt or self.heal or self.skip)


class ConditionAdded(Event, frozen=True, tag="condition_added"):
    """An effect was put on, in place of any with the same id."""

    fighter: str
    """The fighter's id."""
    condition: Condition
    """The effect."""


class ConditionChanged(Event, frozen=True, tag="condition_changed"):
    """An effect's data or terms have changed, in a way that is not told."""

    fighter: str
    """The fighter's id."""
    condition: Condition
    """The effect as it now is."""


class ConditionTicked(Event, frozen=True, tag="condition_ticked"):
    """An effect counted a turn."""

    fighter: str
    """The fighter's id."""
    name: str
    """The effect's name."""
    turns: int | None = None
    """The turns that are left after this one."""
    id: str = ""
    """The effect's id. In formats 1 and 2 its name stands for that."""


class ConditionRemoved(Event, frozen=True, tag="condition_removed"):
    """An effect ended."""

    fighter: str
    """Its bearer's id."""
    name: str
    """Its name."""
    id: str = ""
    """Its id, for the GM alone."""
    gave: tuple[str, ...] = ()
    """The conditions that it gave, apart from its own name."""
    still: tuple[str, ...] = ()
    """Those of its conditions that another effect still gives."""
    cause: str = ""
    """What had put it on, such as a spell."""


class ModifiersSet(Event, frozen=True, tag="modifiers_set"):
    """A fighter's own modifiers changed."""

    fighter: str
    """The fighter's id."""
    modifiers: tuple[Modifier, ...]
    """All that they now have, apart from those that their effects give."""
