"""How a fighter's attacks, card and sheet are printed under degrees of success."""

from collections.abc import Iterator

from roundlog.core.kit import Card, Feature, Figure, MenuItem, Section, StatBlock
from roundlog.core.rulesets.degrees.character import Character
from roundlog.core.rulesets.degrees.sheet import ATTRIBUTES, Sheet
from roundlog.core.rulesets.degrees.weapons import Weapon


def attacks(sheet: Sheet) -> Iterator[MenuItem]:
    for name, weapon in sheet.armoury.items():
        figures, verb = _figures(sheet, weapon), "Shoot" if weapon.ranged else "Strike"
        yield MenuItem(name.capitalize(), "Attack", figures, intent="harms", verb=verb, values={"with": name})


def card(me: Character) -> Card:
    return Card(Figure("Armour", me.sheet.armour), me.initiative or None)


def stat_block(sheet: Sheet) -> StatBlock:
    weapons = [Feature(name.capitalize(), _figures(sheet, weapon)) for name, weapon in sheet.armoury.items()]
    return StatBlock(
        figures=(Figure("Armour", sheet.armour),),
        abilities=tuple([Figure(name.capitalize(), getattr(sheet, name)) for name in ATTRIBUTES]),
        sections=(Section("Weapons", tuple(weapons)),),
    )


def _figures(sheet: Sheet, weapon: Weapon) -> str:
    return f"{sheet.attack_die(weapon)} · {weapon.multiplier} damage a degree{' · ranged' * weapon.ranged}"
