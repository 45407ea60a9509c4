"""A hero's attacks, worked out from the weapon table and the sheet."""

from collections.abc import Iterator
from typing import NamedTuple

from roundlog.core.kit import average
from roundlog.core.rulesets.srd5.heroes import gear, tables
from roundlog.core.rulesets.srd5.heroes.career import Career
from roundlog.core.rulesets.srd5.heroes.tables import Ability, Weapon

UNARMED = "unarmed strike"
_IN_TWO_HANDS = {"1d6": "1d8", "1d8": "1d10"}
_DUELING, _ARCHERY = 2, 2


class Strike(NamedTuple):
    """One way to attack with a weapon."""

    name: str
    to_hit: int
    damage: str
    ability: Ability
    ranged: bool
    properties: frozenset[str]  # the table's, and "monk", "magical", "silvered" or "adamantine"
    mastery: str


def strikes(career: Career) -> Iterator[Strike]:
    """Each weapon in one hand, then those that can be thrown or gripped in two, since these are not usual."""
    names = [name.lower() if "(" not in name else name for name in career.hero.weapons]
    if "martial arts" in career.features and UNARMED not in names:
        names.append(UNARMED)
    held = [_Held(career, name, item) for name in names if (item := gear.weapon_named(name))]
    yield from (each.strike() for each in held)
    for each in held:
        if "versatile" in each.properties and "shield" not in career.worn:
            yield each.strike("two-handed")
        if "thrown" in each.properties and "ranged" not in each.properties:
            yield each.strike("thrown")


def martial_arts_die(career: Career) -> str:
    steps = (career.features["martial arts"] + 1) // 6 + (career.edition == 2024)
    return f"1d{min(4 + 2 * steps, 12)}"


class _Held:
    def __init__(self, career: Career, written: str, item: gear.Item) -> None:
        self.career, self.item = career, item
        self.name = written.partition("(")[0].strip()
        self.weapon = tables.weapons(career.edition)[item.base]
        self.properties = {*self.weapon.properties, *(item.qualities - {"untrained"})}
        if item.bonus or (item.base == UNARMED and "ki-empowered strikes" in career.features):
            self.properties.add("magical")
        if "martial arts" in career.features and _suits_a_monk(item.base, self.weapon, career.edition):
            self.properties.add("monk")

    def strike(self, grip: str = "") -> Strike:
        career, item, ability = self.career, self.item, self._ability()
        shoots, bonuses = "ranged" in self.properties, career.hero.bonuses
        properties = self.properties | ({grip} if grip else set())
        to_hit = damage = career.hero.modifier(ability) + item.bonus
        to_hit += 0 if "untrained" in item.qualities else career.proficiency
        to_hit += bonuses.get("ranged_attack" if shoots else "melee_attack", 0)
        damage += bonuses.get("ranged_damage" if shoots else "melee_damage", 0)
        if shoots and "archery" in career.features:
            to_hit += _ARCHERY
        if "dueling" in career.features and not properties & {"ranged", "two-handed", "unarmed"}:
            damage += _DUELING
        mastered = item.base in [each.base for each in map(gear.weapon_named, career.hero.masteries) if each]
        return Strike(
            name=f"{grip} {self.name}".lstrip(),
            to_hit=to_hit,
            damage=" plus ".join(filter(None, [self._damage(grip, damage), item.extra_damage])),
            ability=ability,
            ranged=shoots or grip == "thrown",
            properties=frozenset(properties),
            mastery=self.weapon.mastery if mastered else "",
        )

    def _ability(self) -> Ability:
        if "finesse" in self.properties or self._uses_martial_arts():
            modifier = self.career.hero.modifier
            return "dex" if modifier("dex") > modifier("str") else "str"
        return "dex" if "ranged" in self.properties else "str"

    def _uses_martial_arts(self) -> bool:
        return "monk" in self.properties and not self.career.worn

    def _damage(self, grip: str, bonus: int) -> str:
        dice = _IN_TWO_HANDS[self.weapon.dice] if grip == "two-handed" else self.weapon.dice
        if self._uses_martial_arts():
            dice = max(dice, martial_arts_die(self.career), key=average)
        amount = str(max(int(dice) + bonus, 0)) if dice.isdigit() else f"{dice}{bonus:+}".removesuffix("+0")
        return f"{amount} {self.weapon.kind}"


def _suits_a_monk(name: str, weapon: Weapon, edition: int) -> bool:
    properties = set(weapon.properties)
    if "ranged" in properties:
        return False
    if edition == 2024:
        return bool(properties & {"unarmed", "simple", "light"})
    return name in (UNARMED, "shortsword") or ("simple" in properties and "two-handed" not in properties)
