"""Paying for an action with a use or a slot, and the figures that follow from what was paid."""

from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import Number, OneOf
from roundlog.core.kit import happenings as told
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.economy import SLOT
from roundlog.core.rulesets.srd5.forms import forms_for, with_form
from roundlog.core.rulesets.srd5.language.words import CHOICE
from roundlog.core.rulesets.srd5.repertoire import slots_of
from roundlog.core.rulesets.srd5.standing import terms_of
from roundlog.core.rulesets.srd5.use import Use


def at_level(use: Use, slot: int) -> Use:
    """With `slot`, and `up`: how far that is above the spell's level, or the tier of a cantrip."""
    level = use.action.level
    if level is None:
        return use
    if level:
        return use.with_figures(slot=slot, up=slot - level)
    return use.with_figures(slot=0, up=use.me.repertoire.cantrip_tier)


def most_targets(use: Use) -> int:
    """Of an action whose level is settled."""
    action, up = use.action, use.figures.get("up", 0)
    if action.rays > 1 or (action.upcast == "ray" and up):
        if action.is_attack and _has_one_attack(use.me):
            return 1
        return min(action.rays + up * (action.upcast == "ray"), 100)
    count = use.number(action.targets) + up * (action.upcast == "target")
    if action.level is None or action.area or "targets" not in use.me.standing.changes:
        return count
    words = *use.words, *["lone target"] * (count == 1), *["more targets"] * (action.upcast == "target")
    for each in use.me.standing.changes["targets"]:
        if each.use.with_figures(spell_level=use.figure("slot")).holds(each.test, None, words):
            count += each.use.number(each.amount)
    return count


def most_at_any_level(use: Use) -> int:
    """A higher slot is not always the roomiest, since twinning is paid for up to a level."""
    slots = levels(use)
    slots = slots if "targets" in use.me.standing.changes else slots[-1:]
    return max([most_targets(at_level(use, slot)) for slot in slots])


def why_not_twinned(use: Use) -> str:
    """Why the metamagic that is waiting gives a spell no further target, after its caster's name."""
    action, twin = use.action, use.me.condition("twinned")
    if not twin or action.level is None or action.area or not action.targets or action.rays > 1:
        return ""
    use = at_level(use, levels(use)[0])
    count = use.number(action.targets) + use.figure("up") * (action.upcast == "target")
    if most_targets(use) > count:
        return ""
    if not (paid := terms_of(twin).figures.get("amount")):
        return f"cannot twin {action.name}, which gains no target from a higher slot"
    if count > 1:
        return f"cannot twin {action.name}, which can have several targets already"
    return f"paid to twin a spell of level {paid}, and {action.name} needs level {use.figure('slot')}"


def _has_one_attack(me: Creature) -> bool:
    """In 2014, being slowed limits a spell's rays too. In 2024 it limits only the Attack action."""
    return "multiattack" in me.standing.cannot and not me.rules.is_revised and me is me.rules.whose_turn


def levels(use: Use) -> list[int]:
    """Those at which it could be used now."""
    if use.me.needs_slot(use):
        return use.me.slots_for(use) or [use.action.level or 1]  # with none left, it can only be `free`
    own = use.figures.get("slot", use.action.level or 0)
    return [own, *[slot for slot in _slots_instead(use) if slot > own]]


def _slots_instead(use: Use) -> list[int]:
    """The slots that could pay for an innate spell in place of a free casting."""
    me, action = use.me, use.action
    is_its_own = action.key in me.repertoire.also_from_slots and action.level and not use.effect
    return me.slots_for(use) if is_its_own and me.spell_cast != SLOT else []


def lowest_level(use: Use, targets: int = 1, named: int = 0) -> int:
    """The lowest slot that will do for so many targets, from any that was `named` upwards, or else below."""
    slots = [named, *[slot for slot in use.me.slots_for(use) if slot > named]] if named else levels(use)
    if use.action.area or targets <= 1:
        return slots[0]
    lower = [slot for slot in reversed(levels(use)) if slot < named]
    enough = (slot for slot in slots + lower if most_targets(at_level(use, slot)) >= targets)
    return next(enough, named or slots[-1])


def choices(use: Use) -> dict[str, Any]:
    """What its user settles as they pay: the slot, a choice, a form or an amount."""
    me, action = use.me, use.action
    params: dict[str, Any] = {}
    if slots := levels(use) if me.needs_slot(use) else _slots_instead(use):
        params["level_"] = OneOf(map(str, slots), required=False, bare=False)
    if action.choices:
        params["as_"] = OneOf(action.choices, default=use.choice or action.choices[0])
    if action.forms:
        params["form"] = OneOf(forms_for(at_level(use, levels(use)[-1])))
    if action.points == "any":
        params["amount"] = Number(1, max(me.left.get(action.supply, 0), 1))
    return params


def with_choice(use: Use, choice: str) -> Use:
    use = replace(use.with_words(f"chose {choice.replace(' ', '-')}"), choice=choice)
    return use.with_words(f"against {choice}") if f"against {CHOICE}" in use.words else use


def settled(use: Use, targets: int, level_: str = "", as_: str = "", form: str = "", amount: int = 0) -> Use:
    """With all of `choices` filled in."""
    if use.action.level is not None:
        slot = lowest_level(use, targets, int(level_ or 0))
        if form:  # a stronger creature may need a higher slot
            slot = next(n for n in levels(use) if n >= slot and form in forms_for(at_level(use, n)))
        use = at_level(use, slot)
    if choice := as_ or (use.action.choices[0] if use.action.choices else ""):
        use = with_choice(use, choice)
    if form:
        use = with_form(use, forms_for(use)[form])
    return use.with_figures(amount=amount) if amount else use


def pay(use: Use, *, with_a_slot: bool) -> None:
    """Spend the slot or the uses of an action that is `settled`."""
    me, action = use.me, use.action
    if with_a_slot:
        me.spend(slots_of(use.figures["slot"]))
    elif action.is_limited:
        points = use.figures.get("amount", 1) if action.points == "any" else action.points
        count = 1 if action.cost == "legendary" else points
        if action.supply not in me.left:  # an effect grants it
            me.left = me.left | {action.supply: use.number(action.uses or 1)}
        me.spend(action.supply, count)
        if me.repertoire.limits.get(action.supply, action).per == "turn":
            me.rules.refresh_next_turn(me)
        elif action.pool or count > 1:
            me.record(told.Spent(action.supply, count, me.left[action.supply]))


def own_up_to_level(use: Use, expected: int) -> None:
    """Say so if a spell's targets or form took another level than was `expected`."""
    slot = use.figures["slot"]
    if expected and expected != slot:
        fault, other = ("low", "higher") if expected < slot else ("high", "lower")
        why = f"at level {slot}, since level {expected} is too {fault} for that"
        use.me.remark(f"casts it {f'at a {other} level' if use.me.secret else why}")


def refund_slot(use: Use) -> None:
    """There may be none to give back, if the GM has restored it or taken it off the sheet meanwhile."""
    me, supply = use.me, slots_of(use.figures["slot"])
    before = me.left.get(supply, 0)
    me.regain(supply, count=1)
    if (now := me.left.get(supply, 0)) > before:
        me.record(told.Regained(f"a {supply.removesuffix('s')}", 1, now))


def takes_a_slot(use: Use, *, level_was_named: bool) -> bool:
    """As `Creature.needs_slot`, once `slot` is settled. A named or higher level spares a free casting."""
    own = use.me.repertoire.everything.get(use.action.key)
    if own and _slots_instead(use) and (level_was_named or use.figures["slot"] != own.figures.get("slot")):
        return True
    return use.me.needs_slot(replace(use, figures=own.figures if own else {}))
