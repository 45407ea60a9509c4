"""Ending effects before their time: by a cure, or as their count runs out."""

from msgspec.structs import replace

from roundlog.core.rulesets.srd5 import full_hp, holds, lost_turns, packs
from roundlog.core.rulesets.srd5.creature import HOLDS, Creature
from roundlog.core.rulesets.srd5.effects import Active, exhaust, is_a_place, whole_spell
from roundlog.core.rulesets.srd5.language import Effect, Part
from roundlog.core.rulesets.srd5.parts import Creatures, Steps, verb
from roundlog.core.rulesets.srd5.standing import terms_of
from roundlog.core.rulesets.srd5.use import Use

_CURSE = "curse"
_FROM_SMOTHERING = "blinded", "deafened"  # in a hold, these are no ailment


@verb("ends")
def _ends(part: Part, use: Use, targets: Creatures) -> Steps | None:
    if part.ends[0] == "these":
        own = use.me.rules.effect(use.effect)
        for each in [each for other in use.me.rules.fighters for each in other.effects] if own else ():
            if own and each.name == own.name and each.source is own.source:
                each.end()
        return None
    if part.ends[0] in ("this", "spell"):
        own = use.me.rules.effect(use.effect)
        while own and own.parent and part.ends[0] == "spell":
            own = own.parent
        if own:
            own.end()
        return None
    for target in targets:
        names = list(map(use.chosen, part.ends))
        for name in names:
            reach = [name] if name == use.choice else names  # with no choice made, it does the most good
            if _end_one(target, name, reach, every=part.all) and not part.all:
                break
    return None


def _end_one(target: Creature, name: str, reach: list[str], *, every: bool) -> bool:
    """A condition ends whole. Of the effects of a kind, such as curses, one ends unless `every` does."""
    if name == "exhaustion" and target.exhaustion:
        exhaust(target, target.exhaustion - 1)
        return True
    if name == "holds":
        return holds.slip_holds(target)
    every = every or (name == "drain" and target.rules.is_revised)  # 2024 mends all lost full HP
    found = [e for e in target.effects if name == e.name or (name in e.gives and _can_cure(e, name))]
    of_a_kind = [each for each in target.effects if name in _kinds(each)]
    of_a_kind = of_a_kind if every else [] if found else of_a_kind[:1]
    if not found and name in _FROM_SMOTHERING and any(name in each.gives for each in target.effects):
        target.remark(f"is still {name}")
    _take_away(target, name, found, reach)
    for each in map(whole_spell, of_a_kind):
        each.end()
    return bool(found or of_a_kind)


def clear(target: Creature, name: str) -> None:
    """As a cure would, but the GM's word reaches into holds and zones too."""
    _take_away(target, name, [each for each in target.effects if name in (each.name, *each.gives)], [name])


def _take_away(target: Creature, name: str, effects: list[Active], reach: list[str]) -> None:
    """End a condition and whatever hangs on it, and leave the rest of each effect that gives it."""
    kept = {each: _left_without(each, name, reach) for each in effects}
    lost = [_lessen(each, rest) for each, rest in kept.items() if rest]
    for each in [each for each in effects if not kept[each]]:
        each.end()
    for gone in dict.fromkeys([each for names in lost for each in names]):
        target.remark(f"is {'still' if gone in target.conditions else 'no longer'} {gone}")


def _left_without(effect: Active, condition: str, reach: list[str]) -> list[str]:
    """The names that it keeps once a condition is gone, and with that any other within a cure's `reach`."""
    own, rest = terms_of(effect).effect, [each for each in (effect.name, *effect.gives) if each != condition]
    if condition not in own.conditions or not set(_kinds(effect)).isdisjoint(reach):
        return []
    if set(_roots(effect)).isdisjoint(reach):
        return rest
    return [each for each in rest if each in own.separate] if effect.name in own.conditions else []


def _roots(effect: Active) -> tuple[str, ...]:
    """What its other conditions hang on: a hold, a curse, or the first, as with a spider's poison."""
    own = terms_of(effect).effect
    if holds.is_a_hold(effect):
        return effect.name, *(HOLDS.intersection((effect.name, *effect.gives)) or ["restrained"])
    first = () if _CURSE in own.tags else own.conditions[:1]
    return effect.name, *[each for each in first if each not in own.separate]


def _lessen(effect: Active, kept: list[str]) -> list[str]:
    """It gives the conditions that are lost."""
    terms, lost = terms_of(effect), [each for each in (effect.name, *effect.gives) if each not in kept]
    if effect.name in lost:  # its saves and triggers go too, unless they were for all of its conditions alike
        own = terms.effect if effect.name in terms.effect.separate else Effect(separate=tuple(kept))
        effect.set_data(replace(terms, effect=replace(own, conditions=tuple(kept))))
    for each in lost:
        effect.stop_giving(each)
        lost_turns.lighten(effect, each)
    return lost


def _can_cure(effect: Active, condition: str) -> bool:
    """No cure takes a creature out of a zone, and none for blindness out of what smothers it."""
    return not is_a_place(effect) and not (condition in _FROM_SMOTHERING and holds.is_a_hold(effect))


def _kinds(effect: Active) -> list[str]:
    terms = terms_of(effect)
    is_a_drain = full_hp.in_full(terms) < 0 and effect.name != "exhaustion"
    implied = condition.conditions if (condition := packs.condition(effect.name)) else ()
    is_hostile = "spell" in terms.words and bool(effect.source and effect.source.side != effect.bearer.side)
    return [
        *terms.effect.tags,
        *implied,
        *["hostile spell"] * is_hostile,
        *["drain"] * is_a_drain,
        *["shape"] * bool(terms.shape),
    ]


@verb("count")
def _count(part: Part, use: Use, targets: Creatures) -> None:
    if effect := use.me.rules.effect(use.effect):
        terms = terms_of(effect)
        if (count := terms.count + use.number(part.count, targets[0])) > 0:
            effect.set_data(replace(terms, count=count))
        else:
            effect.end()
