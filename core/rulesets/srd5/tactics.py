"""How a creature on automatic fights: it saves the dying, and otherwise does what is worth most damage."""

from collections.abc import Mapping
from functools import lru_cache

from roundlog.core.kit import Choice, Decision, Option, OutOfTurn, average, pick_foe
from roundlog.core.rulesets.srd5 import casting, conditions
from roundlog.core.rulesets.srd5.actions import Action
from roundlog.core.rulesets.srd5.countering import Counterspell
from roundlog.core.rulesets.srd5.creature import CONCENTRATING, Creature
from roundlog.core.rulesets.srd5.damage import Defences, parts_of
from roundlog.core.rulesets.srd5.sheet import LEGENDARY_RESISTANCE
from roundlog.core.rulesets.srd5.turn import Turn, foes_of, legendary_actions

# The share of its damage that an action is expected to deal.
_HITS, _FAILED_SAVES, _HALVED = 0.65, 0.5, 0.75
# What a condition is worth for a turn, as a share of its bearer's damage. The helpless are easy to hurt too.
_SHARES = (
    dict.fromkeys([*conditions.ATTACKS_BADLY - {"prone"}, "slowed", "weakened"], 0.35)
    | dict.fromkeys(conditions.INCAPACITATED, 1.0)
    | dict.fromkeys(conditions.OPEN_TO_CRITICALS, 2.0)
)
_ROUNDS_AHEAD = 3


def choose(decision: Decision, options: Mapping[str, Option]) -> Choice:
    me = decision.fighter
    assert isinstance(me, Creature)
    if isinstance(decision, OutOfTurn):
        return _strike(me, legendary_actions(me), options) or Choice("pass")
    if isinstance(decision, Counterspell):
        return _counter(decision)
    if not isinstance(decision, Turn):
        return Choice.first(options)  # a shield, a legendary resistance, or more damage on a hit
    if "prone" in me.conditions and "stand" in options:
        return Choice("stand")
    usable = me.usable()
    untried = _untried(me, usable)
    return (
        _heal(me, usable, options)
        or _prepare(me, untried, options)
        or _sway(me, untried, usable, options)
        or _strike(me, [action for action in usable if action.cost == "action"], options)
        or _strike(me, [action for action in usable if action.cost == "bonus"], options)
        or next((_aim(me, each, [me], options) for each in usable if each.extra_action and each.uses), None)
        or Choice("end")
    )


def _counter(chance: Counterspell) -> Choice:
    """Any spell above the first level, from a slot that is sure to stop it if there is one."""
    me, spell = chance.fighter, chance.fighter.sheet.repertoire["counterspell"]
    if chance.level < 2:
        return Choice("allow")
    sure = [slot for slot in me.slots_for(spell) if slot >= chance.level and me.needs_slot(spell)]
    return Choice("counterspell", level_=str(sure[0])) if sure else Choice("counterspell")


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


def _prepare(me: Creature, untried: list[Action], options: Mapping[str, Option]) -> Choice | None:
    """Once in a fight, what costs it no attack: a rage, a mark, or the fright that opens a multiattack."""
    for action in untried:
        if action.is_harmful and (action.cost == "bonus" or action.key in me.sheet.routine):
            return _aim(me, action, _foes(me, action), options)
        if action.cost == "bonus" and action.level is None:
            return _aim(me, action, [*me.allies(), me], options)
    return None


def _untried(me: Creature, usable: list[Action]) -> list[Action]:
    """What only puts on a condition, and would not end a spell that it is keeping up."""
    return [
        action
        for action in usable
        if not action.damage and action.conditions and action.name not in me.tried
        and not (action.concentration and CONCENTRATING in me.conditions) and me.foes()
    ]  # fmt: skip


def _sway(
    me: Creature, untried: list[Action], usable: list[Action], options: Mapping[str, Option]
) -> Choice | None:
    """Once in a fight, such as bless or hold person, if it should add or prevent more damage than a blow."""
    actions = [each for each in untried if each.cost == "action" and _share(each)]
    if me.routine or not actions or any(each.recharge and each.damage for each in usable):
        return None
    foe = pick_foe(me)
    blow = _threat(me, foe)
    ours = blow + sum([_threat(ally, foe) for ally in me.allies()])
    rounds = min(sum([each.hp for each in me.foes()]) / (ours or 1), _ROUNDS_AHEAD)
    best, choice = blow, None
    for action in actions:
        anyone = [*foes_of(me)] if action.is_harmful else [*me.allies(), me] if action.targets else [me]
        gains = {each: _gain(me, action, each, foe, rounds) for each in anyone if _is_open_to(action, each)}
        targets = sorted(gains, key=lambda each: -gains[each])
        del targets[me.rules.options.area_targets if action.area else action.targets or 1 :]
        if (worth := sum([gains[each] for each in targets])) > best:
            best, choice = worth, _aim(me, action, targets, options)
    return choice


@lru_cache(maxsize=1024)
def _share(action: Action) -> float:
    """How much it changes the damage of one who bears it."""
    change = str(action.rolls.get("attack", "")).lstrip("+-")
    by_dice = average(change) / 20 / _HITS if change and "advantage" not in change else 0
    return max([by_dice, *[_SHARES.get(name, 0) for name in action.conditions]])


def _is_open_to(action: Action, target: Creature) -> bool:
    name, sheet = action.conditions[0], target.sheet
    if not target.can_act or name in target.conditions or target.rules.is_immune(target, name):
        return False
    if action.save and target.left.get(LEGENDARY_RESISTANCE):
        return False
    return action.only.lower() in ("humanoid" if sheet.hero else sheet.about.partition(";")[0].lower())


def _gain(me: Creature, action: Action, target: Creature, foe: Creature, rounds: float) -> float:
    """The damage that it should add to an ally's, or take from a foe's, while it lasts."""
    takes = _HITS if action.is_attack else 1.0
    if action.save:
        needs = (action.dc or me.sheet.spell_dc) - target.sheet.save_bonus(action.save)
        takes *= min(max(needs - 1, 0), 19) / 20
    lasts = 1 if action.until or action.once else 1 / (1 - takes) if action.repeat else action.rounds
    share = _share(action)
    threat = _threat(target, me if action.is_harmful else foe, attacks_only=share < 1)
    return takes * share * threat * min(lasts or rounds, rounds)


def _threat(me: Creature, foe: Creature, *, attacks_only: bool = False) -> float:
    """The most damage that it can expect to deal with an action."""
    actions = [each for each in me.sheet.repertoire.values() if each.cost == "action" and each.damage]
    actions = [each for each in actions if (each.is_attack or not attacks_only) and me.has(each)]
    worth = _worths(me, actions, foe)
    return max([_routine_worth(me, worth), *worth.values()])


def _routine_worth(me: Creature, worth: Mapping[str, float]) -> float:
    """Of a whole Attack action, given that of each attack."""
    sheet = me.sheet
    if sheet.multiattack:
        return sum([worth.get(sheet.repertoire[key].name, 0) for key in sheet.routine])
    return sheet.attacks * max(
        [0, *[worth.get(each.name, 0) for each in sheet.repertoire.values() if each.is_weapon]]
    )


def _strike(me: Creature, actions: list[Action], options: Mapping[str, Option]) -> Choice | None:
    if not (actions and me.foes()):
        return None
    foe = pick_foe(me)
    if foe not in (allowed := foes_of(me)):
        foe = next((other for other in allowed if other.up), foe)
        if foe not in allowed:
            return None
    weapons = [action for action in actions if action.is_weapon]
    worth = _worths(me, actions, foe)
    if weapons and me.sheet.multiattack:
        weapon = me.next_weapon(weapons)
    else:
        weapon = max(weapons or actions, key=lambda action: worth[action.name])
    routine = _routine_worth(me, worth)
    best = max(actions, key=lambda each: (bool(each.recharge and worth[each.name]), worth[each.name]))
    if weapons and (me.routine or (routine >= worth[best.name] and not (best.recharge and worth[best.name]))):
        best = weapon
    if best.is_weapon:
        return Choice("attack", foe=foe, with_=best.name)
    return _aim(me, best, _foes(me, best, foe), options) if worth[best.name] else None


def _worths(me: Creature, actions: list[Action], foe: Creature) -> dict[str, float]:
    defences = foe.defences
    return {action.name: _worth(me, action, defences) for action in actions}


def _worth(me: Creature, action: Action, foe: Defences) -> float:
    if not action.damage or not (action.targets or action.area):
        return 0
    used = casting.as_used(me, action, casting.level_for(me, action))
    return _worth_of_each(used, foe) * (used.rays if used.rays > 1 else _caught(me, action))


@lru_cache(maxsize=1024)
def _worth_of_each(used: Action, foe: Defences) -> float:
    """For one ray, or one target."""
    parts = parts_of(used.damage) + parts_of(used.save_damage)
    damage = sum([foe.weigh(int(4 * average(p.dice)), p.kind, magical=used.magical)[0] for p in parts]) / 4
    return damage * (_HITS if used.is_attack else _HALVED if used.half else _FAILED_SAVES if used.save else 1)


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
