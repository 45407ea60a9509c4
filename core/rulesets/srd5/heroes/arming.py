"""A hero's attacks, worked out from the weapon table and the sheet."""

from typing import Any

from roundlog.core.kit import average
from roundlog.core.rulesets.srd5.heroes import building, gear, tables
from roundlog.core.rulesets.srd5.heroes.career import Career
from roundlog.core.rulesets.srd5.heroes.tables import Weapon
from roundlog.core.rulesets.srd5.language.words import PROPERTIES, Ability

UNARMED = "unarmed strike"
_IN_TWO_HANDS = {"1d6": "1d8", "1d8": "1d10"}
_DUELING, _ARCHERY = 2, 2
_NOT_DUELING = "off-hand or two weapons, not two hands"
_FOR_A_HEAVY_WEAPON = 13
_OF_THE_BLADE = frozenset({"pact of the blade", "thirsting blade", "devouring blade"})
_FLAGS = ("ranged", "finesse", "magical", "silvered", "adamantine")


def weapon_actions(career: Career) -> list[dict[str, Any]]:
    """As a sheet's `actions` would have them."""
    names = list(career.hero.weapons)
    if "martial arts" in career.features and UNARMED not in map(str.lower, names):
        names.append(UNARMED)
    return [_Held(career, name, item).action() for name in names if (item := gear.weapon_named(name))]


def pact_weapon(career: Career) -> str | None:
    """As the sheet names it: a warlock's first melee weapon."""
    if _OF_THE_BLADE.isdisjoint(career.features):
        return None
    table = tables.weapons(career.edition)
    for name in career.hero.weapons:
        if (item := gear.weapon_named(name)) and {"ranged", "unarmed"}.isdisjoint(
            table[item.base].properties
        ):
            return name
    return None


def pact_routine(career: Career) -> list[str]:
    """The multiattack that only a pact weapon has, if it is longer than the usual Attack action."""
    build = building.build(career)
    if build.pact_attacks <= build.attacks:
        return []
    weapon = pact_weapon(career)
    return [_short_name(weapon) if weapon else "melee"] * build.pact_attacks


def _short_name(written: str) -> str:
    return written.partition("(")[0].strip()


def martial_arts_die(career: Career) -> str:
    steps = (career.features["martial arts"] + 1) // 6 + (career.edition == 2024)
    return f"1d{min(4 + 2 * steps, 12)}"


class _Held:
    def __init__(self, career: Career, written: str, item: gear.Item) -> None:
        self.career, self.item = career, item
        self.name, self.is_bonded = _short_name(written), written == pact_weapon(career)
        self.weapon = tables.weapons(career.edition)[item.base]
        self.properties = {*self.weapon.properties, *(item.qualities - {"untrained"})}
        if item.bonus or (item.base == UNARMED and "ki-empowered strikes" in career.features):
            self.properties.add("magical")
        if self.is_bonded and career.edition == 2014:
            self.properties.add("magical")
        if "ranged" in self.properties:
            self.properties.discard("thrown")  # which on an action means that it can be used in melee too
        if "martial arts" in career.features and _suits_a_monk(item.base, self.weapon, career.edition):
            self.properties.add("monk")

    def action(self) -> dict[str, Any]:
        career, item, ability, properties = self.career, self.item, self._ability(), self.properties
        shoots, bonuses = "ranged" in properties, career.hero.bonuses
        to_hit = damage = career.hero.modifier(ability) + item.bonus
        to_hit += 0 if "untrained" in item.qualities else career.proficiency
        to_hit += bonuses.get("ranged_attack" if shoots else "melee_attack", 0)
        to_hit += _ARCHERY * (shoots and "archery" in career.features)
        damage += bonuses.get("ranged_damage" if shoots else "melee_damage", 0)
        duels = "dueling" in career.features and not properties & {"ranged", "two-handed", "unarmed"}
        action = {
            "name": self.name,
            "to_hit": to_hit,
            "damage": self._damage(self.weapon.dice, damage + _DUELING * duels),
            "ability": ability,
            "properties": [each for each in PROPERTIES if each in properties],
        } | {flag: True for flag in _FLAGS if flag in properties}
        if "versatile" in properties and "shield" not in career.worn:
            action["versatile"] = self._damage(_IN_TWO_HANDS[self.weapon.dice], damage)
        if any(each and each.base == item.base for each in map(gear.weapon_named, career.hero.masteries)):
            action["mastery"] = self.weapon.mastery
        if "heavy" in properties and self._is_too_heavy():
            action["changes"] = [{"on": "attack", "by": "disadvantage"}]
        elif duels and "shield" not in career.worn:
            action["changes"] = [{"on": "damage", "by": -_DUELING, "if": _NOT_DUELING}]
        if "loading" in properties and building.build(career).attacks > 1:
            action["text"] = "It must be loaded, so it shoots only once in an action."
        if (item.base, career.edition) == ("lance", 2014):
            action["text"] = "Give disadvantage against a target within 5 feet."
        return action

    def _is_too_heavy(self) -> bool:
        career = self.career
        if career.edition == 2014:
            size = career.hero.size or (career.species[1].size if career.species else "")
            return (size or "").lower() in ("tiny", "small")
        return (
            career.hero.abilities.get("dex" if "ranged" in self.properties else "str", 10)
            < _FOR_A_HEAVY_WEAPON
        )

    def _ability(self) -> Ability:
        allowed: list[Ability] = ["dex" if "ranged" in self.properties else "str"]
        if "finesse" in self.properties or self._uses_martial_arts():
            allowed = ["str", "dex"]
        if self.is_bonded and self.career.edition == 2024:
            allowed.append("cha")
        return max(allowed, key=self.career.hero.modifier)

    def _uses_martial_arts(self) -> bool:
        return "monk" in self.properties and not self.career.worn

    def _damage(self, dice: str, bonus: int) -> str:
        if self._uses_martial_arts():
            dice = max(dice, martial_arts_die(self.career), key=average)
        amount = str(max(int(dice) + bonus, 0)) if dice.isdigit() else f"{dice}{bonus:+}".removesuffix("+0")
        is_empowered = self.item.base == UNARMED and "empowered strikes" in self.career.features
        kind = "force" if is_empowered else self.weapon.kind
        return " plus ".join(filter(None, [f"{amount} {kind}", self.item.extra_damage]))


def _suits_a_monk(name: str, weapon: Weapon, edition: int) -> bool:
    properties = set(weapon.properties)
    if "ranged" in properties:
        return False
    if edition == 2024:
        return bool(properties & {"unarmed", "simple", "light"})
    return name in (UNARMED, "shortsword") or ("simple" in properties and "two-handed" not in properties)
