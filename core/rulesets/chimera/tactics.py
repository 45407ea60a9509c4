"""How a Chimera fighter on automatic decides."""

from roundlog.core.kit import Choice, Decision
from roundlog.core.rulesets.targets import weakest_foe


def choose(decision: Decision) -> Choice:
    return Choice("attack", foe=weakest_foe(decision.fighter))
