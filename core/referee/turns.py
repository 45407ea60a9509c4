"""What the engine puts around any system's turn: effects, its hooks, and the moves that every table makes."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from roundlog.core.kit import Decision, Fighter, Next, Option, Rules, Step, Targets, Text, durations
from roundlog.core.kit.options import Move, offered
from roundlog.core.kit.scene import Scene
from roundlog.core.referee.agenda import Agenda, in_order, is_for_the_fallen
from roundlog.core.referee.ticks import EffectsTick, costing_the_turn, tick
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside

_WORDS = Text()
_SAYS = {"act": "spends the turn", "delay": "puts off the turn", "wait": "holds the turn"}


class TurnGate(Step, frozen=True):
    """After a turn's start: the rest is off if its fighter has fallen meanwhile, or loses the turn."""

    id: str
    was_up: bool


class TurnClose(Step, frozen=True):
    id: str


class RoundAfterEffects(Step, frozen=True):
    """Where everyone acts at once, effects tick before the round's first question."""

    def play(self, rules: Any) -> Next:
        following: Next = None if rules._scene.is_decided() else rules.initiative()
        return following


class Turns:
    def __init__(self, scene: Scene, agenda: Agenda) -> None:
        self.scene = scene
        self.rules = scene.rules
        self._agenda = agenda
        self.closes = overrides(self.rules, "turn_ended") or overrides(self.rules, "out_of_turn")
        self._has_hooks = self.closes or overrides(self.rules, "turn_started")

    def first_steps(self) -> Next:
        """Of a round."""
        if self.rules.simultaneous and self.scene.combat.has_effects:
            return *tick(self.scene), RoundAfterEffects()
        return self.rules.initiative()

    def next(self) -> Next:
        """The next turn, from its start to its end. None when the round is over."""
        scene = self.scene
        scene.turn_begun = None
        turn = self.rules.next_turn()
        ticks = scene.combat.has_effects and not self.rules.simultaneous
        begun: ev.TurnStarted | None = scene.turn_begun
        if not (ticks or self._has_hooks or scene.next_steps) or turn is None or begun is None:
            return turn
        fighter = scene.fighter(begun.fighter)
        gate = TurnGate(fighter.id, fighter.up)
        steps = [] if begun.resumed else in_order(self.rules.turn_started(fighter))
        steps += [EffectsTick(fighter.id)] if ticks else []
        return [*steps, gate, *in_order(turn), *([TurnClose(fighter.id)] if self.closes else [])]

    def close(self) -> None:
        """End the effects that lasted through the latest turn, unless it has only been put off."""
        combat = self.scene.combat
        last = combat.turn if combat.has_durations and not self.rules.simultaneous else None
        if last and last not in combat.resuming and not combat.fighters[last].trigger:
            durations.turn_ends(self.scene, last)

    def pass_gate(self, gate: TurnGate) -> None:
        scene = self.scene
        if scene.is_decided():
            self._agenda.keep(is_for_the_fallen)
        elif (gate.was_up and not scene.fighter(gate.id).up) or (
            not self.rules.simultaneous and self.is_lost(gate.id)
        ):
            self._agenda.keep(lambda step: isinstance(step, TurnClose))

    def is_lost(self, id: str) -> bool:
        """Whether a fighter loses the turn that they are about to take, which is then told."""
        if name := costing_the_turn(self.scene, id):
            self.scene.emit(ev.TurnLost(id, name))
        return bool(name)

    def catch_up(self, fighter: Fighter[Any]) -> list[Step] | None:
        """An effect put on someone who is being asked for their turn, and has not begun, counts that turn."""
        asked = self._turn_prompts() if self.rules.simultaneous else filter(None, [self._untouched()])
        if any(prompt.fighter == fighter.id for prompt in asked):
            return tick(self.scene, fighter.id) or None
        return None

    def put_back(self) -> None:
        """If the open turn has not begun, return it to those to come."""
        if prompt := self._untouched():
            self.scene.emit(ev.PromptWithdrawn(prompt.prompt))
            self._put_off(ev.TurnDelayed(prompt.fighter))

    def with_moves(self, decision: Decision, own: list[Option]) -> dict[str, Option]:
        """A decision's options as a person is offered them. The system's own word of the same name wins."""
        options = offered(own)
        if options and decision.purpose == "turn":
            allowed = set(self.rules.common_moves).difference([option.name for option in own])
            options |= {m.name: m for m in self._moves(decision.fighter, options) if m.name in allowed}
        return options

    def gm_words(self, fighter: Fighter[Any]) -> Iterable[Option]:
        """The system's own, and the one that sets off a held turn."""
        own, combat = list(self.rules.gm_words(fighter)), self.scene.combat
        is_held = combat.fighters[fighter.id].trigger and combat.phase not in ("initiative", "ended")
        if is_held and all(option.name != "trigger" for option in own):
            own.append(Option("trigger", partial(self._trigger, fighter.id), "takes their held turn"))
        return own

    def _moves(self, me: Fighter[Any], options: dict[str, Option]) -> Iterator[Move]:
        combat, passing = self.scene.combat, options.get("pass")
        spend = passing.then if passing and not passing.params else lambda: None
        yield Move("act", lambda text: spend(), _SAYS["act"] + ": {text}", text=_WORDS)
        if self.rules.simultaneous or combat.turn != me.id or combat.deed:
            return
        later = {id: self.scene.fighter(id) for id in combat.to_come if id != me.id}
        # Waiting for a hidden fighter, or being able to, would tell that one is there.
        if seen := next((id for id in later if not combat.fighters[id].hidden), None):
            yield Move(
                "delay",
                partial(self._delay, me, seen),
                _SAYS["delay"],
                _SAYS["delay"] + " until after {after}",
                after=Targets("to come", later).optional(),
            )
        yield Move("wait", partial(self._hold, me), _SAYS["wait"] + ": {trigger}", trigger=_WORDS)

    def _delay(self, me: Fighter[Any], next_id: str, after: Fighter[Any] | None = None) -> None:
        self._put_off(ev.TurnDelayed(me.id, after.id if after else next_id))

    def _hold(self, me: Fighter[Any], trigger: str) -> None:
        self._put_off(ev.TurnHeld(me.id, trigger))

    def _trigger(self, id: str) -> None:
        """They act at once, or as soon as a turn that has begun is over."""
        self.put_back()
        self.scene.emit(ev.Triggered(id))

    def _put_off(self, event: ev.TurnDelayed | ev.TurnHeld) -> None:
        self._agenda.clear()  # `next_turn` gives the steps afresh
        self.scene.emit(event)

    def _turn_prompts(self) -> list[ev.Prompted]:
        prompts = self.scene.combat.prompts.values()
        return [p for p in prompts if p.purpose == "turn" and not p.dice and not is_aside(p.action)]

    def _untouched(self) -> ev.Prompted | None:
        combat = self.scene.combat
        if self.rules.simultaneous or combat.deed:
            return None
        return next((prompt for prompt in self._turn_prompts() if prompt.fighter == combat.turn), None)


def is_common_move(decided: ev.Decided) -> bool:
    """As against a system's own option of the same name."""
    return decided.option in _SAYS and decided.text.startswith(_SAYS[decided.option])


def overrides(rules: Rules[Any, Any], hook: str) -> bool:
    """A hook that a system leaves alone costs its fights nothing."""
    return getattr(getattr(rules, hook), "__func__", None) is not getattr(Rules, hook)
