"""The numbers that follow from a hero's class, level and abilities."""

from collections import Counter
from typing import NamedTuple

from roundlog.core.rulesets.srd5.heroes import slots
from roundlog.core.rulesets.srd5.heroes.career import Career
from roundlog.core.rulesets.srd5.language.words import ABILITIES, SKILLS, Ability

_ATTACKS = {"three extra attacks": 4, "two extra attacks": 3, "extra attack": 2}
_WITH_A_PACT_WEAPON = {"devouring blade": 3, "thirsting blade": 2}
_CRITICALS = {"superior critical": 18, "improved critical": 19}


class Casting(NamedTuple):
    attack: int
    dc: int
    bonus: int


class Build(NamedTuple):
    """`saves` and `skills` hold only those that differ from the ability's modifier."""

    hit_dice: str
    saves: dict[Ability, int]
    skills: dict[str, int]
    initiative: int
    speed: int
    attacks: int
    pact_attacks: int
    critical: int
    slots: tuple[int, ...]
    pact_slots: tuple[int, ...]
    casting: Casting | None


def build(career: Career) -> Build:
    features = career.features
    casters = [(each.table.caster, each.level) for each in career.classes if each.table.caster]
    return Build(
        hit_dice=_hit_dice(career),
        saves=_saves(career),
        skills=_skills(career),
        initiative=_initiative(career),
        speed=_speed(career),
        attacks=next((count for name, count in _ATTACKS.items() if name in features), 1),
        pact_attacks=next((count for name, count in _WITH_A_PACT_WEAPON.items() if name in features), 1),
        critical=next((face for name, face in _CRITICALS.items() if name in features), 20),
        slots=slots.spell_slots(casters, career.edition),
        pact_slots=slots.pact_slots(casters),
        casting=_casting(career),
    )


def casting_abilities(career: Career) -> list[Ability]:
    """A sheet has one spell attack and one DC, from the first of these: the best that its classes use."""
    if career.hero.spellcasting:
        return [career.hero.spellcasting]
    own = dict.fromkeys(each.table.ability for each in career.classes if each.table.ability)
    return sorted(own, key=career.hero.modifier, reverse=True)


def _casting(career: Career) -> Casting | None:
    """Where no class casts, the figures go by the ability of a feat's or a species' spells."""
    abilities = [*casting_abilities(career), *(career.hero.cast_with.values() if career.classes else ())]
    if "infernal legacy" in career.features:
        abilities.append("cha")
    if not abilities:
        return None
    modifier, bonuses = career.hero.modifier(abilities[0]), career.hero.bonuses
    base = career.proficiency + modifier
    return Casting(base + bonuses.get("spell_attack", 0), 8 + base + bonuses.get("spell_dc", 0), modifier)


def _hit_dice(career: Career) -> str:
    dice = Counter(each.table.hit_die for each in career.classes for _ in range(each.level))
    return "+".join(f"{dice[sides]}d{sides}" for sides in sorted(dice, reverse=True))


def _saves(career: Career) -> dict[Ability, int]:
    hero, features = career.hero, career.features
    trained = {*hero.proficient, *(career.classes[0].table.saves if career.classes else ())}
    if "slippery mind" in features:
        trained |= {"wis"} if career.edition == 2014 else {"wis", "cha"}
    if "diamond soul" in features or "disciplined survivor" in features:
        trained |= set(ABILITIES)
    added = {
        each: career.proficiency * (each in trained) + hero.bonuses.get("saves", 0) for each in ABILITIES
    }
    return {ability: hero.modifier(ability) + bonus for ability, bonus in added.items() if bonus}


def _skills(career: Career) -> dict[str, int]:
    hero, found = career.hero, {}
    trained = {*hero.proficient, *(career.species[1].proficient if career.species else ())}
    for skill, ability in SKILLS.items():
        times = 2 if skill in hero.expertise else int(skill in trained)
        if bonus := career.proficiency * times or _untrained(career, ability):
            found[skill] = hero.modifier(ability) + bonus
    return found


def _untrained(career: Career, ability: Ability) -> int:
    """What is added to a check that the hero has no proficiency in."""
    if (
        career.edition == 2014
        and "remarkable athlete" in career.features
        and ability in ("str", "dex", "con")
    ):
        return (career.proficiency + 1) // 2
    return career.proficiency // 2 if "jack of all trades" in career.features else 0


def _initiative(career: Career) -> int:
    alert = "alert" in career.features
    added = 5 * alert + _untrained(career, "dex") if career.edition == 2014 else career.proficiency * alert
    return career.hero.modifier("dex") + added + career.hero.bonuses.get("initiative", 0)


def species_speed(career: Career) -> int:
    return (career.species[2].speed or career.species[1].speed) if career.species else 30


def _speed(career: Career) -> int:
    features, speed = career.features, species_speed(career)
    if "heavy" not in career.worn:
        speed += 10 * ("fast movement" in features) + 10 * ("roving" in features)
    if "unarmored movement" in features and not career.worn:
        speed += 10 + 5 * (max(features["unarmored movement"] - 2, 0) // 4)
    return speed
