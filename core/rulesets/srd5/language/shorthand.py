"""An action's flat fields, spelt out as parts; and what can be told about an action from its parts."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5.language.actions import Action, Change, Effect, Part
from roundlog.core.rulesets.srd5.language.amounts import harms
from roundlog.core.rulesets.srd5.language.words import MINUTE

Parts = tuple[Part, ...]

ANY_WEAPON = ("weapon", "melee", "ranged", "same weapon")  # what `use` may say in place of a name
_ESCAPE = re.compile(r"escape DC ([1-9]\d?)\b|DC ([1-9]\d?) Strength check")


@lru_cache(maxsize=4096)
def parts_of(action: Action) -> Parts:
    """An attack, its damage, a save, and then whatever befalls those who were hit and failed it."""
    rest = (*_outcomes(action), *action.do)
    damage = _damage(action, action.damage, upcast=True)
    if action.to_hit is not None:
        rest = _behind_a_save(action, (*_damage(action, action.save_damage), *rest))
        return (Part(attack=action.to_hit, ranged=action.ranged, hit=(*damage, *rest)),)
    if "hit" in action.triggers and (action.save_damage or not action.half):  # it adds to the hit's damage
        return *damage, *_behind_a_save(action, (*_damage(action, action.save_damage), *rest))
    return _behind_a_save(action, (*damage, *rest))


def _behind_a_save(action: Action, parts: Parts) -> Parts:
    if not action.save:
        return parts
    if action.half and parts and parts[0].damage:
        parts = replace(parts[0], half=True), *parts[1:]
    return (Part(save=action.save, dc=action.dc, fail=parts),)


def _dice_added(action: Action) -> str:
    return "" if action.upcast in ("ray", "target") else action.upcast


def _damage(action: Action, written: str, *, upcast: bool = False) -> Parts:
    if not written:
        return ()
    if action.add_bonus and upcast:
        first, *others = harms(written)
        written = " plus ".join([f"{first.dice}+mod {first.kind}", *[f"{h.dice} {h.kind}" for h in others]])
    return (Part(damage=written, upcast=_dice_added(action) if upcast else ""),)


def _outcomes(action: Action) -> Iterator[Part]:
    bonus, upcast = "+mod" if action.add_bonus else "", _dice_added(action)
    if action.heal:
        yield Part(heal=action.heal + bonus, upcast=upcast)
    if action.temp_hp:
        yield Part(temp_hp=action.temp_hp + bonus, upcast=upcast)
    if "dying" in action.ends:
        yield Part(become="stable")
    if ends := tuple([name for name in action.ends if name != "dying"]):
        yield Part(ends=ends)
    if effect := _effect(action):
        yield Part(apply=effect)
    if action.extra_action:
        yield from _extra_action(action)


def _extra_action(action: Action) -> Iterator[Part]:
    """Someone whose turn it is not has it in their next."""
    gain = Part(gain=("action",))
    if not (action.targets or action.area):
        yield gain
        return
    yield replace(gain, if_="target acting")
    later = Action(name="an extra action", when="turn start", do=(gain,))
    owed = Effect(name="due an extra action", until="target end", actions=(later,))
    yield Part(apply=owed, if_="target not acting")


def escape_in_words(action: Action) -> int | None:
    """The DC to break a hold, where only the action's `text` gives it."""
    holds = {"grappled", "restrained"}.intersection(
        (action.condition,) if isinstance(action.condition, str) else action.condition
    )
    found = _ESCAPE.search(action.text) if holds and not action.repeat else None
    return int(found[1] or found[2]) if found else None


def _effect(action: Action) -> Effect | None:
    named = (action.condition,) if isinstance(action.condition, str) else action.condition
    conditions = tuple([name.lower() for name in named if name])
    if not (action.effect or conditions or action.rolls or action.resist or action.mark):
        return None
    own = action.effect or Effect()
    mark = (Change(on="damage taken", by=action.mark, if_="weapon, attacker source"),) if action.mark else ()
    effect = replace(
        own,
        conditions=conditions + own.conditions,
        rolls=action.rolls | own.rolls,
        resist=action.resist + own.resist,
        changes=mark + own.changes,
        repeat=own.repeat or action.repeat,
        once=own.once or action.once,
        until=own.until or action.until,
        escape=own.escape or action.escape,
    )
    if not (effect.escape or action.effect) and (dc := escape_in_words(action)):
        effect = replace(effect, escape=dc, escape_with=() if "grappled" in conditions else ("str",))
    if not (effect.escape or action.effect) and action.save:
        if "grappled" in conditions:
            effect = replace(effect, escape="dc")
        elif "restrained" in conditions and not action.repeat:
            effect = replace(effect, escape="dc", escape_with=("str",))
    if action.concentration or not action.rounds or effect.rounds or effect.turns or effect.until:
        return effect
    if isinstance(action.rounds, int) and action.rounds < MINUTE:
        return replace(effect, turns=action.rounds)
    return replace(effect, rounds=action.rounds)


@lru_cache(maxsize=1024)
def zone_of(action: Action) -> Effect | None:
    """Its zone or aura. Being in one is an effect of the action's name, unless it has its own."""
    zone = action.zone or action.aura
    return zone and replace(zone, name=zone.name or action.name.lower())


def is_played(action: Action) -> bool:
    """Whether it does more than its `text` says."""
    return bool(parts_of(action) or action.zone)


def within(parts: Iterable[Part]) -> Iterator[Part]:
    """Each part, and all that may follow from it."""
    for part in parts:
        yield part
        yield from within((*part.hit, *part.miss, *part.fail, *part.fail_by_5, *part.success, *part.then))


@lru_cache(maxsize=4096)
def verbs_of(action: Action) -> frozenset[str]:
    return frozenset([part.verbs[0] for part in within(parts_of(action))])


@lru_cache(maxsize=4096)
def is_harmful(action: Action) -> bool:
    aimed = [part for part in within(parts_of(action)) if part.to == "target"]
    if not (action.targets or action.area):
        return False
    return bool(action.zone and not action.zone.helps) or any(map(_harms, aimed))


def _harms(part: Part) -> bool:
    if effect := part.apply:
        marks = any(change.on == "damage taken" and harms(str(change.by)) for change in effect.changes)
        holds = effect.repeat or effect.escape or "move" in effect.cannot
        return marks or bool(holds or _AFFLICTIONS.intersection(effect.conditions))
    return (
        part.verbs[0] in ("attack", "save", "check", "damage", "lose", "weakest")
        or part.become == "dead"
        or part.use in ANY_WEAPON
    )


_AFFLICTIONS = frozenset({
    "banished", "blinded", "charmed", "exhaustion", "frightened", "grappled", "incapacitated", "paralyzed",
    "petrified", "poisoned", "prone", "restrained", "stunned", "unconscious",
})  # fmt: skip


@lru_cache(maxsize=4096)
def words_of(action: Action) -> tuple[str, ...]:
    """What a test can find true of an action, whoever uses it."""
    attack = next((part for part in within(parts_of(action)) if part.attack is not None), None)
    found = {
        f"named {action.key}": True,
        f"named {slug(true_name(action))}": True,
        f"school {action.school}": action.school,
        action.cost: True,
        action.mastery: action.mastery,
        "attack": attack,
        "weapon": attack and not (action.is_spell or attack.attack == "spell" or action.spell_attack),
        "ranged" if attack and attack.ranged else "melee": attack,
        "ranged weapon": attack and attack.ranged and not action.is_spell,  # still false of a thrown handaxe
        "spell": action.is_spell,
        "cantrip": action.level == 0,
        "magical": action.magical or action.level is not None or action.spell_attack,
        "silvered": action.silvered,
        "adamantine": action.adamantine,
        "finesse": action.finesse,
        "unarmed": attack and action.key == "unarmed-strike" and "unarmed" not in action.properties,
        "area": action.area,
        "instant": action.instant,
        "harmful": is_harmful(action),
    }
    return *[word for word, holds in found.items() if holds], *action.properties, *threats(parts_of(action))


@lru_cache(maxsize=4096)
def threats(parts: Parts) -> tuple[str, ...]:
    """The kinds of damage and the conditions that some parts may bring, as a test names them."""
    found = []
    for part in within(parts):
        found += [harm.kind for harm in harms(part.damage) if harm.kind]
        found += [*part.apply.conditions, *part.apply.tags] if part.apply else []
        if part.apply and part.to == "self":  # a burst that the action sets off
            bursts = [each for each in part.apply.actions if each.area and "ended" in each.triggers]
            found += [word.removeprefix("against ") for each in bursts for word in threats(parts_of(each))]
    return tuple([f"against {slug(name)}" for name in dict.fromkeys(found)])


@lru_cache(maxsize=4096)
def lingers(action: Action) -> bool:
    """Whether it goes on even when it has taken hold of nobody."""
    leaves_nothing = verbs_of(action).isdisjoint(("apply", "summon"))
    return bool(action.zone or action.again or (action.concentration and leaves_nothing))


def true_name(action: Action) -> str:
    """A legendary action that makes a bite is still that bite, to a hold or an immunity."""
    return action.does or action.name
