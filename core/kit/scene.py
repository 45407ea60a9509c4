"""The state that the referee and a rule system work on together during one command."""

from collections.abc import Callable
from functools import cache, cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from roundlog.core.kit.effects import DEFENCE, Effect
from roundlog.core.kit.options import Targets
from roundlog.core.kit.steps import Next, Roll
from roundlog.core.language.names import numbered
from roundlog.events import vocabulary as ev
from roundlog.projections.combat import EVOLVE, Combat
from roundlog.projections.sight import GM, Sight

if TYPE_CHECKING:
    from roundlog.core.kit.facts import HasFacts
    from roundlog.core.kit.fighter import Fighter
    from roundlog.core.kit.rules import Rules

T = TypeVar("T")

_RESTATES = frozenset({
    ev.SheetEdited, ev.SideChanged, ev.StatusChanged, ev.ConditionAdded, ev.ConditionChanged,
    ev.ConditionRemoved,
})  # fmt: skip
_MOST_REMEMBERED = 5000  # line-ups, times the fighters in each
_place = attrgetter("id", "side", "status")


class Scene:
    """Changes only by `emit`, so that what rules see is always the fold of what was recorded.

    A simulation's scene is not `recording`. It keeps no events, and those that only a log needs are never
    made. Its facts then live only on the fighters, so its play can go only forward from a state.
    """

    def __init__(self, rules: "type[Rules[Any, Any]]", combat: Combat, *, recording: bool = True) -> None:
        self.combat = combat
        self.recording = recording
        self.stored_ids: dict[str, str] = {}  # by name, for newcomers in the entry being verified
        self.events: list[ev.PlayEvent] = []
        self.next_steps: list[Next] = []  # those that hooks have called for, until the referee takes them
        self.turn_begun: ev.TurnStarted | None = None  # for the referee, which takes it up
        # These are kept until anyone joins, falls or changes sides.
        self.target_lists: dict[object, Targets[Any]] = {}
        self.facing: dict[str, tuple[list[Any], Any]] = {}  # for `pick_foe`
        self.fighter: Callable[[str], Fighter[Any]] = cache(lambda id: self.rules.fighter_type(self, id))
        self._decided: bool | None = None
        self._hidden: bool | None = None
        self._secret: bool | None = None
        self._originals: dict[str, str] = {}
        self._remembering: set[HasFacts] = set()
        self._lineups: dict[object, tuple[dict[Any, Any], dict[Any, Any]]] = {}
        self._encode = msgspec.json.Encoder(enc_hook=_id_of).encode
        self.rules = rules(self)

    @property
    def sight(self) -> Sight:
        """The referee sees everything."""
        return Sight(GM, self.combat)

    def look_at(self, combat: Combat) -> None:
        if combat is not self.combat:
            self.swap(combat)
            self.lineup_changed()

    def swap(self, combat: Combat) -> None:
        """Look at another state that has the same line-up."""
        self.combat = combat
        while self._remembering:
            owner = self._remembering.pop()
            _forget(owner, owner._of_a_state)

    def remember(self, owner: "HasFacts", name: str, value: T) -> T:
        """Keep a fact or a `remembered` property as an attribute, for as long as this state is looked at."""
        owner.__dict__[name] = value
        self._remembering.add(owner)
        return value

    def work_on(self, combat: Combat) -> None:
        """Begin a command on a copy of a state."""
        self.look_at(combat)
        self.combat, self.events, self.next_steps = combat.copy(), [], []

    def emit(self, event: ev.PlayEvent) -> None:
        if self.recording:
            self.events.append(event)
        EVOLVE[kind := type(event)](self.combat, event)
        if kind in _RESTATES:
            fighter = self.fighter(event.fighter)  # type: ignore[union-attr, arg-type]
            _forget(fighter, fighter._worked_out)

    def play_next(self, steps: Next) -> None:
        if steps is not None:
            self.next_steps.append(steps)

    def lineup_changed(self) -> None:
        self.target_lists, self._decided, self._hidden, self._secret = {}, None, None, None
        self._originals, self.facing = {}, {}
        if not self.recording:  # the same few line-ups come round in fight after fight
            if len(self._lineups) * len(self.combat.fighters) > _MOST_REMEMBERED:
                self._lineups.clear()
            lineup = tuple(map(_place, self.combat.fighters.values()))
            self.target_lists, self.facing = self._lineups.setdefault(
                lineup, (self.target_lists, self.facing)
            )

    @cached_property
    def effects(self) -> dict[str, Effect]:
        """The fight's own definitions, and then the rule system's."""
        own = msgspec.convert(self.combat.opened.effects, dict[str, Effect])
        return own | {name: effect for name, effect in self.rules.known_effects.items() if name not in own}

    @cached_property
    def rolls_defence(self) -> bool:
        """Whether the rule system has a roll of that name, which then takes such modifiers itself."""
        return any(issubclass(step, Roll) and step.purpose == DEFENCE for step in self.rules.steps)

    def original_of(self, id: str) -> "Fighter[Any]":
        if not self._originals:
            firsts: dict[tuple[str, str, bool, bytes], str] = {}
            for each in self.combat.fighters.values():
                if each.status == "up":  # a hidden copy rolls apart, or its roll would be a player's clue
                    kin = numbered(each.name)[0], each.side, each.hidden, self._encode(each.sheet)
                    self._originals[each.id] = firsts.setdefault(kin, each.id)
        return self.fighter(self._originals.get(id, id))

    def targets(self, side: str, kind: str, statuses: tuple[ev.CombatantStatus, ...]) -> Targets[Any]:
        """Those with one of some statuses: of a `side`, among its `foes`, or `all` of them."""
        key = f"{kind}:{'+'.join(statuses)}:{'' if kind == 'all' else side}"
        if key not in self.target_lists:
            members = {
                other.id: self.fighter(other.id)
                for other in self.combat.fighters.values()
                if other.status in statuses and (kind == "all" or (other.side == side) == (kind == "side"))
            }
            self.target_lists[key] = Targets(key, members)
        return self.target_lists[key]

    def sides_up(self) -> set[str]:
        return {fighter.side for fighter in self.combat.fighters.values() if fighter.status == "up"}

    def is_decided(self) -> bool:
        if self._decided is None:
            self._decided = len(self.sides_up()) < 2
        return self._decided

    def is_about_to_act(self, id: str) -> bool:
        """Whether a fighter is being asked for a turn in which they have done nothing yet."""
        combat = self.combat
        return not combat.deed and any(
            p.fighter == id and p.purpose == "turn" for p in combat.prompts.values()
        )

    def anyone_hidden(self) -> bool:
        """It may stay true for a while after the last is revealed."""
        if self._hidden is None:
            self._hidden = any(fighter.hidden for fighter in self.combat.fighters.values())
        return self._hidden

    def anyone_secret(self) -> bool:
        if self._secret is None:
            self._secret = any(fighter.secret for fighter in self.combat.fighters.values())
        return self._secret

    def stored(self, value: object) -> Any:
        """A typed value exactly as it will read back from the log."""
        return msgspec.json.decode(self._encode(value))

    def typed(self, stored: object, kind: Any) -> Any:
        return msgspec.convert(stored, kind, dec_hook=lambda _, id: self.fighter(id))


def _forget(owner: "HasFacts", names: frozenset[str]) -> None:
    for name in names.intersection(attributes := owner.__dict__):
        del attributes[name]


def _id_of(fighter: "Fighter[Any]") -> str:
    return fighter.id
