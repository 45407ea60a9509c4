"""A weapon that is not used in its usual way: thrown, or with another ability by a spell or by choice."""

import re

from msgspec.structs import replace

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5.heroes import gear
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.sheet import Sheet
from roundlog.core.rulesets.srd5.use import Use

BY_STRENGTH = "given strength"
_WANT_STRENGTH = frozenset({"rage", "reckless-attack"})
_FIRST_AMOUNT = re.compile(r"(?P<dice>\S*?d\d+)?(?P<plus>[+-]?\d+)?(?= |$)")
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


def spares_a_foe(use: Use) -> bool:
    """Such an attack is a poor default, since it would be spent for nothing on that foe."""
    return bool(use.action.only) and any(use.spares(foe) for foe in use.me.foes("up"))


def may_use_strength(use: Use) -> bool:
    """Whether Strength may stand in for a better Dexterity, and its wielder has something to gain by that."""
    is_nimble = "dex" in use.words and ("finesse" in use.words or "monk" in use.words)
    return is_nimble and isinstance(use.action.to_hit, int) and wants_strength(use)


def wants_strength(use: Use) -> bool:
    return not _WANT_STRENGTH.isdisjoint(use.me.standing.names)


def as_chosen(use: Use) -> Use:
    """The attack with Strength in place of Dexterity, if that was asked for and is allowed."""
    action, sheet = use.action, use.me.sheet
    if BY_STRENGTH not in use.words or not may_use_strength(use):
        return use
    shift = sheet.modifier("str") - sheet.modifier("dex")
    action = replace(
        action,
        ability="str",
        to_hit=int(action.to_hit or 0) + shift,
        damage=_shifted(action.damage, shift),
        versatile=_shifted(action.versatile, shift),
    )
    words = tuple(["str" if word == "dex" else word for word in use.words])
    return replace(use, action=action, words=words).with_figures(ability=sheet.modifier("str"))


def thrown(use: Use) -> Use:
    return replace(use, words=tuple(["ranged" if word == "melee" else word for word in use.words]))


def _shifted(damage: str, shift: int) -> str:
    if not (damage and (first := _FIRST_AMOUNT.match(damage))):
        return damage
    plus = int(first["plus"] or 0) + shift
    amount = f"{first['dice']}{plus:+}".removesuffix("+0") if first["dice"] else str(max(plus, 0))
    return amount + damage[first.end() :]


def _held(action: Action, sheet: Sheet) -> Action | None:
    for name in sheet.weapons:
        if (item := gear.weapon_named(name)) and item.base in action.wields:
            key = slug(name.partition("(")[0])
            return next((each for each in sheet.actions if each.key == key), None)
    return None
