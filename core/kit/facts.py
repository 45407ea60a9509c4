"""A rule system's own memory, kept in the log without the rule system having to know."""

import inspect
import sys
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Generic, Protocol, Self, TypeVar, get_args, get_type_hints, overload

from roundlog.core.kit.scene import Scene
from roundlog.events.vocabulary import FactSet

T = TypeVar("T")
_PLAIN = (int, bool, str)


class _Owner(Protocol):
    _scene: Scene
    _key: str | None
    _typed: dict[str, tuple[object, Any]]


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
    def __get__(self, owner: _Owner, _: object = None) -> T: ...
    def __get__(self, owner: _Owner | None, _: object = None) -> Any:
        if owner is None:
            return self
        combat, key = owner._scene.combat, owner._key
        stored = (combat.facts if key is None else combat.fighters[key].facts).get(self.name)
        if stored is None:
            return self.default
        if self._is_plain:
            return stored
        known = owner._typed.get(self.name)
        if known is None or known[0] is not stored:
            known = owner._typed[self.name] = stored, owner._scene.typed(stored, self._kind)
        return known[1]

    def __set__(self, owner: _Owner, value: T) -> None:
        if value == self.__get__(owner):
            return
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


def facts_of(owner: type) -> dict[str, Fact[Any]]:
    members = {name: member for cls in reversed(owner.__mro__) for name, member in vars(cls).items()}
    return {name: member for name, member in members.items() if isinstance(member, Fact)}
