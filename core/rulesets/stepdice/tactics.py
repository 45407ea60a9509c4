"""How a step-dice fighter on automatic decides. It never looks at a declaration that is still sealed."""

from collections.abc import Mapping
from functools import lru_cache

from roundlog.core.kit import Choice, Decision, Option, pick_foe
from roundlog.core.rulesets.stepdice.blocks import DODGE_SIDES, Dexterity, Manoeuvre
from roundlog.core.rulesets.stepdice.combat_rolls import Reroll
from roundlog.core.rulesets.stepdice.damage import OfferSecondWeapon, Trade
from roundlog.core.rulesets.stepdice.declarations import Declare
from roundlog.core.rulesets.stepdice.ladder import D4, RUNGS, sides
from roundlog.core.rulesets.stepdice.warrior import Warrior

_FALLING = 5  # what going out is reckoned to cost, in Stamina, beyond the Stamina itself


def choose(decision: Decision, options: Mapping[str, Option]) -> Choice:
    match decision:
        case Declare(me):
            return _declare(me)
        case Reroll(me, foe):
            return Choice("keep" if me.succeeds_against(foe) else "reroll")
        case Dexterity(me, attacker) if len(options) > 1:
            unlucky = (attacker.total - 1) / DODGE_SIDES
            dodging = unlucky * min(_losses(me, attacker, braced=False))
            return Choice("dodge" if dodging < min(_losses(me, attacker, braced=True)) else "brace")
        case Manoeuvre(me, attacker):
            return Choice("accept" if 0 < me.hp <= sides(attacker.weapon_die) else "refuse")
        case Trade(me, attacker, braced):
            losses = _losses(me, attacker, braced=braced)
            return Choice("trade", steps=losses.index(min(losses)))
        case OfferSecondWeapon(me, target, kept):
            poor = kept.blow < min((sides(me.second_die - kept.traded) + 1) / 2, target.hp)
            return Choice("reroll" if poor else "keep")
    return Choice.first(options)


def _declare(me: Warrior) -> Choice:
    """A step up is worth most to a small die, and a defensive block to a large one."""
    foe = pick_foe(me)
    stance = "aggressive" if me.combat_die(foe) < RUNGS["d8"] else "defensive"
    if me.sheet.weapon.two_handed and foe is not me.last_foe:
        return Choice("attack", foe=foe, stance=stance, charge=True)
    return Choice("attack", foe=foe, stance=stance)


def _losses(me: Warrior, attacker: Warrior, *, braced: bool) -> tuple[float, ...]:
    weapon, armour = attacker.weapon_die, me.armour_die(attacker, braced=braced)
    reduces = me.rules.options.armour_mode == "reduce"
    return _loss_by_trade(weapon, armour, min(me.hp, sides(weapon) + 1), reduces)


@lru_cache(maxsize=1024)
def _loss_by_trade(weapon: int, armour: int, stamina: int, reduces: bool) -> tuple[float, ...]:
    """What a blow costs on average, for each number of steps that could be traded."""

    def cost(damage: int) -> int:
        return max(damage, 0) + _FALLING * (damage >= stamina > 0)

    def mean(weapon: int, armour: int) -> float:
        blows = range(1, sides(weapon) + 1)
        if reduces or not armour:
            return sum(cost(blow - armour) for blow in blows) / len(blows)
        return sum(cost(blow) * min(blow / sides(armour), 1) for blow in blows) / len(blows)

    most = 0 if reduces else min(weapon - D4, armour)
    return tuple(mean(weapon - steps, armour - steps) for steps in range(most + 1))
