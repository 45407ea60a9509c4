"""Everything that a rule system is written with. It is published as `roundlog.kit`."""

from roundlog.core.dice.notation import average
from roundlog.core.kit.facts import Fact
from roundlog.core.kit.fields import DiceText, Fields, between, described
from roundlog.core.kit.fighter import Fighter
from roundlog.core.kit.options import Choice, Flag, Number, OneOf, Option, Roster, Text
from roundlog.core.kit.rules import Rules, Tactic
from roundlog.core.kit.steps import Decision, Next, Question, Result, Roll, Step, Throw, Together
from roundlog.core.language.names import slug
from roundlog.events.limits import DICE as MOST_DICE

__all__ = [
    "MOST_DICE",
    "Choice",
    "Decision",
    "DiceText",
    "Fact",
    "Fields",
    "Fighter",
    "Flag",
    "Next",
    "Number",
    "OneOf",
    "Option",
    "Question",
    "Result",
    "Roll",
    "Roster",
    "Rules",
    "Step",
    "Tactic",
    "Text",
    "Throw",
    "Together",
    "average",
    "between",
    "described",
    "slug",
]
