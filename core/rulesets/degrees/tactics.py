"""How a fighter on automatic decides under degrees of success."""

from functools import lru_cache

from roundlog.core.kit import Choice, Decision, pick_foe
from roundlog.core.rulesets.degrees.sheet import Sheet
from roundlog.core.rulesets.degrees.turn import BASE, Defend, Turn
from roundlog.core.rulesets.degrees.weapons import Weapon


def choose(decision: Decision) -> Choice:
    if isinstance(decision, Defend):
        return Choice(_best_defence(decision.weapon, decision.attacker.sheet, decision.fighter.sheet)[0])
    assert isinstance(decision, Turn)
    sheet, foe = decision.fighter.sheet, pick_foe(decision.fighter)
    if len(sheet.armoury) == 1:
        return Choice("attack", foe=foe)
    return Choice("attack", foe=foe, with_=_best_weapon(sheet, foe.sheet).name)


@lru_cache(maxsize=1024)
def _best_weapon(attacker: Sheet, target: Sheet) -> Weapon:
    return max(attacker.armoury.values(), key=lambda weapon: _best_defence(weapon, attacker, target)[1])


def _best_defence(weapon: Weapon, attacker: Sheet, target: Sheet) -> tuple[str, float]:
    """The target's cheapest defence, and what it costs on average."""
    return _cheapest(attacker.attack_die(weapon), weapon.multiplier, target.coordination, target.armour)


@lru_cache(maxsize=1024)
def _cheapest(attack: str, multiplier: int, dodge: str, armour: str) -> tuple[str, float]:
    defences = {"take": "", "dodge": dodge, "armour": armour}
    losses = [(name, _mean_loss(attack, multiplier, die)) for name, die in defences.items() if die != "none"]
    return min(losses, key=lambda loss: loss[1])


def _mean_loss(attack: str, multiplier: int, defence: str) -> float:
    margins = [
        roll - number for roll in _faces(attack) for number in (_faces(defence) if defence else [BASE])
    ]
    return sum(max(margin * multiplier, 1) for margin in margins if margin >= 0) / len(margins)


def _faces(die: str) -> range:
    return range(1, int(die.removeprefix("d")) + 1)
