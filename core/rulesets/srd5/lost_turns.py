"""Which conditions cost their bearer a turn, as the engine itself must know."""

from roundlog.core.kit import Effect
from roundlog.core.rulesets.srd5 import effects, packs
from roundlog.core.rulesets.srd5.creature import Creature
from roundlog.core.rulesets.srd5.standing import terms_of


def _known_conditions() -> dict[str, Effect]:
    """How long each lasts, and whether it costs the turn."""
    found = [condition for key in packs.keys("conditions") if (condition := packs.condition(key))]
    loses_turns = {each.name for each in found if not {"act", "take turns"}.isdisjoint(each.cannot)}
    return {
        each.name: Effect(turns=each.turns, skip=not loses_turns.isdisjoint((each.name, *each.conditions)))
        for each in found
    }


KNOWN = _known_conditions()


def review(me: Creature) -> None:
    """A condition costs no turns while an immunity holds it off."""
    for each in me.effects:
        if costly := [n for n in (each.name, *each.gives) if (k := KNOWN.get(n)) and k.skip]:
            is_free = all(me.standing.holds_off(name, terms_of(each).words) for name in costly)
            each.set_skip(not (is_free or effects.is_immune(me, each.name)))


def lighten(effect: effects.Active, cured: str) -> None:
    """An effect gives its bearer's turns back once it has lost the last condition that cost them."""
    costly = [name for name, known in KNOWN.items() if known.skip]
    if cured in costly and "take turns" not in terms_of(effect).effect.cannot:
        effect.set_skip(any(name in costly for name in (effect.name, *effect.gives)))
        review(effect.bearer)
