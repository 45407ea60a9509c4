"""Everything that a rule system is written with. It is published as `roundlog.kit`."""

from roundlog.core.dice.notation import average
from roundlog.core.kit.active import ActiveEffect, Until
from roundlog.core.kit.effects import Effect, read_change
from roundlog.core.kit.facts import Fact, remembered
from roundlog.core.kit.fields import DiceText, Fields, between, described
from roundlog.core.kit.fighter import Fighter
from roundlog.core.kit.health import HpChange
from roundlog.core.kit.options import (
    Choice,
    Flag,
    Implied,
    Joint,
    Number,
    OneOf,
    Option,
    TableFlag,
    Targets,
    Text,
    TwoWays,
)
from roundlog.core.kit.rules import Rules, Tactic
from roundlog.core.kit.steps import (
    Context,
    Decision,
    Next,
    OutOfTurn,
    Question,
    Result,
    Roll,
    Step,
    Throw,
    Together,
)
from roundlog.core.kit.table import Amount, AmountRoll, TableOption
from roundlog.core.kit.targets import pick_foe
from roundlog.core.language.names import slug
from roundlog.events import happenings
from roundlog.events.campaign import Rest
from roundlog.events.limits import DICE as MOST_DICE
from roundlog.events.refusal import Refusal
from roundlog.projections.descriptions import (
    Card,
    Chip,
    Feature,
    Figure,
    MenuItem,
    Note,
    Reminder,
    Resource,
    Section,
    StatBlock,
)

# Other names that the guide gives for these.
Condition = ActiveEffect

__all__ = [
    "MOST_DICE",
    "ActiveEffect",
    "Amount",
    "AmountRoll",
    "Card",
    "Chip",
    "Choice",
    "Condition",
    "Context",
    "Decision",
    "DiceText",
    "Effect",
    "Fact",
    "Feature",
    "Fields",
    "Fighter",
    "Figure",
    "Flag",
    "HpChange",
    "Implied",
    "Joint",
    "MenuItem",
    "Next",
    "Note",
    "Number",
    "OneOf",
    "Option",
    "OutOfTurn",
    "Question",
    "Refusal",
    "Reminder",
    "Resource",
    "Rest",
    "Result",
    "Roll",
    "Rules",
    "Section",
    "StatBlock",
    "Step",
    "TableFlag",
    "TableOption",
    "Tactic",
    "Targets",
    "Text",
    "Throw",
    "Together",
    "TwoWays",
    "Until",
    "average",
    "between",
    "described",
    "happenings",
    "pick_foe",
    "read_change",
    "remembered",
    "slug",
]
