"""What can happen, in any rule system.

Events hold outcomes, so folding them needs no rules and no dice. Tags and defaults are part of the
log format: a default is left out when stored, so changing one would rewrite history.
"""

from roundlog.events.happenings import AnyHappening
from roundlog.events.stored import Data as Data
from roundlog.events.stored import Event as Event
from roundlog.events.vocabulary.course import *
from roundlog.events.vocabulary.effects import *
from roundlog.events.vocabulary.fighters import *
from roundlog.events.vocabulary.inputs import *
from roundlog.events.vocabulary.record import *

PlayEvent = (
    FightOpened | FighterJoined | RoundStarted | PhaseEntered | OrderSet | TurnStarted | Prompted
    | PromptWithdrawn | Decided | Unsealed | Rolled | AttackResolved | HpChanged | StatusChanged
    | ConditionAdded | ConditionRemoved | ModifiersSet | FactSet | Remarked | SheetEdited | SideChanged
    | Renamed | ControlChanged | Revealed | Intervened | CarryHeld | Dropped | AutoHalted | FightEnded
    | TurnLost | TurnDelayed | TurnHeld | Triggered | TempHpSet | ConditionTicked
    | ConditionChanged | Migrated | AnyHappening
)  # fmt: skip
RecordEvent = (
    EpochOpened | DiceCut | SecretRevealed | Disputed | RequestWithdrawn | Ruled | WentBack | Undone | Redone
)
AnyEvent = PlayEvent | RecordEvent
