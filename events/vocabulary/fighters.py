"""Who is in a fight, and what becomes of them."""

from typing import Any, Literal

from roundlog.events.commands import DiceMode
from roundlog.events.stored import Data, Event
from roundlog.events.vocabulary.effects import Condition, Modifier
from roundlog.events.vocabulary.inputs import Bonus

CombatantStatus = Literal["up", "coma", "stable", "out", "dead", "left"]


class Origin(Data, frozen=True):
    """Where a fighter came from: the campaign's roster, or in an old log an earlier fight."""

    fight: str
    """The earlier fight's id. It is empty for a character from the roster."""
    entry: int
    """The entry of that fight, or the campaign's entry that sent them. A simulation's copy has 0."""
    uid: str = ""
    """The uid of that fight, or of the campaign."""
    character: str = ""
    """Their id on the roster."""


class FighterJoined(Event, frozen=True, tag="fighter_joined"):
    """A fighter entered the fight."""

    fighter: str
    """The fighter's id."""
    name: str
    """Their name."""
    side: str
    """Their side."""
    hp: int
    """Their HP as they join."""
    max_hp: int
    """Their full HP."""
    sheet: dict[str, Any]
    """Their sheet, in the rule system's terms."""
    dice: DiceMode = "engine"
    """Who rolls for them."""
    hidden: bool = False
    """Whether players are kept from knowing of them."""
    secret: bool = False
    """Whether players are kept from their numbers."""
    auto: bool = False
    """Whether the tactics choose for them."""
    status: CombatantStatus = "up"
    """Whether they are up, and if not, how they have fallen."""
    facts: dict[str, Any] = {}
    """The rule system's lasting facts about them, such as spent slots."""
    origin: Origin | None = None
    """Where they came from, if they have a past."""
    conditions: tuple[Condition, ...] = ()
    """The effects that they bring."""
    modifiers: tuple[Modifier, ...] = ()
    """The modifiers that they bring."""
    summoner: str = ""
    """The id of whoever summoned them."""
    temp_hp: int = 0
    """Their temporary HP."""


class AttackResolved(Event, frozen=True, tag="attack_resolved"):
    """An attack hit or missed."""

    attacker: str
    """The attacker's id."""
    target: str
    """The target's id."""
    verb: str
    """What the attacker does to the target, such as `kicks`."""
    hit: bool
    """Whether it hit."""
    against: str = ""
    """What it had to get past, such as `AC` or `dodge`."""
    number: int | None = None
    """The number to reach, which may be from either fighter's sheet."""
    defended: bool = False
    """Whether the target tried to stop it."""
    guards: tuple[Bonus, ...] = ()
    """The target's modifiers, which `number` includes."""
    weapon: str = ""
    """What it was made with."""
    critical: bool = False
    """Whether it was a critical hit."""
    why: str = ""
    """What settled it in place of the numbers, such as `natural 1`."""
    plus: int = 0
    """What was added to the attack's total after it was rolled, or taken from it if negative."""


class HpChanged(Event, frozen=True, tag="hp_changed"):
    """A fighter was damaged or healed."""

    fighter: str
    """Their id."""
    change: int
    """The change to HP proper, after temporary HP have absorbed what they can."""
    hp: int
    """Their HP afterwards."""
    by: str | None = None
    """The id of whoever did it."""
    working: str = ""
    """How the amount was arrived at, or what caused it."""
    kind: str = ""
    """The kind of damage."""
    absorbed: int = 0
    """The damage that temporary HP took."""
    excess: int = 0
    """Damage beyond the point where the rules let HP fall no further."""
    outright: bool = False
    """Whether HP were just set, as by a change of shape."""


class TempHpSet(Event, frozen=True, tag="temp_hp_set"):
    """A fighter's temporary HP were set."""

    fighter: str
    """The fighter's id."""
    temp_hp: int
    """Their temporary HP."""


class StatusChanged(Event, frozen=True, tag="status_changed"):
    """A fighter fell, died, left or got up."""

    fighter: str
    """The fighter's id."""
    status: CombatantStatus
    """Their new status."""


class SheetEdited(Event, frozen=True, tag="sheet_edited"):
    """A fighter's sheet changed."""

    fighter: str
    """The fighter's id."""
    sheet: dict[str, Any]
    """The whole new sheet."""
    max_hp: int
    """Their full HP."""


class Renamed(Event, frozen=True, tag="fighter_renamed"):
    """A fighter was given another name."""

    fighter: str
    """The fighter's id."""
    name: str
    """The new name."""
    was: str
    """The old name."""


class SideChanged(Event, frozen=True, tag="side_changed"):
    """A fighter changed sides."""

    fighter: str
    """The fighter's id."""
    side: str
    """Their new side."""


class ControlChanged(Event, frozen=True, tag="control_changed"):
    """Who rolls or chooses for a fighter changed."""

    fighter: str
    """The fighter's id."""
    dice: DiceMode
    """Who rolls for them."""
    auto: bool
    """Whether the tactics choose for them."""
    always: tuple[str, ...]
    """Their standing answers."""
    allowed: bool = False
    """Whether their player may settle blows though the engine rolls their dice."""


class Revealed(Event, frozen=True, tag="revealed"):
    """A hidden fighter, or a secret sheet, was shown to the players."""

    fighter: str
    """The fighter's id."""
    secret: bool = False
    """Whether the sheet's numbers are still kept back."""
