"""The course of a fight: its opening, its rounds, phases and turns, and its end."""

from typing import Any, Literal

from roundlog.events.commands import DiceMode
from roundlog.events.stored import Event
from roundlog.events.vocabulary.fighters import CombatantStatus

Phase = Literal["setup", "initiative", "attack", "defend", "damage", "repeat", "ended"]


class FightOpened(Event, frozen=True, tag="fight_opened"):
    """A fight began, on these terms."""

    title: str
    """The fight's title."""
    campaign: str
    """The id of its campaign."""
    rules: str
    """The name of its rule system."""
    version: int
    """That rule system's version."""
    dice: DiceMode = "engine"
    """Who rolls, unless a sheet says otherwise."""
    options: dict[str, Any] = {}
    """The house rules."""
    setup: dict[str, Any] = {}
    """The rule system's own top-level fields."""
    gauges: dict[str, str] = {}
    """The facts that are shown in a status, and their labels."""
    round_seconds: int | None = None
    """The game time in a round."""
    effects: dict[str, Any] = {}
    """What conditions of these names do."""
    keep_place: tuple[CombatantStatus, ...] = ()
    """The statuses of the fallen who still have turns."""
    shared_initiative: bool = False
    """Whether numbered copies share one initiative roll."""


class Migrated(Event, frozen=True, tag="migrated"):
    """From here the fight's facts and steps are those of a later version of its rule system."""

    version: int
    """The rule system's later version."""
    gauges: dict[str, str] = {}
    """The gauges that replace the opening's."""


class RoundStarted(Event, frozen=True, tag="round_started"):
    """A round began."""

    round: int
    """Its number."""


class PhaseEntered(Event, frozen=True, tag="phase_entered"):
    """The phase changed."""

    phase: Phase
    """The new phase."""


class OrderSet(Event, frozen=True, tag="order_set"):
    """The round's order was settled or changed."""

    order: tuple[str, ...]
    """The fighters' ids, in the order of their turns."""
    joining: tuple[str, ...] = ()
    """Those who are new to this round's order."""


class TurnStarted(Event, frozen=True, tag="turn_started"):
    """A fighter's turn began."""

    fighter: str
    """The fighter's id."""
    resumed: bool = False
    """Whether it had begun already, and was delayed or held."""


class TurnLost(Event, frozen=True, tag="turn_lost"):
    """A condition cost a fighter their turn."""

    fighter: str
    """The fighter's id."""
    name: str
    """The condition."""


class TurnDelayed(Event, frozen=True, tag="turn_delayed"):
    """A turn went back among those to come."""

    fighter: str
    """The fighter's id."""
    after: str = ""
    """The fighter whom it now follows. If that is empty, it is in its own place."""


class TurnHeld(Event, frozen=True, tag="turn_held"):
    """A turn waits for the GM to set it off. It is lost when its fighter's next turn comes."""

    fighter: str
    """The fighter's id."""
    trigger: str
    """What the fighter is waiting for, in their own words."""


class Triggered(Event, frozen=True, tag="triggered"):
    """The GM set off a held turn."""

    fighter: str
    """The fighter's id."""


class FactSet(Event, frozen=True, tag="fact_set"):
    """The rule system remembered something about one fighter, or about the fight."""

    key: str
    """The fact's name."""
    value: Any
    """Its value. Null forgets it."""
    fighter: str | None = None
    """The fighter's id, or null for a fact about the fight."""


class AutoHalted(Event, frozen=True, tag="auto_halted"):
    """Automatic play stopped."""

    last_round: int
    """The last round that it may play."""
    paused: bool = False
    """Whether it stopped only because its entry was full, so that a `resume` follows."""


class FightEnded(Event, frozen=True, tag="fight_ended"):
    """The fight ended."""

    winner: str | None
    """The side that won, or null."""
