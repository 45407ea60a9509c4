"""The options by which a creature uses an action, on its turn or out of it."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from roundlog.core import kit
from roundlog.core.kit import MenuItem, Next, Note, OneOf, Option, TableFlag, Text
from roundlog.core.rulesets.srd5 import barred, d20, paying, wording
from roundlog.core.rulesets.srd5.attacks import Attack, sight
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language.amounts import harms
from roundlog.core.rulesets.srd5.language.shorthand import ANY_WEAPON, is_harmful, parts_of
from roundlog.core.rulesets.srd5.parts import (
    CLEAVE,
    Creatures,
    Steps,
    is_out_of_its_aim,
    is_the_first_foe,
    is_unseen,
    own_limit,
)
from roundlog.core.rulesets.srd5.performing import perform
from roundlog.core.rulesets.srd5.repertoire import IN_PLACE_OF_AN_ATTACK
from roundlog.core.rulesets.srd5.use import ALL_THE_SAME, Use
from roundlog.core.rulesets.srd5.wielding import (
    BY_STRENGTH,
    as_chosen,
    may_use_strength,
    thrown,
    wants_strength,
)

Doer = Callable[..., Next]  # given a use and an option's values

FLAG = TableFlag()
DAMAGE = Text(required=False, accepts=harms, example="2d6 piercing")
CONDITION = Text(required=False, accepts=lambda name: len(name) <= 100, example="frightened")
_ON_AN_ATTACK: dict[str, Any] = {"adv": FLAG, "dis": FLAG, "extra": DAMAGE}
_WITH_A_WEAPON = _ON_AN_ATTACK | {"nonlethal": FLAG, "free": FLAG}
_FLAGS = {
    "adv": "given advantage",
    "dis": "given disadvantage",
    "two_handed": "two hands",
    "two_weapons": "two weapons",
    "nonlethal": "nonlethal",
    "strength": BY_STRENGTH,
}
_MOST_NOTED = 12  # targets beside whom a menu says why an attack has advantage


def carry_out(use: Use, target: Creature | None = None, targets: Creatures = (), **how: Any) -> Steps:
    """Do an action with an option's values."""
    me, action = use.me, use.action
    if how:
        if how.pop("at_nobody", False):
            return perform(use, (), **how)
        if how.get("ranged"):  # nothing is thrown with both hands
            how.pop("two_handed", None)
        if flags := [word for flag, word in _FLAGS.items() if how.pop(flag, False)]:
            use = as_chosen(use.with_words(*flags))
        if how.pop("ranged", False):
            use = thrown(use)
        if extra := how.pop("extra", ""):
            use = replace(use, extra=extra)
        if how.get("free") and not action.area and (action.only or (target and own_limit(use, target))):
            use = use.with_words(ALL_THE_SAME)
    return perform(use, targets or ((target,) if target else () if action.area else (me,)), **how)


def spared_by(me: Creature) -> list[Creature]:
    """Those whom a creature cannot bring itself to harm."""
    cannot, spared = me.standing.cannot, list[Creature]()
    if "harm source" in cannot or "harm source's side" in cannot:
        for source, whole_side in me.standing.masters:
            spared += [source, *source.allies("up", "coma", "stable")] if whole_side else [source]
    return spared


def off_limits(use: Use) -> dict[Creature, str]:
    """Those at whom an action cannot be aimed, each with why, in words that follow its user's name."""
    name, found = use.action.name, {}
    for each in use.me.anyone() if use.action.needs_sight or use.action.again_at or use.me.assailed else ():
        if is_out_of_its_aim(use, each):
            found[each] = f"can repeat {name} only at whoever it still affects"
        elif is_the_first_foe(use, each):
            is_one_of_several = len(use.me.assailed) > 1 and use.action.key != CLEAVE
            which = "creature that it has not attacked" if is_one_of_several else "second creature"
            found[each] = f"must aim {name} at a {which}"
        elif is_unseen(use, each):
            found[each] = f"must see a target of {name}, and cannot"
    return found


def foes_of(me: Creature) -> kit.Targets[Creature]:
    """Whom it is fighting: the fallen too, but not a charmer. The dominated turn on their own side."""
    if not (spared := spared_by(me)):
        return me.foes("up", "coma", "stable")
    among = (
        me.anyone().without(me)
        if "harm source's side" in me.standing.cannot
        else me.foes("up", "coma", "stable")
    )
    return among.without(*spared)


def _open_to_attack(me: Creature) -> kit.Targets[Creature]:
    """Its foes, and any ally who has turned on it. Someone who lashes out can strike anyone."""
    foes, lashes_out = foes_of(me), "attack allies" in me.standing.can
    allies = [each for each in me.allies() if "harm source's side" in each.standing.cannot]
    if not (allies or lashes_out):
        return foes
    others = me.anyone().without(me, *spared_by(me))
    return others if lashes_out else others.where(lambda other: other in foes or other in allies)


def option_name(use: Use) -> str:
    """Such as `cast hunters mark` or `use +1 greatsword`."""
    action = use.action
    words = action.key.split("-")
    if "+" in action.name:
        words = [f"+{word}" if word.isdecimal() and f"+{word}" in action.name else word for word in words]
    return " ".join(["use" if action.level is None else "cast", *words])


def action_option(
    use: Use, doer: Doer, name: str = "", says: str = "", *, sparing: bool = True, more_targets: int = 0
) -> Option:
    me, action = use.me, use.action
    says = says or f"{'casts' if action.is_spell else 'uses'} {wording.spoken(action)}"
    params: dict[str, Any] = {}
    asks: tuple[str, ...] = ()
    if action.targets or action.area:
        harmful, most = is_harmful(action), paying.most_at_any_level(use) + more_targets
        anyone = me.anyone("dead") if action.only.startswith("dead") else me.anyone()
        anyone = anyone.without(*[me] * action.is_attack, *(spared_by(me) if harmful and sparing else ()))
        if sparing and (ruled_out := off_limits(use)):
            anyone = anyone.without(*ruled_out)
        parts = () if action.zone else parts_of(action)
        required = bool(parts) and (harmful or (action.level is not None and parts[0].to != "self"))
        if action.area and parts and parts[0].ends == ("holds",):  # a teleport is worth making alone
            required = False
        if action.area or most > 1:
            has_rays = action.rays > 1 or action.upcast == "ray"
            params["targets"] = anyone.several(
                None if action.area else most, required=required, repeats=has_rays
            )
        elif parts and action.only.startswith("not self"):  # with nobody named, it would be spent for nothing
            params["target"] = anyone
        else:
            params["target"] = anyone if required else anyone.optional()
            # With nobody named it falls on its user, which suits a typed line but is a trap in a menu.
            asks = ("target",) if not required and parts and parts[0].to != "self" else ()
        if required:
            says += "" if action.key in IN_PLACE_OF_AN_ATTACK else " at" if harmful else " on"
            says += " {targets}" if "targets" in params else " {target}"
    params |= paying.choices(use)
    if action.is_attack:
        params |= _ON_AN_ATTACK | ({"ranged": FLAG} if "thrown" in action.properties else {})
        params |= {"strength": FLAG} if may_use_strength(use) else {}
        params |= {"two_handed": FLAG} if action.versatile else {}
        params |= {"two_weapons": FLAG} if _duels(use) else {}
        params |= {"nonlethal": FLAG} if "melee" in use.words else {}
    elif any(part.use in ANY_WEAPON for part in parts_of(action)):
        is_versatile = any(each.versatile for each in me.sheet.actions)
        params |= {"adv": FLAG, "dis": FLAG} | ({"two_handed": FLAG} if is_versatile else {})
        if any(part.use in ANY_WEAPON and part.use != "ranged" for part in parts_of(action)):
            params["nonlethal"] = FLAG
        if wants_strength(use) and any(map(may_use_strength, me.standing.uses.values())):
            params["strength"] = FLAG
    option = Option(name or option_name(use), partial(doer, use), says, **params, free=FLAG)
    if not name and action.name.endswith(")"):
        option.short = f"{option.name.partition(' ')[0]} {action.name.partition('(')[0]}"
    elif not name and action.level is not None:  # a feature that takes a slot is listed as a spell
        option.short = f"use {action.name}"
    return option.shown(partial(_item, use, asks)).guarded(partial(barred.refuse, use))


def _item(use: Use, asks: tuple[str, ...]) -> MenuItem:
    item = replace(wording.menu_item(use), asks=asks, barred=barred.left_off_the_menu(use))
    return replace(item, label=f"{item.label}, at anyone", rank="rare") if use.action.is_weapon else item


def precast_option(use: Use, doer: Doer) -> Option:
    """It has a name of its own, so that a target who is merely forgotten costs no slot."""

    def item() -> MenuItem:
        usual = wording.menu_item(use)
        return replace(usual, label=f"{usual.label}, at nobody yet", rank="rare")

    cast, says = partial(doer, use, at_nobody=True), f"casts {wording.spoken(use.action)} at nobody yet"
    return Option(f"pre{option_name(use)}", cast, says, **paying.choices(use), free=FLAG).shown(item)


def attack_option(
    name: str, weapons: list[Use], usual: Use, doer: Doer, says: str = "attacks", *, sparing: bool = True
) -> Option:
    by_name = {weapon.action.name: weapon for weapon in weapons}

    def attack(foe: Creature, with_: str, **how: Any) -> Next:
        weapon = by_name[with_]
        if how:  # each of these flags is offered if any of the weapons can take it
            how["ranged"] = how.get("ranged") and "thrown" in weapon.action.properties
            how["two_handed"] = how.get("two_handed") and bool(weapon.action.versatile)
        return doer(weapon, target=foe, **how)

    def guard(foe: Creature, with_: str, free: bool = False, **_: Any) -> None:
        barred.refuse(by_name[with_], foe, free=free)

    params = _WITH_A_WEAPON.copy()
    for weapon in weapons:
        params |= {"strength": FLAG} if may_use_strength(weapon) else {}
        if weapon.action.properties or weapon.action.versatile:
            params |= {"ranged": FLAG} if "thrown" in weapon.action.properties else {}
            params |= {"two_handed": FLAG} if weapon.action.versatile else {}
            params |= {"two_weapons": FLAG} if name != "offhand" and _duels(weapon) else {}
    with_ = OneOf(by_name, default=usual.action.name)
    foes = _open_to_attack(usual.me) if sparing else usual.me.foes("up", "coma", "stable")
    option = Option(name, attack, says + " {foe} with {with_}", foe=foes, with_=with_, **params)
    return option.shown(partial(_weapon_items, name, weapons, usual)).guarded(guard)


def _duels(weapon: Use) -> bool:
    """Whether it matters that the other hand holds a weapon too."""
    return any("two weapons" in change.if_ for change in weapon.action.changes)


def _weapon_items(name: str, weapons: list[Use], usual: Use) -> Iterator[MenuItem]:
    me = usual.me
    for use in sorted(weapons, key=lambda weapon: weapon is not usual):
        item, action = wording.menu_item(use), use.action
        unwanted = ["ranged"] * ("thrown" not in action.properties) + ["two_handed"] * (not action.versatile)
        unwanted += ["two_weapons"] * (not (_duels(use) and "light" in action.properties))
        unwanted += ["strength"] * (not may_use_strength(use))
        item = replace(item, values={"with": action.name}, rare=(*item.rare, *unwanted))
        item = replace(item, barred=barred.left_off_the_menu(use))
        if name != "attack":
            yield replace(item, group="Bonus action" if name == "offhand" else "Reaction")
            continue
        rest = me.repertoire.still_to_make((*me.made, action.key)) if me.sheet.multiattack else ()
        following = [next((w for w in (use, *weapons) if w.action.key in slot), None) for slot in rest]
        then = tuple([{"with": each.action.name} for each in following if each])
        routine = me.sheet.multiattack
        group = f"Multiattack: {', '.join(routine)}" if routine and (then or me.made) else item.group
        yield replace(item, group=group, then=then, beside=_edges(use))


def _edges(use: Use) -> dict[str, tuple[Note, ...]]:
    """Why an attack on each foe would have advantage or disadvantage, as far as the attacker can tell."""
    me, notes = use.me, {}
    for foe in foes if len(foes := foes_of(me)) <= _MOST_NOTED else ():
        mine, theirs = Attack(me, foe, use, parts_of(use.action)[0]).changes()
        seen = [each for each in theirs if each.use.effect or not foe.secret]
        reasons = [(each.word, each.name) for each in mine + seen if each.word in d20.TAGS]
        unseen = sight(me, foe, adjacent="melee" in use.words)
        reasons += [(tag, "unseen" if tag == "advantage" else "cannot see it") for tag in unseen]
        if reasons:
            notes[foe.id] = tuple(
                [Note(f"{t}: {why}", "good" if t == "advantage" else "warn") for t, why in reasons]
            )
    return notes
