"""Bringing a fight that an earlier version of its rule system left open into the present version."""

from itertools import takewhile
from typing import Any

from roundlog.core.kit.scene import Scene
from roundlog.core.referee.dealing import DealtRoll
from roundlog.core.referee.procedure import AGENDA, ASIDES, Procedure
from roundlog.core.referee.rolls import FreeRoll
from roundlog.core.referee.ticks import EffectAmount, EffectsTick
from roundlog.core.referee.turns import TurnClose, TurnGate, overrides
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.projections.combat import Combat

# The engine's own steps, which no rule system's version changes.
_ROLLS = {kind.__name__ for kind in (FreeRoll, DealtRoll, EffectAmount)}
_BEFORE_A_TURN = {kind.__name__ for kind in (EffectsTick, EffectAmount, TurnGate)}


def is_outdated(scene: Scene, combat: Combat) -> bool:
    return 0 < combat.opened.version < scene.rules.version and overrides(scene.rules, "migrate")


def announce(scene: Scene) -> None:
    facts = scene.rules.fighter_type._facts
    scene.emit(ev.Migrated(scene.rules.version, {name: f.gauge for name, f in facts.items() if f.gauge}))


def migrate(procedure: Procedure) -> None:
    """Have the rule system convert its facts and effects, and put its new steps in place of its old ones."""
    scene, combat = procedure.scene, procedure.scene.combat
    stale = [prompt for prompt in combat.prompts.values() if prompt.step["step"] not in _ROLLS]
    queued: list[dict[str, Any]] = combat.facts.get(AGENDA, [])[::-1]
    asides: dict[str, list[dict[str, Any]]] = combat.facts.get(ASIDES, {})
    version = combat.opened.version
    announce(scene)
    for prompt in stale:
        scene.emit(ev.PromptWithdrawn(prompt.prompt))
    if ASIDES in combat.facts:
        scene.emit(ev.FactSet(ASIDES, None))
    # What the GM has called for comes ahead of the play that it interrupted.
    waiting = [prompt.step for prompt in stale if is_aside(prompt.action)]
    waiting += [step for rest in asides.values() for step in rest]
    waiting += [prompt.step for prompt in stale if not is_aside(prompt.action)] + queued
    steps = [one for each in waiting for one in each.get("questions", [each])]
    following = scene.rules.migrate(version, steps)
    for fighter in scene.rules.fighters:
        for name, fact in fighter._facts.items():
            if fact.always_stored and name not in combat.fighters[fighter.id].facts:
                fact._record(fighter, fact.default)
    scene.next_steps.clear()  # converting an effect is not its beginning or its end
    if combat.phase != "ended":
        opening = takewhile(lambda step: step.get("step") in _BEFORE_A_TURN, queued)
        closing = [step for step in queued if step.get("step") == TurnClose.__name__]
        for part in (
            list(map(procedure.step_from, closing)),
            following,
            list(map(procedure.step_from, opening)),
        ):
            procedure.agenda.queue(part)
    elif stale:  # only the GM's word asks anything once the fight is over
        procedure.follow(following, stale[0].action)
