"""When an effect runs out, counted from the moment at which its action belongs."""

from roundlog.core.kit import ActiveEffect, Until
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.language import Effect
from roundlog.core.rulesets.srd5.language.words import MINUTE
from roundlog.core.rulesets.srd5.use import Use

_AFFLICTIONS = frozenset({"blinded", "deafened", "petrified", "poisoned"})


def until(effect: Effect, use: Use, target: Creature) -> Until | None:
    if effect.rounds:
        rounds = use.number(effect.rounds)
        # A minute that begins in someone else's turn is up in that turn, and not in its user's before it.
        acting = target.rules.whose_turn if rounds >= MINUTE else None
        return Until(acting or use.dealer, rounds)
    if effect.until in (None, "turn end"):
        return None
    whose, end = target if effect.until.startswith("target") else use.dealer, effect.until.endswith("end")
    return Until(whose, 0 if end and comes_before_turn(use, whose) else 1, end)


def lasts(effect: Effect, *, has_a_parent: bool) -> bool | None:
    """Whether it goes with its bearer from the fight. None leaves that to its length, or its parent's."""
    if effect.shape:
        return False
    if has_a_parent or effect.rounds or effect.turns or effect.until:
        return None
    if effect.repeat or effect.escape or effect.held or effect.once or effect.wake or effect.rescue:
        return None
    if effect.ends_on:
        return {"short rest", "long rest"}.issuperset(effect.ends_on)
    is_an_affliction = not (effect.name or effect.actions) and _AFFLICTIONS.intersection(
        effect.conditions[:1]
    )
    return bool(is_an_affliction or effect.max_hp or {"curse", "disease"}.intersection(effect.tags))


def comes_before_turn(use: Use, fighter: Creature) -> bool:
    """A legendary or lair action belongs between turns, though the next has opened when it is sent."""
    rules = fighter.rules
    return (
        use.action.cost in ("legendary", "lair") and fighter is rules.whose_turn and rules.is_cutting_in_early
    )


def catch_up(active: ActiveEffect[Creature], effect: Effect) -> None:
    """For one that counts as put on before its bearer's turn, which has already opened."""
    if effect.until == "target start":
        active.end()
    else:
        active.count_this_turn()
        active.bearer.rules.start_turn_under(active)
