"""Putting effects on, and the concentration that many of them hang on."""

from functools import lru_cache

import msgspec
from msgspec.structs import replace

from roundlog.core.kit import ActiveEffect, Until
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5 import full_hp, holds, packs, timing
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Action, Effect, Part, amounts
from roundlog.core.rulesets.srd5.language.shorthand import (
    is_harmful,
    lingers,
    true_name,
    verbs_of,
    words_of,
    zone_of,
)
from roundlog.core.rulesets.srd5.language.words import DISEASE, HOUR, MASTERIES
from roundlog.core.rulesets.srd5.parts import ZONE, Creatures, verb
from roundlog.core.rulesets.srd5.standing import CONCENTRATING, Shape, Terms, terms_of
from roundlog.core.rulesets.srd5.use import Use

Active = ActiveEffect[Creature]

FATAL_EXHAUSTION = 6
_OF_ITS_ORIGIN = "spell", "cantrip", "magical", "instant", "personal"  # words that an effect keeps
_OF_THE_MOMENT = {
    "count",
    "dealt",
    "margin",
    "ability",
    "watch",
    "round",
}  # figures that an effect does not keep


@verb("apply")
def _apply(part: Part, use: Use, targets: Creatures) -> None:
    assert part.apply
    is_at_stake = use.action.concentration and is_harmful(use.action)
    # Its caster comes last, so that a spell which breaks their concentration ends on everyone.
    for target in sorted(targets, key=lambda each: each is use.me) if is_at_stake else targets:
        active = put_on(target, part.apply, use)
        if active and timing.comes_before_turn(use, target):
            timing.catch_up(active, part.apply)
        if is_at_stake and target is use.me and active and not active.live:
            target.remark("loses the spell by being caught in it")


def put_on(target: Creature, effect: Effect, use: Use, *, parent: Active | None = None) -> Active | None:
    """`parent` is by default the concentration or the effect that the action belongs to."""
    is_a_zone, is_an_aura = parent is not None, ZONE in use.words and not use.effect
    if DISEASE in effect.tags and DISEASE in target.standing.immune:
        target.record(told.Immune(DISEASE))
        return None
    conditions = [
        name for name in map(use.chosen, effect.conditions) if not _is_warded(target, name, effect, use)
    ]
    if effect.separate and effect.separate == effect.conditions:  # any of them can lead
        conditions.sort(key=lambda name: is_immune(target, name))
    elif effect.conditions and not effect.name and use.chosen(effect.conditions[0]) not in conditions:
        return None  # the rest follow from the first, as fleeing does from fear
    for name in ("prone", "exhaustion"):  # neither ends with what caused it
        if name in conditions:
            conditions.remove(name)
            knock_prone(target) if name == "prone" else exhaust(target, target.exhaustion + 1)
    if effect.conditions and not conditions and not (effect.name and _only_instant(effect)) and not parent:
        return None
    name, source = effect.name or (conditions[0] if conditions else true_name(use.action).lower()), use.dealer
    if (effect.shape or effect.size) and "change shape" in target.standing.cannot:
        target.record(told.Prevented("change shape"))
        return None
    if held := _held_already(target, effect, name, use) or _marked_already(target, effect, name, use):
        return held
    if effect.inner:
        parent = next(
            (each for each in reversed(target.effects) if each.cause == true_name(use.action)), None
        )
    is_a_granted_blow = use.effect and "weapon" in words_of(use.action)  # what it leaves outlasts the grant
    if not (parent or effect.apart or is_a_granted_blow):
        parent = holder(use)
        if parent is None and use.action.concentration:
            return None
        if parent and use.action.triggers and parent.bearer not in (target, parent.source):
            parent = _spell_behind(parent)
    if effect.repeat is True:
        effect = _repeating(effect, next((word[5:] for word in use.event if word[:5] == "save:"), "con"))
    earlier = [each for other in target.rules.fighters for each in other.effects] if effect.single else []
    terms = _terms(effect, use, target, (*_origin(use), *[ZONE] * (is_a_zone or is_an_aura)))
    if is_a_zone and ward_against(target, terms, source):
        conditions = []
    active = target.add_effect(
        name,
        source=source,
        cause=true_name(use.action),
        parent=parent,
        gives=[name, *conditions]
        if is_a_zone or (effect.name and not _is_all_conditions(effect))
        else conditions,
        until=timing.until(effect, use, target),
        turns=effect.turns,
        skip=True if "take turns" in effect.cannot else None,
        lasting=timing.lasts(effect, has_a_parent=parent is not None),
        data=terms,
    )
    for each in earlier:
        if each.name == name and each.source is source and each.live:
            each.end()
    if active:
        _take_hold(active, effect)
    elif parent:
        let_lapse(parent)
    return active


def _spell_behind(ward: Active) -> Active:
    """What a ward does to an attacker lasts with the spell, whatever becomes of whoever bore the ward."""
    spell = ward.parent
    return spell if spell and spell.name == CONCENTRATING and not is_a_place(ward) else ward


def outlasting_its_bearer(use: Use) -> Use:
    """A ward's answer to a hit belongs to the spell, since the hit may kill whoever bears the ward."""
    ward = use.me.rules.effect(use.effect)
    if not ward or {"ends", "count"} & set(verbs_of(use.action)):  # those are about the ward itself
        return use
    return replace(use, effect=_spell_behind(ward).id)


def _held_already(target: Creature, effect: Effect, name: str, use: Use) -> Active | None:
    """A second hit with the same jaws makes no second hold, which would take a second escape."""
    is_a_hold = (
        effect.escape or effect.held or effect.wake or target in use.dealer.held(true_name(use.action))
    )
    if not is_a_hold or effect.rounds or effect.turns or effect.until or effect.single:
        return None
    same = name, use.dealer, true_name(use.action)
    return next((e for e in target.effects if (e.name, e.source, e.cause) == same and not e.parent), None)


def _marked_already(target: Creature, effect: Effect, name: str, use: Use) -> Active | None:
    """A second sapping hit adds nothing, since both would end together."""
    if effect.until != "start" or use.action.key not in MASTERIES:
        return None
    return next((e for e in target.effects if e.name == name and e.source is use.dealer), None)


def _only_instant(effect: Effect) -> bool:
    return {"prone", "exhaustion"}.issuperset(effect.conditions)


def _is_all_conditions(effect: Effect) -> bool:
    """Whether it comes to nothing on someone who is immune to its conditions."""
    return not (
        effect.rolls or effect.changes or effect.resist or effect.max_hp or effect.shape or effect.immune
    )


@lru_cache(maxsize=1024)
def _repeating(effect: Effect, ability: str) -> Effect:
    return replace(effect, repeat=ability)


def _is_warded(target: Creature, condition: str, effect: Effect, use: Use) -> bool:
    if "condition" not in target.standing.changes:
        return False
    words = *_origin(use), *[f"against {name}" for name in (*packs.counts_as(condition), *effect.tags)]
    if warded := target.standing.bearing_on("condition", use.dealer, words):
        target.record(told.Prevented(f"be {condition}", warded[0].name))
    return bool(warded)


def _origin(use: Use) -> tuple[str, ...]:
    return tuple([word for word in _OF_ITS_ORIGIN if word in use.words])


def _terms(effect: Effect, use: Use, target: Creature, words: tuple[str, ...]) -> Terms:
    figures = {name: use.figure(name) for name in _figures_in(effect)}
    figures |= {name: use.figures[name] for name in ("slot", "up", "spell_level") if name in use.figures}
    shape = None
    if effect.shape and use.form:
        if old := target.shape:
            old.end()
        shape = Shape(use.form, target.hp, full_hp.bare(target))
    terms = Terms(effect, figures, words, use.choice, use.number(effect.count, target), shape=shape)
    if change := use.number(effect.max_hp, target):
        return full_hp.with_change(terms, target, change, true_name(use.action))
    return terms


@lru_cache(maxsize=1024)
def _figures_in(effect: Effect) -> list[str]:
    """Those of its source's that it may need later, when the source may have changed or gone."""
    names = amounts.names_in(msgspec.json.encode(effect).decode())
    acts = any((condition := packs.condition(name)) and condition.actions for name in effect.conditions)
    names |= {"dc", "attack"} if effect.actions or effect.repeat or acts else set()
    return sorted([n for n in names - _OF_THE_MOMENT if not n.startswith(("own_", "target_"))])


def _take_hold(active: Active, effect: Effect) -> None:
    me, terms = active.bearer, terms_of(active)
    if effect.until == "turn end":
        me.rules.until_turn_end += (active.id,)
    if terms.shape:
        holds.lose_grip(me)
    if terms.shape and effect.keeps_own_hp:
        if effect.lends_hp and terms.shape.form.hp > me.temp_hp:
            me.give_temp_hp(terms.shape.form.hp)
        me.take_stock()
    elif terms.shape:
        full_hp.take_body(me, terms.shape.form.hp, working=terms.shape.form.name)
        me.take_stock()
    elif terms.max_hp:
        full_hp.settle(me, full_hp.unhalved(me) + terms.max_hp, working=active.name)
        if terms.max_hp > 0:
            me.rules.play_next(me.heal(terms.max_hp, working=active.name))


def let_go_of(ended: Active) -> None:
    """Give back whatever an effect had lent or taken."""
    me, terms = ended.bearer, terms_of(ended)
    if terms.shape and terms.effect.keeps_own_hp:
        if terms.effect.lends_hp and me.temp_hp:
            me.lose_temp_hp()
        me.take_stock()
    elif terms.shape:
        full_hp.take_body(me, terms.shape.max_hp, hp=terms.shape.hp if me.is_present else 0)
        me.take_stock()
    elif terms.max_hp:
        full_hp.give_back(ended)
    if ended.name == "exhaustion":
        me.exhaustion = 0
    for action in terms.effect.actions:
        if action.supply in me.left and action.supply not in me.repertoire.supplies:
            me.take_stock()
    if parent := ended.parent:
        let_lapse(parent)


def let_lapse(parent: Active) -> None:
    """There is nothing to concentrate on once a spell has ended on all whom it held."""
    if parent.name == CONCENTRATING and not terms_of(parent).lingers and not parent.children:
        parent.end()


# What a casting hangs on.


def holder(use: Use, *, is_beginning: bool = False) -> Active | None:
    """The effect that whatever an action leaves ends with.

    Concentration begins when it is first needed. If the spell lingers or hurts, that is only as it
    `is_beginning`, so that a caster who loses it in mid-casting does not get it back.
    """
    me, action = use.me, use.action
    if use.effect:
        return me.rules.effect(use.effect)
    if not (action.concentration or lingers(action)):
        return None
    name = holder_name(action)
    if (held := me.condition(name)) and held.cause == true_name(action):
        return held
    is_lost = (lingers(action) or hurts_before_it_holds(action)) and not is_beginning
    if action.concentration and (is_lost or "concentrate" in me.standing.cannot):
        return None
    granted = Effect(actions=(again(action),)) if action.again else Effect()
    names = _figures_in(Effect(actions=(action,))) if lingers(action) else ()
    figures = {name: use.figure(name) for name in names} | use.figures
    rounds = use.number(action.rounds or 0)
    return me.add_effect(
        name,
        source=me,
        cause=true_name(action),
        until=Until(me, rounds) if rounds else Until(me, end=action.until == "end") if action.until else None,
        lasting=rounds >= HOUR and not (action.zone or action.forms),
        data=Terms(granted, figures, _origin(use), use.choice, lingers=lingers(action), zone=zone_of(action)),
    )


def hurts_before_it_holds(action: Action) -> bool:
    """Whether it needs concentration, and deals damage as it is cast."""
    return action.concentration and "damage" in verbs_of(action) and "hit" not in action.triggers


def holder_name(action: Action) -> str:
    if action.concentration:
        return CONCENTRATING
    return f"keeping up {true_name(action).lower()}" if action.zone else true_name(action).lower()


@lru_cache(maxsize=256)
def again(action: Action) -> Action:
    """The same deed with no slot, as the spell grants it while it lasts."""
    assert action.again
    price = {
        "level": None,
        "uses": None,
        "pool": "",
        "recharge": None,
        "concentration": False,
        "rounds": None,
    }
    is_spell_attack = action.level is not None and action.is_attack
    return replace(
        action,
        cost=action.again,
        again=None,
        precast=False,
        zone=None,
        if_=action.again_if,
        needs_sight=action.needs_sight and not action.again_at,  # it stays with its target
        spell_attack=is_spell_attack,
        **price,
    )


def whole_spell(effect: Active) -> Active:
    """A mark that can move is all that there is of its spell, so breaking one breaks the other."""
    parent = effect.parent
    return parent if parent and parent.name == CONCENTRATING and terms_of(effect).effect.single else effect


def note_entry(member: Creature, zone: Effect, *, has_saved: bool) -> None:
    """`has_saved` spends whatever the zone does only once in a turn."""
    rules = member.rules
    if not has_entered(member, zone):
        rules.entered += (f"{member.id}:{zone.name}",)
    for action in zone.actions if has_saved else ():
        if action.per == "turn":
            member.spend(action.supply)
            rules.refresh_next_turn(member)


def has_entered(member: Creature, zone: Effect) -> bool:
    """In this turn."""
    return f"{member.id}:{zone.name}" in member.rules.entered


def is_a_place(effect: Active) -> bool:
    """Whether it is being in a zone, which no cure changes."""
    zone = terms_of(effect.parent).zone if effect.parent else None
    return zone is not None and zone.name == effect.name


def is_a_ward(terms: Terms) -> bool:
    return any(change.on == "action" for change in terms.effect.changes)


def ward_against(me: Creature, zone: Terms, source: Creature | None) -> str:
    """The name of a ward that a creature stands in, if that keeps out a spell's zone."""
    if "spell" not in zone.words or is_a_ward(zone):
        return ""
    level = {"spell_level": zone.figures.get("spell_level", 0), "cast_level": zone.figures.get("slot", 0)}
    for ward in me.standing.changes.get("action", ()):
        if ZONE in ward.use.words and ward.use.with_figures(**level).holds(ward.test, source, zone.words):
            return ward.name
    return ""


# The two conditions that are not like the rest.


def knock_prone(target: Creature) -> None:
    if "prone" not in target.conditions:
        target.add_condition("prone")


def exhaust(me: Creature, level: int, *, is_told: bool = False) -> None:
    """Exhaustion is one effect, whatever its level. In 2014, the fourth holds half of the full HP."""
    if "exhaustion" in me.standing.immune:
        me.record(told.Immune("exhaustion"))
    elif not level:
        me.remove_condition("exhaustion")
        me.exhaustion = 0
    elif effect := me.condition("exhaustion") or me.add_effect("exhaustion", lasting=True, data=Terms()):
        level = min(level, FATAL_EXHAUSTION)
        if not is_told and max(me.exhaustion, level) > 1:
            me.remark(f"is now at exhaustion level {level}")
        me.exhaustion = level
        effect.set_data(Terms(count=level, max_hp=terms_of(effect).max_hp))
        full_hp.settle(me, full_hp.unhalved(me), working="exhaustion")
        if level == FATAL_EXHAUSTION:
            me.become("dead")


def ease_exhaustion(revived: Creature) -> None:
    """2024 takes a level from anyone who comes back to life. 2014 is silent, but nobody lives at the last."""
    if revived.exhaustion >= (1 if revived.rules.is_revised else FATAL_EXHAUSTION):
        exhaust(revived, revived.exhaustion - 1)


def is_immune(me: Creature, name: str) -> bool:
    return not me.standing.immune.isdisjoint(packs.counts_as(name))
