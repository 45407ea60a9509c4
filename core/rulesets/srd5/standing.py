"""All that bears on a creature just now, from its sheet and its effects, merged once for many rolls."""

import re
from collections.abc import Iterator
from copy import copy
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from roundlog.core.kit import ActiveEffect, average, slug
from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.language import Action, Change, Effect, Part
from roundlog.core.rulesets.srd5.language.checks import read_change
from roundlog.core.rulesets.srd5.language.shorthand import words_of
from roundlog.core.rulesets.srd5.language.words import Changed, When
from roundlog.core.rulesets.srd5.repertoire import Repertoire
from roundlog.core.rulesets.srd5.sheet import Form
from roundlog.core.rulesets.srd5.use import Use, Words
from roundlog.core.rulesets.srd5.wielding import wielded

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.creature import Creature

CONCENTRATING = "concentrating"
SHUT_OUT = "shut out"  # a word for a zone that a ward is keeping from its bearer
THIS = Part(ends=("this",))
_NOTHING = Effect()
_ADDED_TO = (
    "names", "conditions", "cannot", "can", "resist", "vulnerable", "immune", "changes", "triggers", "uses",
)  # fmt: skip
_MOST_KEPT = 32
_PLAIN = re.compile(r"\+?\d+(d\d+)?")


class Shape(Struct, frozen=True):
    """A form that has been taken, and the HP to go back to. `max_hp` is without what any effect adds."""

    form: Form
    hp: int
    max_hp: int


class Terms(Struct, frozen=True, omit_defaults=True):
    """What is stored with an effect. It names no fighter, so that it can go on to the next fight."""

    effect: Effect = _NOTHING
    figures: dict[str, int] = {}  # its source's, as they were
    words: Words = ()  # "spell" and "magical", if it is
    choice: str = ""
    count: int = 0
    max_hp: int = 0  # what it has added to full HP
    lingers: bool = False  # it goes on even with nothing hanging on it
    zone: Effect | None = None  # the one that it keeps up
    shape: Shape | None = None


_NO_TERMS = Terms()


def terms_of(effect: "ActiveEffect[Creature]") -> Terms:
    return effect.data(Terms) or _NO_TERMS


class Bearing(NamedTuple):
    """One change, read, with the effect that makes it. `use` has that effect's figures."""

    word: str
    amount: str
    test: str
    name: str
    use: Use
    once: bool = False

    @property
    def size(self) -> float:
        """Of a bonus or a penalty."""
        return abs(average(self.use.dice(self.amount).removeprefix("+")))

    @property
    def is_a_plain_bonus(self) -> bool:
        """Whether an effect adds a number or dice that are written out, with no figure or kind of damage."""
        return bool(self.use.effect and not self.word and _PLAIN.fullmatch(self.amount))


class Standing:
    """Made afresh whenever a creature's sheet, effects or status change."""

    def __init__(self, me: "Creature", repertoire: Repertoire) -> None:
        sheet = repertoire.sheet
        self.me, self.repertoire = me, repertoire
        # For `has`. Knowing a spell is not being under it.
        own = [
            key
            for key, (action, _) in repertoire.everything.items()
            if action.level is None or action.cost == "hit"
        ]
        self.names = {*own, *map(slug, sheet.scaled_features)}
        self.conditions: set[str] = set()
        self.cannot: set[str] = set()
        self.can: set[str] = set()
        self.resist, self.vulnerable, self.immune = (
            set(sheet.resist),
            set(sheet.vulnerable),
            set(sheet.immune),
        )
        self.size = sheet.size_rank
        self.changes: dict[Changed, tuple[Bearing, ...]] = {}
        self.triggers: dict[When, tuple[Use, ...]] = {}
        self.uses: dict[str, Use] = {}  # what it can choose to do
        # Those whom it cannot harm, each with whether that goes for their side too.
        self.masters: tuple[tuple[Creature, bool], ...] = ()
        self.inside: Creature | None = None  # whoever has swallowed it
        self.watches_others = False
        self.reckoned: dict[object, float] = {}  # by the tactics
        self._plainly: dict[object, Standing] = {}
        self._moves: dict[str, Use] = {}
        for action, figures in repertoire.powers.values():
            self._grant(action, Use(me, action, (), figures))
        for effect, (action, figures) in repertoire.passives:
            self._add(effect, action.name, Use(me, action, ("magical",) * action.magical, figures))

    def under(self, effects: "tuple[ActiveEffect[Creature], ...]") -> "Standing":
        """The same creature with some effects, and whatever follows from lying at 0 HP."""
        if any(each.cause or each.modified or terms_of(each) is not _NO_TERMS for each in effects):
            return self._under(effects)
        # Plain conditions, such as lying prone or dead, come round again and again in a simulation.
        key = self.me.up, *[each.id for each in effects]
        if key not in self._plainly:
            if len(self._plainly) > _MOST_KEPT:
                self._plainly.clear()
            self._plainly[key] = self._under(effects)
        return self._plainly[key]

    def _under(self, effects: "tuple[ActiveEffect[Creature], ...]") -> "Standing":
        me, new = self.me, copy(self)
        for field in _ADDED_TO:
            setattr(new, field, getattr(self, field).copy())
        new.reckoned = {}
        held = [pair for pair in _strongest_first(effects) if SHUT_OUT not in pair[1].words]
        new.immune.update([name for _, terms in held for name in terms.effect.immune])
        for each, terms in held:
            figures = terms.figures | {"count": terms.count} if terms.count else terms.figures
            use = Use(me, packs.ANY_ACTION, terms.words, figures, each.source, each.id, terms.choice)
            if not new.immune.isdisjoint(packs.counts_as(each.name)):  # it is held off while that lasts
                continue
            new._add(terms.effect, each.name, use)
            for name in (each.name, *each.gives):
                new._suffer(name, use, defined=name not in each.modified)
        if not me.up:
            new._suffer("unconscious", Use(me, packs.ANY_ACTION))
        return new

    def bearing_on(self, on: Changed, other: "Creature | None", words: Words) -> list[Bearing]:
        """The changes whose tests hold. Of two effects of one name, only the stronger counts.

        Advantage never adds up, so each that gives it for the next roll is kept, and that roll spends all.
        """
        found: dict[tuple[str, str, str], Bearing] = {}
        for each in self.changes.get(on, ()):
            if (not each.test or each.use.holds(each.test, other, words)) and not each.use.is_a_lost_aura:
                name = each.use.effect if each.once and each.word.endswith("advantage") else each.name
                rival = found.setdefault(key := (name, each.word, each.amount), each)
                if rival is not each and on == "save" and not each.word and each.size > rival.size:
                    found[key] = each
        return _without_weaker(list(found.values())) if len(found) > 1 else list(found.values())

    def holds_off(self, condition: str, origin: Words) -> bool:
        """Whether it is immune to a condition, or to that condition from magic."""
        return condition in self.immune or ("magical" in origin and f"magical {condition}" in self.immune)

    def _suffer(self, name: str, use: Use, *, defined: bool = True) -> None:
        """`defined` is false where the engine's modifiers stand for it, as a fight file's own do."""
        if self.holds_off(name, use.words):
            return
        self.conditions.add(name)
        self.names.add(slug(name))
        if defined and (condition := packs.condition(name, self.me.rules.options.edition)):
            self._add(condition, name, use)
            for implied in condition.conditions:
                self._suffer(implied, use)

    def _add(self, effect: Effect, name: str, use: Use) -> None:
        if effect is _NOTHING:
            return
        self.cannot.update(effect.cannot)
        if use.source and any(bar.startswith("harm source") for bar in effect.cannot):
            self.masters += ((use.source, "harm source's side" in effect.cannot),)
        if "reach past source" in effect.cannot:
            self.inside = use.source
        self.can.update(effect.can)
        self.resist.update(map(use.chosen, effect.resist))
        self.vulnerable.update(map(use.chosen, effect.vulnerable))
        self.immune.update(map(use.chosen, effect.immune))
        self.size += 0 if use.effect and name in self.conditions else effect.size  # once for each name
        for on, word, amount, test, own in read_changes(effect):
            bearing = Bearing(word, amount, test, own or name, use, effect.once)
            self.changes[on] = *self.changes.get(on, ()), bearing
        for action in (*effect.actions, *_endings(effect, name)):
            self._grant(action, use)

    def move(self, name: str) -> Use:
        """One that anyone can make, such as a grapple."""
        if name not in self._moves:
            self._moves[name] = self.use_of(self.me.rules.book.move(name))
        return self._moves[name]

    def use_of(self, action: Action, origin: Use | None = None) -> Use:
        """An action in this creature's hands. `origin` has the figures and words of whatever grants it."""
        is_swung_by_magic = action.to_hit == "attack"
        if action.wields:
            action = wielded(action, self.repertoire.sheet)
        use, own = replace(origin, action=action) if origin else Use(self.me, action), words_of(action)
        if "weapon" in own and is_swung_by_magic:
            use = use.with_figures(ability=use.figures.get("mod", self.repertoire.figure("mod")))
        elif "weapon" in own:
            ability = self.repertoire.ability_for(action)
            use = use.with_figures(ability=self.repertoire.sheet.modifier(ability))
            own = *own, ability
        # Even a weapon that a spell gives is no spell.
        inherited = [word for word in use.words if word not in ("spell", "cantrip") or "weapon" not in own]
        chosen = [f"chose {slug(use.choice)}"] if use.choice and not action.choices else []
        return replace(use, words=(*own, *inherited, *chosen))

    def _grant(self, action: Action, origin: Use) -> None:
        use = self.use_of(action, origin)
        for when in action.triggers:
            self.triggers[when] = *self.triggers.get(when, ()), use
            self.watches_others |= action.whose != "own" or when.startswith("source")
        if not action.triggers:
            self.uses[f"{action.key}+" if use.effect else action.key] = use  # a spell may grant its own name


def _without_weaker(found: list[Bearing]) -> list[Bearing]:
    """Two sheets may each have their own amount for an effect of one name, as two bards do."""
    if len({each.name for each in found}) == len(found):
        return found
    bonuses, strongest = [each for each in found if each.is_a_plain_bonus], dict[str, str]()
    for each in sorted(bonuses, key=lambda each: -each.size):
        strongest.setdefault(each.name, each.use.effect)
    return [each for each in found if not each.is_a_plain_bonus or strongest[each.name] == each.use.effect]


def _strongest_first(
    effects: "tuple[ActiveEffect[Creature], ...]",
) -> "list[tuple[ActiveEffect[Creature], Terms]]":
    """Of two castings of one spell, the one from the higher slot is the one that counts."""
    names = [each.name for each in effects]
    held = [(each, terms_of(each)) for each in effects]
    return sorted(held, key=lambda pair: (names.index(pair[0].name), -pair[1].figures.get("slot", 0)))


@lru_cache(maxsize=4096)
def read_changes(owner: Effect | Action) -> list[tuple[Changed, str, str, str, str]]:
    """Each change as what it is on, its word, its amount, its test and any name of its own."""
    plain = [Change(on=on, by=by) for on, by in owner.rolls.items()] if isinstance(owner, Effect) else []
    return [(each.on, *read_change(each.by), each.if_, each.name) for each in (*plain, *owner.changes)]


@lru_cache(maxsize=4096)
def _endings(effect: Effect, name: str) -> tuple[Action, ...]:
    return tuple(_spell_out_endings(effect, name))


def _spell_out_endings(effect: Effect, name: str) -> Iterator[Action]:
    if isinstance(effect.repeat, str):
        save = Part(save=effect.repeat, success=(THIS,))
        yield Action(name=name, when="turn end", targets=0, do=(save,))
    if effect.ends_on:
        yield Action(name=f"the end of {name}", when=effect.ends_on, targets=0, do=(THIS,))
