"""Running a rule system's steps, under the phase machine, until someone must be asked."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any

from roundlog.core.dice.drawing import Dice
from roundlog.core.kit import Decision, Next, Roll, Step, Tactic, Together, durations
from roundlog.core.kit.scene import Scene
from roundlog.core.kit.steps import Question
from roundlog.core.referee import initiative, phases
from roundlog.core.referee.actions import action_now, reactor_within
from roundlog.core.referee.agenda import Agenda, in_order, in_turn, is_for_the_fallen
from roundlog.core.referee.carry import Amendment
from roundlog.core.referee.dealing import DealtRoll
from roundlog.core.referee.decisions import Decisions
from roundlog.core.referee.lulls import IDLE_ROUNDS, Lull, lull_in
from roundlog.core.referee.questions import Asked, Questions, involved
from roundlog.core.referee.reactions import BackToPrompt, FreshAttack, OfferOutOfTurn, Reactions
from roundlog.core.referee.rolls import FreeRoll, Rolls
from roundlog.core.referee.ticks import EffectAmount, EffectsTick, costing_the_turn
from roundlog.core.referee.turns import RoundAfterEffects, TurnClose, TurnGate, Turns
from roundlog.events import vocabulary as ev
from roundlog.events.actions import is_aside
from roundlog.events.refusal import impossible
from roundlog.projections.combat import Combat

AGENDA = "@agenda"  # the fact that holds the steps waiting behind the open prompts
ASIDES = "@asides"  # and the one that holds those waiting behind what the GM has called for
MOST_STEPS = 100_000  # in one round
MOST_WAITING = 5_000  # steps on the agenda, far more than a spell at every fighter leaves


class WindUp(Step, frozen=True):
    """The GM's word has decided the fight. Unless another reverses that, the round goes no further."""


_OWN_STEPS: tuple[type[Step], ...] = (
    *(WindUp, TurnGate, TurnClose, RoundAfterEffects, EffectsTick, EffectAmount),
    *(FreshAttack, BackToPrompt, OfferOutOfTurn, initiative.SharedInitiative, Lull),
)
OF_THE_AGENDA = frozenset({WindUp, TurnGate, TurnClose, BackToPrompt, OfferOutOfTurn})


class Procedure:
    """The loop of a round: initiative, then turns, until at most one side is up."""

    def __init__(self, scene: Scene, tactic: Tactic | None) -> None:
        self.scene = scene
        self.rules = scene.rules
        self.questions = Questions(scene)
        self.agenda = Agenda()
        self.turns = Turns(scene, self.agenda)
        self.reactions = Reactions(self)
        self.decisions = Decisions(self.questions, self.turns, tactic or self.rules.tactic)
        self.rolls = Rolls(self.questions)
        kinds: list[type[Step]] = [*self.rules.steps, FreeRoll, DealtRoll, *_OWN_STEPS]
        self._kinds = {kind.__name__: kind for kind in kinds}
        self._askers: dict[type, Callable[[Any, str], Next]] = {
            kind: self.rolls.ask if issubclass(kind, Roll) else self.decisions.ask
            for kind in kinds
            if issubclass(kind, Question)
        }
        self._steps_this_round = self._idle_rounds = 0
        self._allowed: dict[tuple[ev.Phase, ev.Phase], ev.PhaseEntered] = {}
        self._last_asked: tuple[Combat | None, dict[int, Asked]] = None, {}

    def begin(
        self,
        combat: Combat,
        dice: Dice,
        rolls: int,
        later: Sequence[ev.Input] | None = None,
        amendment: Amendment | None = None,
        *,
        migrating: bool = False,
    ) -> None:
        """Start a command. `rolls` is the highest roll number so far, and `later` what a ruling carries."""
        self.scene.work_on(combat)
        self.questions.begin(combat.carry if later is None else later, amendment)
        self.decisions.begin()
        self.rolls.begin(dice, rolls)
        self.agenda[:] = map(self.step_from, () if migrating else combat.facts.get(AGENDA, ()))
        self._steps_this_round = self._idle_rounds = 0
        if self.scene.recording:
            self._allowed = {}

    def finish(self) -> None:
        self._last_asked = self.scene.combat, self.just_asked()
        self.store_agenda()
        self.decisions.finish()

    def store_agenda(self) -> None:
        stored = self.scene.stored(list(self.agenda)) if self.agenda else None
        if stored != self.scene.combat.facts.get(AGENDA):
            self.scene.emit(ev.FactSet(AGENDA, stored))

    def just_asked(self) -> dict[int, Asked]:
        """What was asked after the last change still holds, and working out options is much of a command."""
        fresh = {}
        for event in reversed(self.scene.events):
            if type(event) is not ev.Prompted:
                break
            fresh[event.prompt] = self.questions.opened[event.prompt]
        return fresh

    def run(self) -> None:
        """Play on until a prompt is open, the fight has ended, or a carried word must be spoken."""
        scene, combat, agenda, later = self.scene, self.scene.combat, self.agenda, self.questions.carry
        while not combat.prompts and not (later.inputs and later.word_is_overdue(combat)):
            if combat.sealed:
                self.decisions.unseal()
            if agenda:
                if type(step := agenda.pop()) is Together:
                    self._take_together(step.questions)
                else:
                    self._take(step, None)
            elif combat.phase == "ended":
                return
            else:
                self._move_on()
            if scene.next_steps:
                agenda.queue(self.called_for())
            self._steps_this_round += 1
            if self._steps_this_round > MOST_STEPS:
                raise RuntimeError(f"a round went on for {MOST_STEPS:,} steps")
            if len(agenda) > MOST_WAITING:
                hint = (
                    "Look for a spell or feature of your own whose trigger sets itself off, and take it away."
                )
                raise impossible("One thing sets off another without end.", hint)

    def pending(self, combat: Combat) -> list[object]:
        stored = [*(prompt.step for prompt in combat.prompts.values()), *combat.facts.get(AGENDA, ())]
        return list(map(self.step_from, stored))

    def question_at(self, prompt: ev.Prompted) -> Question:
        question = self.step_from(prompt.step)
        assert isinstance(question, Question)
        return question

    def asked_at(self, prompt: ev.Prompted, combat: Combat) -> Asked:
        self.scene.look_at(combat)
        state, fresh = self._last_asked
        if state is combat and prompt.prompt in fresh:
            return fresh[prompt.prompt]
        question = self.question_at(prompt)
        if not isinstance(question, Decision):
            return Asked(question, {})
        return Asked(question, self.turns.with_moves(question, list(question.options())))

    def follow(self, following: Next, action: str) -> None:
        """Queue what follows an answer. What follows the GM's word happens at once, outside the phases."""
        if not is_aside(action):
            self.agenda.queue(following)
            if self.scene.next_steps:
                self.agenda.queue(self.called_for())
            return
        scene, steps = self.scene, self.called_for() + in_order(following)
        steps += map(self.step_from, scene.combat.facts.get(ASIDES, {}).get(action, ()))
        # Questions are asked side by side, but a plain step may need their answers.
        while steps and (isinstance(steps[0], Question | Together) or not self._must_wait(action)):
            step = steps.pop(0)
            steps[:0] = step.questions if isinstance(step, Together) else in_order(self._play(step, action))
            steps[:0] = self.called_for()
        before = scene.combat.facts.get(ASIDES, {})
        waiting = {key: rest for key, rest in (before | {action: scene.stored(steps)}).items() if rest}
        if waiting != before:
            scene.emit(ev.FactSet(ASIDES, waiting or None))

    def called_for(self) -> list[Step | Together]:
        """The steps that hooks have called for since this was last asked."""
        steps, self.scene.next_steps = self.scene.next_steps, []
        return in_turn(steps)

    def _must_wait(self, action: str) -> bool:
        return any(p.action == action for p in self.scene.combat.prompts.values())

    @contextmanager
    def interrupted(self, turncoats: Sequence[str] = ()) -> Iterator[None]:
        """Around the GM's doing: then cancel the steps that it upset, and ask afresh whatever has changed."""
        scene = self.scene
        before, asked = scene.combat.fighters.copy(), scene.combat.asked
        yield
        fell = {f.id for f in before.values() if _fell(f.status, scene.combat.fighters[f.id].status)}

        def stands(step: Step) -> bool:
            ids = [fighter.id for fighter in involved(step)]
            return fell.isdisjoint(ids) and not (len(ids) > 1 and any(id in turncoats for id in ids))

        self.agenda.keep(stands)
        winding_up, set_aside = scene.is_decided() and scene.combat.phase != "ended", []
        for prompt in list(scene.combat.prompts.values()):
            question = self.question_at(prompt)
            is_for_the_fall = prompt.prompt > asked and is_aside(prompt.action)
            if not (is_for_the_fall or stands(question)):
                scene.emit(ev.PromptWithdrawn(prompt.prompt))
            elif winding_up and not is_aside(prompt.action) and not is_for_the_fallen(question):
                scene.emit(ev.PromptWithdrawn(prompt.prompt))
                set_aside.append(question)
            else:
                self.ask_afresh_if_changed(prompt)
        if winding_up:
            self.agenda += [Together(set_aside), WindUp()]
        for action in scene.combat.facts.get(ASIDES, ()):
            if not self._must_wait(action):  # its questions have been withdrawn
                with self.interrupted():
                    self.follow(None, action)

    def ask_afresh_if_changed(self, prompt: ev.Prompted) -> None:
        question = self.question_at(prompt)
        if not (question.applies() and self._is_unchanged(prompt, question)):
            self.scene.emit(ev.PromptWithdrawn(prompt.prompt))
            self.follow(self._ask(question, prompt.action), prompt.action)

    def end(self, *, by_gm: bool = False) -> None:
        scene = self.scene
        for prompt in list(scene.combat.prompts):
            scene.emit(ev.PromptWithdrawn(prompt))
        self.agenda.clear()
        self._enter("repeat")
        self.rules.end_round()
        winner = None if by_gm else next(iter(scene.sides_up()), None)
        scene.next_steps.clear()
        self._enter("ended")
        scene.emit(ev.FightEnded(winner))
        self.rules.fight_ended()

    def _move_on(self) -> None:
        scene, phase = self.scene, self.scene.combat.phase
        if phase == "setup":
            self._start_round(self.rules.first_round())
            return
        if scene.is_decided():
            self._settle()
            return
        if phase != "initiative":
            self.turns.close()
            if scene.next_steps or scene.is_decided():
                return
            self._enter("repeat")
        turn = self.turns.next()
        if turn is not None or phase == "initiative":
            self._enter("attack")
            self.agenda.queue(turn)
            return
        durations.turns_are_spent(scene)
        self.rules.end_round()
        if scene.is_decided():
            self._settle()
        else:
            self._start_round(scene.combat.round + 1)

    def _settle(self) -> None:
        unsettled = self.rules.settle_the_fallen()
        if unsettled is None:
            self.end()
        else:
            self.agenda.queue(unsettled)

    def _start_round(self, round: int) -> None:
        scene = self.scene
        scene.emit(ev.RoundStarted(round))
        self._enter("initiative")
        self._steps_this_round = 0
        durations.round_starts(scene)
        self.agenda.queue(self.turns.first_steps())
        if self._idle_rounds > IDLE_ROUNDS:
            self.agenda.queue(lull_in(scene))
        self._idle_rounds += 1

    def _take(self, step: Any, action: str | None) -> bool:
        """False if the fight is decided, so that its phase cannot be reached."""
        if (phase := step.phase) is not None and phase != self.scene.combat.phase and not self.reach(phase):
            return False
        if (following := self._play(step, action)) is not None:
            self.agenda.queue(following)
        return True

    def _take_together(self, steps: Sequence[Any]) -> None:
        if self.scene.combat.opened.shared_initiative:
            steps = initiative.shared(steps)
        actions: list[str | None] = [None] * len(steps)
        if self.scene.recording and len(steps) > 1:
            # They have the same actions, whichever of them the engine rolls at once.
            actions = [self._action_of(each) if isinstance(each, Question) else None for each in steps]
        for step, action in zip(steps, actions, strict=True):
            if not self._take(step, action):
                return

    def reach(self, phase: ev.Phase) -> bool:
        """Enter a step's phase. False if it would begin a further attack in a fight that is decided."""
        if phase == "attack":
            if self.scene.is_decided():
                self.agenda.keep(is_for_the_fallen)
                return False
            self._enter("repeat")
        elif phase == "damage" and self.scene.combat.phase == "attack":
            self._enter("defend")  # even where nothing is asked there
        self._enter(phase)
        return True

    def _play(self, step: Any, action: str | None) -> Next:
        kind = type(step)
        if kind in self._askers:
            return self._ask(step, action)
        if kind in OF_THE_AGENDA:
            return self._steer(step)
        if kind.__name__ not in self._kinds:
            raise TypeError(f"{kind.__name__} is not among its `steps`")
        following: Next = step.play(self.rules)
        return following

    def _action_of(self, question: Question) -> str:
        combat, agenda, part = self.scene.combat, self.agenda, question.part
        reactors = [step.by for step in agenda if type(step) is BackToPrompt] if self.reactions.exist else []
        closing = self.turns.closes and bool(combat.turn) and not (agenda and type(agenda[0]) is TurnClose)
        choosing = _is_a_turn(question)
        return action_now(
            combat,
            [fighter.id for fighter in involved(question)],
            choosing=choosing,
            closing=closing and not choosing,
            reactor=reduce(reactor_within, reactors, ""),
            number=question.attack_number,
            part=part if isinstance(part, str) else "",  # a step may have a `part` that means something else
        )

    def _steer(self, step: Step) -> Next:
        """Play one of the engine's own steps, which decide what becomes of those behind them."""
        scene = self.scene
        if type(step) is TurnGate:
            self.turns.pass_gate(step)
        elif type(step) is BackToPrompt:
            self.reactions.go_back(step)
        elif scene.is_decided():
            self.agenda.keep(is_for_the_fallen)
        elif type(step) is TurnClose:
            ending = in_order(self.rules.turn_ended(scene.fighter(step.id)))
            return [*ending, OfferOutOfTurn()] if self.reactions.exist else ending
        elif type(step) is OfferOutOfTurn:
            return self.reactions.offer_to_tactics(step)
        return None

    def _ask(self, question: Question, action: str | None) -> Next:
        """With no `action`, it is worked out. A simulation has no rulings, and so needs none."""
        if not question.applies():
            return question.otherwise()
        if self.scene.combat.has_effects and _is_a_turn(question) and self.turns.is_lost(question.fighter.id):
            return None
        if question.phase == "attack" or isinstance(question, Decision):
            self._idle_rounds = 0
        if action is None:
            action = self._action_of(question) if self.scene.recording else ""
        return self._askers[type(question)](question, action)

    def _is_unchanged(self, prompt: ev.Prompted, question: Question) -> bool:
        if _is_a_turn(question) and costing_the_turn(self.scene, prompt.fighter):
            return False
        if prompt.context != self.questions.context(question):
            return False
        if isinstance(question, Roll):
            return self.rolls.is_unchanged(prompt, question)
        assert isinstance(question, Decision)
        return self.decisions.is_unchanged(prompt, question)

    def _enter(self, phase: ev.Phase) -> None:
        """The machine is asked about each change once in a command, and once in a whole simulation."""
        scene = self.scene
        if phase != scene.combat.phase:
            if (entered := self._allowed.get(change := (scene.combat.phase, phase))) is None:
                entered = self._allowed[change] = ev.PhaseEntered(phases.advance(*change))
            scene.emit(entered)

    def step_from(self, stored: Mapping[str, Any]) -> Any:
        if "step" not in stored:
            return Together([self.step_from(question) for question in stored["questions"]])
        return self.scene.typed(stored, self._kinds[stored["step"]])


def _is_a_turn(question: Question) -> bool:
    return question.purpose == "turn" and isinstance(question, Decision)


def _fell(was: ev.CombatantStatus, now: ev.CombatantStatus) -> bool:
    return was != now and (was == "up" or now in ("dead", "left"))
