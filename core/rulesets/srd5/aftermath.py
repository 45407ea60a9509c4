"""What the end of a fight leaves to the GM."""

from typing import TYPE_CHECKING

from roundlog.core.rulesets.srd5.effects import Active, is_a_place
from roundlog.core.rulesets.srd5.language import Action
from roundlog.core.rulesets.srd5.language.shorthand import parts_of, within
from roundlog.core.rulesets.srd5.parts import ZONE
from roundlog.core.rulesets.srd5.standing import terms_of

if TYPE_CHECKING:
    from roundlog.core.rulesets.srd5.rules import Srd5

_EACH_TURN = frozenset({"turn start", "turn end", "source turn start", "source turn end"})


def tell(rules: "Srd5") -> None:
    """With no more turns, a fire or a wound would stop hurting a hero and nobody would notice."""
    for hero in rules.fighters:
        is_a_survivor = hero.sheet.hero and hero.status != "dead"
        if is_a_survivor and (names := dict.fromkeys([e.name for e in hero.effects if _keeps_hurting(e)])):
            hero.remark(f"has harm still to come ({', '.join(names)}), which is left to the GM")


def _keeps_hurting(effect: Active) -> bool:
    terms = terms_of(effect)
    if is_a_place(effect) or ZONE in terms.words:  # they can walk out of it
        return False
    return effect.hurts or any(map(_hurts_each_turn, terms.effect.actions))


def _hurts_each_turn(action: Action) -> bool:
    if action.area or _EACH_TURN.isdisjoint(action.triggers):
        return False
    return any((p.damage or p.lose) and p.to in ("target", "self") for p in within(parts_of(action)))
