"""What can happen, in any rule system.

Events hold outcomes, so folding them needs no rules and no dice. Tags and defaults are part of the
log format: a default is left out when stored, so changing one would rewrite history.
"""

from typing import Annotated, Any, Literal

from msgspec import Struct

from roundlog.events.commands import DiceMode, Value, Wish, Word
from roundlog.events.happenings import AnyHappening
from roundlog.events.stored import Data as Data
from roundlog.events.stored import Event as Event
from roundlog.events.stored import doc

Phase = Literal["setup", "initiative", "attack", "defend", "damage", "repeat", "ended"]
CombatantStatus = Literal["up", "coma", "stable", "out", "dead", "left"]
Automatic = Literal["", "only", "standing", "tactic"]
Source = Literal["engine", "table", "gm"]
Verdict = Literal["uphold", "reroll", "correct", "bonus", "amend", "insert", "erase", "refuse", "lift"]


class FightOpened(Event, frozen=True, tag="fight_opened"):
    title: str
    campaign: str
    rules: str
    version: int
    dice: DiceMode = "engine"
    options: dict[str, Any] = {}
    setup: dict[str, Any] = {}
    gauges: dict[str, str] = {}  # the facts worth showing, and their labels
    round_seconds: int | None = None
    effects: dict[str, Any] = {}  # what conditions of these names do
    keep_place: tuple[CombatantStatus, ...] = ()  # the fallen who still have turns
    shared_initiative: bool = False


class Migrated(Event, frozen=True, tag="migrated"):
    """From here the fight's facts and steps are those of a later version of its rule system."""

    version: int
    gauges: dict[str, str] = {}  # in place of the opening's


class Origin(Data, frozen=True):
    """Where a survivor came from, or with no `fight`, the entry of the campaign's that sent a `character`.

    `uid` is that fight's, or the campaign's. A character at entry 0 is only a copy, as in a simulation.
    """

    fight: str
    entry: int
    uid: str = ""
    character: str = ""


class FighterJoined(Event, frozen=True, tag="fighter_joined"):
    fighter: str
    name: str
    side: str
    hp: int
    max_hp: int
    sheet: dict[str, Any]
    dice: DiceMode = "engine"
    hidden: bool = False
    secret: bool = False
    auto: bool = False
    status: CombatantStatus = "up"
    facts: dict[str, Any] = {}
    origin: Origin | None = None
    conditions: tuple["Condition", ...] = ()
    modifiers: tuple["Modifier", ...] = ()
    summoner: str = ""
    temp_hp: int = 0


class RoundStarted(Event, frozen=True, tag="round_started"):
    round: int


class PhaseEntered(Event, frozen=True, tag="phase_entered"):
    phase: Phase


class OrderSet(Event, frozen=True, tag="order_set"):
    order: tuple[str, ...]
    joining: tuple[str, ...] = ()  # those who are new to this round's order


class TurnStarted(Event, frozen=True, tag="turn_started"):
    fighter: str
    resumed: bool = False  # it had begun already, and was delayed or held


class TurnLost(Event, frozen=True, tag="turn_lost"):
    fighter: str
    name: str  # of the condition that cost it


class TurnDelayed(Event, frozen=True, tag="turn_delayed"):
    """A turn goes back among those to come: `after` someone, or else in its own place."""

    fighter: str
    after: str = ""


class TurnHeld(Event, frozen=True, tag="turn_held"):
    """A turn waits for the GM to set it off, until its fighter's next."""

    fighter: str
    trigger: str


class Triggered(Event, frozen=True, tag="triggered"):
    fighter: str


class Remarked(Event, frozen=True, tag="remarked"):
    """The referee's own words. `working` may hold numbers from the sheets of those it is `about`."""

    text: str
    about: tuple[str, ...] = ()
    working: str = ""


class Begun(Struct, frozen=True, forbid_unknown_fields=True):
    """A roll of real dice that has called for more of them, as an explosion does."""

    dice: tuple[int, ...]  # those that were first asked for
    faces: tuple[int, ...]  # all that were typed so far
    replaces: int | None = None  # the roll whose place it will take


class Prompted(Event, frozen=True, tag="prompted"):
    """A decision among `options`, or a roll of real `dice`."""

    prompt: int
    fighter: str
    purpose: str
    action: str  # what it is asked for; see core.referee.carry
    step: dict[str, Any]  # where the rule system resumes, in its own terms
    options: tuple[str, ...] = ()
    dice: tuple[int, ...] = ()
    context: Remarked | None = None  # such as what a save is against
    begun: Begun | None = None


class PromptWithdrawn(Event, frozen=True, tag="prompt_withdrawn"):
    prompt: int


class FirstPlayed(Data, frozen=True):
    """Where carried play comes from, and who in it was hidden or had a secret sheet at the time."""

    entry: int
    hidden: tuple[str, ...] = ()
    secret: tuple[str, ...] = ()
    early: bool = False  # it came while something that the GM had called for was still unanswered
    place: int = 0  # among that entry's inputs. With `entry`, it is what the input is known by for ever


class Decided(Event, frozen=True, tag="decided"):
    fighter: str
    purpose: str
    action: str
    option: str
    text: str  # what follows the fighter's name: "kicks Thug"
    values: dict[str, Value] = {}
    prompt: int = 0
    automatic: Automatic = ""
    sealed: bool = False
    carried: bool = False
    names: tuple[str, ...] = ()  # the fighters that a sealed decision or a delay names, who may be hidden
    interrupts: str = ""  # when sent out of turn: the purpose of the prompt that it cut into
    first: FirstPlayed | None = None
    settled: bool = False  # by the table, as `hit Orc 14` is, and so taken on trust


class Unsealed(Event, frozen=True, tag="unsealed"):
    decisions: tuple[Decided, ...]


class Bonus(Data, frozen=True):
    """A named modifier in a roll's working. `of` is set when it is from another fighter's sheet."""

    name: str
    value: int
    of: str | None = None


class Modifier(Data, frozen=True):
    """A change to one roll of a kind, or to all of them `during` a condition."""

    name: str
    purpose: str
    plus: int = 0
    steps: int = 0
    during: str = ""
    dice: str = ""  # with their sign, as in "-1d4"
    tag: str = ""  # one that the rule system defines, such as "advantage"


class Rolled(Event, frozen=True, tag="rolled"):
    roll: int
    fighter: str
    purpose: str
    action: str
    notation: str
    dice: tuple[int, ...]
    faces: tuple[int, ...]
    total: int | None  # None only in the view of someone who may not see it
    source: Source
    bonuses: tuple[Bonus, ...] = ()
    draw: int | None = None  # the dice counter at an engine roll's first die
    prompt: int = 0
    secret: bool = False
    carried: bool = False
    replaces: int | None = None
    first: FirstPlayed | None = None
    granted: tuple[Modifier, ...] = ()  # by a ruling, to this roll alone
    kept: tuple[int, ...] = ()  # the places of the faces that stand from the roll that it replaces
    typed: tuple[int, ...] = ()  # those of `kept` that are instead real dice, whose roll the engine finished
    further: tuple[int, ...] = ()  # the places of the dice that an explosion or a reroll called for
    dropped: tuple[int, ...] = ()  # the places of the faces that do not count
    summed: int | None = None  # real dice that were given by their sum, and so have no faces
    guards: tuple[Bonus, ...] = ()  # of an attack: what its target's modifiers add to the number to reach
    hidden: bool = False  # drawn from the hidden secret, on whose counter `draw` is
    final: int | None = None  # the result as the table said it. Only what a ruling granted is added to it
    natural: int | None = None  # what its d20 showed, if that was said too
    unlikely: bool = False  # the sheet could not have given that result

    @property
    def is_total(self) -> bool:
        """Whether a result stands for all its dice. Once a ruling has added dice, `dice` are only those."""
        return self.final is not None and not any(each.dice for each in self.granted)


class AttackResolved(Event, frozen=True, tag="attack_resolved"):
    """An attack hit or missed."""

    attacker: Annotated[str, doc("The attacker's id.")]
    target: Annotated[str, doc("The target's id.")]
    verb: Annotated[str, doc("What the attacker does to the target, such as `kicks`.")]
    hit: Annotated[bool, doc("Whether it hit.")]
    against: Annotated[str, doc("What it had to get past, such as `AC` or `dodge`.")] = ""
    number: Annotated[int | None, doc("The number to reach, which may be from either fighter's sheet.")] = (
        None
    )
    defended: Annotated[bool, doc("Whether the target tried to stop it.")] = False
    guards: Annotated[tuple[Bonus, ...], doc("The target's modifiers, which `number` includes.")] = ()
    weapon: Annotated[str, doc("What it was made with.")] = ""
    critical: Annotated[bool, doc("Whether it was a critical hit.")] = False
    why: Annotated[str, doc("What settled it in place of the numbers, such as `natural 1`.")] = ""


class HpChanged(Event, frozen=True, tag="hp_changed"):
    """A fighter was damaged or healed."""

    fighter: Annotated[str, doc("Their id.")]
    change: Annotated[int, doc("The change to HP proper, after temporary HP have absorbed what they can.")]
    hp: Annotated[int, doc("Their HP afterwards.")]
    by: Annotated[str | None, doc("The id of whoever did it.")] = None
    working: Annotated[str, doc("How the amount was arrived at, or what caused it.")] = ""
    kind: Annotated[str, doc("The kind of damage.")] = ""
    absorbed: Annotated[int, doc("The damage that temporary HP took.")] = 0
    excess: Annotated[int, doc("Damage beyond the point where the rules let HP fall no further.")] = 0
    outright: Annotated[bool, doc("Whether HP were just set, as by a change of shape.")] = False


class TempHpSet(Event, frozen=True, tag="temp_hp_set"):
    fighter: str
    temp_hp: int


class StatusChanged(Event, frozen=True, tag="status_changed"):
    fighter: str
    status: CombatantStatus


class Condition(Data, frozen=True):
    """An effect on one fighter. It gives the condition of its own `name`, and any others in `gives`.

    It ends as round `until_round` starts, or at the next turn of `until_turn`, or with both at that
    fighter's turn in that round; or as its `turns` run out. It ticks once a round, when its bearer first
    comes up to act, or when `turns_of` does.
    """

    name: str
    until_round: int | None = None
    until_turn: str | None = None
    source: str | None = None
    turns: int | None = None  # those still to begin: at 0 it ends with the present one
    turns_of: str | None = None
    hurt: str = ""
    kind: str = ""
    heal: str = ""
    skip: bool = False
    ticked: int | None = None  # the latest round in which it did
    data: Any = None  # the rule system's own
    id: str = ""  # among its bearer's effects. The GM's own has its name for an id
    cause: str = ""  # such as the attack that left it
    parent: str = ""  # the effect that it ends with, as BEARER/ID
    gives: tuple[str, ...] = ()
    modifiers: tuple[Modifier, ...] = ()
    at_end: bool = False  # it lasts through the turn of `until_turn`
    ends_on_damage: bool = False
    lasting: bool = False  # it goes to the roster with its bearer

    @property
    def names(self) -> tuple[str, ...]:
        """Every condition that it gives."""
        return self.name, *self.gives

    @property
    def ticks(self) -> bool:
        return self.turns is not None or bool(self.hurt or self.heal or self.skip)


class ConditionAdded(Event, frozen=True, tag="condition_added"):
    fighter: str
    condition: Condition


class ConditionChanged(Event, frozen=True, tag="condition_changed"):
    """An effect's data or terms have changed, in a way that is not told."""

    fighter: str
    condition: Condition


class ConditionTicked(Event, frozen=True, tag="condition_ticked"):
    fighter: str
    name: str
    turns: int | None = None  # those left after this one
    id: str = ""


class ConditionRemoved(Event, frozen=True, tag="condition_removed"):
    """An effect ended."""

    fighter: Annotated[str, doc("Its bearer's id.")]
    name: Annotated[str, doc("Its name.")]
    id: Annotated[str, doc("Its id, for the GM alone.")] = ""
    gave: Annotated[tuple[str, ...], doc("The conditions that it gave, apart from its own name.")] = ()
    still: Annotated[tuple[str, ...], doc("Those of its conditions that another effect still gives.")] = ()
    cause: Annotated[str, doc("What had put it on, such as a spell.")] = ""


class ModifiersSet(Event, frozen=True, tag="modifiers_set"):
    """A fighter's own, apart from those that their effects give."""

    fighter: str
    modifiers: tuple[Modifier, ...]


class FactSet(Event, frozen=True, tag="fact_set"):
    """A rule system's own memory, of one fighter or of the fight. None forgets it."""

    key: str
    value: Any
    fighter: str | None = None


class SheetEdited(Event, frozen=True, tag="sheet_edited"):
    fighter: str
    sheet: dict[str, Any]
    max_hp: int


class Renamed(Event, frozen=True, tag="fighter_renamed"):
    fighter: str
    name: str
    was: str


class SideChanged(Event, frozen=True, tag="side_changed"):
    fighter: str
    side: str


class ControlChanged(Event, frozen=True, tag="control_changed"):
    fighter: str
    dice: DiceMode
    auto: bool
    always: tuple[str, ...]
    allowed: bool = False  # their player may settle blows though the engine rolls their dice


class Revealed(Event, frozen=True, tag="revealed"):
    fighter: str
    secret: bool = False  # whether the sheet's numbers are still kept back


class Intervened(Event, frozen=True, tag="intervened"):
    """The GM's word, first given in `entry`, while `action` waited for `purpose`."""

    command: Word
    by: str
    entry: int
    action: str = ""
    purpose: str = ""
    carried: bool = False
    first: FirstPlayed | None = None


Input = Decided | Rolled | Intervened


class CarryHeld(Event, frozen=True, tag="carry_held"):
    """The later play that a ruling has yet to carry over."""

    inputs: tuple[Input, ...]


class Dropped(Event, frozen=True, tag="dropped"):
    """Later play that no longer applies after a ruling."""

    inputs: tuple[Input, ...]


class AutoHalted(Event, frozen=True, tag="auto_halted"):
    """Automatic play has passed its `last_round`, or is only `paused` because its entry is full."""

    last_round: int
    paused: bool = False


class FightEnded(Event, frozen=True, tag="fight_ended"):
    winner: str | None


# The rest make up the record, which undo never takes back.


class EpochOpened(Event, frozen=True, tag="epoch_opened"):
    commitment: str
    algorithm: str
    seeded: bool = False
    hidden: bool = False  # it is for the dice that players cannot see


class DiceCut(Event, frozen=True, tag="dice_cut"):
    words: str


class SecretRevealed(Event, frozen=True, tag="secret_revealed"):
    commitment: str
    secret: str
    hidden: bool = False


class Disputed(Event, frozen=True, tag="disputed"):
    roll: int
    fighter: str
    by: str
    reason: str
    wants: Wish | None = None
    id: int = 0  # the number of its entry. Formats 1 and 2 do not store it


class Ruled(Event, frozen=True, tag="ruled"):
    """A ruling on a `roll` or an `entry`. One on the GM's word has no `fighter`.

    Its id is the number of its own entry. A `lift` takes back the ruling whose id is `entry`.
    """

    roll: int
    fighter: str
    verdict: Verdict
    reason: str = ""
    voided: tuple[int, ...] = ()
    entry: int = 0
    was: Input | None = None
    now: Input | None = None  # None if it was erased
    settles: tuple[int, ...] | None = (
        None  # the requests that it answers; in formats 1 and 2, all on its roll
    )
    restored: tuple[int, ...] = ()  # void rolls that a `lift` brings back


class WentBack(Event, frozen=True, tag="went_back"):
    """An undo to just after a blow, whose entry plays the fight again that far."""

    blow: str
    voided: tuple[int, ...] = ()
    lifted: tuple[int, ...] = ()  # the rulings on what it cut off


class Undone(Event, frozen=True, tag="undone"):
    to: int
    voided: tuple[int, ...] = ()
    restored: tuple[int, ...] = ()
    lifted: tuple[int, ...] = ()  # the rulings that no longer stand
    reinstated: tuple[int, ...] = ()


class Redone(Event, frozen=True, tag="redone"):
    to: int
    voided: tuple[int, ...] = ()
    restored: tuple[int, ...] = ()
    lifted: tuple[int, ...] = ()  # the rulings that no longer stand
    reinstated: tuple[int, ...] = ()


PlayEvent = (
    FightOpened | FighterJoined | RoundStarted | PhaseEntered | OrderSet | TurnStarted | Prompted
    | PromptWithdrawn | Decided | Unsealed | Rolled | AttackResolved | HpChanged | StatusChanged
    | ConditionAdded | ConditionRemoved | ModifiersSet | FactSet | Remarked | SheetEdited | SideChanged
    | Renamed
    | ControlChanged | Revealed | Intervened | CarryHeld | Dropped | AutoHalted | FightEnded
    | TurnLost | TurnDelayed | TurnHeld | Triggered | TempHpSet | ConditionTicked
    | ConditionChanged | Migrated | AnyHappening
)  # fmt: skip
RecordEvent = EpochOpened | DiceCut | SecretRevealed | Disputed | Ruled | WentBack | Undone | Redone
AnyEvent = PlayEvent | RecordEvent
