"""The GM's words for what the sheets do not cover."""

from collections.abc import Iterator
from functools import partial

from roundlog.core.kit import Next, Number, OneOf, Option
from roundlog.core.rulesets.srd5.actions import ABILITIES, Ability, Action
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.outcomes import reach
from roundlog.core.rulesets.srd5.turn import DAMAGE, FLAG

_TIME = ("action", "bonus action", "reaction")
_FATAL_EXHAUSTION = 6


def words_for(me: Creature) -> Iterator[Option]:
    if not me.is_present:
        return
    ability, dc, what = OneOf(ABILITIES), Number(1, 100), OneOf([*_TIME, *me.sheet.supplies])
    yield Option("save", partial(_save, me), "must save", ability=ability, dc=dc, damage=DAMAGE, half=FLAG)
    yield Option("restore", partial(_restore, me), "gets back one of: {what}", what=what)
    yield Option("spend", partial(_spend, me), "spends one of: {what}", what=what)
    yield Option(
        "exhaustion", partial(_exhaust, me), "has exhaustion {level}", level=Number(0, _FATAL_EXHAUSTION)
    )


def _save(me: Creature, ability: Ability, dc: int, damage: str = "", half: bool = False) -> Next:
    return reach(me, Action("the hazard", save=ability, dc=dc, damage=damage, half=half), (me,))


def _restore(me: Creature, what: str) -> None:
    match what:
        case "action":
            me.actions += 1
        case "bonus action":
            me.bonus_spent = False
        case "reaction":
            me.reacted = False
        case _:
            me.regain(what, count=1)


def _spend(me: Creature, what: str) -> None:
    match what:
        case "action":
            me.actions = max(me.actions - 1, 0)
        case "bonus action":
            me.bonus_spent = True
        case "reaction":
            me.reacted = True
        case _:
            me.spend(what)


def _exhaust(me: Creature, level: int) -> None:
    if "exhaustion" in me.sheet.immune:
        me.remark("is immune to exhaustion")
    elif level == _FATAL_EXHAUSTION:
        me.become("dead")
    else:
        me.exhaustion = level
