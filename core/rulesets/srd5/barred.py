"""Refusing a deed that a hold or a size plainly rules out, before it costs its user anything."""

from typing import Any

from roundlog.core.kit import Refusal
from roundlog.core.language.names import listed
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language.shorthand import true_name
from roundlog.core.rulesets.srd5.parts import Creatures, own_limit, why_spared
from roundlog.core.rulesets.srd5.use import Use


def refuse(use: Use, target: Creature | None = None, targets: Creatures = (), **how: Any) -> None:
    """An area goes off whoever is in it, and a deed with several targets needs only one whom it can reach."""
    named = targets or ((target,) if target else ())
    if how.get("free") or use.action.area or use.action.zone or not named:
        return
    refusals = [_inside(use, each) or _held(use, each) for each in named]
    if all(refusals) and refusals[0]:
        raise refusals[0]


def left_off_the_menu(use: Use) -> tuple[str, ...]:
    """The ids of those at whom `refuse` would not let it be aimed."""
    me, action = use.me, use.action
    if action.area or action.zone or not action.targets:
        return ()
    if me is not me.rules.whose_turn and me.rules.reacts_alone(me):  # that menu is kept while others change
        return ()
    doubtful = [each for each in me.anyone() if action.only or each.effects or me.standing.inside]
    return tuple([each.id for each in doubtful if _inside(use, each) or _held(use, each)])


def _inside(use: Use, target: Creature) -> Refusal | None:
    me = use.me
    mine, theirs = me.standing.inside, target.standing.inside
    if mine is theirs or target is mine or me is theirs or not why_spared(use, target):
        return None
    where = f"from inside {mine.name}" if mine else f"inside {theirs.name}" if theirs else ""
    return Refusal("illegal_option", f"{me.name} cannot reach {target.name} {where}.", "Choose someone else.")


def _held(use: Use, target: Creature) -> Refusal | None:
    if not (test := use.plainly_spares(target)):
        if not (limit := own_limit(use, target)):
            return None
        why = f"whom it has {limit}"
    elif test.figure == "size":
        why = f"who is too {'large' if '<' in test.sign else 'small'}"
    elif test.figure:
        others = dict.fromkeys([each.name for each in use.me.held(true_name(use.action))])
        why = f"since that holds {listed(others, 'and')}"
    elif "my grappled" in test.words:
        why = f"whom it {'holds' if test.negated else 'does not hold'}"
    else:
        why = f"who is {'' if test.negated else 'not '}prone"
    message = f"{use.me.name} cannot use {use.action.name} on {target.name}, {why}."
    return Refusal("illegal_option", message, "Add `free` to do it all the same.")
