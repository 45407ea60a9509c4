"""Which of the open prompts the table may answer now."""

from collections.abc import Iterable

from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.projections.combat import Combat


def open_prompts(combat: Combat) -> list[ev.Prompted]:
    """A ruling holds back old answers until the dice that it needs are in. None is given afresh."""
    prompts = list(combat.prompts.values())
    if not combat.carry:
        return prompts
    if any(is_aside(prompt.action) for prompt in prompts):
        held = _given(combat.carry)
        return [each for each in prompts if is_aside(each.action) or (each.fighter, each.purpose) not in held]
    asked = {(each.fighter, each.purpose) for each in prompts}
    for place, old in enumerate(combat.carry):
        if awaits_faces(old) and (own := _given([old]) & asked):
            held = _given(combat.carry[place:]) - own
            return [each for each in prompts if (each.fighter, each.purpose) not in held]
    return prompts


def awaits_faces(old: ev.Input) -> bool:
    """A reroll stands in the carry as a roll with no faces, and one that has gained dice lacks theirs."""
    return isinstance(old, ev.Rolled) and not old.roll and len(old.faces) < len(old.dice) and not old.is_total


def _given(inputs: Iterable[ev.Input]) -> set[tuple[str, str]]:
    return {(old.fighter, old.purpose) for old in inputs if not isinstance(old, ev.Intervened)}
