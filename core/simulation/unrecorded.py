"""The referee, for a fight of which only the ending is wanted.

It takes the same steps by the same rules, and leaves out what only a log or a reader needs: the events of
rolls, choices and phases, the keys that a ruling matches them by, and the stored form of facts. Whatever is
unusual, such as a modifier, a hidden fighter or an answer that needs reading, goes the recorded way.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import islice
from typing import Any, TypeVar

from roundlog.core.dice import notation
from roundlog.core.kit import (
    Choice,
    Decision,
    Fighter,
    Flag,
    Next,
    Number,
    OneOf,
    Option,
    Result,
    Roll,
    Roster,
    Step,
    Tactic,
)
from roundlog.core.kit.facts import facts_of
from roundlog.core.kit.options import offered
from roundlog.core.kit.scene import Scene
from roundlog.core.referee import Referee, binding, phases
from roundlog.core.referee.procedure import Procedure
from roundlog.core.referee.questions import Asked
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import vocabulary as ev

T = TypeVar("T")

_NO_ACTION = ""
_advance = cache(phases.advance)  # the machine is asked once about each change of phase


class _Procedure(Procedure):
    def __init__(self, scene: Scene, tactic: Tactic | None) -> None:
        super().__init__(scene, tactic)
        self._briefly = {kind: self._way_to_play(kind) for kind in self.rules.steps}

    def _way_to_play(self, kind: type[Step]) -> Callable[[Any], Next]:
        if issubclass(kind, Roll):
            return self._roll
        return self._decide if issubclass(kind, Decision) else self._do

    def _take(self, step: Any) -> None:
        briefly = self._briefly.get(type(step))
        if briefly is None or self.scene.anyone_hidden():
            super()._take(step)
            return
        is_in_phase = step.phase is None or step.phase == self.scene.combat.phase or self.reach(step.phase)
        if is_in_phase and (following := briefly(step)) is not None:
            self.agenda.queue(following)

    def _play(self, step: Step, action: str | None) -> Next:
        briefly = self._briefly.get(type(step))
        if briefly is None or action is not None or self.scene.anyone_hidden():
            return super()._play(step, action)
        return briefly(step)

    def _do(self, step: Step) -> Next:
        return step.play(self.rules)

    def _roll(self, roll: Roll) -> Next:
        combat = self.scene.combat
        roller = combat.fighters[roll.fighter.id]
        if roller.modifiers or combat.has_guards or roller.dice != "engine":
            return self._ask(roll, _NO_ACTION)
        if not roll.applies():
            return roll.otherwise()
        throw = roll.throw()
        expression = notation.parse(throw.notation)
        if expression.may_want_more or not expression.dice:
            return self.rolls.ask(roll, _NO_ACTION)
        if (drawn := self.rolls.dice.draw(expression.dice)) is None:
            self.questions.open(Asked(roll, {}), _NO_ACTION, expression.dice)
            return None
        total = natural = expression.total(drawn[0])
        for bonus in throw.bonuses:
            total += bonus.value
        return roll.rolled(Result(total, drawn[0], expression.dice, natural))

    def _decide(self, decision: Decision) -> Next:
        combat, decisions = self.scene.combat, self.decisions
        chooser = combat.fighters[decision.fighter.id]
        may_lose_the_turn = combat.has_effects and chooser.conditions
        if chooser.always or not chooser.auto or may_lose_the_turn or combat.round > decisions.last_round:
            return self._ask(decision, _NO_ACTION)
        if not decision.applies():
            return decision.otherwise()
        options = _AsNeeded(decision.options()) if decision._many else offered(decision.options())
        if not options:
            return decision.otherwise()
        if decision.purpose != "turn" and len(options) == 1 and decisions.is_no_choice(decision, options):
            return next(iter(options.values())).then()
        choice = decisions.tactic(decision, options)
        if (option := options.get(choice.option)) is None or (taken := _as_given(choice, option)) is None:
            option, values = decisions.checked(choice, decision, options)
            taken = binding.arguments(option, values)
        return option.then(**taken)

    def _enter(self, phase: ev.Phase) -> None:
        combat = self.scene.combat
        if phase != combat.phase:
            combat.phase = _advance(combat.phase, phase)


class _AsNeeded(Mapping[str, Option]):
    """The options that are `offered`, built only as far as the last one that is looked for."""

    def __init__(self, options: Iterable[Option]) -> None:
        self._built: dict[str, Option] = {}
        self._rest = iter(options)

    def __contains__(self, name: object) -> bool:
        if name not in self._built:
            self._built |= offered(self._as_far_as(name))
        return name in self._built

    def __getitem__(self, name: str) -> Option:
        if name not in self:
            raise KeyError(name)
        return self._built[name]

    def __bool__(self) -> bool:
        self._built |= offered(islice(self._rest, 1))
        return bool(self._built or len(self))

    def __len__(self) -> int:
        self._built |= offered(self._rest)
        return len(self._built)

    def __iter__(self) -> Iterator[str]:
        self._built |= offered(self._rest)
        return iter(self._built)

    def _as_far_as(self, name: object) -> Iterator[Option]:
        for option in self._rest:
            yield option
            if option.name == name:
                return


def _as_given(choice: Choice, option: Option) -> Mapping[str, Any] | None:
    """A tactic's values with the option's defaults, if they are legal just as they stand."""
    given: dict[str, Any] = choice.values
    taken, unknown = given, len(given)
    for name, param in option.params.items():
        if name not in given:
            if param.required:
                return None
            if type(param) is OneOf and param.default is not None:
                taken = taken | {name: param.default}
            continue
        value, unknown = given[name], unknown - 1
        if type(param) is Roster:
            legal = isinstance(value, Fighter) and value in param
        elif type(param) is OneOf:
            legal = value in param.values
        elif type(param) is Number:
            legal = type(value) is int and param.low <= value <= param.high
        else:
            legal = type(param) is Flag and value is True and not any(param.not_with.values())
        if not legal:
            return None
    return None if unknown else taken


class UnrecordedReferee(Referee):
    """Facts live on the fighters and not in the state, so play can only go forward until `forget`."""

    procedure_type = _Procedure

    def __init__(self, rules: AnyRules, opened: ev.FightOpened, tactic: Tactic | None) -> None:
        super().__init__(_keeping_facts(rules), opened, tactic)  # type: ignore[arg-type]  # a class is hashable
        self._kept = {*facts_of(rules), *facts_of(rules.fighter_type), "sheet"}

    def forget(self) -> None:
        scene = self.procedure.scene
        for owner in (scene.rules, *scene.rules.fighters):
            for name in self._kept.intersection(vars(owner)):
                delattr(owner, name)


@cache
def _keeping_facts(rules: AnyRules) -> AnyRules:
    """The same system, with facts and sheets that are read from the state once and are then attributes."""
    fighter = rules.fighter_type

    def edit_sheet(self: Fighter[Any], **fields: Any) -> None:
        fighter.edit_sheet(self, **fields)
        vars(self).pop("sheet", None)

    sheet = cached_property(lambda self: fighter.sheet.__get__(self))
    return _subclass(rules, fighter_type=_subclass(fighter, sheet=sheet, edit_sheet=edit_sheet))


def _subclass(owner: type[T], **members: object) -> type[T]:
    facts = {name: cached_property(fact.__get__) for name, fact in facts_of(owner).items()}
    return type(owner.__name__, (owner,), facts | members)
