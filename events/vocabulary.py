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
    conditions: tuple["Condition", ...] = ()
    """The effects that they bring."""
    modifiers: tuple["Modifier", ...] = ()
    """The modifiers that they bring."""
    summoner: str = ""
    """The id of whoever summoned them."""
    temp_hp: int = 0
    """Their temporary HP."""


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

    fighter: Annotated[str, doc("Its bearer's id.")]
    name: Annotated[str, doc("Its name.")]
    id: Annotated[str, doc("Its id, for the GM alone.")] = ""
    gave: Annotated[tuple[str, ...], doc("The conditions that it gave, apart from its own name.")] = ()
    still: Annotated[tuple[str, ...], doc("Those of its conditions that another effect still gives.")] = ()
    cause: Annotated[str, doc("What had put it on, such as a spell.")] = ""


class ModifiersSet(Event, frozen=True, tag="modifiers_set"):
    """A fighter's own modifiers changed."""

    fighter: str
    """The fighter's id."""
    modifiers: tuple[Modifier, ...]
    """All that they now have, apart from those that their effects give."""


class FactSet(Event, frozen=True, tag="fact_set"):
    """The rule system remembered something about one fighter, or about the fight."""

    key: str
    """The fact's name."""
    value: Any
    """Its value. Null forgets it."""
    fighter: str | None = None
    """The fighter's id, or null for a fact about the fight."""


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


Input = Decided | Rolled | Intervened


class CarryHeld(Event, frozen=True, tag="carry_held"):
    """A ruling stopped at a new question, with later play still to carry over."""

    inputs: tuple[Input, ...]
    """The choices, rolls and words that are waiting. Roll 0 stands for the ruling's replacement."""


class Dropped(Event, frozen=True, tag="dropped"):
    """Later play no longer applies after a ruling."""

    inputs: tuple[Input, ...]
    """The choices, rolls and words that were dropped."""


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


# The rest make up the record, which undo never takes back.


class EpochOpened(Event, frozen=True, tag="epoch_opened"):
    """The engine committed to a new secret for its dice."""

    commitment: str
    """The SHA-256 of the secret, in hex."""
    algorithm: str
    """How faces are made from the secret."""
    seeded: bool = False
    """Whether the secret came from a seed."""
    hidden: bool = False
    """Whether it is for the dice that players cannot see."""


class DiceCut(Event, frozen=True, tag="dice_cut"):
    """Someone mixed their words into all later engine dice."""

    words: str
    """Those words."""


class SecretRevealed(Event, frozen=True, tag="secret_revealed"):
    """A dice secret was revealed, so that its rolls can be checked."""

    commitment: str
    """The SHA-256 of the secret, in hex."""
    secret: str
    """The secret, in hex."""
    hidden: bool = False
    """Whether it was for the dice that players cannot see."""


class Disputed(Event, frozen=True, tag="disputed"):
    """Someone made a request about a roll."""

    roll: int
    """The roll's number."""
    fighter: str
    """The id of whoever made the roll."""
    by: str
    """Who sent the request."""
    reason: str
    """Their reason."""
    wants: Wish | None = None
    """The ruling that they ask for."""
    id: int = 0
    """The request's id, which is the number of its entry. Formats 1 and 2 do not store it."""
    person: str = ""
    """The host's own id for its sender, if their seat has one. Other players are not told it."""


class Ruled(Event, frozen=True, tag="ruled"):
    """The GM made a ruling. Its id is the number of its own entry."""

    roll: int
    """The roll that it is about, or 0."""
    fighter: str
    """Whose roll or choice it is about. It is empty for a ruling on the GM's word."""
    verdict: Verdict
    """The kind of ruling. A `lift` takes back an earlier one."""
    reason: str = ""
    """The GM's reason."""
    voided: tuple[int, ...] = ()
    """The rolls that became void."""
    entry: int = 0
    """The entry that it is about or, for a `lift`, the id of the ruling that is taken back."""
    was: Input | None = None
    """The choice, roll or word before the ruling."""
    now: Input | None = None
    """The same afterwards, or null if it was erased."""
    settles: tuple[int, ...] | None = None
    """The ids of the requests that it answers. In formats 1 and 2 it answers all on its roll."""
    restored: tuple[int, ...] = ()
    """The void rolls that count again."""


class WentBack(Event, frozen=True, tag="went_back"):
    """An undo to just after a blow, whose entry plays the fight again that far."""

    blow: str
    """The blow's id."""
    voided: tuple[int, ...] = ()
    """The rolls that became void."""
    lifted: tuple[int, ...] = ()
    """The rulings that no longer stand."""


class Undone(Event, frozen=True, tag="undone"):
    """Play went back to an earlier entry."""

    to: int
    """The entry at which play now stands."""
    voided: tuple[int, ...] = ()
    """The rolls that became void."""
    restored: tuple[int, ...] = ()
    """The void rolls that count again."""
    lifted: tuple[int, ...] = ()
    """The rulings that no longer stand."""
    reinstated: tuple[int, ...] = ()
    """The rulings that stand again."""


class Redone(Event, frozen=True, tag="redone"):
    """An undo was taken back."""

    to: int
    """The entry at which play now stands."""
    voided: tuple[int, ...] = ()
    """The rolls that became void."""
    restored: tuple[int, ...] = ()
    """The void rolls that count again."""
    lifted: tuple[int, ...] = ()
    """The rulings that no longer stand."""
    reinstated: tuple[int, ...] = ()
    """The rulings that stand again."""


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
