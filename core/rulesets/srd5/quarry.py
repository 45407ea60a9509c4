"""Whom a creature on automatic goes for: its usual foe, unless it cannot reach or hurt them."""

from roundlog.core.kit import pick_foe
from roundlog.core.rulesets.srd5 import deeds, worth
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.futility import adds_nothing, cannot_work
from roundlog.core.rulesets.srd5.parts import why_spared
from roundlog.core.rulesets.srd5.use import Use


def quarry(me: Creature, uses: list[Use]) -> Creature | None:
    if not (uses and me.foes()):
        return None
    foe = pick_foe(me)
    if any(use.action.only and use.spares(foe) for use in uses):  # it may have its jaws full
        foe = next((each for each in me.held() if each.up and each.side != me.side), foe)
    if me.effects or foe.effects:  # it may be charmed, or its foe banished
        if not (near := _within_reach(foe, uses)) or "be reached" in me.standing.cannot:
            return None
        foe = near[0]
    return one_to_hurt(foe, uses) if foe.standing.immune else foe


def one_to_hurt(usual: Creature, uses: list[Use]) -> Creature:
    """The first foe whom one of these can wound, or failing that can hinder, or else the usual one."""
    blows = [use for use in uses if use.action.is_weapon or worth.deals_damage(use.action)]
    if any(worth.harm(use, usual) for use in blows):
        return usual
    foes, weapons = _within_reach(usual, uses), [use for use in blows if use.action.is_weapon]
    wounded = (foe for foe in foes if any(worth.harm(use, foe) for use in blows))
    hindered = (foe for foe in foes if any(not cannot_work(use, foe) for use in weapons))
    return next(wounded, None) or next(hindered, usual)


def one_to_hold(usual: Creature, use: Use) -> Creature | None:
    """For an attack that deals no damage, such as a net: a foe who is not caught in it already."""
    return next((foe for foe in _within_reach(usual, [use]) if not adds_nothing(use, foe)), None)


def _within_reach(first: Creature, uses: list[Use]) -> list[Creature]:
    foes = deeds.foes_of(uses[0].me)
    return [foe for foe in (first, *foes) if foe.up and foe in foes and not _is_out_of_reach(foe, uses)]


def _is_out_of_reach(foe: Creature, uses: list[Use]) -> bool:
    is_warded = ("action" in foe.standing.changes or uses[0].me.standing.inside is not None) and all(
        why_spared(use, foe) for use in uses if worth.deals_damage(use.action) or use.action.is_weapon
    )
    return is_warded or "be reached" in foe.standing.cannot
