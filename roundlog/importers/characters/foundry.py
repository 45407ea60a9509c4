"""A character exported from Foundry's dnd5e system.

The file holds no AC, full HP or attack bonuses. They follow from its items, here as they do in Foundry.
"""

import re
from collections.abc import Iterator
from typing import Any

from roundlog.core.language.names import slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.heroes import gear
from roundlog.core.rulesets.srd5.heroes.names import feature_name, needs_no_entry
from roundlog.core.rulesets.srd5.heroes.tables import Caster
from roundlog.core.rulesets.srd5.language.words import ABILITIES, Ability
from roundlog.importers.characters import character as ch
from roundlog.importers.characters.character import Character, Class, Weapon, typed
from roundlog.importers.characters.foundry_figures import Figures, at, enchant
from roundlog.importers.characters.foundry_format import Activity, Actor, Dice, Item

_SKILLS = {
    "acr": "acrobatics", "ani": "animal handling", "arc": "arcana", "ath": "athletics", "dec": "deception",
    "his": "history", "ins": "insight", "itm": "intimidation", "inv": "investigation", "med": "medicine",
    "nat": "nature", "prc": "perception", "prf": "performance", "per": "persuasion", "rel": "religion",
    "slt": "sleight of hand", "ste": "stealth", "sur": "survival",
}  # fmt: skip
_BONUSES = {
    "saves": "bonuses.abilities.save", "initiative": "attributes.init.bonus",
    "spell_attack": "bonuses.rsak.attack", "spell_dc": "bonuses.spell.dc",
    "melee_attack": "bonuses.mwak.attack", "melee_damage": "bonuses.mwak.damage",
    "ranged_attack": "bonuses.rwak.attack", "ranged_damage": "bonuses.rwak.damage",
    **{f"{ability} saves": f"abilities.{ability}.bonuses.save" for ability in ABILITIES},
}  # fmt: skip
_DEFENCES = {"dr": "resist", "di": "immune", "dv": "vulnerable", "ci": "immune"}
_WALK = "system.attributes.movement.walk"
_METRES_IN_A_FOOT = 0.3  # as the game rounds it
_QUALITIES = {"mgc": "magical", "sil": "silvered", "ada": "adamantine"}
_CASTERS: dict[str, Caster] = {
    "full": "full",
    "half": "half",
    "artificer": "half",
    "third": "third",
    "pact": "pact",
}
_ABILITIES: dict[str, Ability] = {ability: ability for ability in ABILITIES}
_UNARMORED: dict[str, tuple[int, Ability | None]] = {
    "mage": (13, None), "draconic": (13, None),
    "unarmoredMonk": (10, "wis"), "unarmoredBarb": (10, "con"), "unarmoredBard": (10, "cha"),
}  # fmt: skip
_KNOW_THEIR_SPELLS = (
    "bard",
    "ranger",
    "sorcerer",
    "warlock",
    "fighter",
    "rogue",
)  # and need not prepare them

# A feature that we play by its name gives its own bonuses, so of its effects only these are applied.
_TYPED_ON_A_SHEET = re.compile(r"system\.(attributes\.(ac|hp)\.|traits\.weaponProf|abilities\.\w+\.value)")
_UNDERSTOOD = re.compile(
    rf"{_TYPED_ON_A_SHEET.pattern}|system\.(traits\.(d[riv]|ci|armorProf)\.value|skills\.\w+\.value"
    rf"|abilities\.\w+\.proficient|bonuses\.msak\.attack|{'|'.join(_BONUSES.values())})$"
)


def is_actor(document: Any) -> bool:
    return isinstance(document, dict) and "items" in document and bool(at(document, "system.abilities"))


def character_of(document: Any) -> Character:
    actor = typed(document, Actor)
    if actor.type != "character":
        raise ValueError(f"it is an actor of the type {actor.type}, and only characters can be read")
    return _Reader(actor).read()


class _Reader:
    def __init__(self, actor: Actor) -> None:
        self.actor, self.figures = actor, Figures(actor.system)
        first = at(actor.system, "details.originalClass")
        self.classes = sorted(self._items("class"), key=lambda item: item.id != first)
        if not self.classes:
            raise ValueError("the character has no class yet")
        id = actor.id or str(at(actor.stats, "exportSource.uuid") or "").rpartition(".")[2]
        self.me = Character(
            name=actor.name,
            origin=f"foundry:{id}" if id else None,
            edition=2024 if at(self.classes[0].system.source, "rules") == "2024" else 2014,
            classes=list(map(self._class, self.classes)),
            abilities={},
            species=next((item.name for item in self._items("race")), ""),
            features=[item.name for item in self._items("feat")],
        )

    def read(self) -> Character:
        me, figures = self.me, self.figures
        self._apply_effects()
        self._abilities()
        me.hp, me.ac = self._hit_points(), self._armor_class()
        self._speeds()
        held_first = sorted(self._items("weapon"), key=lambda item: not item.system.equipped)
        me.weapons = [weapon for item in held_first if (weapon := self._weapon(item))]
        me.masteries = figures.words("traits.weaponProf.mastery.value")
        me.bonuses.update({name: figures.number(key) for name, key in _BONUSES.items()})
        for key, field in _DEFENCES.items():
            bypassed = key != "ci" and "mgc" in figures.words(f"traits.{key}.bypasses")
            for kind in figures.words(f"traits.{key}.value"):
                is_physical = kind in ("bludgeoning", "piercing", "slashing")
                me.defences[field].append(f"nonmagical {kind}" if bypassed and is_physical else kind)
        me.spellcasting = _ABILITIES.get(figures.text("attributes.spellcasting"))
        for spell in self._items("spell"):
            self._spell(spell)
        for level in range(1, 10):
            if figures.is_set(f"spells.spell{level}.override"):
                me.leave_out(ch.NOT_READ, f"its own number of level {level} slots")
        for what in figures.unread:
            me.leave_out(ch.NOT_READ, what)
        return me

    def _items(self, type: str) -> Iterator[Item]:
        return (item for item in self.actor.items if item.type == type)

    def _class(self, item: Item) -> Class:
        system = item.system
        own = (each for each in self._items("subclass") if each.system.class_identifier == system.identifier)
        subclass = next(own, None)
        casting = system.spellcasting
        if subclass and subclass.system.spellcasting.progression in _CASTERS:
            casting = subclass.system.spellcasting
        die = str(system.hd.get("denomination") or system.hit_dice or "d8").removeprefix("d")
        if not (die.isdecimal() and len(die) <= 2 and 1 <= system.levels <= 20):
            raise ValueError(f"the class {item.name[:100]} needs a hit die, and a level from 1 to 20")
        caster, ability = _CASTERS.get(casting.progression), _ABILITIES.get(casting.ability)
        return Class(item.name, system.levels, int(die), subclass.name if subclass else "", caster, ability)

    def _apply_effects(self) -> None:
        me = self.me
        for effect in self.actor.effects:
            if not effect.disabled:
                me.leave_out("These passing effects are left out", effect.name)
        spells = {
            item.name for item in self._items("spell")
        }  # Shillelagh and its like are cast anew in a fight
        for item in self.actor.items:
            is_a_potion = item.type == "consumable" and me.carry(item.name, item.system.quantity)
            if item.type != "spell" and not is_a_potion:
                enchant(item, spells, self.figures.unread)
                self._apply_effects_of(item)

    def _apply_effects_of(self, item: Item) -> None:
        name = feature_name(re.split(r" \(|: ", item.name)[0] if "Style" not in item.name else item.name)
        is_ours = item.type == "feat" and (
            needs_no_entry(name) or packs.written("features", slug(name), 2024)
        )
        lasting = [
            each
            for each in item.effects
            if each.transfer and not each.disabled and each.type != "enchantment"
        ]
        changes = [change for effect in lasting for change in effect.all_changes] if item.is_in_use else []
        readable = _TYPED_ON_A_SHEET if is_ours else _UNDERSTOOD
        read = [
            each
            for each in changes
            if readable.match(each.key) and each.how in ("add", "upgrade", "override")
        ]
        for change in read:
            self.figures.apply(change)
        system = item.system
        is_magic = "mgc" in system.properties and item.type in ("equipment", "weapon", "consumable")
        has_a_bonus = system.magical_bonus or system.armor.magical_bonus
        if item.type != "feat" and (len(read) < len(changes) or (is_magic and not (read or has_a_bonus))):
            self.me.leave_out(ch.NOT_PLAYED, item.name)

    def _abilities(self) -> None:
        me, figures = self.me, self.figures
        figures.references |= {
            "prof": me.proficiency,
            "attributes.prof": me.proficiency,
            "details.level": me.level,
        }
        figures.references |= {
            f"classes.{each.system.identifier}.levels": each.system.levels for each in self.classes
        }
        for ability in ABILITIES:
            me.abilities[ability] = figures.number(f"abilities.{ability}.value")
            if not 1 <= me.abilities[ability] <= 30:
                raise ValueError(f"its {ABILITIES[ability]} must be a number from 1 to 30")
            figures.references[f"abilities.{ability}.mod"] = me.modifier(ability)
            if figures.number(f"abilities.{ability}.proficient"):
                me.proficient.append(ability)
        for key, skill in _SKILLS.items():
            if times := figures.number(f"skills.{key}.value"):
                (me.expertise if times > 1 else me.proficient).append(skill)
            if figures.text(f"skills.{key}.bonuses.check").strip("+0 "):
                me.leave_out(ch.NOT_READ, f"its own bonus to {skill.title()}")

    def _speeds(self) -> None:
        """The actor's own take the place of its species'. Effects add to either."""
        me, own = self.me, at(self.actor.system, "attributes.movement")
        of_its_species = next((item.system.movement for item in self._items("race")), {})
        for gait in ch.GAITS:
            movement = own if at(own, gait) not in (None, "") else of_its_species
            if (written := movement.get(gait, "")) == "":
                continue
            units = at(own, "units") or of_its_species.get("units") or "ft"
            if (speed := _in_feet(written, units)) is None:
                me.leave_out(ch.NOT_READ, f"its {gait} speed")
            else:
                me.speeds[gait] = speed
        if str(at(own, "bonus") or "").strip("+0 "):
            me.leave_out(ch.NOT_READ, "its own bonus to speed")
        lasting = [each for item in self._items("feat") for each in item.effects if not each.disabled]
        keys = [change.key for each in lasting if each.transfer for change in each.all_changes]
        me.speed_is_whole = at(own, "walk") not in (None, "") and _WALK not in keys

    def _hit_points(self) -> int:
        me, figures = self.me, self.figures
        if figures.is_set("attributes.hp.max"):
            return figures.number("attributes.hp.max")
        total = figures.number("attributes.hp.bonuses.level") * me.level
        for item, each in zip(self.classes, me.classes, strict=True):
            steps = item.system.advancement
            steps = list(steps.values()) if isinstance(steps, dict) else steps
            taken = next((step.value for step in steps if step.type == "HitPoints"), None)
            for level in range(1, each.level + 1):
                rolled = at(taken, str(level))
                if rolled is None:
                    me.leave_out(ch.NOT_READ, f"the HP of {each.name} {level}, taken as the usual")
                    rolled = "max" if level == 1 and each is me.classes[0] else "avg"
                die = {"max": each.hit_die, "avg": each.hit_die // 2 + 1}.get(str(rolled))
                total += max((die or figures.evaluate(rolled)) + me.modifier("con"), 1)
        return total + figures.number("attributes.hp.bonuses.overall")

    def _armor_class(self) -> int:
        me, figures = self.me, self.figures
        worn = {item.system.type.value: item for item in self._items("equipment") if item.system.equipped}
        suit = next((worn[weight] for weight in ("heavy", "medium", "light") if weight in worn), None)
        shield, dex = worn.get("shield"), me.modifier("dex")
        armor = self._wear(suit) if suit else 10
        if suit and (suit.system.type.value == "heavy" or suit.system.armor.dex is not None):
            dex = 0 if suit.system.type.value == "heavy" else min(dex, suit.system.armor.dex or 0)
        added = (self._wear(shield) if shield else 0) + figures.number("attributes.ac.bonus")
        match figures.text("attributes.ac.calc"):
            case "flat":
                return figures.number("attributes.ac.flat", 10)
            case "natural":
                return figures.number("attributes.ac.flat", 10) + added
            case "custom":
                figures.references |= {"attributes.ac.armor": armor, "attributes.ac.dex": dex}
                return (figures.evaluate(figures.text("attributes.ac.formula")) or armor + dex) + added
            case way if way in _UNARMORED:
                base, second = _UNARMORED[way]
                return base + me.modifier("dex") + (me.modifier(second) if second else 0) + added
        return armor + dex + added

    def _wear(self, item: Item) -> int:
        """Put it on the sheet, and give its AC."""
        armor = item.system.armor
        bonus = self.figures.evaluate(armor.magical_bonus) if item.is_attuned_if_it_must_be else 0
        if known := gear.armor_named(item.system.type.base_item) or gear.armor_named(item.name):
            self.me.armor.append(gear.armor_as_written(item.name, known.base, bonus))
        return armor.value + bonus

    def _weapon(self, item: Item) -> Weapon | None:
        system, figures = item.system, self.figures
        if slug(system.identifier or item.name) == "unarmed-strike":
            return Weapon(name=item.name, base="unarmed strike", dice="1", kind="bludgeoning")
        attack = next((each for each in system.activities.values() if each.type == "attack"), Activity())
        base = system.damage.base
        dice = _dice(base, bonus=False)
        if not dice or attack.attack.flat:
            self.me.leave_out(ch.NOT_PLAYED, item.name)
            return None
        category, trained = system.type.value, figures.words("traits.weaponProf.value")
        is_trained = category == "natural" or category[:3] in trained or system.type.base_item in trained
        extra = [typed(part, Dice) for part in attack.damage.parts]
        if not all(map(_dice, extra)):
            figures.unread.append(f"the extra damage of {item.name}")
        weapon = Weapon(
            name=item.name,
            base=system.type.base_item or item.name,
            dice=dice,
            kind=next(iter(base.types), ""),
            ranged=category.endswith("R"),
            finesse="fin" in system.properties,
            trained=is_trained if system.proficient is None else bool(system.proficient),
            enchantment=figures.evaluate(system.magical_bonus) if item.is_attuned_if_it_must_be else 0,
            qualities=[name for code, name in _QUALITIES.items() if code in system.properties],
            extra_damage=[" ".join([_dice(part), *part.types[:1]]) for part in extra if _dice(part)],
            to_hit=figures.evaluate(attack.attack.bonus),
            damage=figures.evaluate(base.bonus),
        )
        chosen = figures.text("attributes.spellcasting") if attack.attack.ability == "spellcasting" else None
        if (ability := _ABILITIES.get(chosen or attack.attack.ability)) != (
            "dex" if weapon.ranged else "str"
        ):
            weapon.ability = ability
        return weapon

    def _spell(self, item: Item) -> None:
        me, system = self.me, item.system
        method = system.method or system.preparation.mode
        if at(item.flags, "dnd5e.cachedFor"):
            if sum(each.name == item.name for each in self._items("spell")) == 1:
                me.leave_out(ch.FROM_ITEMS, item.name)
            return
        of_its_class = (each.ability for each in me.classes if slug(each.name) == system.source_class)
        if ability := _ABILITIES.get(system.ability) or next(of_its_class, None):
            me.spellcasting, me.cast_with[item.name] = me.spellcasting or ability, ability
        free = self.figures.evaluate(system.uses.get("max", ""))
        if system.level and (free or method in ("atwill", "innate")):
            me.innate[item.name] = free
            if method in ("atwill", "innate"):
                return
        casters = [system.source_class] if system.source_class else [each.name.lower() for each in me.classes]
        is_known = me.edition == 2014 and any(name in _KNOW_THEIR_SPELLS for name in casters)
        is_ready = system.prepared or system.preparation.prepared or method in ("always", "pact")
        if is_known or is_ready or not system.level:
            me.spells.append(item.name)
        else:
            me.leave_out(ch.NOT_PREPARED, item.name)


def _in_feet(written: object, units: object) -> int | None:
    """None for a formula, or for units such as miles."""
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,3})?", text := str(written).strip()) or units not in (
        "ft",
        "m",
    ):
        return None
    return round(float(text) / (_METRES_IN_A_FOOT if units == "m" else 1))


def _dice(damage: Dice, *, bonus: bool = True) -> str:
    """Plain notation, or nothing where there are no dice or they are a formula."""
    if damage.custom.enabled:
        written = damage.custom.formula.replace(" ", "")
    else:
        written = f"{damage.number or 1}d{damage.denomination}" if damage.denomination else ""
        written = "+".join(filter(None, [written, str(damage.bonus) if bonus else ""])).replace("+-", "-")
    return written if re.fullmatch(r"[1-9]\d?(d[1-9]\d?)?([+-]\d{1,2})?", written) else ""
