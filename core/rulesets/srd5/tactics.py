"""How a creature on automatic fights: it saves the dying, and otherwise deals the most damage it can."""

from collections.abc import Mapping

from roundlog.core.kit import Choice, Decision, Option, OutOfTurn, average, pick_foe, slug
from roundlog.core.rulesets.srd5 import casting
from roundlog.core.rulesets.srd5.actions import Action
from roundlog.core.rulesets.srd5.creature import CONCENTRATING, Creature
from roundlog.core.rulesets.srd5.damage import parts_of
from roundlog.core.rulesets.srd5.turn import Turn, foes_of, legendary_actions

# The share of its damage that an action is expected to deal.
_HITS, _FAILED_SAVES, _HALVED = 0.65, 0.5, 0.75


def choose(decision: Decision, options: Mapping[str, Option]) -> Choice:
    me = decision.fighter
    assert isinstance(me, Creature)
    if isinstance(decision, OutOfTurn):
        return _strike(me, legendary_actions(me), options) or Choice("pass")
    if not isinstance(decision, Turn):
        return Choice.first(options)  # a shield, a legendary resistance, or more damage on a hit
    if "prone" in me.conditions and "stand" in options:
        return Choice("stand")
    usable = me.usable()
    return (
        _heal(me, usable, options)
        or _prepare(me, usable, options)
        or _strike(me, [action for action in usable if action.cost == "action"], options)
        or _strike(me, [action for action in usable if action.cost == "bonus"], options)
        or next((_aim(me, each, [me], options) for each in usable if each.extra_action and each.uses), None)
        or Choice("end")
    )


def _heal(me: Creature, usable: list[Action], options: Mapping[str, Option]) -> Choice | None:
    """A dying ally, by the quickest means; or itself below half, if that takes no action and no slot."""
    cures = sorted(
        [each for each in usable if each.heal and each.cost != "free"], key=lambda e: e.cost != "bonus"
    )
    for cure in cures:
        if cure.targets and (cure.level is not None or cure.cost == "action"):
            if dying := list(me.allies("coma", "stable")):
                return _aim(me, cure, dying, options)
        elif cure.cost == "bonus" and 2 * me.hp < me.max_hp:
            return _aim(me, cure, [me], options)
    return None


def _prepare(me: Creature, usable: list[Action], options: Mapping[str, Option]) -> Choice | None:
    """Once in a fight, what costs it no attack: a rage, a mark, or the fright that opens a multiattack."""
    for action in usable:
        if not action.conditions or action.damage or action.name in me.tried or not me.foes():
            continue
        if action.concentration and CONCENTRATING in me.conditions:
            continue
        if action.is_harmful and (action.cost == "bonus" or slug(action.name) in me.sheet.routine):
            return _aim(me, action, _foes(me, action), options)
        if action.cost == "bonus" and action.level is None:
            return _aim(me, action, [*me.allies(), me], options)
    return None


def _strike(me: Creature, actions: list[Action], options: Mapping[str, Option]) -> Choice | None:
    if not (actions and me.foes()):
        return None
    foe = pick_foe(me)
    if foe not in (allowed := foes_of(me)):
        foe = next((other for other in allowed if other.up), foe)
        if foe not in allowed:
            return None
    weapons = [action for action in actions if action.is_weapon]
    worth = {action.name: _worth(me, action, foe) for action in actions}
    if weapons and me.sheet.multiattack:
        weapon = me.next_weapon(weapons)
        repertoire = me.sheet.repertoire
        routine = sum([worth.get(repertoire[key].name, 0) for key in me.sheet.routine])
    else:
        weapon = max(weapons or actions, key=lambda action: worth[action.name])
        routine = worth[weapon.name] * me.sheet.attacks
    best = max(actions, key=lambda each: (bool(each.recharge and worth[each.name]), worth[each.name]))
    if weapons and (me.routine or (routine >= worth[best.name] and not (best.recharge and worth[best.name]))):
        best = weapon
    if best.is_weapon:
        return Choice("attack", foe=foe, with_=best.name)
    return _aim(me, best, _foes(me, best, foe), options) if worth[best.name] else None


def _worth(me: Creature, action: Action, foe: Creature) -> float:
    if not action.damage or not (action.targets or action.area):
        return 0
    used = casting.as_used(me, action, casting.level_for(me, action))
    parts = parts_of(used.damage) + parts_of(used.save_damage)
    damage = sum([foe.weigh(int(4 * average(p.dice)), p.kind, magical=used.magical)[0] for p in parts]) / 4
    share = _HITS if used.is_attack else _HALVED if used.half else _FAILED_SAVES if used.save else 1
    return damage * share * (used.rays if used.rays > 1 else _caught(me, action))


def _caught(me: Creature, action: Action) -> int:
    most = me.rules.options.area_targets if action.area else action.targets
    return min(most, len(me.foes())) if most > 1 else 1


def _foes(me: Creature, action: Action, first: Creature | None = None) -> list[Creature]:
    first, count = first or pick_foe(me), _caught(me, action)
    return [first, *me.foes().without(first)][:count] if count > 1 else [first]


def _aim(me: Creature, action: Action, targets: list[Creature], options: Mapping[str, Option]) -> Choice:
    name = casting.named(casting.verb_for(action), action)
    params = options[name].params
    if "targets" in params:
        return Choice(name, targets=targets if action.area else targets[: action.targets])
    return Choice(name, target=targets[0]) if "target" in params else Choice(name)
