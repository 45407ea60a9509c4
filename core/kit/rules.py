"""A rule system: its types, and the few places where the referee asks it what happens."""

from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import Any, ClassVar, Generic, TypeVar, get_args

from roundlog.core.kit.fields import Fields
from roundlog.core.kit.fighter import Fighter
from roundlog.core.kit.options import Choice, Option
from roundlog.core.kit.scene import Scene
from roundlog.core.kit.steps import Decision, Next, Step
from roundlog.events import vocabulary as ev

F = TypeVar("F", bound=Fighter[Any])
H = TypeVar("H", bound=Fields)

Tactic = Callable[[Decision, Mapping[str, Option]], Choice]


class Rules(Generic[F, H]):
    """Subclass it with your fighter's and your house rules' types. One object serves one fight."""

    name: ClassVar[str]
    steps: ClassVar[tuple[type[Step], ...]]
    version: ClassVar[int] = 1
    also_plays: ClassVar[tuple[int, ...]] = ()  # earlier versions whose fights it can go on with
    setup_type: ClassVar[type[Fields]] = Fields  # its own top-level fields in a fight file
    hp_alias: ClassVar[str] = ""
    fallen: ClassVar[ev.CombatantStatus] = "out"  # the status at 0 HP
    round_seconds: ClassVar[int | None] = None
    simultaneous: ClassVar[bool] = False  # everyone's turn is at the start of the round
    ladder: ClassVar[tuple[int, ...]] = ()  # the dice that the GM can step a roll along
    standing: ClassVar[tuple[str, ...]] = ()  # the options that a fighter may always give

    fighter_type: ClassVar[type[Fighter[Any]]]
    options_type: ClassVar[type[Fields]]
    setup: Any

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for base in vars(cls).get("__orig_bases__", ()):
            if len(arguments := get_args(base)) == 2:
                cls.fighter_type, cls.options_type = arguments

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._key: str | None = None
        self._typed: dict[str, tuple[object, Any]] = {}
        self.options: H = scene.typed(scene.combat.opened.options, self.options_type)
        self.setup = scene.typed(scene.combat.opened.setup, self.setup_type)

    @classmethod
    def plays(cls, version: int) -> bool:
        return version == cls.version or version in cls.also_plays

    # What a rule system must say.

    def initiative(self) -> Next:
        """Begin a round."""
        raise NotImplementedError

    def next_turn(self) -> Next:
        """The next turn's first step, or None when the round is over."""
        raise NotImplementedError

    # What it may say.

    def faults(self) -> Iterable[tuple[str, str]]:
        """Each top-level field of the fight file that does not fit its fighters, with what is wrong."""
        return ()

    def first_round(self) -> int:
        return 1

    def end_round(self) -> None:
        """Called after a round's last turn, and before the fight ends."""

    def joined(self, fighter: F) -> None:
        """Called when a fighter joins."""

    def edited(self, fighter: F, before: Any) -> None:
        """Called when the GM has edited a fighter's sheet, with the sheet as it was."""

    def wounded(self, fighter: F, damage: int, by: F | None) -> Next:
        """The consequences of damage, which is from the GM if it is `by` nobody."""
        if fighter.hp <= 0:
            fighter.become(self.fallen)
        return None

    def disengage(self, fighter: F) -> None:
        """End whatever ties a fighter to others: they have fallen, left or changed sides."""

    def named_rolls(self, fighter: F) -> Mapping[str, str]:
        """The rolls that the GM can call for by name, and their dice."""
        return {}

    def gm_words(self, fighter: F) -> Iterable[Option]:
        """Commands of its own, written `gm: WORD FIGHTER …`."""
        return ()

    def tactic(self, decision: Decision, options: Mapping[str, Option]) -> Choice:
        """Answer for a fighter on automatic. It must change nothing and use no chance."""
        return Choice.first(options)

    # What it can use.

    @property
    def round(self) -> int:
        return self._scene.combat.round

    @property
    def fighters(self) -> list[F]:
        """Everyone, in file order."""
        return self._fighters(self._scene.combat.fighters)

    @property
    def order(self) -> list[F]:
        """Those who began this round up and still are: in file order until `set_order`."""
        return self._fighters(self._scene.combat.order)

    def set_order(self, fighters: Iterable[F]) -> None:
        self._scene.emit(ev.OrderSet(tuple([fighter.id for fighter in fighters])))

    def next_up(self, able: Callable[[F], object] | None = None, *, again: bool = False) -> F | None:
        """Start the turn of the next in the order who is `able`. With `again`, go round until none is."""
        combat = self._scene.combat
        for id in chain(combat.to_come, combat.order if again else ()):
            fighter: Any = self._scene.fighter(id)
            if able is None or able(fighter):
                self._start_turn(id)
                next_fighter: F = fighter
                return next_fighter
        return None

    def _start_turn(self, id: str) -> None:
        scene = self._scene
        scene.emit(ev.TurnStarted(id))
        if not self.simultaneous:
            end_conditions(scene, lambda condition: condition.until_turn == id)

    def _fighters(self, ids: Iterable[str]) -> list[Any]:
        return list(map(self._scene.fighter, ids))


def end_conditions(scene: Scene, is_over: Callable[[ev.Condition], bool]) -> None:
    for fighter in [fighter for fighter in scene.combat.fighters.values() if fighter.conditions]:
        for condition in filter(is_over, fighter.conditions):
            scene.emit(ev.ConditionRemoved(fighter.id, condition.name))
