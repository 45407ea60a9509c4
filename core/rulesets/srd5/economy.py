"""The time that a deed takes: an action, a part of an Attack action, a bonus action or a reaction."""

from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import prose
from roundlog.core.rulesets.srd5.language.shorthand import is_harmful
from roundlog.core.rulesets.srd5.repertoire import (
    IN_PLACE_OF_AN_ATTACK,
    LEGENDARY_ACTIONS,
    is_a_follow_through,
)
from roundlog.core.rulesets.srd5.use import Use

ANY = "attack"  # among `Creature.extra`: one weapon attack, or a dash, a disengage or a hide
SLOT, SLOTLESS, QUICKENED = "slot", "slotless", "quickened"  # what `Creature.spell_cast` can be in 2024
_UNARMED = "unarmed-strike"
_QUICK_MOVES = ("dash", "disengage", "hide")
_WHEN = {
    "round > began": "in a later turn",
    "self not sustaining": "once its target has dropped",
    "self not sustaining or quarry just fell": "in a turn after its target has dropped",
}
_FRESH: tuple[tuple[str, object], ...] = (
    ("actions", 1), ("made", ()), ("extra", ()), ("attacked", ""), ("bonus_spent", False), ("reacted", False),
    ("spell_cast", ""), ("light_weapon", ""), ("assailed", ()), ("cleft", {}), ("drawn_in", ()),
    ("hastened", ""), ("surges", 0), ("has_struggled", False),
)  # fmt: skip


def fresh_turn(me: Creature) -> None:
    for fact, fresh in _FRESH:
        if getattr(me, fact) != fresh:
            setattr(me, fact, fresh)


def why_not(use: Use, *, cost: str = "") -> str:
    """What keeps a creature from a deed now, in words that follow its name; or nothing."""
    me, action = use.me, use.action
    cost, cannot = cost or cost_of(use), me.standing.cannot
    if action.is_spell and (reason := _why_no_spell(use, cost)):
        return reason
    if me.spell_cast and not me.bonus_spent and action.effect and "cast quickly" in action.effect.can:
        return "cannot quicken a spell after casting one above a cantrip in this turn"
    if cannot and (reason := _why_barred(use, cost, cannot)):
        return reason
    if (action.is_limited or action.level) and not me.has(use):
        return f"has no {'slot for' if me.needs_slot(use) else 'use left of'} {action.name}"
    if action.wields and me.shape:
        return f"cannot wield {action.name} in this shape"
    if action.if_ and not action.triggers and not use.holds(action.if_):
        return f"can use {action.name} only {_WHEN.get(action.if_) or f'if {prose.test(action.if_)}'}"
    match cost:
        case "action":
            has_time = me.actions or _goes_on(use) or _granted(use) or _frees_haste(use)
            return "" if has_time else "has no action left for that"
        case "bonus":
            return "has no bonus action left" if me.bonus_spent else ""
        case "reaction":
            return "" if me.can_react else "has no reaction left"
        case "legendary":
            if me in me.rules.legends_done:
                return "has taken a legendary action in this turn"
            points = action.points if isinstance(action.points, int) else 1
            return "" if me.left.get(LEGENDARY_ACTIONS, 0) >= points else "has too few legendary actions left"
        case "lair":
            return "has had its lair action this round" if me.rules.lair_round == me.rules.round else ""
    return ""


def cost_of(use: Use) -> str:
    """A move that a creature can make as a bonus action is one, for as long as it has one."""
    action = use.action
    if action.key in _QUICK_MOVES and f"bonus {action.key}" in use.me.standing.can and not use.me.bonus_spent:
        return "bonus"
    if action.level is not None and action.cost == "action" and "cast quickly" in use.me.standing.can:
        return "bonus"
    return "free" if action.triggers and action.cost == "action" else action.cost


def _why_no_spell(use: Use, cost: str) -> str:
    """A spell cast with a bonus action leaves room in that turn for no other but an action's cantrip."""
    me = use.me
    if "cast" in me.standing.cannot and not (me.shape and "cast in any shape" in me.standing.can):
        return "cannot cast spells"
    if "cast aloud" in me.standing.cannot and not me.casts_unnoticed(use.words):
        return "cannot speak a spell's words"
    if "cast with an action" in me.standing.cannot and cost == "action":
        return "cannot cast a spell with its action"
    if me.rules.is_revised:
        return _why_no_second_slot(use, cost) if me.spell_cast else ""
    if not me.spell_cast or me is not me.rules.whose_turn:
        return ""
    if cost == "bonus" or (me.spell_cast == "bonus" and (use.action.level or cost != "action")):
        return "can add only an action's cantrip to a bonus action's spell"
    return ""


def _why_no_second_slot(use: Use, cost: str) -> str:
    """The rule of 2024, which holds in anyone's turn. A quickened spell leaves room only for cantrips."""
    if _is_quickened(use, cost) or (use.me.spell_cast == QUICKENED and use.action.level):
        return "cannot cast both a quickened spell and one above a cantrip in a turn"
    return (
        "has spent a spell slot in this turn" if use.me.spell_cast == SLOT and use.me.needs_slot(use) else ""
    )


def _is_quickened(use: Use, cost: str) -> bool:
    return (use.action.cost, cost) == ("action", "bonus")


def note_spell_above_a_cantrip(me: Creature, *, from_a_slot: bool) -> None:
    if me.rules.is_revised:
        if me.spell_cast in ("", SLOTLESS):
            me.spell_cast = SLOT if from_a_slot else SLOTLESS
        me.rules.refresh_next_turn(me)


def must_flee(me: Creature) -> bool:
    return "stand its ground" in me.standing.cannot and me.can_move


def _why_barred(use: Use, cost: str, cannot: set[str]) -> str:
    me, action = use.me, use.action
    if cost == "action" and me.bonus_spent and _granted(use) not in ("", ANY):
        cost = "bonus"  # a strike of a flurry, which the bonus action has paid for
    is_a_retort = action.cost == "reaction" and action.level is not None  # such as a counterspell
    if "attack" in cannot and is_harmful(action) and not is_a_retort:
        return "cannot attack"
    if "attack with an action" in cannot and cost == "action" and is_harmful(action):
        return "cannot attack with its action"
    if cost == "action" and must_flee(me) and action.key != "dash" and action is not packs.ANY_ACTION:
        return "must spend its action getting away"
    if "multiattack" in cannot and cost == "free" and ("nick" in use.words or is_a_follow_through(action)):
        return "cannot make a second attack"
    if "concentrate" in cannot and action.concentration:
        return "cannot concentrate"
    if "take actions" in cannot and cost in ("action", "bonus"):
        return "cannot take actions"
    if cost == "bonus" and (
        "take bonus actions" in cannot or ("take both actions" in cannot and me.actions <= me.surges)
    ):
        return "cannot take a bonus action"
    is_a_surge = action.extra_action and not (action.targets or action.area)
    if (cost == "action" or is_a_surge) and "take both actions" in cannot and me.bonus_spent:
        return "cannot take an action as well as a bonus action"
    return ""


def _key(use: Use) -> str:
    """As a routine names it. A weapon that an effect grants can be any attack."""
    is_granted = use.effect or use.action.key not in use.me.repertoire.powers
    return "any" if use.action.is_weapon and is_granted else use.action.key


def _goes_on(use: Use) -> bool:
    return bool(made := use.me.made) and _key(use) in use.me.repertoire.may_follow(made)


def _granted(use: Use) -> str:
    """Which of the attacks that were granted for this turn it could be."""
    action, extra = use.action, use.me.extra
    if action.key in extra:
        return action.key
    if action.key in IN_PLACE_OF_AN_ATTACK and use.me.rules.is_revised:  # each is an unarmed strike
        return next((each for each in (_UNARMED, ANY) if each in extra), "")
    return ANY if ANY in extra and (action.is_weapon or action.key in _QUICK_MOVES) else ""


def _frees_haste(use: Use) -> bool:
    """The attack that was put down to haste can count as the Attack action's, which leaves haste a move."""
    me = use.me
    return (
        bool(me.made) and use.action.key in _QUICK_MOVES and me.hastened in me.repertoire.may_follow(me.made)
    )


def take_time(use: Use, *, cost: str = "") -> None:
    me, action = use.me, use.action
    match cost := cost or cost_of(use):
        case "action":
            _take_action(use)
        case "bonus":
            me.bonus_spent = True
        case "reaction":
            me.reacted = True
            if "react each turn" in me.standing.can:
                me.rules.refresh_next_turn(me)
        case "legendary":
            spend_legendary(use)
            me.rules.legends_done += (me,)
        case "lair":
            me.rules.lair_round = me.rules.round
    if me.rules.is_revised:
        if action.is_spell and _is_quickened(use, cost):
            me.spell_cast = QUICKENED
            me.rules.refresh_next_turn(me)
    elif action.is_spell and (action.level or cost != "action") and me is me.rules.whose_turn:
        me.spell_cast = "bonus" if "bonus" in (cost, me.spell_cast) else cost


def spend_legendary(use: Use) -> None:
    """What it costs, or as much of that as is left if the table allows it all the same."""
    points = use.action.points if isinstance(use.action.points, int) else 1
    if count := min(points, use.me.left.get(LEGENDARY_ACTIONS, 0)):
        use.me.spend(LEGENDARY_ACTIONS, count)


def _take_action(use: Use) -> None:
    me, granted = use.me, _granted(use) if use.me.extra else ""
    goes_on = _goes_on(use)
    is_slowed = "multiattack" in me.standing.cannot
    # A granted attack goes first, which leaves the action free for anything. A routine keeps its own order.
    can_wait = granted == ANY and (goes_on or (me.actions and (is_slowed or me.sheet.multiattack)))
    if granted and not can_wait:
        if granted == ANY:
            _note_weapon(use)
            if use.action.is_weapon and me.repertoire.may_follow((_key(use),)):
                me.hastened = _key(use)
        place = me.extra.index(granted)
        is_its_last = is_slowed and granted != ANY and not me.rules.is_revised  # 2014 allows one attack
        me.extra = () if is_its_last else me.extra[:place] + me.extra[place + 1 :]
        return
    if _frees_haste(use):
        made, me.hastened = (*me.made, me.hastened), ""
        me.made = made if me.repertoire.may_follow(made) else ()
        return
    if not goes_on:
        me.actions -= 1
    made = (*me.made, _key(use)) if goes_on else (_key(use),)
    is_cut_short = is_slowed and (use.action.is_weapon or use.action.key in IN_PLACE_OF_AN_ATTACK)
    me.made = made if me.repertoire.may_follow(made) and not is_cut_short else ()
    if is_cut_short and me.extra:  # not even haste gives it a second attack
        me.extra = ()
    _note_weapon(use)


def _note_weapon(use: Use) -> None:
    """For whatever follows from an Attack action's having been taken with it."""
    me, action = use.me, use.action
    if action.is_weapon and me.repertoire.minds_attacks:
        me.attacked = action.key
        if "light" in action.properties and (me.rules.is_revised or not action.ranged):
            me.light_weapon = action.key
