"""What else comes about when an effect begins or ends, or when a creature falls."""

from msgspec.structs import replace

from roundlog.core.kit import Next, Step
from roundlog.core.rulesets.srd5 import effects, holds, lost_turns, packs, shelter
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.effects import Active
from roundlog.core.rulesets.srd5.language.words import When
from roundlog.core.rulesets.srd5.moments import Moment, may_be_answered
from roundlog.core.rulesets.srd5.performing import Fire, responses
from roundlog.core.rulesets.srd5.standing import CONCENTRATING, terms_of
from roundlog.core.rulesets.srd5.use import Use

_DODGING = "dodging"  # once lost, it does not come back with whatever stopped it gone


def set_off(when: When, subject: Creature) -> list[Step]:
    return responses(Moment(when, subject)) if may_be_answered(when, subject) else []


def of_beginning(condition: Active) -> None:
    shelter.review(condition)
    me, standing = condition.bearer, condition.bearer.standing
    me.rules.watch(me)
    if "concentrate" in standing.cannot and condition.name != CONCENTRATING:
        me.remove_condition(CONCENTRATING)
    if "act" in standing.cannot and me.up:
        holds.release_holds(me)
    if "be reached" in standing.cannot:
        holds.break_grapples(me)
    if condition.name != _DODGING and ("incapacitated" in standing.conditions or not me.can_move):
        me.remove_condition(_DODGING)
    if "incapacitated" in standing.conditions and me.up:
        me.rules.play_next(set_off("incapacitated", me) or None)
    if "unconscious" in (condition.name, *condition.gives):
        effects.knock_prone(me)
    if condition.name == "exhaustion":
        me.exhaustion = me.exhaustion or 1
    if terms_of(condition).effect.immune:
        lost_turns.review(me)


def of_ending(condition: Active) -> Next:
    me, terms = condition.bearer, terms_of(condition)
    effects.let_go_of(condition)
    holds.after_ending(condition)
    shelter.review(condition)
    if condition.name == "surprised" and me is me.rules.whose_turn:
        me.was_surprised = True
    if terms.effect.immune:
        lost_turns.review(me)
    figures = terms.figures | {"count": terms.count}
    origin = Use(me, packs.ANY_ACTION, terms.words, figures, condition.source)
    last = [me.standing.use_of(each, origin) for each in terms.effect.actions if "ended" in each.triggers]
    if parent := condition.parent:  # its own effect is gone, so "this" is the one that it hung on
        last = [replace(use, effect=parent.id) if use.action.ends == ("this",) else use for use in last]
    return [Fire(use, (me,)) for use in last if use.holds(use.action.if_)] or None


def of_falling(fighter: Creature) -> None:
    """A creature that falls keeps nothing up, and one that is gone takes its effects with it."""
    if fighter.up:
        return
    fighter.successes = fighter.failures = 0
    fighter.rules.play_next(set_off("dropped", fighter) or None)
    if fighter.status == "dead":
        fighter.died = fighter.rules.round
        fighter.rules.play_next(set_off("death", fighter) or None)
    holds.release_holds(fighter)
    for effect in fighter.effects:
        terms = terms_of(effect)
        if terms.effect.single:
            fighter.fell = fighter.rules.this_turn
        is_passing = terms.shape or (effect.parent and not fighter.is_present and not terms.effect.single)
        if effect.name in (CONCENTRATING, _DODGING) or is_passing:
            effect.end()
