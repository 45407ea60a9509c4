"""What a fifth-edition fight file holds."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, cached_property
from typing import Annotated

from msgspec.structs import replace

from roundlog.core.kit import Fields, between, described, slug
from roundlog.core.rulesets.srd5.actions import DEFENCES, Ability, Action, Wording, unknown_among
from roundlog.core.rulesets.srd5.damage import Defences
from roundlog.core.rulesets.srd5.spells import SPELLS

CONDITIONS = (
    "blinded", "charmed", "deafened", "exhaustion", "frightened", "grappled", "incapacitated", "invisible",
    "paralyzed", "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious",
)  # fmt: skip

HIT_DICE, LEGENDARY_ACTIONS, LEGENDARY_RESISTANCE = "hit dice", "legendary actions", "legendary resistances"

Count = Annotated[int, between(0, 100)]
_HIT_DICE = re.compile(r"([1-9]\d?)d([1-9]\d?)")


@cache
def slots_of(level: int) -> str:
    return f"level {level} slots"


class Trait(Fields, frozen=True, omit_defaults=True):
    name: Annotated[str, described("Evasion, Magic Resistance and Pack Tactics are played.", "Keen Smell")]
    text: Annotated[Wording, described("Its wording, for the GM.")] = ""


class Sheet(Fields, frozen=True, dict=True, omit_defaults=True, eq=False):  # so that it can be a cache's key
    ac: Annotated[int, between(0, 100), described("Armour Class.", 14)]
    hero: Annotated[bool, described("Makes death saves. Anyone else dies at 0 HP.")] = False
    level: Annotated[int, between(1, 30), described("For cantrips and hit dice.")] = 1
    hit_dice: Annotated[str | None, described('As in "5d10". The default is a d8 for each level.')] = None
    about: Annotated[Wording, described("Size, type, speed, senses and the like, for the GM.")] = ""
    cr: Annotated[str | None, described('Its challenge rating, as in "1/4".')] = None
    abilities: Annotated[
        dict[Ability, Annotated[int, between(1, 30)]], described("Scores, each 10 by default.")
    ] = {}
    saves: Annotated[dict[Ability, int], described("Bonuses, each the ability's modifier by default.")] = {}
    initiative: Annotated[int | None, described("The bonus; the Dexterity modifier by default.")] = None
    resist: Annotated[tuple[str, ...], described('Kinds of damage, as in "nonmagical slashing".')] = ()
    vulnerable: Annotated[tuple[str, ...], described("Kinds of damage that are doubled.")] = ()
    immune: Annotated[tuple[str, ...], described("Kinds of damage, and conditions.")] = ()
    attacks: Annotated[int, between(1, 20), described("The attacks in one Attack action.")] = 1
    critical: Annotated[int, between(2, 20), described("The least face that makes a hit critical.")] = 20
    multiattack: Annotated[tuple[str, ...], described("The actions that make up one, by name.")] = ()
    actions: Annotated[
        tuple[Action, ...],
        described(
            "Attacks, features and spells of its own.",
            [{"name": "longsword", "to_hit": 5, "damage": "1d8+3 slashing"}],
        ),
    ] = ()
    traits: Annotated[tuple[Trait, ...], described("Shown to the GM on its turn.")] = ()
    legendary: Annotated[Count, described("Legendary actions in a round.")] = 0
    legendary_resistance: Annotated[Count, described("Failed saves in a day that it may pass.")] = 0
    regeneration: Annotated[Count, described("HP regained at the start of its turn.")] = 0
    regeneration_stopped_by: Annotated[
        tuple[str, ...], described("The kinds of damage that stop that for a turn.")
    ] = ()
    slots: Annotated[tuple[Count, ...], described("Spell slots by level, from the first.")] = ()
    pact_magic: Annotated[bool, described("A short rest restores the slots.")] = False
    spells: Annotated[tuple[str, ...], described("Built-in spells, by name.")] = ()
    innate: Annotated[
        dict[str, Count], described("Built-in spells that need no slot, and uses a day; 0 is at will.")
    ] = {}
    spell_attack: Annotated[int, described("The bonus on spell attacks.")] = 0
    spell_dc: Annotated[int, between(1, 100), described("What saves against its spells must reach.")] = 10
    spell_bonus: Annotated[int, described("Added where a spell adds the caster's modifier.")] = 0

    def faults(self) -> Iterable[tuple[str, str]]:
        yield from unknown_among("resist", self.resist, DEFENCES)
        yield from unknown_among("vulnerable", self.vulnerable, DEFENCES)
        yield from unknown_among("immune", self.immune, DEFENCES + CONDITIONS)
        yield from unknown_among("regeneration_stopped_by", self.regeneration_stopped_by, DEFENCES)
        if self.hit_dice and not _HIT_DICE.fullmatch(self.hit_dice):
            yield "hit_dice", 'it must be plain dice, such as "5d10".'
        if len(self.slots) > 9:
            yield "slots", "there are only nine levels of spell."
        if self.multiattack and self.attacks > 1:
            yield "attacks", "there is a `multiattack` too. Keep one of them."
        names = [action.key for action in self.actions]
        for place, name in enumerate(names):
            if not name or name in names[:place]:
                yield "actions", f'"{self.actions[place].name}" will not do. Give each a name of its own.'
        prices: dict[str, object] = {}
        for action in filter(lambda action: action.is_limited, self.actions):
            price = action.uses, action.per, action.recharge
            if prices.setdefault(action.supply, price) != price:
                yield (
                    "actions",
                    f'give all of the pool "{action.supply}" the same `uses`, `per` and `recharge`.',
                )
        plain = [action.key for action in self.actions if not action.does and action.cost != "hit"]
        made = [("actions", action.does) for action in self.actions if action.does]
        for field, name in [("multiattack", name) for name in self.multiattack] + made:
            if slug(name) not in plain:
                yield field, f'"{name}" is not one of its actions: {", ".join(plain) or "it has none"}.'
        for field, spells in (("spells", self.spells), ("innate", self.innate)):
            for name in spells:
                if slug(name) not in SPELLS and slug(name) not in names:
                    near = get_close_matches(slug(name), SPELLS, 1, 0.8)
                    guess = f'Did you mean "{SPELLS[near[0]].name}"? If not, write' if near else "Write"
                    yield field, f'"{name}" is not built in. {guess} it under `actions`, with a `level`.'

    def modifier(self, ability: Ability) -> int:
        return self.abilities.get(ability, 10) // 2 - 5

    def save_bonus(self, ability: Ability) -> int:
        return self.saves.get(ability, self.modifier(ability))

    @property
    def initiative_bonus(self) -> int:
        return self.modifier("dex") if self.initiative is None else self.initiative

    @property
    def hit_die_pool(self) -> tuple[int, int]:
        """How many hit dice, and their sides."""
        written = _HIT_DICE.fullmatch(self.hit_dice or "")
        return (int(written[1]), int(written[2])) if written else (self.level, 8)

    @cached_property
    def defences(self) -> Defences:
        return Defences(self.immune, self.resist, self.vulnerable)

    @cached_property
    def trait_names(self) -> frozenset[str]:
        return frozenset([slug(trait.name) for trait in self.traits])

    @cached_property
    def routine(self) -> tuple[str, ...]:
        """What one Attack action is made of, where "" is any attack."""
        return tuple(map(slug, self.multiattack)) or ("",) * self.attacks

    @cached_property
    def at_will(self) -> frozenset[str]:
        return frozenset([slug(name) for name, uses in self.innate.items() if not uses])

    @cached_property
    def additions(self) -> list[Action]:
        """What can be added to a hit."""
        return [action for action in self.actions if action.cost == "hit"]

    @cached_property
    def recharges(self) -> dict[str, int]:
        """What each supply that recharges needs on a d6."""
        return {each.supply: each.recharge for each in self.repertoire.values() if each.recharge}

    @cached_property
    def supplies(self) -> dict[str, int]:
        """How many it has, when fresh, of everything that runs out."""
        full = {slots_of(level): count for level, count in enumerate(self.slots, 1)}
        full |= {each.supply: each.uses or 1 for each in self.repertoire.values() if each.is_limited}
        full |= {LEGENDARY_ACTIONS: self.legendary, LEGENDARY_RESISTANCE: self.legendary_resistance}
        full[HIT_DICE] = self.hit_die_pool[0] if self.hero else 0
        return {supply: count for supply, count in full.items() if count}

    @cached_property
    def repertoire(self) -> dict[str, Action]:
        """Every action and spell, by the slug of its name."""
        own = {action.key: action for action in self.actions}
        for key, action in own.items():
            if action.does:
                price = {field: getattr(action, field) for field in ("name", "cost", "points", "uses", "per")}
                own[key] = replace(
                    own[slug(action.does)], recharge=action.recharge, pool=action.pool, **price
                )
        for key in map(slug, [*self.spells, *self.innate]):
            own[key] = own.get(key) or SPELLS[key]
        for name, uses in self.innate.items():
            own[slug(name)] = replace(own[slug(name)], uses=uses or None)
        return own


class HouseRules(Fields, frozen=True):
    area_targets: Annotated[
        int, between(1, 100), described("How many foes the tactics catch in an area.")
    ] = 3


class Setup(Fields, frozen=True):
    surprised: Annotated[tuple[str, ...], described("The fighters or sides who lose their first turn.")] = ()
