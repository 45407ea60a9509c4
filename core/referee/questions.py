"""Asking a decision or a roll: answered on the spot where it can be, and opened as a prompt where not."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import astuple

from roundlog.core import notation
from roundlog.core.dice import Dice, NoDice
from roundlog.core.kit import Choice, Decision, Fighter, Next, Option, Result, Roll, Roster, Tactic, Throw
from roundlog.core.kit.options import offered
from roundlog.core.kit.steps import Question, Step
from roundlog.core.referee import binding
from roundlog.core.referee.carry import Carry, awaits_faces, is_aside
from roundlog.core.scene import Scene
from roundlog.events import limits
from roundlog.events import vocabulary as ev
from roundlog.events.commands import Value
from roundlog.events.refusal import Refusal
from roundlog.projections.sight import GM, Sight


class FreeRoll(Roll, frozen=True):
    """A roll that the GM called for. The GM reads the result."""

    fighter: Fighter[Any]
    notation: str
    label: str
    secret: bool = False

    @property
    def purpose(self) -> str:  # type: ignore[override]  # the GM names each one
        return self.label

    def throw(self) -> Throw:
        return Throw(self.notation)

    def rolled(self, result: Result) -> None:
        return None


class Asked(NamedTuple):
    """The step behind an open prompt, and its options if it is a decision."""

    question: Question
    options: Mapping[str, Option]


def involved(step: Step) -> list[Fighter[Any]]:
    """The fighters among a step's fields. Whoever is asked comes first."""
    return [value for value in astuple(step) if isinstance(value, Fighter)]


class Questions:
    def __init__(self, scene: Scene, tactic: Tactic) -> None:
        self.scene = scene
        self.tactic = tactic
        self.round_limit = limits.AUTO_ROUNDS
        self.begin(NoDice(), 0, ())

    def begin(self, dice: Dice, rolls: int, later: Sequence[ev.Input]) -> None:
        self.dice = dice
        self.rolls = rolls
        self.carry = Carry(later)
        self._last_automatic_round = self.scene.combat.round + self.round_limit
        self._said_why = False
        self.opened: dict[int, Asked] = {}  # by this command

    @property
    def sight(self) -> Sight:
        return Sight(GM, self.scene.combat)

    def ask(self, question: Question, action: str) -> Next:
        if not question.applies():
            return question.otherwise()
        if isinstance(question, Roll):
            return self._ask_roll(question, action)
        assert isinstance(question, Decision)
        return self._ask_decision(question, action)

    def is_unchanged(self, prompt: ev.Prompted, question: Question) -> bool:
        """Whether asking again would open this same prompt."""
        if not question.applies():
            return False
        if isinstance(question, Roll):
            return self._dice_mode(question) == "table" and self._throw(question)[0].dice == prompt.dice
        assert isinstance(question, Decision)
        options = offered(question.options())
        return tuple(options) == prompt.options and not self._unasked(question, options)

    # Decisions

    def _ask_decision(self, decision: Decision, action: str) -> Next:
        options = offered(decision.options())
        if not options:
            return decision.otherwise()
        how = self._unasked(decision, options)
        if how and how != "only" and self.scene.combat.round > self._last_automatic_round:
            how = self._stop_automatic_play()
        if not how:
            self._open(Asked(decision, options), action)
            return None
        if how != "only" and (old := self._old_decision(decision, options, action)):
            return self.decide(decision, options[old.option], old.values, action, automatic=how, carried=True)
        option, values = self.choose(decision, options, how)
        return self.decide(decision, option, values, action, automatic=how)

    def _unasked(self, decision: Decision, options: Mapping[str, Option]) -> ev.Automatic:
        """How a decision is made without asking anyone, if it can be."""
        if len(options) == 1 and decision.purpose != "turn" and not next(iter(options.values())).params:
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

    def _stop_automatic_play(self) -> ev.Automatic:
        if not self._said_why:
            self._said_why = True
            self.scene.emit(ev.Remarked(f"Automatic play stops here, after {self.round_limit} rounds"))
        return ""

    def _old_decision(
        self, decision: Decision, options: Mapping[str, Option], action: str
    ) -> ev.Decided | None:
        while self.carry.inputs:
            old = self.carry.matching(ev.Decided, action, decision.fighter.id, decision.purpose)
            if old is None or self.take_if_legal(old, options):
                return old
        return None

    def take_if_legal(self, old: ev.Decided, options: Mapping[str, Option]) -> bool:
        """Take an old decision out of the carry: to be used if it is still legal, and dropped if not."""
        try:
            binding.bind(binding.find_option(old.option, options, old.fighter), old.values, (), self.sight)
        except Refusal:
            self.carry.drop(old)
            return False
        self.carry.use(old)
        return True

    def choose(
        self, decision: Decision, options: Mapping[str, Option], how: ev.Automatic = "tactic"
    ) -> tuple[Option, dict[str, Value]]:
        if how == "tactic":
            choice = self.tactic(decision, options)
            if self.scene.anyone_hidden():
                choice = self._unknowing(choice, decision.fighter, options)
        else:
            choice = Choice(self._standing(decision, options) or next(iter(options)))
        try:
            option = binding.find_option(choice.option, options, decision.fighter.name)
            if not option.params and not choice.values:
                return option, {}
            values = {
                name.rstrip("_"): value.id if isinstance(value, Fighter) else value
                for name, value in choice.values.items()
            }
            return option, binding.bind(option, values, (), self.sight)
        except Refusal as refusal:
            raise ValueError(f"a tactic gave an illegal answer: {refusal.message}") from None

    def _unknowing(self, choice: Choice, chooser: Fighter[Any], options: Mapping[str, Option]) -> Choice:
        """Tactics see everything, but must not flush out a hidden fighter for one who cannot."""
        fighters = self.scene.combat.fighters
        for name, value in choice.values.items():
            if isinstance(value, Fighter) and fighters[value.id].hidden and not fighters[chooser.id].hidden:
                params = options[choice.option].params
                roster = params[name]
                assert isinstance(roster, Roster)
                seen = next((other for other in roster if not fighters[other.id].hidden), None)
                if seen is None:
                    return Choice("pass") if "pass" in options else choice
                required = {key: kept for key, kept in choice.values.items() if params[key].required}
                return Choice(choice.option, **required | {name: seen})
        return choice

    def decide(
        self,
        decision: Decision,
        option: Option,
        values: dict[str, Value],
        action: str,
        *,
        prompt: int = 0,
        automatic: ev.Automatic = "",
        carried: bool = False,
    ) -> Next:
        taken = binding.arguments(option, values)
        named = [value for value in taken.values() if isinstance(value, Fighter)]
        event = ev.Decided(
            fighter=decision.fighter.id,
            purpose=decision.purpose,
            action=action,
            option=option.name,
            text=binding.wording(option, taken),
            values=values,
            names=tuple([fighter.id for fighter in named]) if decision.sealed else (),
            prompt=prompt,
            automatic=automatic,
            sealed=decision.sealed,
            carried=carried,
        )
        if self.scene.anyone_hidden() and not decision.sealed and option.name != "pass":
            self._reveal([decision.fighter, *named])
        self.scene.emit(event)
        return option.then(**taken)

    def unseal(self) -> None:
        scene, decisions = self.scene, self.scene.combat.sealed
        for decision in decisions:
            if decision.option != "pass":
                self._reveal([scene.fighter(id) for id in (decision.fighter, *decision.names)])
        scene.emit(ev.Unsealed(decisions))

    def _reveal(self, fighters: list[Fighter[Any]]) -> None:
        """Acting, or being acted on, gives a hidden fighter away."""
        for fighter in fighters:
            combatant = self.scene.combat.fighters[fighter.id]
            if combatant.hidden:
                self.scene.emit(ev.Revealed(fighter.id, combatant.secret))

    # Rolls

    def _ask_roll(self, roll: Roll, action: str) -> Next:
        expression, bonuses = self._throw(roll)
        if not expression.dice:  # such as a fixed amount of damage
            natural = expression.total(())
            roll.fighter.spend_modifiers(roll.purpose)
            return roll.rolled(Result(natural + sum(bonus.value for bonus in bonuses), (), (), natural))
        if self._dice_mode(roll) == "engine":
            old = self._old_roll(roll, action, expression.dice)
            if old is not None and old.faces:
                return self.carry_roll(roll, old)
            if drawn := self.dice.draw(expression.dice):
                return self._record(roll, action, expression, bonuses, drawn[0], "engine", drawn[1], 0)
        self._open(Asked(roll, {}), action, expression.dice)
        return None

    def answer_roll(self, roll: Roll, prompt: ev.Prompted, faces: tuple[int, ...] | None) -> Next:
        """With faces from the table, or with None for the engine's."""
        expression, bonuses = self._throw(roll)
        if faces is not None:
            notation.check_faces(expression.dice, faces)
            return self._record(roll, prompt.action, expression, bonuses, faces, "table", None, prompt.prompt)
        drawn = self.dice.draw(expression.dice)
        if drawn is None:
            return None
        return self._record(
            roll, prompt.action, expression, bonuses, drawn[0], "engine", drawn[1], prompt.prompt
        )

    def carry_roll(self, roll: Roll, old: ev.Rolled, prompt: int = 0) -> Next:
        self.carry.use(old)
        expression, bonuses = self._throw(roll)
        return self._record(
            roll, old.action, expression, bonuses, old.faces, old.source, old.draw, prompt, old
        )

    def _old_roll(self, roll: Roll, action: str, dice: tuple[int, ...]) -> ev.Rolled | None:
        if not self.carry.inputs:
            return None
        return self.carry.matching(ev.Rolled, action, roll.fighter.id, roll.purpose, dice)

    def _record(
        self,
        roll: Roll,
        action: str,
        expression: notation.Expression,
        bonuses: tuple[ev.Bonus, ...],
        faces: tuple[int, ...],
        source: ev.Source,
        draw: int | None,
        prompt: int,
        old: ev.Rolled | None = None,
    ) -> Next:
        if old is None and self.carry.inputs and (old := self._old_roll(roll, action, expression.dice)):
            if awaits_faces(old):
                self.carry.use(old)
            else:
                self.carry.drop(old)
                old = None
        carried = old is not None and old.roll > 0
        self.rolls += not carried
        total = natural = expression.total(faces)
        for bonus in bonuses:
            total += bonus.value
        if self.scene.anyone_hidden() and self.scene.combat.phase != "initiative" and not is_aside(action):
            self._reveal(involved(roll))
        self.scene.emit(
            ev.Rolled(
                roll=old.roll if old and carried else self.rolls,
                fighter=roll.fighter.id,
                purpose=roll.purpose,
                action=action,
                notation=expression.text,
                dice=expression.dice,
                faces=faces,
                total=total,
                source=source,
                bonuses=bonuses,
                draw=draw,
                prompt=prompt,
                secret=isinstance(roll, FreeRoll) and roll.secret,
                carried=carried,
                replaces=old.replaces if old else None,
            )
        )
        roll.fighter.spend_modifiers(roll.purpose)
        return roll.rolled(Result(total, faces, expression.dice, natural))

    def _throw(self, roll: Roll) -> tuple[notation.Expression, tuple[ev.Bonus, ...]]:
        """A roll's dice and bonuses, with the GM's modifiers."""
        throw = roll.throw()
        expression, bonuses = notation.parse(throw.notation), throw.bonuses
        if modifiers := roll.fighter._modifiers(roll.purpose):
            bonuses += tuple(
                ev.Bonus(modifier.name, modifier.plus) for modifier in modifiers if modifier.plus
            )
            if not roll.stepped and (steps := roll.fighter.steps(roll.purpose)):
                expression = notation.stepped(expression, steps, self.scene.rules.ladder)
        return expression, bonuses

    def _dice_mode(self, roll: Roll) -> str:
        if isinstance(roll, FreeRoll) and roll.secret:
            return "engine"  # asking the player to roll would give it away
        return self.scene.combat.fighters[roll.fighter.id].dice

    def _open(self, asked: Asked, action: str, dice: tuple[int, ...] = ()) -> None:
        scene, (question, options) = self.scene, asked
        number, stored = scene.combat.asked + 1, scene.stored(question)
        scene.emit(
            ev.Prompted(number, question.fighter.id, question.purpose, action, stored, tuple(options), dice)
        )
        self.opened[number] = asked
