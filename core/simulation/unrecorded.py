"""The referee, for a fight of which only the ending is wanted.

It takes the same steps by the same rules, and leaves out what only a log or a reader needs: the events of
rolls, choices, phases and remarks, the keys that a ruling matches them by, and the stored form of facts.
Whatever is unusual, such as a modifier, a hidden fighter or an answer that needs reading, goes the recorded
way.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache, partial
from operator import attrgetter, methodcaller
from typing import Any, TypeVar

from msgspec import convert, json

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
from roundlog.core.kit.options import Several, offered
from roundlog.core.kit.scene import Scene
from roundlog.core.referee import Referee, binding, phases
from roundlog.core.referee.procedure import MOST_STEPS, OF_THE_AGENDA, Procedure
from roundlog.core.referee.questions import Asked
from roundlog.core.referee.ticks import costing_the_turn
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import Combat

T = TypeVar("T")

_NO_ACTION = ""
_TELLING = ("resolve_attack", "remark")
_REMEMBERED = 5000  # line-ups, times the fighters in each
_status = attrgetter("status")
_result = partial(tuple.__new__, Result)  # as `Result._make`, at a third of the cost
_advance = cache(phases.advance)  # the machine is asked once about each change of phase


class _Scene(Scene):
    """The same few line-ups come round in fight after fight, so what follows from each is kept."""

    @cached_property
    def _known_for(self) -> Callable[[object], tuple[dict[Any, Any], dict[Any, Any]]]:
        return lru_cache(_REMEMBERED // len(self.combat.fighters))(lambda statuses: ({}, {}))

    def lineup_changed(self) -> None:
        super().lineup_changed()
        if self.combat.fighters and not self.anyone_hidden():  # only the GM changes sides or adds a fighter
            self.rosters, self.facing = self._known_for(tuple(map(_status, self.combat.fighters.values())))


class _Procedure(Procedure):
    def __init__(self, scene: Scene, tactic: Tactic | None) -> None:
        super().__init__(scene, tactic)
        self._ways: dict[type, Callable[[Any], Any]] = {k: self._way_to_play(k) for k in self.rules.steps}
        self._ways |= dict.fromkeys(OF_THE_AGENDA, self._steer)

    def _way_to_play(self, kind: type[Step]) -> Callable[[Any], Next]:
        if issubclass(kind, Roll):
            return self._roll
        return self._decide if issubclass(kind, Decision) else methodcaller("play", self.scene.rules)

    def _take(self, step: Any) -> None:
        """With the ordinary steps behind it, which need nothing done between them."""
        combat, agenda, ways = self.scene.combat, self.agenda, self._ways
        if type(step) not in ways or self.scene.anyone_hidden():
            super()._take(step)
            return
        for _ in range(MOST_STEPS):
            if (phase := step.phase) is None or phase == combat.phase or self.reach(phase):
                step = ways[type(step)](step)
                if self.scene.next_steps:
                    agenda.queue(step)
                    return
                if type(step) in ways:
                    continue
                if step is not None:
                    agenda.queue(step)
            if not agenda or type(agenda[-1]) not in ways or combat.prompts or combat.sealed:
                return
            step = agenda.pop()
        raise RuntimeError(f"a round went on for {MOST_STEPS:,} steps")

    def _play(self, step: Step, action: str | None) -> Next:
        way = self._ways.get(type(step))
        if way is None or action is not None or self.scene.anyone_hidden():
            return super()._play(step, action)
        following: Next = way(step)
        return following

    def _roll(self, roll: Roll) -> Next:
        combat = self.scene.combat
        roller = combat.fighters[roll.fighter.id]
        is_modified = roller.modifiers and roll.fighter._modifiers(roll.purpose)
        if is_modified or (combat.has_guards and roll.purpose == "attack") or roller.dice != "engine":
            return self._ask(roll, _NO_ACTION)
        if not roll.applies():
            return roll.otherwise()
        throw = roll.throw()
        expression = notation.parse(throw.notation)
        if expression.may_want_more or not (dice := expression.dice):
            return self.rolls.ask(roll, _NO_ACTION)
        if (drawn := self.rolls.dice.draw(dice)) is None:
            self.questions.open(Asked(roll, {}), _NO_ACTION, dice)
            return None
        total = natural = expression.total(faces := drawn[0])
        for bonus in throw.bonuses:
            total += bonus.value
        return roll.rolled(_result((total, faces, dice, natural)))

    def _decide(self, decision: Decision) -> Next:
        combat, decisions = self.scene.combat, self.decisions
        chooser = combat.fighters[decision.fighter.id]
        may_lose_the_turn = chooser.conditions and costing_the_turn(self.scene, chooser.id)
        if chooser.always or not chooser.auto or may_lose_the_turn or combat.round > decisions.last_round:
            return self._ask(decision, _NO_ACTION)
        if not decision.applies():
            return decision.otherwise()
        options: Mapping[str, Option]
        if decision._many:
            options = _AsNeeded(decision)
        elif not (options := offered(decision.options())):
            return decision.otherwise()
        elif len(options) == 1 and decisions.is_no_choice(decision, options):
            return next(iter(options.values())).then()
        choice = decisions.tactic(decision, options)
        option = options.get(choice.option)
        if option is not None and not (option.params or choice.values):
            return option.then()
        if option is None or (taken := _as_given(choice, option)) is None:
            option, values = decisions.checked(choice, decision, options)
            taken = binding.arguments(option, values)
        return option.then(**taken)

    def _enter(self, phase: ev.Phase) -> None:
        combat = self.scene.combat
        if phase != combat.phase:
            combat.phase = _advance(combat.phase, phase)


class _AsNeeded(Mapping[str, Option]):
    """The options that are `offered`, each built only once it is looked for."""

    __slots__ = ("_built", "_decision")

    def __init__(self, decision: Decision) -> None:
        self._decision = decision
        self._built: dict[str, Option | None] = {}

    def get(self, name: str, default: Any = None) -> Any:
        if name not in self._built:
            self._built[name] = _first_offered(self._decision._options_like(name), name)
        return self._built[name] or default

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.get(name) is not None

    def __getitem__(self, name: str) -> Option:
        option: Option | None = self.get(name)
        if option is None:
            raise KeyError(name)
        return option

    def __len__(self) -> int:
        return len(self._all())

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def _all(self) -> dict[str, Option]:
        every = offered(self._decision.options())
        self._built |= every
        return every


def _first_offered(options: Iterable[Option], name: str) -> Option | None:
    for option in options:
        if option.name == name:
            return offered((option,)).get(name)
    return None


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
        elif type(param) is Several:
            legal = type(value) is list and _are_among(value, param)
            taken = taken | {name: tuple(value)} if legal else taken
        elif type(param) is OneOf:
            legal = value in param.values
        elif type(param) is Number:
            legal = type(value) is int and param.low <= value <= param.high
        else:
            legal = type(param) is Flag and value is True and not any(param.not_with.values())
        if not legal:
            return None
    return None if unknown else taken


def _are_among(chosen: list[object], param: Several[Any]) -> bool:
    legal = {each for each in chosen if isinstance(each, Fighter) and each in param}
    return 0 < len(legal) == len(chosen) and (param.most is None or len(legal) <= param.most)


class UnrecordedReferee(Referee):
    """For fights from one state. Facts live on the fighters, so play only goes forward until `rewind`."""

    scene_type = _Scene
    procedure_type = _Procedure

    def __init__(self, rules: AnyRules, start: Combat, tactic: Tactic | None) -> None:
        super().__init__(_keeping_facts(rules), start.opened, tactic)  # type: ignore[arg-type]  # a class is hashable
        with self._blaming_the_rules:
            self._scene.look_at(start)
            in_play = self._scene.rules
            self._at_the_start: list[tuple[object, dict[str, Any]]] = [(in_play, _read(in_play, rules))]
            for fighter in in_play.fighters:
                stored = start.fighters[fighter.id].sheet
                fighter._sheet = stored, _sheet(json.encode(stored), fighter.sheet_type)
                self._at_the_start.append((fighter, _read(fighter, rules.fighter_type, "sheet", "side")))

    def rewind(self) -> None:
        for owner, attributes in self._at_the_start:
            vars(owner).update(attributes)


def _read(owner: object, kind: type, *properties: str) -> dict[str, Any]:
    """Facts and properties, as the system's own type reads them from the state."""
    return {name: getattr(kind, name).__get__(owner) for name in (*properties, *facts_of(kind))}


@lru_cache(maxsize=256)
def _sheet(stored: bytes, kind: type[T]) -> T:
    """One object for copies and for every position of a fight, so that what follows from it is found once."""
    return convert(json.decode(stored), kind)


@cache
def _keeping_facts(rules: AnyRules) -> AnyRules:
    """The same system, where facts, sheets and sides are plain attributes."""
    fighter = rules.fighter_type

    def edit_sheet(self: Fighter[Any], **fields: Any) -> None:
        fighter.edit_sheet(self, **fields)
        vars(self)["sheet"] = fighter.sheet.__get__(self)

    silent = {name: _say_nothing for name in _TELLING if getattr(fighter, name) is getattr(Fighter, name)}
    kept = _subclass(fighter, sheet=None, side=None, edit_sheet=edit_sheet, **silent)
    return _subclass(rules, fighter_type=kept)


def _say_nothing(*_: object, **__: object) -> None:
    pass


def _subclass(owner: type[T], **members: object) -> type[T]:
    return type(owner.__name__, (owner,), dict.fromkeys(facts_of(owner)) | members)
