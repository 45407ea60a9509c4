"""A character's JSON from D&D Beyond, bare or in the service's `data` wrapper.

The file holds base scores and lists of modifiers, from which AC, full HP and the rest are added up here.
"""

from collections.abc import Iterator
from typing import Any

from roundlog.core.language.names import slug
from roundlog.core.rulesets.srd5.heroes import gear
from roundlog.core.rulesets.srd5.heroes.tables import Caster
from roundlog.core.rulesets.srd5.language.words import ABILITIES, KINDS, SKILLS, Ability
from roundlog.importers.characters import character as ch
from roundlog.importers.characters.beyond_format import ClassTaken, Item, Modifier, Sheet, Stat
from roundlog.importers.characters.character import Character, Class, Weapon, typed

_BY_ID: dict[int, Ability] = dict(enumerate(ABILITIES, 1))
_CASTERS: dict[int, Caster] = {1: "full", 2: "half", 3: "third"}
_BOOKS_OF_2024 = (145, 148)
_LIGHT, _MEDIUM, _HEAVY, _SHIELD = 1, 2, 3, 4
_RANGED, _MARTIAL = 2, 2
_AC_OVERRIDE, _AC_BONUSES, _ITEM_NAME, _ITEM_NOTES = 1, (2, 3), 8, 9  # kinds of customised value
_DEFENCES = {"resistance": "resist", "immunity": "immune", "vulnerability": "vulnerable"}
_BONUSES = {
    "saving-throws": "saves", "initiative": "initiative", "spell-attacks": "spell_attack",
    "spell-save-dc": "spell_dc",
    **{f"{name.lower()}-saving-throws": f"{ability} saves" for ability, name in ABILITIES.items()},
}  # fmt: skip
_SCORES = [f"{name.lower()}-score" for name in ABILITIES.values()]
_ADDED_UP = {*_BONUSES, *_SCORES, "magic", "armor-class", "armored-armor-class", "unarmored-armor-class"}


def is_character(document: Any) -> bool:
    inside = _unwrapped(document)
    return isinstance(inside, dict) and "baseHitPoints" in inside and "classes" in inside


def is_a_refusal(document: Any) -> bool:
    """What the service gives in place of a character who is private."""
    return isinstance(document, dict) and document.get("success") is False and "data" in document


def character_of(document: Any) -> Character:
    sheet = typed(_unwrapped(document), Sheet)
    if not sheet.classes:
        raise ValueError("the character has no class yet")
    return _Reader(sheet).read()


def _unwrapped(document: Any) -> Any:
    return (
        document.get("data") or document.get("character") or document if isinstance(document, dict) else None
    )


class _Reader:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.classes = sorted(sheet.classes, key=lambda each: not each.is_starting_class)
        self.gear = [item for item in sheet.inventory if item.equipped]
        self.from_items = [each for item in self.gear for each in item.modifiers if not each.restriction]
        self.modifiers = [*self._own_modifiers(), *self.from_items]
        self.me = Character(
            name=sheet.name,
            origin=f"dndbeyond:{sheet.id}" if sheet.id else None,
            edition=2024 if _is_of_2024(self.classes[0]) else 2014,
            classes=list(map(_class, self.classes)),
            abilities={},
            species=sheet.race.full_name,
        )

    def read(self) -> Character:
        me = self.me
        me.abilities = {ability: self._score(id, ability) for id, ability in _BY_ID.items()}
        me.hp, me.ac = self._hit_points(), self._armor_class()
        me.features = list(filter(None, self._features()))
        me.speeds = {gait: feet for gait, feet in self.sheet.race.weight_speeds.normal.items() if feet > 0}
        self._training()
        held_first = sorted(self.sheet.inventory, key=lambda item: not item.equipped)
        me.weapons = [self._weapon(item) for item in held_first if _is_a_weapon(item)]
        self._spells()
        self._note_the_rest()
        return me

    def _own_modifiers(self) -> Iterator[Modifier]:
        """A second class gives only some of its proficiencies, and a feature nothing before its level."""
        features = [(each, feature.definition) for each in self.classes for feature in each.class_features]
        later = {feature.id for each, feature in features if each is not self.classes[0]}
        unreached = {feature.id for each, feature in features if feature.required_level > each.level}
        for group in ("race", "class", "background", "feat"):
            for each in self.sheet.modifiers.get(group, ()):
                is_withheld = each.component_id in later and not each.available_to_multiclass
                if not (
                    each.restriction or (group == "class" and (is_withheld or each.component_id in unreached))
                ):
                    yield each

    def _all(self, type: str, *subtypes: str) -> list[Modifier]:
        return [
            each
            for each in self.modifiers
            if each.type == type and (not subtypes or each.sub_type in subtypes)
        ]

    def _amount(self, modifier: Modifier) -> int:
        ability = _BY_ID.get(modifier.stat_id)
        return modifier.value + (self.me.modifier(ability) if ability else 0)

    def _score(self, id: int, ability: Ability) -> int:
        def stat(stats: list[Stat]) -> int:
            return next((each.value or 0 for each in stats if each.id == id), 0)

        sheet, name = self.sheet, _SCORES[id - 1]
        raised = [each.value for each in self._all("bonus", "ability-score-maximum") if each.stat_id == id]
        base, most = stat(sheet.stats) or 10, 20 + sum(raised)
        score = max(min(base + sum(each.value for each in self._all("bonus", name)), most), base)
        least = [each.value for each in self._all("set", name)]
        return stat(sheet.override_stats) or max([score + stat(sheet.bonus_stats), *least])

    def _hit_points(self) -> int:
        sheet, me = self.sheet, self.me
        levels = {
            feature.definition.id: each.level for each in self.classes for feature in each.class_features
        }
        of_a_class = {id(each) for each in sheet.modifiers.get("class", ())}
        hardiness = sum(
            each.value * (levels.get(each.component_id, me.level) if id(each) in of_a_class else me.level)
            for each in self._all("bonus", "hit-points-per-level")
        )
        added = sheet.bonus_hit_points + me.modifier("con") * me.level + hardiness
        return sheet.override_hit_points or sheet.base_hit_points + added

    def _armor_class(self) -> int:
        me, dex = self.me, self.me.modifier("dex")
        worn = {item.definition.armor_type_id: item for item in self.gear if item.definition.armor_class}
        weight = next((weight for weight in (_HEAVY, _MEDIUM, _LIGHT) if weight in worn), None)
        if weight:
            most = max([2, *(each.value for each in self._all("set", "ac-max-dex-armored-modifier"))])
            ac = self._wear(worn[weight]) + {_LIGHT: dex, _MEDIUM: min(dex, most), _HEAVY: 0}[weight]
        else:
            ways = self._all("set", "unarmored-armor-class")
            ways = [
                each for each in ways if not (_SHIELD in worn and _BY_ID.get(each.stat_id) == "wis")
            ]  # a monk's
            ac = 10 + dex + max([0, *map(self._amount, ways)])
            if self._all("ignore") or self._all("set", "minimum-base-armor"):
                me.leave_out(ch.NOT_READ, "its natural armour")
        bonuses = self._all(
            "bonus", "armor-class", "armored-armor-class" if weight else "unarmored-armor-class"
        )
        ac += sum(map(self._amount, bonuses)) + (self._wear(worn[_SHIELD]) if _SHIELD in worn else 0)
        return self._customised(_AC_OVERRIDE) or ac + self._customised(*_AC_BONUSES)

    def _wear(self, item: Item) -> int:
        """Put it on the sheet, and give its AC."""
        definition = item.definition
        if known := gear.armor_named(definition.base_armor_name or definition.name):
            bonus = sum(each.value for each in item.modifiers if each.sub_type == "armor-class")
            self.me.armor.append(gear.armor_as_written(definition.name, known.base, bonus))
        return definition.armor_class

    def _customised(self, *kinds: int) -> int:
        values = [each.value for each in self.sheet.character_values if each.type_id in kinds]
        return sum(value for value in values if isinstance(value, int))

    def _features(self) -> Iterator[str]:
        sheet = self.sheet
        for each in self.classes:
            reached = [feature.definition for feature in each.class_features]
            yield from (feature.name for feature in reached if feature.required_level <= each.level)
        chosen = [option for group in sheet.options.values() for option in group]
        yield from (each.definition.name for each in (*sheet.race.racial_traits, *sheet.feats, *chosen))

    def _training(self) -> None:
        me = self.me
        trained = {f"{name.lower()}-saving-throws": ability for ability, name in ABILITIES.items()}
        named = {slug(skill): skill for skill in SKILLS} | trained
        for type, into in (("proficiency", me.proficient), ("expertise", me.expertise)):
            into += [named[each.sub_type] for each in self._all(type) if each.sub_type in named]
        for each in self.from_items:  # a feature's bonuses come with its name, and must not count twice
            if each.type == "bonus" and each.sub_type in _BONUSES:
                me.bonuses[_BONUSES[each.sub_type]] += self._amount(each)
        for type, field in _DEFENCES.items():
            me.defences[field] += [each.sub_type for each in self._all(type)]
        me.masteries = [each.sub_type.partition("-")[2] for each in self._all("weapon-mastery")]

    def _weapon(self, item: Item) -> Weapon:
        definition, always = item.definition, [each for each in item.modifiers if not each.restriction]
        category = "martial-weapons" if definition.category_id == _MARTIAL else "simple-weapons"
        return Weapon(
            name=definition.name,
            base=definition.type,
            dice=definition.damage.dice_string.replace(" ", "") or str(definition.fixed_damage),
            kind=definition.damage_type.lower(),
            ranged=definition.attack_type == _RANGED,
            finesse=any(each.name == "Finesse" for each in definition.properties),
            trained=bool(self._all("proficiency", category, slug(definition.type))),
            enchantment=sum(each.value for each in always if each.sub_type == "magic"),
            qualities=[
                *["magical"] * definition.magic,
                *[word for word in ("silvered", "adamantine") if word in definition.name.lower()],
            ],
            extra_damage=[
                f"{each.dice.dice_string.replace(' ', '') or each.value} {each.sub_type}"
                for each in always
                if each.type == "damage" and each.sub_type in KINDS
            ],
        )

    def _spells(self) -> None:
        me, preparing = self.me, {each.id for each in self.classes if each.definition.spell_prepare_type}
        abilities = {taken.id: each.ability for taken, each in zip(self.classes, me.classes, strict=True)}
        for group in self.sheet.class_spells:
            for spell in group.spells:
                is_ready = spell.prepared or spell.always_prepared or not spell.definition.level
                if is_ready or group.character_class_id not in preparing:
                    me.spells.append(spell.definition.name)
                    if ability := abilities.get(group.character_class_id):
                        me.cast_with[spell.definition.name] = ability
                else:
                    me.leave_out(ch.NOT_PREPARED, spell.definition.name)
        for source, spells in self.sheet.spells.items():
            for spell in spells:
                if source == "item":
                    me.leave_out(ch.FROM_ITEMS, spell.definition.name)
                    continue
                if ability := _BY_ID.get(spell.spell_casting_ability_id):
                    me.spellcasting, me.cast_with[spell.definition.name] = me.spellcasting or ability, ability
                if spell.uses_spell_slot or not spell.definition.level:
                    me.spells.append(spell.definition.name)
                else:
                    me.innate[spell.definition.name] = spell.limited_use.max_uses

    def _note_the_rest(self) -> None:
        me = self.me
        for item in self.sheet.inventory:
            if me.carry(item.definition.name, item.quantity) or not item.equipped:
                continue
            if item.definition.magic and not (
                item.modifiers and all(_is_read(each, item) for each in item.modifiers)
            ):
                me.leave_out(ch.NOT_PLAYED, item.definition.name)
        for item in self.sheet.inventory:
            if item.definition.filter_type == "Weapon" and not _is_a_weapon(item):
                me.leave_out(ch.NOT_PLAYED, item.definition.name)
        for action in self.sheet.custom_actions:
            me.leave_out(ch.NOT_PLAYED, action.name)
        if self.sheet.custom_speeds:
            me.leave_out(ch.NOT_READ, "its customised speed")
        harmless = (_AC_OVERRIDE, *_AC_BONUSES, _ITEM_NAME, _ITEM_NOTES)
        if any(each.type_id not in harmless for each in self.sheet.character_values):
            me.leave_out(ch.NOT_READ, "the values that were customised on D&D Beyond, other than AC")


def _class(taken: ClassTaken) -> Class:
    own, subclass = taken.definition, taken.subclass_definition
    if not 1 <= taken.level <= 20:
        raise ValueError(f"the class {own.name[:100]} needs a level from 1 to 20")
    casts = own.can_cast_spells or subclass.can_cast_spells
    caster = "pact" if own.name == "Warlock" else _CASTERS.get(own.spell_rules.multi_class_spell_slot_divisor)
    ability = _BY_ID.get(own.spell_casting_ability_id or subclass.spell_casting_ability_id)
    return Class(own.name, taken.level, own.hit_dice, subclass.name, caster if casts else None, ability)


def _is_of_2024(taken: ClassTaken) -> bool:
    """By its book, or by the table of core traits that only those rules have."""
    by_book = any(each.source_id in _BOOKS_OF_2024 for each in taken.definition.sources)
    return by_book or any(each.definition.name.startswith("Core ") for each in taken.class_features)


def _is_a_weapon(item: Item) -> bool:
    definition = item.definition
    return bool(definition.attack_type and (definition.damage.dice_string or definition.fixed_damage))


def _is_read(modifier: Modifier, item: Item) -> bool:
    if modifier.restriction:
        return False
    if modifier.type == "damage":
        return _is_a_weapon(item) and modifier.sub_type in KINDS
    return modifier.type in (*_DEFENCES, "proficiency") or (
        modifier.type in ("bonus", "set") and modifier.sub_type in _ADDED_UP
    )
