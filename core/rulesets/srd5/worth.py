"""What an action should be worth, in HP, as the tactics reckon it from its parts."""

from functools import lru_cache

from roundlog.core.kit import average
from roundlog.core.rulesets.srd5 import packs, paying
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.d20 import forced_changes
from roundlog.core.rulesets.srd5.damage import weigh
from roundlog.core.rulesets.srd5.effects import is_immune
from roundlog.core.rulesets.srd5.forms import spirit, with_form
from roundlog.core.rulesets.srd5.language import Action, Effect, Part, amounts
from roundlog.core.rulesets.srd5.language.shorthand import Parts, is_harmful, parts_of, verbs_of, within
from roundlog.core.rulesets.srd5.parts import why_spared
from roundlog.core.rulesets.srd5.repertoire import LEGENDARY_RESISTANCE
from roundlog.core.rulesets.srd5.sheet import Form
from roundlog.core.rulesets.srd5.standing import read_changes
from roundlog.core.rulesets.srd5.use import Use

HITS = 0.65  # the share of attacks that are expected to
ROUNDS_AHEAD = 3
_MOST_RECKONED = 1000  # figures kept for one creature, over the many fights of a simulation
_HAMPERED = 0.35  # of its damage, that a creature loses to disadvantage
_DISARMING = "act", "take turns", "take actions", "attack", "attack with an action", "harm source's side"


def at_lowest(use: Use) -> Use:
    return use if use.action.level is None else paying.at_level(use, paying.levels(use)[0])


def caught(use: Use) -> int:
    """How many foes it is expected to reach."""
    me, action = use.me, use.action
    if not action.area and action.targets in (0, 1):
        return 1
    return min(me.rules.options.area_targets if action.area else use.number(action.targets), len(me.foes()))


def harm(use: Use, foe: Creature) -> float:
    """The damage that an action should deal in all, if its other targets are like this one."""
    action = use.action
    if not deals_damage(action):
        return 0
    slot = paying.levels(use)[0] if action.level else 0
    known, key = use.me.standing.reckoned, (action, slot, foe.standing)
    if (each := known.get(key)) is None:
        if len(known) > _MOST_RECKONED:
            known.clear()
        each = harmful_way(use, foe)[1]
        if not _turns_on_hp(action):
            known[key] = each
    return each if action.rays > 1 or action.upcast == "ray" else each * caught(use)


def harmful_way(use: Use, foe: Creature) -> tuple[str, float]:
    """The first of an action's choices that should hurt a foe, and by how much. The usual one may heal."""
    use = at_lowest(use)
    if not use.action.choices or use.action.is_weapon:
        return "", _harm_to_one(use, foe)
    for way in use.action.choices:
        if each := _harm_to_one(paying.with_choice(use, way), foe):
            return way, each
    return "", 0


@lru_cache(maxsize=4096)
def deals_damage(action: Action) -> bool:
    triggers = action.zone.actions if action.zone else action.effect.actions if action.effect else ()
    kills = any(part.become == "dead" for part in within(parts_of(action)))
    aimed = bool(action.targets or action.area)
    return aimed and (
        kills or any("damage" in verbs_of(each) for each in (action, *triggers[: bool(action.zone) * 9]))
    )


@lru_cache(maxsize=4096)
def _turns_on_hp(action: Action) -> bool:
    tests = " ".join([action.only, *[part.if_ + (part.become or "") for part in within(parts_of(action))]])
    return any(word in tests for word in ("hp", "hurt", "bloodied", "dead", "held"))


def _harm_to_one(use: Use, foe: Creature) -> float:
    action = use.action
    if why_spared(use, foe):
        return 0
    total = _harm(parts_of(action), use, foe)
    for trigger in action.zone.actions if action.zone else ():
        if set(trigger.triggers) - {"enter"}:  # the tactics move nobody
            total += _harm(parts_of(trigger), use, foe) * (ROUNDS_AHEAD - 1)
    return total * (paying.most_targets(use) if action.rays > 1 or action.upcast == "ray" else 1)


def _harm(parts: Parts, use: Use, foe: Creature) -> float:
    total = 0.0
    for part in parts:
        if part.to != "target" or not use.holds(part.if_, foe):
            continue
        if part.attack is not None:
            total += HITS * _harm(part.hit, use, foe)
        elif part.save:
            if is_unscathed(part, use, foe):
                continue
            fails, halves = _fails(part, use, foe), tuple([each for each in part.fail[:1] if each.half])
            total += fails * _harm(part.fail, use, foe) + (1 - fails) * _harm(halves, use, foe) / 2
        elif part.become == "dead":
            total += foe.hp
        for place, each in enumerate(amounts.harms(part.damage)):
            dice = amounts.grown(use.dice(each.dice, foe), part.upcast * (not place), use.figure("up"))
            total += weigh(foe.standing, int(4 * average(dice)), use.chosen(each.kind), use.words)[0] / 4
    return total


def is_unscathed(save: Part, use: Use, foe: Creature) -> bool:
    """Whether they make this save without a roll, and then suffer nothing."""
    words = _save_changes(save, use, foe)
    is_halved = "half" in words or any(each.half for each in save.fail)
    return "succeed" in words and not save.success and ("evade" in words or not is_halved)


def _save_changes(save: Part, use: Use, foe: Creature) -> list[str]:
    assert save.save
    words = "save", save.save, *use.words, *["magical"] * save.magical
    changes = foe.standing.bearing_on("save", use.dealer, words) + forced_changes(use, foe, words)
    return [each.word for each in changes]


def _fails(save: Part, use: Use, foe: Creature) -> float:
    assert save.save
    if "succeed" in _save_changes(save, use, foe):
        return 0
    dc = use.figure("dc") if save.dc is None else use.number(save.dc, foe)
    return min(max(dc - foe.sheet.save_bonus(save.save) - 1, 0), 20) / 20


def routine_harm(me: Creature, foe: Creature) -> float:
    """Of its best whole Attack action."""
    known, key = me.standing.reckoned, foe.standing
    if (best := known.get(key)) is None:
        uses = me.standing.uses
        routines = [
            [[harm(uses[key], foe) for key in slot if key in uses] for slot in each]
            for each in me.repertoire.routines
        ]
        best = known[key] = max([sum([max(slot, default=0) for slot in routine]) for routine in routines])
    return best


def threat(me: Creature, foe: Creature, *, attacks_only: bool = False) -> float:
    """The most damage that a creature can expect to deal with an action."""
    known, key = me.standing.reckoned, (foe.standing, attacks_only, len(me.foes()), *me.left.values())
    if (most := known.get(key)) is None:
        uses = [use for use in me.standing.uses.values() if use.action.cost == "action" and me.has(use)]
        others = [harm(use, foe) for use in uses if use.action.is_attack or not attacks_only]
        most = max([routine_harm(me, foe), *others])
        if not any(_turns_on_hp(use.action) for use in uses):
            known[key] = most
    return most


def sway(use: Use, target: Creature, against: Creature, rounds: float) -> float:
    """The damage that an effect should add to an ally's, or take from a foe's, while it lasts."""
    if not target.can_act or why_spared(use, target):
        return 0
    return _sway(swaying_parts(use.action), at_lowest(use), target, against, rounds, 1)


@lru_cache(maxsize=1024)
def swaying_parts(action: Action) -> Parts:
    """Its own, and those that its zone plays."""
    return *parts_of(action), *[
        part for each in (action.zone.actions if action.zone else ()) for part in parts_of(each)
    ]


def _sway(parts: Parts, use: Use, target: Creature, against: Creature, rounds: float, takes: float) -> float:
    total = 0.0
    for part in parts:
        if part.to != "target" or not use.holds(part.if_, target):
            continue
        if part.attack is not None:
            total += _sway(part.hit, use, target, against, rounds, takes * HITS)
        elif part.save and not target.left.get(LEGENDARY_RESISTANCE):
            total += _sway(part.fail, use, target, against, rounds, takes * _fails(part, use, target))
        elif part.weakest and 2 * target.hp <= average(use.dice(part.weakest)):
            total += _sway(part.then, use, target, against, rounds, takes)
        elif (effect := part.apply) and (weight := share(effect)) and _would_take(effect, use, target):
            if hinders(effect) != is_harmful(use.action):
                continue  # it would hold back a friend, or spur on a foe
            brief = effect.until or effect.once or effect.ends_on
            lasts = 1 if brief else 1 / max(1 - takes, 0.05) if effect.repeat else effect.turns or rounds
            total += takes * weight * threat(target, against, attacks_only=weight < 1) * min(lasts, rounds)
    return total


def _would_take(effect: Effect, use: Use, target: Creature) -> bool:
    name = use.chosen(effect.name or next(iter(effect.conditions), use.action.name))
    first = use.chosen(next(iter(effect.conditions), name))
    return name not in target.standing.conditions and not is_immune(target, first)


@lru_cache(maxsize=4096)
def share(effect: Effect) -> float:
    """How much an effect changes its bearer's damage. The helpless are easy to hurt too."""
    named = [packs.condition(name) for name in effect.conditions if name != "prone"]
    shares = [share(condition) for condition in named if condition]
    shares += [1.0] * any(bar in _DISARMING for bar in effect.cannot)
    shares += [_HAMPERED] * any(bar in ("see", "multiattack") for bar in effect.cannot)
    shares += [0.5] * any("gain" in verbs_of(each) for each in effect.actions)
    for on, word, amount, *_ in read_changes(effect):
        if (on, word) == ("defence", "critical"):
            shares.append(2)
        elif on == "attack" and not word:
            shares.append(abs(average(amounts.dice(amount, lambda _: 3))) / 20 / HITS)
        elif on == "attack" and "advantage" in word:
            shares.append(_HAMPERED)
    return max(shares, default=0)


@lru_cache(maxsize=4096)
def hinders(effect: Effect) -> bool:
    """Whether its bearer fights the worse for it, whatever else it gives them."""
    named = [packs.condition(name) for name in effect.conditions]
    if any(bar in (*_DISARMING, "see", "multiattack") for bar in effect.cannot):
        return True
    for on, word, amount, *_ in read_changes(effect):
        if (on, word) in (("defence", "critical"), ("attack", "disadvantage")):
            return True
        if on == "attack" and not word and average(amounts.dice(amount, lambda _: 3)) < 0:
            return True
    return any(hinders(condition) for condition in named if condition)


def spirit_of(use: Use) -> Form | None:
    """The creature that a spell would call from its lowest slot, with its first choice."""
    name = next((each.spirit for each in within(parts_of(use.action)) if each.spirit), "")
    return spirit(name, paying.settled(use, 1)) if name else None


def summons(use: Use, form: Form) -> float:
    """The damage that a summons of this form should deal in a round."""
    part = next(each for each in within(parts_of(use.action)) if each.summon)
    count = with_form(at_lowest(use), form).number(part.summon)
    blows = [
        sum([average(h.dice) for h in amounts.harms(each.damage)]) for each in form.actions if each.is_weapon
    ]
    return count * HITS * max(blows, default=0) * (len(form.multiattack) or form.attacks)
