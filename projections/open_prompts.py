"""Which of the open prompts the table may answer now."""

from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.projections.combat import Combat


def open_prompts(combat: Combat) -> list[ev.Prompted]:
    """A ruling holds back old answers until what the GM has called for is settled. None is given afresh."""
    prompts = list(combat.prompts.values())
    if not (combat.carry and any(is_aside(prompt.action) for prompt in prompts)):
        return prompts
    held = {(old.fighter, old.purpose) for old in combat.carry if not isinstance(old, ev.Intervened)}
    return [each for each in prompts if is_aside(each.action) or (each.fighter, each.purpose) not in held]
