"""From a character to a sheet that holds only what the tables cannot work out."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, get_args

from msgspec import convert

from roundlog.core.language.names import listed, slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.heroes import arming, building, gear, slots, suggesting, tables
from roundlog.core.rulesets.srd5.heroes.career import Career
from roundlog.core.rulesets.srd5.heroes.hero import Bonus, Hero
from roundlog.core.rulesets.srd5.heroes.names import CHOICES, OPTIONS, PEACEFUL, feature_name
from roundlog.core.rulesets.srd5.language.words import ABILITIES, CONDITIONS, DEFENCES, UNLIMITED, Ability
from roundlog.importers.characters.character import GAITS, NOT_PLAYED, NOT_READ, Character, Weapon
from roundlog.importers.uploads import Imported

# Both programs list these among a character's features, though they are only headings.
_HEADING = re.compile(
    r".* spells|.*spell list|core \w+ traits|\w+ subclass|ability score (increase|improvement)s?|age"
    r"|alignment|size|speed|languages|extra language|creature type|hit points|equipment|.*proficienc(y|ies)"
    r"|.* training|damage resistance|superior darkvision|skills?|skill versatility|feat|cantrip|primal path"
    r"|bard college|divine domain|druid circle|\w+ archetype|\w+ tradition|sacred oath|sorcerous origins?"
    r"|otherworldly patron"
)
_DAMAGE = re.compile(r"(\d+(?:d\d+)?)([+-]\d+)? (\w+)( plus .+)?")
_MOST_POTIONS = UNLIMITED - 1
_RENAMED_SPELLS = {"bigbys-hand": "arcane hand", "mordenkainens-sword": "arcane sword"}


def converted(character: Character, place: str) -> Imported:
    sheet = _identity(character)
    career = _career(sheet, character)
    sheet["features"] = _features(character, career)
    sheet["proficient"] = [
        each for each in dict.fromkeys(character.proficient) if each not in career.classes[0].table.saves
    ]
    sheet["expertise"] = list(dict.fromkeys(character.expertise))
    sheet["bonuses"] = {name: character.bonuses[name] for name in get_args(Bonus) if character.bonuses[name]}
    sheet |= _weapons(character, sheet)
    career = _career(sheet, character)
    sheet |= _spells(character, career) | _defences(character) | _beyond_the_tables(character, career)
    sheet["speed"] = _speed(character, career)
    sheet["traits"] = [{"name": name, "uses": min(n, _MOST_POTIONS)} for name, n in character.potions.items()]
    written = {"name": character.name.strip(), "hp": character.hp, "ac": character.ac, "hero": True} | {
        field: value for field, value in sheet.items() if value
    }
    return Imported(written, place, tuple(_warnings(character, career)), "character")


def _identity(character: Character) -> dict[str, Any]:
    levels = {each.name.lower(): each.level for each in character.classes}
    first = character.classes[0]
    return {
        **({"classes": levels} if len(levels) > 1 else {"class": first.name.lower(), "level": first.level}),
        "subclass": [each.subclass for each in character.classes if each.subclass],
        "species": _species(character),
        "edition": character.edition,
        "origin": character.origin,
        "abilities": character.abilities,
        "armor": character.armor,
    }


def _career(sheet: dict[str, Any], character: Character) -> Career:
    own = {field: value for field, value in sheet.items() if field in Hero.__struct_encode_fields__ and value}
    return Career(convert(own, Hero), character.edition)


def _species(character: Character) -> str:
    """Neither program puts a dragonborn's colour in the name, but it shows in what they resist."""
    name = character.species.lower()
    if name != "dragonborn":
        return name
    kinds = tables.species(character.edition)[name].lineages
    return " ".join([*[kind for kind in character.defences["resist"] if kind in kinds][:1], name])


def _features(character: Character, career: Career) -> list[str]:
    """Those that neither the class nor the species gives."""
    given = {name.partition(" (")[0] for name in career.features}
    found = []
    for written in character.features:
        name = feature_name(re.sub(r"^\d+: ", "", written))
        stem = feature_name(re.split(r" \(| - |[:,] ", name)[0] or name)
        if stem in ("luck", "lucky") and "halfling luck" in given:
            continue
        is_an_option = any(name in options for options in OPTIONS.values()) and name not in career.features
        if is_an_option or not (
            stem in given or stem in CHOICES or stem in PEACEFUL or _HEADING.fullmatch(stem)
        ):
            found.append(name)
    return list(dict.fromkeys(found))


def _weapons(character: Character, sheet: dict[str, Any]) -> dict[str, Any]:
    weapons: list[str] = []
    actions: list[dict[str, Any]] = []
    masteries = [item.base for item in map(gear.weapon_named, character.masteries) if item]
    # A bare `attack` takes the first, and darts are nobody's main weapon.
    carried = sorted(character.weapons, key=lambda each: slug(each.base) == "dart")
    for weapon in {slug(each.name): each for each in carried}.values():
        if not (named := _from_the_table(weapon)):
            actions.append(_action(weapon, character))
            continue
        career = _career(sheet | {"weapons": [*weapons, named], "masteries": masteries}, character)
        usual = arming.weapon_actions(career)[len(weapons)]
        if (own := _altered(usual, weapon, character)) == usual:
            weapons.append(named)
        else:
            actions.append(own | {"name": weapon.name.lower()})
    return {"weapons": list(dict.fromkeys(weapons)), "actions": actions, "masteries": masteries}


def _from_the_table(weapon: Weapon) -> str | None:
    item = gear.weapon_named(weapon.base)
    if not item or not 0 <= weapon.enchantment <= 9:
        return None
    qualities = [each for each in weapon.qualities if each != "magical" or not weapon.enchantment]
    words = [
        *["untrained"] * (not weapon.trained),
        *qualities,
        *[f"+{weapon.enchantment}"] * bool(weapon.enchantment),
    ]
    described = " plus ".join([" ".join([*words, item.base]), *weapon.extra_damage])
    if weapon.trained and not weapon.extra_damage and gear.weapon_named(weapon.name):
        return described
    named = f"{re.sub('[()]', '', weapon.name).lower()} ({described})"
    return named if gear.weapon_named(named) else None


def _altered(usual: dict[str, Any], weapon: Weapon, character: Character) -> dict[str, Any]:
    """A weapon of the table with its owner's own figures. It keeps its properties, mastery and style."""
    item = gear.weapon_named(weapon.base)
    assert item
    row = tables.weapons(character.edition)[item.base]
    ability = weapon.ability or usual["ability"]
    change = character.modifier(ability) - character.modifier(usual["ability"])
    own = usual | {"ability": ability, "to_hit": usual["to_hit"] + change + weapon.to_hit}
    for field in ("damage", "versatile"):
        if field in usual and (found := _DAMAGE.fullmatch(usual[field])):
            dice, plus, kind, rest = found.groups("")
            if item.base != arming.UNARMED:
                dice = weapon.dice if field == "damage" and weapon.dice != row.dice else dice
                kind = weapon.kind or kind
            amount = f"{dice}{int(plus or 0) + change + weapon.damage:+}".removesuffix("+0")
            own[field] = f"{amount} {kind}{rest}"
    return own


def _action(weapon: Weapon, character: Character) -> dict[str, Any]:
    usual: list[Ability] = ["str", "dex"] if weapon.finesse else ["dex" if weapon.ranged else "str"]
    ability = weapon.ability or max(usual, key=character.modifier)
    bonus, reach = character.modifier(ability) + weapon.enchantment, "ranged" if weapon.ranged else "melee"
    to_hit = (
        bonus + character.proficiency * weapon.trained + weapon.to_hit + character.bonuses[f"{reach}_attack"]
    )
    to_hit += 2 * (weapon.ranged and "archery" in map(feature_name, character.features))
    damage = f"{weapon.dice}{bonus + weapon.damage + character.bonuses[f'{reach}_damage']:+}".removesuffix(
        "+0"
    )
    flags = [*weapon.qualities, *["ranged"] * weapon.ranged, *["finesse"] * weapon.finesse]
    return {
        "name": weapon.name.lower(),
        "to_hit": to_hit,
        "damage": " plus ".join([f"{damage} {weapon.kind}".strip(), *weapon.extra_damage]),
        "ability": ability,
    } | dict.fromkeys(flags, True)


def _spells(character: Character, career: Career) -> dict[str, Any]:
    known = set(packs.keys("spells", character.edition))

    def ours(name: str) -> str:
        """The SRD drops the wizards' names from spells such as "Tasha's Hideous Laughter"."""
        plain = re.sub(r"^\w+['’]s ", "", name)
        is_shortened = slug(name) not in known and slug(plain) in known
        return _RENAMED_SPELLS.get(slug(name), plain if is_shortened else name).lower()

    given, usual = {*career.spells, *career.features}, _casting_ability(character, career)
    return {
        "cast_with": {ours(name): own for name, own in character.cast_with.items() if own != usual},
        "spells": [name for name in dict.fromkeys(map(ours, character.spells)) if name not in given],
        "innate": {
            ours(name): uses for name, uses in character.innate.items() if ours(name) not in career.features
        },
    }


def _casting_ability(character: Character, career: Career) -> Ability | None:
    of_the_file = *(each.ability for each in character.classes), character.spellcasting
    return next(filter(None, (*building.casting_abilities(career), *of_the_file)), None)


def _defences(character: Character) -> dict[str, list[str]]:
    found = {}
    for field, kinds in character.defences.items():
        allowed = (*DEFENCES, *CONDITIONS) if field == "immune" else DEFENCES
        found[field] = [kind for kind in dict.fromkeys(kinds) if kind in allowed]
        for kind in kinds:
            if kind not in allowed and kind not in ("disease", "diseased"):
                character.leave_out(NOT_PLAYED, f"{field}: {kind.replace('-', ' ')}")
    return found


def _beyond_the_tables(character: Character, career: Career) -> dict[str, Any]:
    """Figures are written out only where the file's differ from those that would be worked out."""
    build, fields = building.build(career), dict[str, Any]()
    casters = [(each.caster, each.level) for each in character.classes if each.caster]
    if (own := slots.spell_slots(casters, character.edition)) != build.slots:
        fields |= {"slots": list(own), "pact_slots": list(slots.pact_slots(casters))}
    if any(
        own.hit_die != each.table.hit_die
        for own, each in zip(character.classes, career.classes, strict=False)
    ):
        fields["hit_dice"] = "+".join(f"{each.level}d{each.hit_die}" for each in character.classes)
    if not building.casting_abilities(career) and (character.spells or character.innate):
        fields["spellcasting"] = _casting_ability(character, career)
        if not fields["spellcasting"]:
            character.leave_out(NOT_READ, "the ability that it casts spells with")
    fields["saves"] = {
        ability: build.saves.get(ability, character.modifier(ability)) + bonus
        for ability in ABILITIES
        if (bonus := character.bonuses[f"{ability} saves"])
    }
    return fields


def _speed(character: Character, career: Career) -> str:
    """Nothing, if it is the one that would be worked out."""
    usual = walk = building.build(career).speed
    if (own := character.speeds.get("walk")) is not None:
        walk = own if character.speed_is_whole else own + usual - building.species_speed(career)
    others = [f"{gait} {feet} ft." for gait in GAITS[1:] if (feet := character.speeds.get(gait))]
    return ", ".join([f"{walk} ft.", *others]) if others or walk != usual else ""


def _warnings(character: Character, career: Career) -> Iterator[str]:
    for reason, names in character.left_out.items():
        yield f"{reason}: {_all_of(names)}."
    unchosen = [name for name in career.features if name in OPTIONS]
    if unchosen:
        yield f"No built-in choice was found for {_all_of(unchosen)}. Add any to `features`."
    if character.level == 1 and (book := suggesting.hit_points(career)).value != character.hp:
        yield f"The file gives {character.hp} HP, and the book {book.value} ({book.working})."


def _all_of(names: Iterable[str]) -> str:
    return listed(dict.fromkeys(name[:100] for name in names), "and", most=40)
