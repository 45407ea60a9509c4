"""Decisions: asked of someone, or made by an only option, a standing answer or the tactics."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from roundlog.core.kit import Choice, Decision, Next, Option, Tactic
from roundlog.core.kit.options import Implied, Move, TacticsOptions, fighters_among, offered, without_moves
from roundlog.core.kit.table import TableOption
from roundlog.core.referee import binding, knowledge
from roundlog.core.referee.lulls import Lull
from roundlog.core.referee.questions import Asked, Questions
from roundlog.core.referee.turns import Turns
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.commands import Value
from roundlog.events.refusal import Refusal

_DECLINE = Option("pass", lambda: None)


class Decisions:
    def __init__(self, questions: Questions, turns: Turns, tactic: Tactic) -> None:
        self.turns = turns
        self.questions = questions
        self.scene = questions.scene
        self.tactic = tactic
        self.round_limit = limits.AUTO_ROUNDS
        self.simulated = False  # a simulation has no entries to fill, and nobody to keep secrets from
        self.begin()

    def begin(self) -> None:
        self.last_round = self.scene.combat.round + self.round_limit  # of automatic play
        self._made = 0
        self._stops = False
        self._halt: ev.AutoHalted | None = None

    def keep_round_limit(self) -> None:
        """For a command that does not start automatic play afresh."""
        if halt := self.scene.combat.halt:
            self.last_round = halt.last_round

    def stop_after_the_carry(self) -> None:
        """For this command, the tactics and standing answers choose nothing new."""
        self._stops = True

    def finish(self) -> None:
        scene = self.scene
        halt = self._halt if scene.combat.prompts else None
        if scene.combat.paused and halt is None:  # those whom it paused at are no longer automatic
            halt = ev.AutoHalted(self.last_round)
        if halt and halt != scene.combat.halt:
            scene.emit(halt)

    def ask(self, decision: Decision, action: str) -> Next:
        if self._is_the_tactics_turn(decision) and (few := TacticsOptions(decision.options())):
            return self.decide(
                decision, *self._choose_fairly(decision, few, "tactic"), action, automatic="tactic"
            )
        own = list(decision.options())
        options = offered(own)
        if not options:
            return decision.otherwise()
        how = self._unasked(decision, options)
        if not how or (how != "only" and (self._halts() or self._must_be_asked(decision, action))):
            self.questions.open(Asked(decision, self.turns.with_moves(decision, own)), action)
            return None
        if how != "only" and self.questions.carry.inputs:
            every = self.turns.with_moves(decision, own)
            if old := self._old_decision(decision, every, action):
                return self.decide(decision, every[old.option], old.values, action, automatic=how, old=old)
        option, values = self._choose_fairly(decision, options, how)
        return self.decide(decision, option, values, action, automatic=how)

    def _is_the_tactics_turn(self, decision: Decision) -> bool:
        """Whether a simulation's tactics take it outright, so that not every option need be built."""
        combat = self.scene.combat
        chooser = combat.fighters[decision.fighter.id]
        is_theirs = chooser.auto and not chooser.always and combat.round <= self.last_round
        return is_theirs and decision.purpose == "turn" and not self.scene.recording

    def offer(self, decision: Decision, options: dict[str, Option], action: str) -> Next:
        """Let the tactics act out of turn. None if they pass, which is not recorded."""
        if old := self._old_decision(decision, options, action):
            option, values = options[old.option], old.values
        else:
            option, values = self._choose_fairly(decision, {"pass": _DECLINE} | options, "tactic")
        if option is _DECLINE:
            return None
        return self.decide(decision, option, values, action, automatic="tactic", old=old) or ()

    def _choose_fairly(
        self, decision: Decision, options: Mapping[str, Option], how: ev.Automatic
    ) -> tuple[Option, dict[str, Value]]:
        self._made += 1
        if not self.simulated and self.scene.anyone_secret():
            with knowledge.as_known_to(decision.fighter.id, self.scene):
                return self.choose(decision, options, how)
        return self.choose(decision, options, how)

    def is_unchanged(self, prompt: ev.Prompted, decision: Decision) -> bool:
        """Whether asking again would open this same prompt."""
        own = list(decision.options())
        if tuple(self.turns.with_moves(decision, own)) != prompt.options:
            return False
        how = self._unasked(decision, offered(own))
        return not how or (how != "only" and self._halts())

    def is_no_choice(self, decision: Decision, options: Mapping[str, Option]) -> bool:
        is_always_asked = decision.purpose in ("turn", Lull.purpose)
        return len(options) == 1 and not is_always_asked and not next(iter(options.values())).params

    def _unasked(self, decision: Decision, options: Mapping[str, Option]) -> ev.Automatic:
        """How a decision is made without asking anyone, if it can be."""
        if self.is_no_choice(decision, options):
            return "only"
        fighter = self.scene.combat.fighters[decision.fighter.id]
        if fighter.always and self._standing(decision, options):
            return "standing"
        return "tactic" if fighter.auto else ""

    def _standing(self, decision: Decision, options: Mapping[str, Option]) -> str | None:
        for name in self.scene.combat.fighters[decision.fighter.id].always:
            if name in options and not any(param.required for param in options[name].params.values()):
                return name
        return None

    def _halts(self) -> bool:
        """Whether automatic play must ask, being past its last round or having filled its entry."""
        scene, last = self.scene, self.last_round
        if scene.combat.round > last:
            if ev.AutoHalted(last) not in (self._halt, scene.combat.halt):
                scene.emit(ev.Remarked(f"Automatic play stops here, after {self.round_limit} rounds"))
            self._halt = ev.AutoHalted(last)
        elif self._made >= limits.AUTO_DECISIONS and self._may_pause():
            self._halt = ev.AutoHalted(last, paused=True)
        return self._halt is not None

    def _may_pause(self) -> bool:
        """Not while later play is being carried over, unless that has run on for longer than it can."""
        scene, carrying = self.scene, bool(self.questions.carry.inputs)
        return not self.simulated and (not carrying or len(scene.events) > limits.CARRIED_EVENTS)

    def _must_be_asked(self, decision: Decision, action: str) -> bool:
        old = self._oldest(decision, action)
        return (old is None and self._stops) or self.questions.waits_for_a_word(decision, old)

    def _oldest(self, decision: Decision, action: str) -> ev.Decided | None:
        carry = self.questions.carry
        if not carry.inputs:
            return None
        return next(carry.matching(ev.Decided, action, decision.fighter.id, decision.purpose), None)

    def _old_decision(
        self, decision: Decision, options: Mapping[str, Option], action: str
    ) -> ev.Decided | None:
        while old := self._oldest(decision, action):
            if legal := self.take_if_legal(old, options):
                return legal
        return None

    def take_if_legal(self, old: ev.Decided, options: Mapping[str, Option]) -> ev.Decided | None:
        """Take an old decision out of the carry: to be used if it is still legal, and dropped if not."""
        carry, fighter = self.questions.carry, self.scene.combat.fighters.get(old.fighter)
        answer, is_amended = binding.spelt_out(carry.answer_for(old), options), carry.is_amendment(old)
        try:
            option = binding.find_option(answer.option, options, fighter.name if fighter else old.fighter)
            given = answer.values if is_amended else binding.without_the_lost(option, answer.values)
            values = binding.bind(option, given, answer.words, self.scene.sight)
        except Refusal:
            if is_amended:
                raise
            carry.drop_choice(old)
            return None
        carry.use(old)
        return replace(old, option=option.name, values=values) if is_amended else old

    def choose(
        self, decision: Decision, options: Mapping[str, Option], how: ev.Automatic = "tactic"
    ) -> tuple[Option, dict[str, Value]]:
        if how == "tactic" and type(decision) is not Lull:
            options = options if type(options) is TacticsOptions else without_moves(options)
            choice = self.tactic(decision, options)
            if self.scene.anyone_hidden():
                choice = knowledge.sparing_the_hidden(choice, decision.fighter.id, options, self.scene)
        else:
            choice = Choice(self._standing(decision, options) or next(iter(options)))
        return self.checked(choice, decision, options)

    def checked(
        self, choice: Choice, decision: Decision, options: Mapping[str, Option]
    ) -> tuple[Option, dict[str, Value]]:
        try:
            name = choice.option
            option = options.get(name) or binding.find_option(name, options, decision.fighter.name)
            if not option.params and not choice.values:
                return option, {}
            return option, binding.bind(option, choice._as_sent(), (), self.scene.sight)
        except Refusal as refusal:
            raise ValueError(f"a tactic gave an illegal answer: {refusal.message}") from None

    def decide(
        self,
        decision: Decision,
        option: Option,
        values: dict[str, Value],
        action: str,
        *,
        prompt: int = 0,
        automatic: ev.Automatic = "",
        old: ev.Decided | None = None,
        interrupts: str = "",
    ) -> Next:
        taken = self._arguments(option, values, old) if values else {}
        if not (self.scene.recording or prompt):
            if decision.purpose == "turn" and not decision.sealed:  # an effect's id counts the turn's choices
                self.scene.emit(ev.Decided(decision.fighter.id, "turn", action, option.name, ""))
            return option.then(**taken)
        named, is_common = fighters_among(taken.values()), type(option) is Move
        event = ev.Decided(
            fighter=decision.fighter.id,
            purpose=decision.purpose,
            action=action,
            option=option.name,
            text=binding.wording(option, taken),
            values=values,
            names=tuple([fighter.id for fighter in named]) if decision.sealed or is_common else (),
            prompt=prompt,
            automatic=automatic,
            sealed=decision.sealed,
            carried=old is not None,
            first=old.first if old else None,
            interrupts=interrupts,
            settled=isinstance(option, TableOption),
            implied=isinstance(option, Implied),
        )
        if self.scene.anyone_hidden() and not decision.sealed and not self._gives_nobody_away(event, option):
            # Delaying until after someone does nothing to them, so they stay hidden.
            self.questions.reveal([decision.fighter, *(() if is_common else named)])
        self.scene.emit(event)
        return option.then(**taken)

    def _arguments(self, option: Option, values: dict[str, Value], old: ev.Decided | None) -> dict[str, Any]:
        """A ruling may have felled one of several targets. A ray at them falls away; the rest stay."""
        if old is None or (left := binding.without_the_lost(option, values)) == values:
            return binding.arguments(option, values)
        taken, here = binding.arguments(option, left), self.scene.combat.fighters
        if self.questions.carry.numbers_its_attacks(old):
            for name in taken:
                if isinstance(ids := values[name.rstrip("_")], tuple):
                    taken[name] = tuple([self.scene.fighter(id) for id in ids if id in here])
        return taken

    def _gives_nobody_away(self, event: ev.Decided, option: Option) -> bool:
        lying_in_wait = type(option) is Move and option.name != "act"
        is_hidden = self.scene.combat.fighters[event.fighter].hidden
        return option.name in self.scene.rules.passing or (lying_in_wait and is_hidden)

    def unseal(self) -> None:
        scene, decisions = self.scene, self.scene.combat.sealed
        for decision in decisions:
            if decision.option not in scene.rules.passing:
                self.questions.reveal([scene.fighter(id) for id in (decision.fighter, *decision.names)])
        scene.emit(ev.Unsealed(decisions))
