"""How a step-dice fighter's declaration, card and sheet are printed."""

from roundlog.core.kit import Card, Feature, Figure, MenuItem, Note, Section, StatBlock
from roundlog.core.rulesets.stepdice.ladder import sides
from roundlog.core.rulesets.stepdice.sheet import Sheet
from roundlog.core.rulesets.stepdice.warrior import Warrior


def attack(me: Warrior) -> MenuItem:
    sheet = me.sheet
    # Whether the Combat die steps up tells something of the foe's level, which is on their sheet.
    ahead = [foe for foe in me.foes() if me.combat_die(foe) > sheet.combat_die]
    return MenuItem(
        sheet.weapon.name.capitalize(),
        "Declare",
        f"Combat {_die(sheet.combat_die)} · {_weapon_die(sheet)} damage",
        intent="harms",
        verb="Attack",
        beside={f.id: (Note(f"lower level: Combat {_die(me.combat_die(f))}", "good", f.id),) for f in ahead},
        rare=("assist", "manoeuvre"),
        labels={"bash": "Shield bash", "assist": "Assist an ally"},
    )


def card(me: Warrior) -> Card:
    return Card(Figure("Armour", _armour(me.sheet)))


def stat_block(sheet: Sheet) -> StatBlock:
    weapon, second = sheet.weapon, sheet.second_weapon
    marks = {
        "two-handed": weapon.two_handed,
        f"reach {weapon.reach}": weapon.reach,
        f"pierces {weapon.pierce}": weapon.pierce,
    }
    arms = [Feature(weapon.name.capitalize(), " · ".join([_weapon_die(sheet), *filter(marks.get, marks)]))]
    if second:
        arms.append(
            Feature(second.name.capitalize(), _die(sheet.wielding(second.die)), "May reroll the damage.")
        )
    if sheet.shield:
        arms.append(Feature("Shield", "d6", "Rolled to block each attack."))
    traits = [Feature("Strong", text="The weapon die is one step up.")] * sheet.strong
    traits += [Feature("Quick", text="May dodge or brace.")] * sheet.quick
    return StatBlock(
        subtitle=f"Level {sheet.level} {sheet.class_ or ''}".strip(),
        figures=(Figure("Armour", _armour(sheet)),),
        abilities=(Figure("Combat", _die(sheet.combat_die)), Figure("Speed", _die(sheet.speed_die))),
        sections=(Section("Arms", tuple(arms)), *[Section("Traits", tuple(traits))] * bool(traits)),
    )


def _weapon_die(sheet: Sheet) -> str:
    return _die(sheet.wielding(sheet.weapon.die) + sheet.weapon.two_handed)


def _armour(sheet: Sheet) -> str:
    return _die(sheet.armour_die) if sheet.armour_die else "none"


def _die(rung: int) -> str:
    return f"d{sides(rung)}"
