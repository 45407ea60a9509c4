"""How a Chimera fighter on automatic decides."""

from functools import lru_cache

from roundlog.core.kit import Choice, Decision, average, pick_foe
from roundlog.core.rulesets.chimera.sheet import Sheet, Weapon
from roundlog.core.rulesets.chimera.turn import Turn

# Dice whose average is all resisted may still roll high, so the better of two such weapons is worth using.
_GRAZE = 0.1


def choose(decision: Decision) -> Choice:
    assert isinstance(decision, Turn)
    sheet, foe = decision.fighter.sheet, pick_foe(decision.fighter)
    if len(sheet.weapons) == 1:
        return Choice("attack", foe=foe)
    return Choice("attack", foe=foe, with_=_best_weapon(sheet, foe.sheet.resistance).name)


@lru_cache(maxsize=1024)
def _best_weapon(sheet: Sheet, resistance: int) -> Weapon:
    extra = sum([trait.damage for trait in sheet.traits])
    return max(sheet.weapons, key=lambda weapon: _worth(weapon, sheet, extra, resistance))


def _worth(weapon: Weapon, mine: Sheet, extra: int, resistance: int) -> float:
    """The faces of a d20 that hit, times roughly what a hit does."""
    skill = mine.skill_with(weapon)
    faces = min(21 + skill.rank - skill.target_number, 20)
    damage = average(weapon.damage) + extra
    return faces * max(damage - resistance, _GRAZE * damage)
