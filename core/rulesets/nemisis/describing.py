"""How a NEMISIS fighter's moves, card and sheet are printed."""

from roundlog.core.kit import Card, Feature, Figure, MenuItem, Note, Resource, Section, StatBlock
from roundlog.core.rulesets.nemisis.brawler import Brawler
from roundlog.core.rulesets.nemisis.exchange import (
    AIM,
    CHOP,
    HOLD,
    MOST_SKILL,
    PIN,
    TAKEDOWN,
    TOSS,
    TRAINED,
    TWIST,
    UNTRAINED,
    Blow,
)
from roundlog.core.rulesets.nemisis.sheet import HANDS, Sheet, Weapon

_MANOEUVRES = {"chop": CHOP, "twist": TWIST, "takedown": TAKEDOWN, "toss": TOSS, "hold": HOLD}
_OTHERS = {
    "escape": MenuItem("Escape", "Attack", "d20 + half Dexterity, against the hold"),
    "aim": MenuItem("Aim", figures=f"+{AIM} on next round's first attack", rank="minor"),
    "reload": MenuItem("Reload", rank="minor"),
    "move": MenuItem("Move", rank="minor"),
    "ready": MenuItem("Change weapon", rank="minor", verb="Ready"),
    "power": MenuItem("Use a power", rank="minor", verb="Use"),
    "act": MenuItem("Something else…", rank="minor"),
    "release": MenuItem("Let go", cost="free", rank="minor"),
    "plan": MenuItem("Plan next round's weapon", cost="free", rank="rare", verb="Plan"),
    "pass": MenuItem("Pass", rank="minor", ends_turn=True),
}


def move(me: Brawler, name: str) -> MenuItem:
    """The option of that name, in a fighter's turn."""
    if name == "attack" and me.weapon:
        return _weapon_attack(me, me.weapon)
    blow = (_MANOEUVRES | (TRAINED if me.sheet.trained else UNTRAINED)).get(name)
    return _manoeuvre(me, name, blow) if blow else _OTHERS[name]


def _weapon_attack(me: Brawler, weapon: Weapon) -> MenuItem:
    aimed = (Note(f"aimed: +{AIM}", "good"),) if me.rules.round in me.aimed_for else ()
    left = "" if weapon.shots is None else f"{me.shots[weapon.name]} of {weapon.shots} shots"
    label, verb = weapon.name.capitalize(), "Shoot" if weapon.ranged else "Strike"
    figures = _figures(me.sheet, weapon.name, weapon.damage)
    return MenuItem(label, "Attack", figures, left=left, notes=aimed, intent="harms", verb=verb)


def _manoeuvre(me: Brawler, name: str, blow: Blow) -> MenuItem:
    hold = me.holding
    label = "Pin" if name == "hold" and hold else name.capitalize()
    pinned = f"pinned: +{PIN}{', double damage' * blow.doubles}"
    return MenuItem(
        label,
        "By hand",
        _figures(me.sheet, HANDS, blow.damage),
        notes=(Note("your next dodge is free", "good"),) if name == "chop" else (),
        rank="main" if name in ("punch", "kick", "chop") or hold else "minor",
        intent="harms",
        verb=label,
        beside={hold.held.id: (Note(pinned, "good"),)} if hold and hold.pinned else {},
    )


def card(me: Brawler) -> Card:
    resources = [Resource("attacks", me.attacks, group="turn")]
    resources += [Resource("bonus attacks", me.bonus_attacks, group="turn")] * bool(me.bonus_attacks)
    resources += [Resource("dodges owed", me.debts)] * bool(me.debts)
    resources += [
        Resource(f"{name} shots", left, me.sheet.armoury[name].shots) for name, left in me.shots.items()
    ]
    # Initiative is left out: it changes with the weapon in hand, after the order has been settled.
    return Card(Figure("Defense", str(me.sheet.defense)), resources=tuple(resources))


def stat_block(sheet: Sheet) -> StatBlock:
    skills = {"Fighting": sheet.fighting, "Martial arts": sheet.martial_arts, "Weapon skills": sheet.skills}
    sections = (
        Section("Weapons", tuple([_weapon(sheet, weapon) for weapon in sheet.weapons])),
        Section(
            "Skills", tuple([Feature(kind, _levels(levels)) for kind, levels in skills.items() if levels])
        ),
        Section("Powers", tuple([Feature(power, tag="yours to judge") for power in sheet.powers])),
    )
    attributes = {"Speed": sheet.speed, "Dexterity": sheet.dexterity, "Endurance": sheet.endurance}
    return StatBlock(
        figures=(Figure("Defense", str(sheet.defense)),),
        abilities=tuple([Figure(label, str(value)) for label, value in attributes.items()]),
        sections=tuple([section for section in sections if section.entries]),
    )


def _weapon(sheet: Sheet, weapon: Weapon) -> Feature:
    marks = {"ranged": weapon.ranged, f"{weapon.shots} shots": weapon.shots}
    marks["cannot be blocked"] = not weapon.can_be_blocked
    figures = " · ".join([_figures(sheet, weapon.name, weapon.damage), *filter(marks.get, marks)])
    return Feature(weapon.name.capitalize(), figures)


def _figures(sheet: Sheet, weapon: str, damage: str) -> str:
    return " · ".join(filter(None, [f"{min(sheet.skill_with[weapon][1], MOST_SKILL):+}", damage]))


def _levels(levels: dict[str, int]) -> str:
    return ", ".join(f"{name} {level}" for name, level in levels.items())
