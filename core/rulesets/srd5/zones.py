"""Zones and auras. With no map, each holds those who are named, and being in one is an effect of its name."""

from collections.abc import Iterator
from typing import NamedTuple

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5 import effects
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.effects import Active
from roundlog.core.rulesets.srd5.language import Action, Effect
from roundlog.core.rulesets.srd5.moments import Moment, triggered
from roundlog.core.rulesets.srd5.parts import ZONE, Creatures, Steps
from roundlog.core.rulesets.srd5.performing import Fire
from roundlog.core.rulesets.srd5.standing import terms_of
from roundlog.core.rulesets.srd5.use import Use


class Zone(NamedTuple):
    effect: Effect
    use: Use  # its owner's
    holder: Active | None  # None for an aura

    @property
    def name(self) -> str:
        return self.effect.name

    def members(self) -> dict[Creature, Active]:
        owner, cause = self.use.me, self.use.action.name
        held = [each for fighter in owner.rules.fighters for each in fighter.effects]
        return {e.bearer: e for e in held if e.source is owner and (e.name, e.cause) == (self.name, cause)}

    @property
    def is_overtaking(self) -> bool:
        """In its owner's turn it is the zone that moves, and not whoever is newly in it."""
        return self.effect.overtakes and self.use.me is self.use.me.rules.whose_turn

    def enter(self, newcomer: Creature, *, is_overtaken: bool = False) -> Steps:
        if newcomer in self.members():
            return ()
        inside = effects.put_on(newcomer, self.effect, self.use, parent=self.holder)
        if not inside or is_overtaken or "enter" not in newcomer.standing.triggers:
            return ()
        is_back = effects.has_entered(newcomer, self.effect) and not self.effect.each_entry
        effects.note_entry(newcomer, self.effect, has_saved=is_back)
        entering = () if is_back else triggered(Moment("enter", newcomer))
        return [Fire(use, (target,)) for use, target in entering if use.effect == inside.id]

    def hold(self, targets: Creatures = (), *, pushed: bool = False) -> Steps:
        """From now on it holds just these. Those who are `pushed` in have entered it, whenever that is."""
        for member, inside in self.members().items():
            if member not in targets and not (member is self.use.me and self.effect.helps):
                inside.end()
        is_overtaken = self.is_overtaking and not pushed
        named = [each for each in targets if each is not self.use.me or self.holder]
        return [step for each in named for step in self.enter(each, is_overtaken=is_overtaken)]


def zones_of(owner: Creature) -> Iterator[Zone]:
    for aura, (action, figures) in owner.repertoire.auras if owner.is_present else ():
        words = ZONE, "personal", *["magical"] * action.magical
        yield Zone(aura, Use(owner, action, words, figures), None)
    for holder in owner.effects:
        if (terms := terms_of(holder)).zone:
            use = Use(owner, Action(name=holder.cause), terms.words, terms.figures, choice=terms.choice)
            yield Zone(terms.zone, use, holder)


def has_one_to_move(owner: Creature) -> bool:
    """In this turn. Said any later, a foe's entering would take the place of the save in its own turn."""
    zones = zones_of(owner) if owner.effects else ()
    return any(zone.effect.roams and zone.name not in owner.drawn_in for zone in zones)


def waits_for_the_turn_to_end(me: Creature) -> bool:
    """Whether it is in a zone that does something to whoever ends a turn there."""
    held = [me.rules.effect(use.effect) for use in me.standing.triggers.get("turn end", ())]
    return any(each and effects.is_a_place(each) for each in held)


def zone_called(name: str, near: Creature, owner: Creature | None) -> Zone | None:
    """For the GM's `condition`. Of several of one name, it is the one that is meant for such a fighter."""
    owners = [owner] if owner else near.rules.fighters
    found = [
        zone
        for each in owners
        for zone in zones_of(each)
        if slug(name) in (slug(zone.name), zone.use.action.key)
    ]
    return min(found, key=lambda zone: (zone.use.me.side == near.side) != zone.effect.helps, default=None)
