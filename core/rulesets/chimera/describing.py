"""How a Chimera fighter's attacks, card and sheet are printed."""

from collections.abc import Iterator

from roundlog.core.kit import Card, Feature, Figure, MenuItem, Section, StatBlock
from roundlog.core.rulesets.chimera.character import Character
from roundlog.core.rulesets.chimera.sheet import Sheet, Trait, Weapon


def attacks(sheet: Sheet) -> Iterator[MenuItem]:
    for name, weapon in sheet.armoury.items():
        figures, verb = _figures(sheet, weapon), "Shoot" if weapon.ranged else "Strike"
        yield MenuItem(name.capitalize(), "Attack", figures, intent="harms", verb=verb, values={"with": name})


def card(me: Character) -> Card:
    return Card(Figure("Resistance", str(me.sheet.resistance)))


def stat_block(sheet: Sheet) -> StatBlock:
    weapons = [Feature(name.capitalize(), _figures(sheet, weapon)) for name, weapon in sheet.armoury.items()]
    traits = [Section("Traits", tuple(map(_trait, sheet.traits)))] if sheet.traits else []
    return StatBlock(
        subtitle=f"Level {sheet.level}",
        figures=(Figure("Resistance", str(sheet.resistance)), Figure("Hit die", sheet.hit_die)),
        abilities=(
            Figure("Strength", sheet.strength),
            Figure("Dexterity", sheet.dexterity),
            Figure("Hand-to-hand", str(sheet.hand_to_hand)),
            Figure("Shoot", str(sheet.shoot)),
        ),
        sections=(Section("Weapons", tuple(weapons)), *traits),
    )


def _figures(sheet: Sheet, weapon: Weapon) -> str:
    skill, extra = sheet.skill_with(weapon), sum(trait.damage for trait in sheet.traits)
    return f"{skill.rank:+} to reach {skill.target_number} · {weapon.damage}{f'{extra:+}' if extra else ''}"


def _trait(trait: Trait) -> Feature:
    changes = {"damage": trait.damage, "resistance": trait.resistance}
    return Feature(trait.name.capitalize(), ", ".join(f"{by:+} {what}" for what, by in changes.items() if by))
