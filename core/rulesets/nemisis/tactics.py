"""How a NEMISIS fighter on automatic decides."""

from collections.abc import Mapping
from functools import lru_cache

from roundlog.core.kit import Choice, Decision, Option, average, pick_foe
from roundlog.core.rulesets.nemisis.brawler import BONUS_LEVELS, Brawler
from roundlog.core.rulesets.nemisis.exchange import MOST_SKILL, TAKEDOWN, Defend, blocking_skill
from roundlog.core.rulesets.nemisis.sheet import HANDS, Sheet
from roundlog.core.rulesets.nemisis.turn import Turn

_UNSKILLED_CHANCE = 0.35  # of landing a blow on an ordinary foe who defends sensibly


def choose(decision: Decision, options: Mapping[str, Option]) -> Choice:
    if isinstance(decision, Defend):
        return Choice(_defence(decision, options))
    assert isinstance(decision, Turn)
    me = decision.fighter
    sheet, ready = me.sheet, me.ready
    if sheet.weapons:
        best = _best_weapon(sheet)
        if best != (me.planned or ready) and "plan" in options:
            return Choice("plan", weapon=best)  # it is free, where `ready` costs an attack
        if "attack" in options and (not me.attacks or _worth(sheet, ready) >= _worth(sheet, HANDS)):
            return Choice("attack", foe=pick_foe(me))
        if best == ready and not me.shots.get(ready, 1) and "reload" in options:
            return Choice("reload")
    return Choice("takedown", foe=pick_foe(me)) if "takedown" in options else Choice("pass")


@lru_cache(maxsize=1024)
def _best_weapon(sheet: Sheet) -> str:
    return max(sheet.wieldable, key=lambda name: _round_worth(sheet, name))


@lru_cache(maxsize=1024)
def _worth(sheet: Sheet, name: str) -> float:
    """Roughly what one attack does. By hand, nothing beats a takedown."""
    damage = TAKEDOWN.damage if name == HANDS else sheet.armoury[name].damage
    return average(damage) * (_UNSKILLED_CHANCE + min(sheet.skill_with[name][1], MOST_SKILL) / 20)


def _round_worth(sheet: Sheet, name: str) -> float:
    """The same for a whole round, allowing for bonus attacks and for the time lost in reloading."""
    skill, base = sheet.skill_with[name][1], min((sheet.speed + 2) // 3, 4)
    attacks = base + sum([skill >= level for level in BONUS_LEVELS])
    shots = None if name == HANDS else sheet.armoury[name].shots
    firing = shots / (shots + (1 if skill else base)) if shots else 1
    return _worth(sheet, name) * attacks * firing


def _defence(threat: Defend, options: Mapping[str, Option]) -> str:
    """A block is free, but a failed one lets through what would have missed. A dodge costs an attack."""
    me, total = threat.fighter, threat.total
    if total < me.sheet.defense:
        return "take"
    free = "block" if "block" in options else "take"
    blocking = _chance(total, min(blocking_skill(me)[1], MOST_SKILL)) if free == "block" else 0
    gain = _chance(total, me.sheet.dexterity // 2) - blocking
    return "dodge" if gain > 0 and _is_worth_dodging(me, threat.blow.damage, gain) else free


def _is_worth_dodging(me: Brawler, damage: str, gain: float) -> bool:
    if me.free_dodge:
        return True
    if not damage or me.debts:  # whoever always dodges never strikes
        return False
    blow = average(damage)
    return blow >= me.hp or gain * blow > _worth(me.sheet, me.ready)


def _chance(total: int, bonus: int) -> float:
    """That a d20 and a bonus reach an attack's total."""
    return min(max(21 + bonus - total, 0), 20) / 20
