"""A rule system's own memory, kept in the log without the rule system having to know."""

import inspect
import sys
from collections.abc import Callable
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, get_args, get_type_hints, overload

from roundlog.core.kit.scene import Scene
from roundlog.events.vocabulary import FactSet

T = TypeVar("T")
_set_attribute = object.__setattr__
_PLAIN = (int, bool, str)


class Fact(Generic[T]):
    """An attribute of a `Fighter` or of `Rules` that survives restarts and follows undo.

        debts: Fact[int] = Fact(0, gauge="dodges owed")

    The value may hold fighters and frozen structs. Assign a new value; never change one in place.
    A `gauge` (a number, or a dict of them) shows in the status, and a `lasting` fact goes with a
    character to the next fight.
    """

    def __init__(self, default: T, *, gauge: str = "", lasting: bool = False) -> None:
        self.default = default
        self.gauge = gauge
        self.lasting = lasting
        self.always_stored = bool(gauge and default)  # the fold knows no defaults, and must show it

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner = owner
        self.name = name

    @overload
    def __get__(self, owner: None, _: object = None) -> Self: ...
    @overload
    def __get__(self, owner: "HasFacts", _: object = None) -> T: ...
    def __get__(self, owner: "HasFacts | None", _: object = None) -> Any:
        """Called only for the first read in a state. The owner then has the value as a plain attribute."""
        if owner is None:
            return self
        scene, key = owner._scene, owner._key
        value = stored = (scene.combat.facts if key is None else scene.combat.fighters[key].facts).get(
            self.name
        )
        if stored is None:
            value = self.default
        elif not self._is_plain:
            known = owner._typed.get(self.name)
            if known is None or known[0] is not stored:
                known = owner._typed[self.name] = stored, scene.typed(stored, self._kind)
            value = known[1]
        return scene.remember(owner, self.name, value)

    if TYPE_CHECKING:  # `HasFacts.__setattr__` does it

        def __set__(self, owner: "HasFacts", value: T) -> None: ...

    def _record(self, owner: "HasFacts", value: T) -> None:
        stored: Any = None
        if value != self.default or self.always_stored:
            stored = value if self._is_plain else owner._scene.stored(value)
            if stored is None:
                raise TypeError(f"the fact {self.name} can be None only if that is its default")
            owner._typed[self.name] = stored, value
        owner._scene.emit(FactSet(self.name, stored, owner._key))

    @cached_property
    def _kind(self) -> Any:
        # Only this annotation is resolved: the class's others may name what exists only for type checkers.
        alone = SimpleNamespace(__annotations__={"fact": inspect.get_annotations(self._owner)[self.name]})
        return get_args(get_type_hints(alone, vars(sys.modules[self._owner.__module__]))["fact"])[0]

    @cached_property
    def _is_plain(self) -> bool:
        return self._kind in _PLAIN


class HasFacts:
    """A fighter, or with no `key` the rule system. Assigning to one of its facts records the new value."""

    _facts: ClassVar[dict[str, Fact[Any]]] = {}
    _worked_out: ClassVar[frozenset[str]] = frozenset()  # its properties that are `remembered`
    _of_a_state: ClassVar[frozenset[str]] = frozenset()  # those and its facts

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._facts = facts_of(cls)
        members = [pair for each in cls.__mro__ for pair in vars(each).items()]
        cls._worked_out = frozenset([name for name, member in members if isinstance(member, remembered)])
        cls._of_a_state = cls._worked_out.union(cls._facts)

    def __init__(self, scene: Scene, key: str | None) -> None:
        self._scene = scene
        self._key = key
        self._typed: dict[str, tuple[object, Any]] = {}

    if not TYPE_CHECKING:  # or a type checker would allow any attribute

        def __setattr__(self, name, value):
            # Reading first has the scene note the attribute, so that it is forgotten with the state.
            if name in self._facts and getattr(self, name) != value and self._scene.recording:
                self._facts[name]._record(self, value)
            _set_attribute(self, name, value)


class remembered(Generic[T]):  # it stands where `property` would
    """A property that is worked out once, until a fighter's sheet, side, status or effects change."""

    def __init__(self, read: Callable[[Any], T]) -> None:
        self._read = read

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, owner: HasFacts, _: object = None) -> T:
        if owner is None:
            return self
        return owner._scene.remember(owner, self._name, self._read(owner))


def facts_of(owner: type) -> dict[str, Fact[Any]]:
    members = {name: member for cls in reversed(owner.__mro__) for name, member in vars(cls).items()}
    return {name: member for name, member in members.items() if isinstance(member, Fact)}
