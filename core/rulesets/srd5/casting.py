"""Paying for an action, and working out its figures for the slot or the caster's level."""

from bisect import bisect
from functools import lru_cache

from msgspec.structs import replace

from roundlog.core.kit import OneOf
from roundlog.core.rulesets.srd5.actions import Action
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.damage import parts_of
from roundlog.core.rulesets.srd5.sheet import Sheet, slots_of

_CANTRIP_TIERS = (5, 11, 17)


def named(verb: str, action: Action) -> str:
    """Its option, such as `cast hunters mark`."""
    return f"{verb} {action.key.replace('-', ' ')}"


def verb_for(action: Action) -> str:
    return "use" if action.level is None else "cast"


def spoken(action: Action) -> str:
    """Its name, where braces would be taken for an option's values."""
    return action.name.replace("{", "(").replace("}", ")")


def slot_choice(user: Creature, action: Action) -> dict[str, OneOf]:
    if not user.needs_slot(action):
        return {}
    return {"level_": OneOf(map(str, user.slots_for(action)), required=False, bare=False)}


def most_targets(user: Creature, action: Action, level: int) -> int:
    steps = _steps_up(user, action, level)
    if action.rays > 1 or action.upcast == "ray":
        return action.rays + steps * (action.upcast == "ray")
    return action.targets + steps * (action.upcast == "target")


def level_for(user: Creature, action: Action, asked: int = 0, targets: int = 0) -> int:
    """The lowest slot that will do."""
    if not user.needs_slot(action):
        return action.level or 0
    slots = [level for level in user.slots_for(action) if level >= asked]
    if action.area or targets <= 1:
        return slots[0]
    return next((level for level in slots if most_targets(user, action, level) >= targets), slots[-1])


def pay(user: Creature, action: Action, asked: int = 0, targets: int = 0) -> int:
    """Spend a use or a slot, and give the level that it is cast at."""
    level = level_for(user, action, asked, targets)
    if action.is_limited:
        user.spend(action.supply)
        if action.per == "turn" and user not in user.rules.spent_this_turn:
            user.rules.spent_this_turn += (user,)
    elif user.needs_slot(action):
        user.spend(slots_of(level))
        if level != (asked or action.level):
            user.remark(f"spends a level {level} slot")
    return level


def as_used(user: Creature, action: Action, level: int) -> Action:
    """With every figure filled in, so that an edit of the sheet cannot change it in mid-air."""
    if action.level is None and action.to_hit != "spell" and not (action.add_bonus or action.text):
        return action
    return _filled_in(action, user.sheet, _steps_up(user, action, level))


@lru_cache(maxsize=1024)
def _filled_in(action: Action, sheet: Sheet, steps: int) -> Action:
    more = "" if action.upcast in ("ray", "target") else action.upcast
    bonus = str(sheet.spell_bonus) if action.add_bonus and sheet.spell_bonus else ""

    def grown(written: str) -> str:
        parts = list(parts_of(written))
        parts[:1] = [first.plus(more, steps).plus(bonus) for first in parts[:1]]
        return " plus ".join([f"{part.dice} {part.kind}".strip() for part in parts])

    return replace(
        action,
        text="",
        to_hit=sheet.spell_attack if action.to_hit == "spell" else action.to_hit,
        dc=action.dc or (sheet.spell_dc if action.save else None),
        magical=action.magical or action.level is not None,
        rays=min(action.rays + steps * (action.upcast == "ray"), 100),
        damage=grown(action.damage),
        heal=grown(action.heal),
        temp_hp=grown(action.temp_hp),
    )


def _steps_up(user: Creature, action: Action, level: int) -> int:
    if action.level == 0:
        return bisect(_CANTRIP_TIERS, user.sheet.level)
    return level - (action.level or 0)
