"""All that a sheet can do, with every name on it looked up."""

from bisect import bisect
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.book import Book
from roundlog.core.rulesets.srd5.heroes.playing import played
from roundlog.core.rulesets.srd5.language import Action, Effect, Part, amounts
from roundlog.core.rulesets.srd5.language.shorthand import parts_of, words_of, zone_of
from roundlog.core.rulesets.srd5.language.words import ABILITIES, LATELY, Ability, Edition
from roundlog.core.rulesets.srd5.sheet import Sheet, Trait

HIT_DICE, LEGENDARY_ACTIONS, LEGENDARY_RESISTANCE = "hit dice", "legendary actions", "legendary resistances"
IN_PLACE_OF_AN_ATTACK = ("grapple", "shove")
_CANTRIP_TIERS = (5, 11, 17)

Routine = tuple[frozenset[str], ...]  # for each attack of a multiattack, the actions that it can be


@cache
def slots_of(level: int) -> str:
    return f"level {level} slots"


class Power(NamedTuple):
    """An action, with the figures that its owner has for it. `slot` is the level of an innate spell."""

    action: Action
    figures: dict[str, int]


class Repertoire:
    def __init__(self, sheet: Sheet, book: Book) -> None:
        self.sheet, self._book = sheet, book
        self.unknown_spells: list[str] = []
        self.also_from_slots: set[str] = set()
        found = {power.action.key: power for power in (*self._features(), *self._spells(), *self._own())}
        for name, ability in sheet.cast_with.items():
            if power := found.get(slug(name)):
                found[slug(name)] = Power(power.action, power.figures | self._casting_with(ability))
        order = [action.key for action in sheet.actions]
        self.everything = {key: found[key] for key in (*order, *found)}
        powers = self.everything.values()
        self.passives = [(effect, power) for power in powers for effect in _always(power.action)]
        self.auras = [(aura, each) for each in powers if each.action.aura and (aura := zone_of(each.action))]
        self.powers = {key: power for key, power in self.everything.items() if _is_usable(power.action)}
        granted = [Power(each, power.figures) for effect, power in self.passives for each in effect.actions]
        limited = [power for power in (*powers, *granted) if power.action.uses or power.action.recharge]
        self.limits = {power.action.supply: power.action for power in limited}
        self.recharges = {supply: each.recharge for supply, each in self.limits.items() if each.recharge}
        self.supplies = self._supplies(limited)
        self.routines = self._routines()
        quick = [each for each, _ in (*powers, *granted) if each.if_ or "light" in each.properties]
        quick += [each for each, _ in powers if any("self attacked" in part.if_ for part in each.do)]
        self.minds_attacks = bool(quick)  # whether anything may turn on its having taken the Attack action
        deeds = [each for action, _ in powers if action.effect for each in action.effect.actions]
        deeds += [action for action, _ in powers]
        self.follows_through = any(map(is_a_follow_through, deeds))
        self.minds_the_past = any(word in each.if_ for each in deeds for word in LATELY)
        self.is_legendary = any(action.cost in ("legendary", "lair") for action, _ in powers)
        self.needs_reminding = self.is_legendary or bool(self.auras)  # of what it can do in others' turns
        self.cantrip_tier = bisect(_CANTRIP_TIERS, sheet.level if sheet.level > 1 else sheet.rating)
        self._fits: dict[tuple[str, ...], frozenset[str]] = {}

    @cached_property
    def unplayed(self) -> list[str]:
        traits = [trait.name for trait in self.sheet.traits if self._book.is_left_to_the_gm(trait)]
        return [*self.unknown_spells, *self._book.unknown_features(self.sheet), *traits]

    def figure(self, name: str) -> int:
        """One of the figures that an amount can name, where the sheet alone settles it."""
        sheet = self.sheet
        match name:
            case "level":
                return sheet.level
            case "prof":
                return sheet.proficiency_bonus
            case "cr":
                return int(sheet.rating)
            case "mod":
                return sheet.spell_bonus
            case "dc":
                return sheet.spell_dc
            case "attack":
                return sheet.spell_attack
        return sheet.modifier(name) if name in ABILITIES else 0

    def ability_for(self, action: Action) -> Ability:
        """Where a weapon does not say: Dexterity at range, and else Strength unless Dexterity is better.

        Damage that adds just the Strength modifier, as a giant's rock does, settles it for Strength.
        """
        if action.ability:
            return action.ability
        strength, dexterity = self.sheet.modifier("str"), self.sheet.modifier("dex")
        if not action.ranged and dexterity <= strength:
            return "str"
        adds_strength = any(each.dice.endswith(f"{strength:+}") for each in amounts.harms(action.damage)[:1])
        return "str" if adds_strength and strength != dexterity and not action.magical else "dex"

    def may_follow(self, made: tuple[str, ...]) -> frozenset[str]:
        """The actions with which an Attack action can go on, after these."""
        if made not in self._fits:
            rests = [rest for routine in self.routines for rest in _rests(routine, made)]
            self._fits[made] = frozenset([key for rest in rests for slot in rest for key in slot])
        return self._fits[made]

    def still_to_make(self, made: tuple[str, ...]) -> Routine:
        """The rest of the first routine that fits."""
        return next((rest for routine in self.routines for rest in _rests(routine, made)), ())

    def restored_by(self, *periods: str) -> list[str]:
        return [supply for supply, action in self.limits.items() if action.per in periods]

    def _casting_with(self, ability: Ability) -> dict[str, int]:
        change = self.sheet.modifier(ability) - self.sheet.spell_bonus
        return {name: self.figure(name) + change for name in ("mod", "dc", "attack")}

    def _spell(self, name: str) -> Action | None:
        """A sheet of 2024 keeps the spells that the older rules lack."""
        return self._book.spell(name) or packs.action("spells", slug(name), self.sheet.edition or 2014)

    def _own(self) -> Iterator[Power]:
        own = {action.key: action for action in self.sheet.actions}
        for action in own.values():
            if not action.does:
                yield _power(action)
                continue
            made = own.get(slug(action.does), action)
            made = (self._spell(action.does) or action) if made.does else made
            price = ("name", "cost", "points", "uses", "per", "recharge", "pool")
            given = {field: getattr(action, field) for field in price}
            given |= {
                field: value
                for field in ("if_", "text", "when", "forms", "rounds", "effect")
                if (value := getattr(action, field))
            }
            given |= {"does": made.name, "targets": made.targets if action.targets else 0}
            given["only"] = ", ".join(filter(None, [made.only, action.only]))
            if (
                made.level
                and made.key in map(slug, self.sheet.spells)
                and not (action.level or action.is_limited)
            ):
                yield _power(replace(made, **given))  # it is cast from a slot, as it would be on its turn
            else:
                yield _power(replace(made, **given), slot=action.level or made.level)

    def _spells(self) -> Iterator[Power]:
        sheet = self.sheet
        own = [action.key for action in sheet.actions]
        for name in (*sheet.spells, *sheet.innate):
            if not (spell := self._spell(name)):
                self.unknown_spells += [name] if slug(name) not in own else []
            elif name in sheet.innate:
                level = sheet.innate_levels.get(name, spell.level)
                if spell.key in map(slug, sheet.spells):
                    self.also_from_slots.add(spell.key)
                if _is_a_signature(spell, sheet):
                    spell = replace(spell, per="short")
                yield _power(replace(spell, uses=sheet.innate[name] or None), slot=level)
            else:
                yield _power(spell)

    def _features(self) -> Iterator[Power]:
        sheet = self.sheet
        masteries = dict.fromkeys([each.mastery for each in sheet.actions if each.mastery], sheet.level)
        named = masteries | sheet.scaled_features
        found = [(self._book.feature(name, sheet.edition), level) for name, level in named.items()]
        features = [(feature, level) for feature, level in found if feature]
        filled = {
            each.supply for each in (*sheet.actions, *[feature for feature, _ in features]) if each.uses
        }
        for feature, level in features:
            if (
                feature.pool and feature.pool not in filled
            ):  # such as ki, for one who lists only what spends it
                pool = self._book.feature(feature.pool, sheet.edition)
                yield from [Power(pool, {"level": level})] if pool else ()
            yield Power(feature, _power(feature).figures | {"level": level})
        resistance = [Trait("legendary resistance", uses=sheet.legendary_resistance)]
        for trait in (*sheet.traits, *resistance[: sheet.legendary_resistance]):
            if entry := self._book.playing(trait):
                given = {"uses": trait.uses, "dc": entry.save and trait.dc}
                entry = _dealing(entry, trait.damage) if trait.damage else entry
                entry = replace(entry, **{field: value for field, value in given.items() if value})
                yield Power(entry, {"dc": trait.dc} if trait.dc else {})
        if sheet.regeneration:
            yield Power(_regeneration(sheet), {})

    def _supplies(self, limited: list[Power]) -> dict[str, int]:
        """How many it has, when fresh, of everything that runs out."""
        sheet = self.sheet
        full = {slots_of(level): count for level, count in enumerate(sheet.slots, 1)}
        for action, figures in limited:
            named = {name: self.figure(name) for name in amounts.names_in(str(action.uses))} | figures
            count = amounts.number(action.uses or 1, named.__getitem__)
            full[action.supply] = max(count, full.get(action.supply, 0))
        full |= {LEGENDARY_ACTIONS: sheet.legendary, HIT_DICE: len(sheet.hit_die_sizes) if sheet.hero else 0}
        return {supply: count for supply, count in full.items() if count > 0}

    def _routines(self) -> tuple[Routine, ...]:
        sheet = self.sheet
        written = [routine for routine in (sheet.multiattack, *sheet.multiattacks) if routine]
        others = [key for key, (action, _) in self.everything.items() if action.as_attack]
        others += [each.key for effect, _ in self.passives for each in effect.actions if each.as_attack]
        plain = (frozenset({"any", *IN_PLACE_OF_AN_ATTACK, *others, *self._slot("any")}),) * sheet.attacks
        return tuple([tuple(map(self._slot, routine)) for routine in written]) or (plain,)

    def _slot(self, written: str) -> frozenset[str]:
        if slug(written) in self.everything:
            return frozenset({slug(written)})
        names = set(map(slug, written.split(" or ")))
        for key, (action, _) in self.powers.items():
            ways = {"any", *words_of(action), *(["ranged"] if "thrown" in action.properties else [])}
            if action.is_weapon and names & ways & {"any", "melee", "ranged"}:
                names.add(key)
        return frozenset(names)


repertoire_of = lru_cache(maxsize=1024)(Repertoire)


@lru_cache(maxsize=1024)
def whole_sheet(written: Sheet, edition: Edition) -> Sheet:
    return played(written, edition)


def is_a_follow_through(action: Action) -> bool:
    """Whether it carries the last attack on to another creature, as a cleave does."""
    return bool(action.do) and action.do[0].use == "same weapon" and action.cost == "free"


def _power(action: Action, slot: int | None = None) -> Power:
    figures = {} if action.level is None else {"spell_level": action.level}
    return Power(action, figures if slot is None else figures | {"slot": slot})


def _dealing(trait: Action, damage: str) -> Action:
    """A sheet's own damage for a trait stands wherever that deals any, in its aura too."""
    parts = tuple([replace(part, damage=damage) if part.damage else part for part in trait.do])
    aura = trait.aura
    if aura and any(each.damage for each in aura.actions):
        burning = tuple([replace(each, damage=damage) if each.damage else each for each in aura.actions])
        return replace(trait, damage=trait.damage and damage, aura=replace(aura, actions=burning))
    if any(part.damage for part in parts):
        return replace(trait, do=parts)
    return replace(trait, damage=damage)


def _is_a_signature(innate: Action, sheet: Sheet) -> bool:
    """A wizard of level 20 casts two spells of level 3 with no slot, and regains them on any rest."""
    return innate.level == 3 and sheet.class_levels.get("wizard") == 20


def _always(action: Action) -> list[Effect]:
    helpful = [action.aura] if action.aura and action.aura.helps else []
    return [action.passive, *helpful] if action.passive else helpful


def _is_usable(action: Action) -> bool:
    """One that only gives a lasting effect, or only holds a pool for others, is never chosen."""
    holds_a_pool = action.uses and action.pool == action.name
    return bool(parts_of(action) or action.zone) or not (action.passive or action.aura or holds_a_pool)


def _rests(routine: Routine, made: tuple[str, ...]) -> Iterator[Routine]:
    """What may be left of a routine, for each way in which some actions fit it."""
    if not made:
        yield routine
    for slot in sorted(dict.fromkeys(routine), key=len) if made else ():
        if made[0] in slot:
            place = routine.index(slot)
            yield from _rests(routine[:place] + routine[place + 1 :], made[1:])


def _regeneration(sheet: Sheet) -> Action:
    """The sheet's three fields for it, as the triggers that they stand for."""
    stopped, kinds = "not regenerating", [kind.split()[-1] for kind in sheet.regeneration_stopped_by]
    can = "self hurt" if sheet.regeneration_revives else "self hurt, self up"
    each_turn = [
        Part(heal=sheet.regeneration, if_=f"{can}, self not has {stopped}, {sheet.regeneration_if}"),
        Part(become="dead", if_="self hp = 0, self not hero"),
        Part(ends=(stopped,)),
    ]
    triggers = [Action(name="regeneration", when="turn start", do=tuple(each_turn))]
    if kinds:
        stop = Effect(name=stopped)
        test = f"{' or '.join(kinds)}, self not has {stopped}"
        triggers.append(Action(name=stopped, when="damaged", if_=test, targets=0, effect=stop))
    if sheet.regeneration_revives:
        triggers.append(Action(name="lying still", when="would drop", targets=0, do=(Part(become="stable"),)))
    return Action(name="regeneration", passive=Effect(actions=tuple(triggers)))
