"""A grapple or a shove that works is a touch, which some creatures answer."""

from roundlog.core.kit import Step
from roundlog.core.rulesets.srd5.moments import Moment
from roundlog.core.rulesets.srd5.parts import Creatures
from roundlog.core.rulesets.srd5.performing import responses
from roundlog.core.rulesets.srd5.repertoire import IN_PLACE_OF_AN_ATTACK
from roundlog.core.rulesets.srd5.use import Use


def answers(use: Use, beaten: Creatures) -> list[Step]:
    """What goes off once these have lost the contest or failed the save, if it was for a grapple or shove."""
    if use.action.key not in IN_PLACE_OF_AN_ATTACK or use.effect:
        return []
    moments = [Moment("wrestled by", each, use.me, ("melee",), about=use.action.name) for each in beaten]
    return [step for moment in moments for step in responses(moment)]
