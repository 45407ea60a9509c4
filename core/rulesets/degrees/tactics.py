"""How a fighter on automatic decides under degrees of success."""

from functools import lru_cache

from roundlog.core.kit import Choice, Decision, pick_foe
from roundlog.core.rulesets.degrees.sheet import Sheet
from roundlog.core.rulesets.degrees.turn import BASE, Defend, Turn
from roundlog.core.rulesets.degrees.weapons import Weapon


def choose(decision: Decision) -> Choice:
    if isinstance(decision, Defend):
        losses = _losses(decision.weapon, decision.attacker.sheet, decision.fighter.sheet)
        return Choice(min(losses, key=losses.__getitem__))
    assert isinstance(decision, Turn)
    sheet, foe = decision.fighter.sheet, pick_foe(decision.fighter)
    if len(sheet.armoury) == 1:
        return Choice("attack", foe=foe)
    best = max(sheet.armoury.values(), key=lambda weapon: min(_losses(weapon, sheet, foe.sheet).values()))
    return Choice("attack", foe=foe, with_=best.name)


def _losses(weapon: Weapon, attacker: Sheet, target: Sheet) -> dict[str, float]:
    """What each of the target's defences would cost on average."""
    attack = attacker.attack_die(weapon)
    defences = {"take": "", "dodge": target.coordination, "armour": target.armour}
    return {
        name: _mean_loss(attack, weapon.multiplier, die) for name, die in defences.items() if die != "none"
    }


@lru_cache(maxsize=1024)
def _mean_loss(attack: str, multiplier: int, defence: str) -> float:
    margins = [
        roll - number for roll in _faces(attack) for number in (_faces(defence) if defence else [BASE])
    ]
    return sum(max(margin * multiplier, 1) for margin in margins if margin >= 0) / len(margins)


def _faces(die: str) -> range:
    return range(1, int(die.removeprefix("d")) + 1)
