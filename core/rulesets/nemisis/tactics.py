"""How a NEMISIS fighter on automatic decides."""

from collections.abc import Mapping

from roundlog.core.kit import Choice, Decision, Option
from roundlog.core.rulesets.nemisis.exchange import Defend
from roundlog.core.rulesets.nemisis.turn import Turn


def choose(decision: Decision, options: Mapping[str, Option]) -> Choice:
    if isinstance(decision, Defend):
        return _defend(decision, options)
    assert isinstance(decision, Turn)
    me = decision.fighter
    foe = min(me.foes(), key=lambda foe: foe.hp)
    if "attack" in options:
        return Choice("attack", foe=foe)
    if "reload" in options and me.ready_skill:
        return Choice("reload")
    return Choice("takedown", foe=foe) if "takedown" in options else Choice("pass")


def _defend(decision: Defend, options: Mapping[str, Option]) -> Choice:
    """A block is free, but a failed one lets through what would have missed. A dodge costs an attack."""
    me = decision.fighter
    if decision.total < me.sheet.defense:
        return Choice("take")
    if "block" in options:
        return Choice("block")
    even_chance = decision.total <= 11 + me.sheet.dexterity // 2
    return Choice("dodge" if me.free_dodge or (even_chance and not me.debts) else "take")
