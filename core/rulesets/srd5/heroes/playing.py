"""A sheet as it is played: what was written, and beneath it all that follows from that."""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5.heroes import arming, building
from roundlog.core.rulesets.srd5.heroes.career import Career
from roundlog.core.rulesets.srd5.heroes.hero import Hero
from roundlog.core.rulesets.srd5.heroes.names import needs_no_entry
from roundlog.core.rulesets.srd5.heroes.tables import ByLevel, up_to
from roundlog.core.rulesets.srd5.language.words import ABILITIES, Ability, Edition

S = TypeVar("S", bound=Hero)

_GIVE_SOMETHING = (
    "class_", "classes", "species", "features", "weapons", "proficient", "expertise", "spellcasting",
    "bonuses",
)  # fmt: skip
_INFERNAL_LEGACY: ByLevel = {3: ("hellish rebuke",), 5: ("darkness",)}


def played(sheet: S, edition: Edition) -> S:
    """A field that is written wins, and a written table or list is added to what is worked out."""
    if not any(getattr(sheet, field) for field in _GIVE_SOMETHING):
        return sheet
    career, written = Career(sheet, edition), msgspec.to_builtins(sheet)
    whole = worked_out(career)
    if "slots" in written:
        whole.pop("pact_slots", None)
        written.setdefault("pact_magic", "pact magic" in career.features and len(career.classes) == 1)
    if written.get("multiattack") or "attacks" in written:
        whole.pop("attacks", None)
        whole.pop("multiattack", None)
    for field, value in written.items():
        whole[field] = _over(whole[field], value) if field in whole and field != "slots" else value
    whole |= {"level": career.level, "features": list(whole["feature_levels"])}
    return msgspec.convert(whole, type(sheet))


def worked_out(career: Career) -> dict[str, Any]:
    """The fields of a sheet that follow from a career."""
    build = building.build(career)
    fields: dict[str, Any] = {
        "feature_levels": {
            name: level for name, level in career.features.items() if not needs_no_entry(name)
        },
        "saves": build.saves,
        "skills": build.skills,
        "initiative": build.initiative,
        "attacks": build.attacks,
        "critical": build.critical,
        "actions": arming.weapon_actions(career),
        "spells": career.spells,
        "cast_with": _cast_with(career),
        "innate": _free_castings(career),
    }
    if "infernal legacy" in career.features:
        fields["innate_levels"] = {"hellish rebuke": 2}
        fields["cast_with"]["hellish rebuke"] = "cha"
    if routine := arming.pact_routine(career):
        fields |= {"multiattack": routine, "attacks": 1}
    if career.classes:
        fields |= {
            "proficiency": career.proficiency,
            "hit_dice": build.hit_dice,
            "speed": f"{build.speed} ft.",
        }
        fields |= {"slots": build.slots, "pact_slots": build.pact_slots}
    if career.species:
        name, species, lineage = career.species
        fields |= {"size": species.size, "resist": list(lineage.resist or species.resist)}
        fields |= {"type": f"humanoid ({name})", "speed": f"{build.speed} ft."}
        fields["proficient"] = list(species.proficient)
    if build.casting:
        fields |= dict(zip(("spell_attack", "spell_dc", "spell_bonus"), build.casting, strict=True))
    return fields


def _cast_with(career: Career) -> dict[str, Ability]:
    """The features and prepared spells of each class whose ability is not the sheet's usual one."""
    usual = building.casting_abilities(career)[:1]
    found: dict[str, Ability] = {}
    for each in career.classes:
        if each.table.ability and each.table.ability not in usual and not career.hero.spellcasting:
            tables = each.table.gains, each.table.spells, each.subclass.gains, each.subclass.spells
            found |= {name: each.table.ability for table in tables for name in up_to(each.level, table)}
    return found


def _free_castings(career: Career) -> dict[str, int]:
    """The spells that a class or a species casts with no slot, and how often in a day."""
    features, free = career.features, {}
    if career.edition == 2024 and "favored enemy" in features:
        free["hunter's mark"] = (features["favored enemy"] + 7) // 4
    if "faithful steed" in features:
        free["find steed"] = 1
    if "infernal legacy" in features:
        free |= dict.fromkeys(up_to(career.level, _INFERNAL_LEGACY), 1)
    return free


def warnings(sheet: Hero, edition: Edition) -> Iterator[str]:
    """What the tables cannot give this hero."""
    career = Career(sheet, edition)
    if career.edition != edition:
        yield (
            f"It was made for the rules of {career.edition}, and these are the rules of {edition}. "
            f"Its class and features stay as they are, but its spells and conditions are those of {edition}."
        )
    yield from career.unknown()
    best, *others = building.casting_abilities(career) or ["int"]
    if not sheet.cast_with and any(sheet.modifier(each) != sheet.modifier(best) for each in others):
        yield f"Its spells are cast with {ABILITIES[best]}. Name those of its other class under `cast_with`."


def _over(derived: Any, written: Any) -> Any:
    if isinstance(derived, dict):
        return derived | written
    if isinstance(derived, list):
        return list({_key(each): each for each in (*derived, *written)}.values())
    return written


def _key(item: str | dict[str, Any]) -> str:
    return slug(item if isinstance(item, str) else item["name"])
