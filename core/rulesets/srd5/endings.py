"""Ending effects before their time: by a cure, or as their count runs out."""

from msgspec.structs import replace

from roundlog.core.rulesets.srd5 import holds, lost_turns, packs
from roundlog.core.rulesets.srd5.creature import HOLDS, Creature
from roundlog.core.rulesets.srd5.effects import Active, exhaust, is_a_place, whole_spell
from roundlog.core.rulesets.srd5.language import Part
from roundlog.core.rulesets.srd5.parts import Creatures, Steps, verb
from roundlog.core.rulesets.srd5.standing import terms_of
from roundlog.core.rulesets.srd5.use import Use

_CURSE = "curse"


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
    lessened = [each for each in found if _outlasts(each, name, reach)]
    for each in lessened:
        each.stop_giving(name)
        lost_turns.lighten(each, name)
    for each in (*[each for each in found if each not in lessened], *map(whole_spell, of_a_kind)):
        each.end()
    if lessened:
        target.remark(f"is {'still' if name in target.conditions else 'no longer'} {name}")
    return bool(found or of_a_kind)


def _outlasts(effect: Active, condition: str, reach: list[str]) -> bool:
    """Whether a cure takes just this condition, since nothing in its `reach` is what the rest hang on.

    They hang on the first of the conditions, as paralysis does on a spider's poison, or else on a curse.
    """
    own = terms_of(effect).effect
    first = () if _CURSE in own.tags else own.conditions[:1]
    roots = effect.name, *first, *_kinds(effect)
    return condition in own.conditions and not holds.is_a_hold(effect) and set(roots).isdisjoint(reach)


def _can_cure(effect: Active, condition: str) -> bool:
    """No cure takes a creature out of a zone, and none for blindness out of what smothers it."""
    is_its_grip = condition in HOLDS or condition == "restrained"
    return not is_a_place(effect) and (is_its_grip or not holds.is_a_hold(effect))


def _kinds(effect: Active) -> list[str]:
    terms = terms_of(effect)
    is_a_drain = terms.max_hp < 0 and effect.name != "exhaustion"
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
