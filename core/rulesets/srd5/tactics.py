"""How a creature on automatic fights: it saves the dying, and otherwise does what is worth most damage.

It knows no spell or feature by name. What each is good for is read from its parts.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from roundlog.core.kit import Choice, Decision, Option, OutOfTurn, pick_foe
from roundlog.core.rulesets.srd5 import deeds, effects, holds, out_of_turn, paying, turn, worth
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.economy import why_not
from roundlog.core.rulesets.srd5.forms import forms_for
from roundlog.core.rulesets.srd5.futility import backfires, cannot_work, feeds, is_safe_in
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.language.shorthand import (
    ANY_WEAPON,
    is_harmful,
    lingers,
    parts_of,
    verbs_of,
    within,
)
from roundlog.core.rulesets.srd5.parts import why_spared
from roundlog.core.rulesets.srd5.performing import Catch, Offer
from roundlog.core.rulesets.srd5.quarry import one_to_hold, one_to_hurt, quarry
from roundlog.core.rulesets.srd5.use import Use
from roundlog.core.rulesets.srd5.wielding import spares_a_foe
from roundlog.core.rulesets.srd5.zones import Zone, zones_of

Options = Mapping[str, Option]
_END, _PASS = Choice("end"), Choice("pass")


def choose(decision: Decision, options: Options) -> Choice:
    me = decision.fighter
    assert isinstance(me, Creature)
    if isinstance(decision, turn.Turn):
        return _take_turn(me, options)
    if isinstance(decision, OutOfTurn):
        uses = [use for use in me.standing.uses.values() if use.action.cost in ("legendary", "lair")]
        return _strike(me, _sensible(me, [use for use in uses if not why_not(use)]), options) or _PASS
    if isinstance(decision, Catch):
        foes = list(dict.fromkeys((*decision.use.always_caught(), *me.foes())))[
            : me.rules.options.area_targets
        ]
        return Choice("catch", targets=foes) if foes else _PASS
    return _respond(decision, options) if isinstance(decision, Offer) else Choice.first(options)


def _take_turn(me: Creature, options: Options) -> Choice:
    if turn.can_stand(me):
        return Choice("stand")
    uses = turn.usable(me)
    if (fallen := _held_in_vain(me, uses)) and "release" in options:
        return Choice("release", target=fallen)
    if all(use.action.is_weapon for use in uses) and not (me.effects or me.repertoire.auras or me.attacked):
        return _strike(me, uses, options) or _END
    uses = _sensible(me, uses)
    if _must_attack(me) and any(use.action.is_weapon for use in uses):
        uses = [use for use in uses if use.action.is_attack or use.action.cost != "action"]
    untried = [
        use
        for use in uses
        if not worth.deals_damage(use.action) and use.action.name not in me.used and not use.effect
    ]
    return (
        _heal(me, uses, options)
        or _draw_in(me)
        or _prepare(me, untried, uses, options)
        or _sway(me, untried, uses, options)
        or _strike(me, [use for use in uses if use.action.cost == "action"], options)
        or _do_more(me, uses, options)
        or _strike(me, [use for use in uses if use.action.cost != "action" and _runs_out(use)], options)
        or _swing_again(me, uses, options)
        or _off_hand(me)
        or (Choice("escape") if me.effects and turn.holds_on(me) and "escape" in options else _END)
    )


def _must_attack(me: Creature) -> bool:
    """Whether something of its own would end with this turn for want of an attack, as a rage does."""
    tests = [(use, use.action.if_) for use in me.standing.triggers.get("turn end", ())]
    return any(
        "not struck" in test and "threatened" not in test and use.holds(test, me) for use, test in tests
    )


def _held_in_vain(me: Creature, uses: list[Use]) -> Creature | None:
    """One of the fallen, if holding them keeps an attack from a foe who is still up."""
    if not any(use.action.is_weapon and "held" in use.action.only and spares_a_foe(use) for use in uses):
        return None
    held = [each.bearer for each in holds.grapples_by(me)]
    return next((each for each in held if each.status in ("coma", "stable")), None)


def _sensible(me: Creature, uses: list[Use]) -> list[Use]:
    """Not what would end a spell that it is keeping up, nor what takes more than a pick of targets."""
    uses = [use for use in uses if use.effect or not use.action.by_hand]
    if not me.effects:
        return [use for use in uses if use.action.points != "any" or use.action.heal]
    held = me.standing.conditions
    return [
        use
        for use in uses
        if (use.action.points != "any" or use.action.heal)
        and not (
            (use.action.concentration or lingers(use.action)) and effects.holder_name(use.action) in held
        )
    ]


def _respond(offer: Offer, options: Options) -> Choice:
    """It takes any offer that will not hurt it, but counters only spells above the first level."""
    me, level = offer.fighter, offer.moment.figures.get("spell_level", 0)
    for name, (use, target) in offer.choices().items():
        if name not in options or (
            is_harmful(use.action) and (cannot_work(use, target) or target.side == me.side)
        ):
            continue
        if use.action.by_hand or backfires(use) or (target is not me and _has_turned(me)):
            continue
        if use.action.condition in target.standing.conditions and not worth.deals_damage(use.action):
            continue
        if "charging" in use.action.if_ and me.rules.round > max(me.arrived, 1):
            continue  # it charges into the fight, and then stands
        if "counter" in verbs_of(use.action):
            sure = [slot for slot in paying.levels(use) if slot >= level and me.needs_slot(use)]
            if level > 1:
                return Choice(name, level_=str(sure[0])) if sure else Choice(name)
        elif not use.action.area:
            return Choice.first({name: options[name]})
        elif me.foes() and (foes := _foes(use, pick_foe(me))):
            return Choice(name, targets=foes)
    return Choice(list(options)[-1])


def _heal(me: Creature, uses: list[Use], options: Options) -> Choice | None:
    """A dying ally, by the quickest means; or itself below half, if that takes no action and no slot."""
    cures = [use for use in uses if use.action.heal and use.action.cost != "free"]
    for cure in sorted(cures, key=lambda use: use.action.cost != "bonus"):
        action = cure.action
        fallen = me.allies("coma", "stable") if action.targets and not _has_turned(me) else ()
        if dying := [ally for ally in fallen if _can_be_healed(cure, ally)]:
            return _aim(cure, dying, options)
        is_cheap = action.cost == "bonus" and (action.level is None or not action.targets)
        if is_cheap and 2 * me.hp < me.max_hp and _can_be_healed(cure, me):
            return _aim(cure, [me], options)
    return None


def _has_turned(one: Creature) -> bool:
    """Whether it fights for the other side just now, as the dominated do."""
    return "harm source's side" in one.standing.cannot


def _friends(me: Creature) -> list[Creature]:
    """The allies who are fighting for the same side as it is."""
    return [ally for ally in me.allies() if _has_turned(ally) == _has_turned(me)]


def _can_be_healed(cure: Use, target: Creature) -> bool:
    barred = any(each.word == "none" for each in target.standing.bearing_on("healed", None, ()))
    return not (barred or why_spared(cure, target))


def _draw_in(me: Creature) -> Choice | None:
    """An aura or a zone of its own that holds nobody is brought to bear, once in a turn at most."""
    for zone in zones_of(me) if me.actions and (me.effects or me.repertoire.auras) else ():
        wanted = _friends(me) if zone.effect.helps else [*me.foes().without(*deeds.spared_by(me))]
        if wanted and not any(each in wanted for each in zone.members()):
            inside = [each for each in wanted if _can_enter(zone, each)][: me.rules.options.area_targets]
            if inside and zone.name not in me.drawn_in:
                return Choice(out_of_turn.zone_option_name(zone), targets=inside)
    return None


def _can_enter(zone: Zone, other: Creature) -> bool:
    return not effects.is_immune(other, zone.name) and (zone.effect.helps or not is_safe_in(zone, other))


def _prepare(me: Creature, untried: list[Use], uses: list[Use], options: Options) -> Choice | None:
    """Once in a fight, what costs it no attack: a rage, a mark, or the fright that opens a multiattack."""
    for use in untried:
        action = use.action
        if "apply" not in verbs_of(action) or action.forms or _withdraws(action) or _gives_nothing(action):
            continue
        if not (foe := quarry(me, [each for each in uses if each.action.cost == "action"] or uses)):
            return None
        if is_harmful(action) and (action.cost == "bonus" or action.key in me.repertoire.may_follow(me.made)):
            if foes := _foes(use, foe):
                return _aim(use, foes, options)
        elif action.cost == "bonus" and (
            (action.level is None and not action.until) or (_arms(action) and me.actions and _is_armed(me))
        ):
            friends = [me] if action.level is not None else [*_friends(me), me]
            if friends := [each for each in friends if not why_spared(use, each)]:
                return _aim(use, friends, options)
    return None


@lru_cache(maxsize=1024)
def _arms(action: Action) -> bool:
    """Whether it adds to its bearer's damage."""
    left = [part.apply for part in within(parts_of(action)) if part.apply]
    return any("damage" in each.rolls or any(c.on == "damage" for c in each.changes) for each in left)


def _withdraws(action: Action) -> bool:
    """Whether it takes its user out of everyone's reach, and so out of the fight."""
    return not is_harmful(action) and any(
        part.apply and "be reached" in part.apply.cannot for part in parts_of(action)
    )


@lru_cache(maxsize=1024)
def _gives_nothing(action: Action) -> bool:
    """Whether it leaves only what is the GM's to play, such as wings, or forms that only bar some attacks."""
    left = [part.apply for part in parts_of(action) if part.apply]
    if any(each.conditions or each.rolls or each.changes or each.resist or each.actions for each in left):
        return False
    if action.choices:
        return len(left) == len(action.choices)
    return len(left) == len(parts_of(action)) and all(
        each.text and not (each.immune or each.can or each.cannot or each.max_hp) for each in left
    )


def _is_armed(me: Creature) -> bool:
    foe = pick_foe(me)
    return 0 < worth.routine_harm(me, foe) >= worth.threat(me, foe)


def _sway(me: Creature, untried: list[Use], uses: list[Use], options: Options) -> Choice | None:
    """Once in a fight, such as bless or a summons, if it should add or prevent more damage than a blow."""
    candidates = [use for use in untried if use.action.cost == "action" and _sways(use.action)]
    if me.made or not (candidates and me.foes()) or any(u.action.recharge and u.action.damage for u in uses):
        return None
    foe = pick_foe(me)
    best, choice = worth.threat(me, foe), None
    ours = best + sum([worth.threat(ally, foe) for ally in me.allies()])
    rounds = min(sum([each.hp for each in me.foes()]) / (ours or 1), worth.ROUNDS_AHEAD)
    for use in candidates:
        action = use.action
        if "summon" in verbs_of(action) and _has_turned(me):
            continue  # what it called would join its old side
        if action.forms:
            for name, form in forms_for(worth.at_lowest(use)).items():
                if (gain := worth.summons(use, form) * (rounds - 1)) > best:
                    best, choice = gain, Choice(deeds.option_name(use), form=name)
            continue
        if called := worth.spirit_of(use):
            if (gain := worth.summons(use, called) * (rounds - 1)) > best:
                best, choice = gain, Choice(deeds.option_name(use))
            continue
        harmful = is_harmful(action)
        anyone = [*deeds.foes_of(me)] if harmful else [*_friends(me), me] if action.targets else [me]
        gains = {each: worth.sway(use, each, me if harmful else foe, rounds) for each in anyone}
        targets = sorted([each for each in gains if gains[each]], key=lambda each: -gains[each])
        del targets[me.rules.options.area_targets if action.area else use.number(action.targets) or 1 :]
        if (gain := sum([gains[each] for each in targets])) > best:
            best, choice = gain, _aim(use, targets, options)
    return choice


@lru_cache(maxsize=1024)
def _sways(action: Action) -> bool:
    if action.forms or "summon" in verbs_of(action):
        return "summon" in verbs_of(action)
    return any(part.apply and worth.share(part.apply) for part in within(worth.swaying_parts(action)))


def _strike(me: Creature, uses: list[Use], options: Options) -> Choice | None:
    if not (foe := quarry(me, uses)):
        return None
    if foe.standing.immune:
        if not (uses := [use for use in uses if not (use.action.is_weapon and feeds(use, foe))]):
            return None
    elif len(uses) == 1 and (one := uses[0].action).is_weapon and one.damage and not one.only:
        return Choice("attack", foe=foe)
    worths = {use.action: worth.harm(use, foe) for use in uses}
    weapons = [use for use in uses if use.action.is_weapon and not (use.action.only and use.spares(foe))]
    best = max(uses, key=lambda use: (bool(use.action.recharge and worths[use.action]), worths[use.action]))
    is_ready = best.action.recharge and worths[best.action]
    if weapons and (me.made or (not is_ready and worth.routine_harm(me, foe) >= worths[best.action])):
        blows = [*weapons, *[use for use in uses if use.action.as_attack and worths[use.action]]]
        in_a_routine = [use for use in blows if use.action.key in me.repertoire.may_follow(me.made)]
        blow = max(in_a_routine or weapons, key=lambda use: worths[use.action])
        if worths[blow.action] or not (worths[best.action] and worth.deals_damage(blow.action)):
            best = blow
    if best in weapons:
        if worth.deals_damage(best.action):
            return Choice("attack", foe=foe, with_=best.action.name)
        if free := one_to_hold(foe, best):
            return Choice("attack", foe=free, with_=best.action.name)
        return _strike(me, [use for use in uses if use is not best], options)
    if not worths[best.action]:
        return None
    way = worth.harmful_way(best, foe)[0] if best.action.choices else ""
    foes = _foes(paying.with_choice(best, way) if way else best, foe)
    return _aim(best, foes, options, **{"as_": way} if way else {}) if foes else None


def _runs_out(use: Use) -> bool:
    """What costs nothing and has no limit would be done for ever."""
    return use.action.is_limited or use.action.cost == "bonus" or _is_yet_to_mark(use)


def _is_yet_to_mark(use: Use) -> bool:
    """Whether it spares those whom it has marked, and has marked nobody."""
    marks = [f"my {part.apply.name}" for part in parts_of(use.action) if part.apply and not part.if_]
    return any(
        f"not {mark}" in use.action.only and not any(use.holds(f"target {mark}", f) for f in use.me.anyone())
        for mark in marks
    )


def _do_more(me: Creature, uses: list[Use], options: Options) -> Choice | None:
    """With its action spent, whatever gives it more attacks."""
    more = (use for use in uses if "gain" in verbs_of(use.action) and use.action.cost != "action")
    use = next(filter(_runs_out, more), None)
    return _aim(use, [me], options) if use and me.foes() and not (me.actions or me.extra) else None


def _swing_again(me: Creature, uses: list[Use], options: Options) -> Choice | None:
    """A bonus action that is an attack with one of its weapons, as in a frenzy."""
    for use in uses:
        if use.action.cost == "bonus" and any(part.use in ANY_WEAPON for part in parts_of(use.action)):
            weapons = [each for each in me.standing.uses.values() if each.action.is_weapon]
            foe = quarry(me, weapons)
            if foe and not (why_spared(use, foe) or any(feeds(each, foe) for each in weapons)):
                return _aim(use, [foe], options)
    return None


def _off_hand(me: Creature) -> Choice | None:
    """Only with a second light weapon on its sheet, since one may be all that it has."""
    others = [use for use in turn.off_hand_weapons(me) if use.action.key != me.attacked]
    if not others:
        return None
    if not (foes := [foe for foe in deeds.foes_of(me) if foe.up and not why_spared(others[0], foe)]):
        return None
    foe = one_to_hurt(usual if (usual := pick_foe(me)) in foes else foes[0], others[:1])
    return None if feeds(others[0], foe) else Choice("offhand", foe=foe, with_=others[0].action.name)


def _foes(use: Use, first: Creature) -> list[Creature]:
    """As many as it should catch, of those whom it can affect."""
    me, count = use.me, worth.caught(use)
    foes = [first, *me.foes().without(first)] if count > 1 or use.action.only else [first]
    return [foe for foe in foes if foe not in deeds.spared_by(me) and not cannot_work(use, foe)][:count]


def _aim(use: Use, targets: list[Creature], options: Options, **values: Any) -> Choice:
    name, action = deeds.option_name(use), use.action
    params = options[name].params
    if "targets" in params:
        values["targets"] = targets if action.area else targets[: paying.most_targets(worth.at_lowest(use))]
    elif "target" in params:
        values["target"] = targets[0]
    if "amount" in params:
        values["amount"] = max(min(targets[0].max_hp // 2, use.me.left.get(action.supply, 1)), 1)
    return Choice(name, **values)
