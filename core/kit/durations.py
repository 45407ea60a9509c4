"""When effects run out: as turns and rounds go by, at the end of a fight, and over a rest."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from roundlog.core.kit.active import ActiveEffect, rounds_in_an_hour
from roundlog.core.kit.facts import facts_of
from roundlog.core.kit.scene import Scene
from roundlog.core.language.names import keyword
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat, Combatant

if TYPE_CHECKING:
    from roundlog.core.kit.rules import Rules

_HOURS_OF_A_LONG_REST = 8


def turn_starts(scene: Scene, id: str) -> None:
    now = scene.combat.round
    _end(scene, lambda _, e: e.until_turn == id and not e.at_end and (e.until_round or 0) <= now)


def turn_ends(scene: Scene, id: str) -> None:
    now = scene.combat.round
    _end(scene, lambda _, e: e.at_end and e.until_turn == id and (e.until_round or 0) <= now)


def turns_are_spent(scene: Scene, clock: str | None = None) -> None:
    """End the effects whose last turn is over: all of them, or those that count one fighter's turns."""
    _end(scene, lambda bearer, effect: effect.turns == 0 and clock in (None, effect.turns_of or bearer))


def round_starts(scene: Scene) -> None:
    """An effect that waits for the turn of someone who has none in this round ends now."""
    now, order = scene.combat.round, scene.combat.order

    def is_over(_: str, effect: ev.Condition) -> bool:
        if effect.until_turn is None:
            has_no_clock = effect.turns_of is not None and effect.turns_of not in order
            return has_no_clock or (effect.until_round is not None and effect.until_round <= now)
        if effect.until_round not in (None, now):
            return (effect.until_round or 0) < now
        return effect.until_turn not in order or (scene.rules.simultaneous and not effect.at_end)

    _end(scene, is_over)


def rest_passes(scene: Scene, *, long: bool) -> None:
    rounds = (rounds_in_an_hour(scene) or 0) * (_HOURS_OF_A_LONG_REST if long else 1)
    for fighter in scene.rules.fighters:
        for effect in fighter.effects:
            if (left := effect._stored.until_round) is None:
                continue
            if rounds and left > rounds:
                effect._change(until_round=left - rounds)
            else:
                effect.end()


def leaving(rules: "type[Rules[Any, Any]] | None", combat: Combat, id: str) -> Combatant:
    """A fighter as they go to the roster, where an effect's `until_round` is the rounds that it has left."""
    fleeting = rules.fleeting if rules else ()

    def lasts(effect: ev.Condition) -> bool:
        return _outlasts(effect, combat, id) and keyword(effect.name) not in fleeting

    fighter = combat.fighters[id]
    # An effect with data of its own may have lent HP or a shape, which the rules take back as it ends.
    passing = [each for each in fighter.effects if each.data is not None and not lasts(each)]
    after = combat
    if rules and passing and rules.version == combat.opened.version:
        scene = Scene(rules, combat.copy())
        for each in passing:
            ActiveEffect(scene.fighter(id), each).end()
        after, fighter = scene.combat, scene.combat.fighters[id]
    facts = lasting_facts(rules, after, id) if rules else fighter.facts
    effects = tuple([_between_fights(each, combat, id) for each in fighter.effects if lasts(each)])
    names = {name for each in effects for name in each.names}
    modifiers = tuple(m for m in fighter.own_modifiers if m.during in names)
    return replace(fighter, facts=facts, effects=effects, own_modifiers=modifiers)


def lasting_facts(rules: "type[Rules[Any, Any]]", combat: Combat, id: str) -> dict[str, Any]:
    """Those of a fighter's that go to the roster."""
    known = facts_of(rules.fighter_type)
    facts = {
        name: v for name, v in combat.fighters[id].facts.items() if name in known and known[name].lasting
    }
    if not facts or rules.version != combat.opened.version:
        return facts
    scene = Scene(rules, combat)
    return scene.rules.carried(scene.fighter(id), facts)


def _outlasts(effect: ev.Condition, combat: Combat, id: str) -> bool:
    """An effect lasts no longer than its parent, whom the fight leaves behind unless they are a character."""
    if not (effect.lasting and (parent := _parent(effect, combat))):
        return effect.lasting
    bearer, stored = parent
    return (bearer.id == id or bearer.origin is not None) and _outlasts(stored, combat, id)


def _between_fights(effect: ev.Condition, combat: Combat, id: str) -> ev.Condition:
    source = id if effect.source == id and effect.data is not None else None
    untimed = replace(effect, until_turn=None, at_end=False, turns=None, turns_of=None, ticked=None)
    return replace(untimed, until_round=_rounds_left(effect, combat), source=source)


def _rounds_left(effect: ev.Condition, combat: Combat) -> int | None:
    if effect.until_round is not None:
        return max(effect.until_round - combat.round, 1)
    if effect.turns is not None or effect.until_turn:
        return effect.turns or 1
    return _rounds_left(parent[1], combat) if (parent := _parent(effect, combat)) else None


def _parent(effect: ev.Condition, combat: Combat) -> tuple[Combatant, ev.Condition] | None:
    id, _, own = effect.parent.partition("/")
    bearer = combat.fighters.get(id)
    return next(((bearer, each) for each in bearer.effects if each.id == own), None) if bearer else None


def _end(scene: Scene, is_over: Callable[[str, ev.Condition], bool]) -> None:
    if scene.combat.has_durations:
        fighters = scene.combat.fighters.values()
        for id, effect in [(f.id, each) for f in fighters for each in f.effects if is_over(f.id, each)]:
            ActiveEffect(scene.fighter(id), effect).end()
