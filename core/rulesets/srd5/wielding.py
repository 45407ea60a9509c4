"""A spell's attack that is made with one of its caster's own weapons, as a shillelagh is."""

import re

from msgspec.structs import replace

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5.heroes import gear
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.sheet import Sheet

_DAMAGE = re.compile(r"\d+d\d+(?P<plus>[+-]\d+)? \w+(?P<rest> plus .+)?")


def wielded(action: Action, sheet: Sheet) -> Action:
    """The spell changes the die and the ability. The weapon keeps its magic, its mastery and any style."""
    held = _held(action, sheet)
    written = _DAMAGE.fullmatch(held.damage) if held else None
    if not (held and written and held.ability and isinstance(held.to_hit, int)):
        return action
    ability = sheet.modifier(held.ability)
    to_hit = max(held.to_hit - ability - sheet.proficiency_bonus, 0)
    dice, _, kind = action.damage.rpartition(" ")
    dice += f"{int(written['plus'] or 0) - ability:+}".removesuffix("+0")
    return replace(
        action,
        to_hit=f"{action.to_hit}+{to_hit}" if to_hit else action.to_hit,
        damage=f"{dice} {kind}{written['rest'] or ''}",
        magical=action.magical or held.magical,
        silvered=held.silvered,
        adamantine=held.adamantine,
        properties=tuple([each for each in held.properties if each != "versatile"]),
        mastery=held.mastery,
        changes=(*action.changes, *held.changes),
    )


def _held(action: Action, sheet: Sheet) -> Action | None:
    for name in sheet.weapons:
        if (item := gear.weapon_named(name)) and item.base in action.wields:
            key = slug(name.partition("(")[0])
            return next((each for each in sheet.actions if each.key == key), None)
    return None
