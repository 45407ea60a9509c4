"""Grapples and other holds, and what ends them besides an escape."""

from msgspec.structs import replace

from roundlog.core.kit import ActiveEffect
from roundlog.core.rulesets.srd5.creature import HOLDS, Creature
from roundlog.core.rulesets.srd5.standing import terms_of


def is_a_hold(effect: ActiveEffect[Creature]) -> bool:
    names = effect.name, *effect.gives
    return not HOLDS.isdisjoint(names) or ("restrained" in names and bool(terms_of(effect).effect.escape))


def _is_a_grip(effect: ActiveEffect[Creature]) -> bool:
    """Whether its source grapples its bearer, or clings to them."""
    return not {"grappled", "attached"}.isdisjoint((effect.name, *effect.gives))


def grapples_by(me: Creature) -> list[ActiveEffect[Creature]]:
    """With its own body, and not with a spell."""
    theirs = [each for other in me.rules.fighters for each in other.effects if each.source is me]
    return [e for e in theirs if _is_a_grip(e) and "spell" not in terms_of(e).words]


def slip_holds(me: Creature) -> bool:
    """Someone who vanishes from the spot is out of every hold, and lets go of whomever they grapple."""
    holds = [*filter(is_a_hold, me.effects), *grapples_by(me)]
    for each in holds:
        if each.name == "swallowed":
            _spare_the_fall(each)
        each.end()
    return bool(holds)


def _spare_the_fall(swallowed: ActiveEffect[Creature]) -> None:
    """Its end tips out someone who is spat up or crawls free, and a teleport is neither."""
    terms = terms_of(swallowed)
    kept = tuple([each for each in terms.effect.actions if "ended" not in each.triggers])
    if kept != terms.effect.actions:
        swallowed.set_data(replace(terms, effect=replace(terms.effect, actions=kept)))


def release_holds(me: Creature) -> None:
    """An incapacitated creature keeps up no grapple, one that is down no clinging, and one gone no aura."""
    for other in me.rules.fighters:
        for each in other.effects:
            if each.source is me and other is not me:
                is_aura = not me.is_present and any(
                    each.cause == p.action.name for _, p in me.repertoire.auras
                )
                is_held = terms_of(each).effect.held or "grappled" in (each.name, *each.gives)
                is_aura &= not terms_of(each).effect.apart  # what an aura has done outlasts it
                if is_aura or is_held or (_is_a_grip(each) and not me.up):
                    each.end()


def break_grapples(me: Creature) -> None:
    """Someone who is out of reach neither grapples nor is grappled."""
    for other in me.rules.fighters:
        for each in other.effects:
            if me in (other, each.source) and _is_a_grip(each):
                each.end()


def lose_grip(me: Creature) -> None:
    """A hold goes with the jaws or coils that made it. An ordinary grapple needs only enough size."""
    for other in me.rules.fighters:
        for each in other.effects:
            is_a_grip = each.source is me and not HOLDS.isdisjoint((each.name, *each.gives))
            if is_a_grip and "spell" not in terms_of(each).words:
                is_ordinary = each.cause in ("", "grapple")
                if not is_ordinary or other.figure("size") > me.figure("size") + 1:
                    each.end()


def after_ending(ended: ActiveEffect[Creature]) -> None:
    """Leaving a shape lets go of its prey, and leaving a grapple frees whoever was engulfed in it."""
    if terms_of(ended).shape:
        lose_grip(ended.bearer)
    if "grappled" in (ended.name, *ended.gives):
        for each in ended.bearer.effects:
            if each.name == "engulfed" and each.source is ended.source and not terms_of(each).effect.escape:
                each.end()
