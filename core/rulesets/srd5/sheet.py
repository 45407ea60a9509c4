"""What a fifth-edition fight file holds."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Annotated, cast

from roundlog.core.kit import Fields, between, described, slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.heroes.hero import Hero, Skill, Usual
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.language.actions import NESTED, Line, Positive, Wording
from roundlog.core.rulesets.srd5.language.amounts import harms
from roundlog.core.rulesets.srd5.language.checks import unknown_among
from roundlog.core.rulesets.srd5.language.tests import fault_in
from roundlog.core.rulesets.srd5.language.words import (
    CONDITIONS,
    DEFENCES,
    SIZES,
    SKILLS,
    TYPES,
    Ability,
    Edition,
)

LEFT = "Left to the GM: "  # in an action's text, before the sentences that are not played
Count = Annotated[int, between(0, 100)]
Names = tuple[str, ...]

ANY_ATTACK = ("any", "melee", "ranged")  # what a multiattack may say in place of a name
_HIT_DICE = re.compile(r"([1-9]\d?)d([1-9]\d?)")


@lru_cache(maxsize=1024)
def kinds_in(written: str) -> frozenset[str]:
    """The words of a type or a species. A half-elf is no elf, however it is written, and a drow is one."""
    words = re.findall(r"(?:half-)?[^-]+", re.sub(r"([^-]+)-half$", r"half-\1", slug(written)))
    return frozenset(words + ["elf"] * ("drow" in words))


class Trait(Fields, frozen=True, omit_defaults=True):
    name: Annotated[str, described("One that is built in is played, by its name.", "Keen Smell")]
    text: Annotated[Wording, described("Its wording, for the GM.")] = ""
    left: Annotated[Wording, described("The sentences of that which are not played.")] = ""
    built_in: Annotated[
        str | None, described('The built-in trait that plays it, if not that of its name; or "none".')
    ] = None
    damage: Annotated[Line, described("In place of the built-in trait's.")] = ""
    dc: Annotated[Positive | None, described("In place of the built-in trait's.")] = None
    uses: Annotated[Positive | None, described("In place of the built-in trait's.")] = None
    edition: Annotated[Edition | None, described("Whose version of it is played, if not the fight's.")] = None

    def faults(self) -> Iterable[tuple[str, str]]:
        if self.damage and not harms(self.damage):
            yield "damage", 'write it as "1d10 fire".'


class Sheet(Hero, frozen=True, dict=True, kw_only=True, eq=False):  # by identity, to be a cache's key
    ac: Annotated[int, between(0, 100), described("Armour Class.", 14)]
    hero: Annotated[bool, described("Makes death saves. Anyone else dies at 0 HP.")] = False
    hit_dice: Annotated[str | None, described('As in "5d10". The default is a d8 for each level.')] = None
    type: Annotated[str | None, described('As in "undead" or "humanoid (elf)". A hero is a humanoid.')] = None
    speed: Annotated[int | Line | None, described("In feet, or in words. It is only shown.")] = None
    about: Annotated[Wording, described("Senses, languages and the like, for the GM.")] = ""
    cr: Annotated[str | None, described('Its challenge rating, as in "1/4".')] = None
    proficiency: Annotated[Count | None, described("The bonus; by its level or rating by default.")] = None
    feature_levels: Annotated[
        dict[str, Count], described("The level that scales a feature, where that is not `level`.")
    ] = {}
    saves: Annotated[dict[Ability, int], described("Bonuses, each the ability's modifier by default.")] = {}
    skills: Annotated[dict[Skill, int], described("Bonuses, each its ability's modifier by default.")] = {}
    initiative: Annotated[int | None, described("The bonus; the Dexterity modifier by default.")] = None
    resist: Annotated[Names, described('Kinds of damage, as in "nonmagical slashing".')] = ()
    vulnerable: Annotated[Names, described("Kinds of damage that are doubled.")] = ()
    immune: Annotated[Names, described("Kinds of damage, and conditions.")] = ()
    attacks: Annotated[int, between(1, 20), described("The attacks in one Attack action.")] = Usual.ONE
    critical: Annotated[int, between(2, 20), described("The least face for a weapon's critical hit.")] = (
        Usual.TWENTY
    )
    multiattack: Annotated[
        Names, described('The actions that make up one. Each is a name, "claw or tail", "melee" or "any".')
    ] = ()
    multiattacks: Annotated[tuple[Names, ...], described("Other routines that it may choose instead.")] = ()
    actions: Annotated[
        tuple[Action, ...],
        described(
            "Attacks, features and spells of its own.",
            [{"name": "longsword", "to_hit": 5, "damage": "1d8+3 slashing"}],
        ),
    ] = ()
    traits: Annotated[tuple[Trait, ...], described("Played if built in, and otherwise shown to the GM.")] = ()
    legendary: Annotated[Count, described("Legendary actions in a round.")] = 0
    legendary_resistance: Annotated[Count, described("Failed saves in a day that it may pass.")] = 0
    regeneration: Annotated[Count, described("HP regained at the start of its turn.")] = 0
    regeneration_stopped_by: Annotated[
        Names, described("The kinds of damage that stop that for a turn.")
    ] = ()
    regeneration_if: Annotated[Line, described("A test that must hold for it to regenerate.")] = ""
    regeneration_revives: Annotated[bool, described("At 0 HP it dies only if it fails to regenerate.")] = (
        False
    )
    slots: Annotated[tuple[Count, ...], described("Spell slots by level, from the first.")] = ()
    pact_magic: Annotated[bool, described("A short rest restores the slots.")] = False
    pact_slots: Annotated[tuple[Count, ...], described("How many of each a short rest restores.")] = ()
    spells: Annotated[Names, described("By name. One that is not built in is cast by what it does.")] = ()
    innate: Annotated[
        dict[str, Count], described("Spells that need no slot, and uses a day; 0 is at will.")
    ] = {}
    innate_levels: Annotated[
        dict[str, Annotated[int, between(1, 9)]], described("The level that an innate spell is cast at.")
    ] = {}
    no_components: Annotated[
        Names, described("The spells and actions that it casts with none, so that nobody can counter them.")
    ] = ()
    spell_attack: Annotated[int, described("The bonus on spell attacks.")] = Usual.ZERO
    spell_dc: Annotated[int, between(1, 100), described("What saves against its spells must reach.")] = (
        Usual.TEN
    )
    spell_bonus: Annotated[int, described("Added where a spell adds the caster's modifier.")] = Usual.ZERO
    forms: Annotated[
        tuple[Annotated["Form", NESTED], ...], described("Whole sheets of what it can summon or turn into.")
    ] = ()

    def faults(self) -> Iterable[tuple[str, str]]:
        yield from super().faults()
        yield from unknown_among("resist", self.resist, DEFENCES)
        yield from unknown_among("vulnerable", self.vulnerable, DEFENCES)
        yield from unknown_among("immune", self.immune, DEFENCES + CONDITIONS)
        yield from unknown_among("regeneration_stopped_by", self.regeneration_stopped_by, DEFENCES)
        yield from unknown_among("size", [self.size.lower()] if self.size else [], SIZES)
        if fault := fault_in(self.regeneration_if):
            yield "regeneration_if", fault
        if self.type and self.type_words.isdisjoint(TYPES):
            yield from unknown_among("type", [self.type], TYPES)
        if self.hit_dice and not all(_HIT_DICE.fullmatch(each.strip()) for each in self.hit_dice.split("+")):
            yield "hit_dice", 'it must be plain dice, such as "5d10" or "3d10+2d6".'
        if len(self.slots) > 9:
            yield "slots", "there are only nine levels of spell."
        if self.multiattack and self.attacks > 1:
            yield "attacks", "there is a `multiattack` too. Keep one of them."
        yield from self._faults_in_actions()

    def _faults_in_actions(self) -> Iterator[tuple[str, str]]:
        names = [action.key for action in self.actions]
        for place, name in enumerate(names):
            if not name or name in names[:place]:
                yield "actions", f'"{self.actions[place].name}" will not do. Give each a name of its own.'
        prices: dict[str, object] = {}
        for action in filter(lambda action: action.uses or action.recharge, self.actions):
            price = action.uses, action.per, action.recharge
            if prices.setdefault(action.supply, price) != price:
                yield (
                    "actions",
                    f'give all of the pool "{action.supply}" the same `uses`, `per` and `recharge`.',
                )
        has_features = self.features or self.class_levels or self.traits  # one of which may hold the pool
        for action in self.actions:
            if action.pool and action.pool not in prices and not has_features:
                yield "actions", f'nothing fills the pool "{action.pool}". Give it `uses` or `recharge`.'
        plain = [action.key for action in self.actions if not action.does and action.cost != "hit"]
        known = {*plain, *map(slug, (*self.weapons, *self.spells, *self.innate))}
        made = [("actions", action.does) for action in self.actions if action.does]
        for slot in [slot for routine in (self.multiattack, *self.multiattacks) for slot in routine]:
            if slug(slot) not in (*names, *ANY_ATTACK):
                made += [("multiattack", name) for name in slot.split(" or ") if slug(name) not in names]
        for field, name in made:
            if slug(name) not in known and not packs.action("spells", slug(name), self.edition or 2014):
                yield field, f'"{name}" is not one of its actions: {", ".join(plain) or "it has none"}.'

    def save_bonus(self, ability: Ability) -> int:
        return self.saves.get(ability, self.modifier(ability))

    def check_bonus(self, check: str) -> int:
        """For a skill, an ability, or "spell": the ability that it casts with."""
        if check == "spell":
            return self.spell_bonus
        ability = cast(Ability, SKILLS.get(check, check))
        return self.skills.get(cast(Skill, check), self.modifier(ability))

    @property
    def pact(self) -> dict[int, int]:
        """How many slots of each level a short rest restores."""
        counts = self.slots if self.pact_magic else self.pact_slots
        return {level: count for level, count in enumerate(counts, 1) if count}

    @property
    def scaled_features(self) -> dict[str, int]:
        """Each feature, with the level that scales it."""
        return dict.fromkeys(self.features, self.level) | self.feature_levels

    @property
    def initiative_bonus(self) -> int:
        return self.modifier("dex") if self.initiative is None else self.initiative

    @cached_property
    def rating(self) -> float:
        """Its challenge rating, or else its level."""
        written = re.match(r"\d+(/[1-9]\d*)?", self.cr or "")
        return float(Fraction(written[0])) if written else self.level

    @property
    def proficiency_bonus(self) -> int:
        return self.proficiency or (max(int(self.rating), 1) + 7) // 4

    @cached_property
    def hit_die_sizes(self) -> tuple[int, ...]:
        """The sides of each of its hit dice, the largest first."""
        pools = _HIT_DICE.findall(self.hit_dice or f"{self.level}d8")
        return tuple(sorted([int(sides) for count, sides in pools for _ in range(int(count))], reverse=True))

    @cached_property
    def type_words(self) -> frozenset[str]:
        """Its type and any tags, such as `humanoid` and `elf`. Empty if nothing says what it is."""
        found = kinds_in(self.type or self.about.partition(";")[0].partition(".")[0])
        found |= {word.removesuffix("s") for word in found}  # a swarm of beasts
        if self.hero and not self.type:
            return kinds_in(self.species or "") | {"humanoid"}
        return found if self.type or not found.isdisjoint(TYPES) else frozenset()

    @cached_property
    def size_rank(self) -> int:
        written = (self.size or self.about.partition(" ")[0]).lower()
        return SIZES.index(written if written in SIZES else "medium")


class Form(Sheet, frozen=True, kw_only=True):
    """A creature that can be summoned, or whose shape can be taken."""

    name: Annotated[str, described("What it is called.")]
    hp: Annotated[int, between(1), described("Its full HP.")]


class Entry(Action, frozen=True, kw_only=True):
    """A GM's own spell or feature, which is named by its table."""

    name: Annotated[str, described("The table's name by default.")] = ""


class HouseRules(Fields, frozen=True):
    edition: Annotated[Edition, described("The rules of that year.")] = 2014
    area_targets: Annotated[
        int, between(1, 100), described("How many foes the tactics catch in an area.")
    ] = 3


class Setup(Fields, frozen=True, omit_defaults=True):
    surprised: Annotated[Names, described("The fighters or sides who are caught unawares.")] = ()
    spells: Annotated[
        dict[str, Annotated[Entry, NESTED]], described("Your own spells, each written as an action.")
    ] = {}
    features: Annotated[
        dict[str, Annotated[Entry, NESTED]], described("Your own features and traits, in the same way.")
    ] = {}

    def faults(self) -> Iterable[tuple[str, str]]:
        for name, spell in self.spells.items():
            if spell.level is None:
                yield "spells", f'"{name}" needs its `level`; 0 is a cantrip.'
