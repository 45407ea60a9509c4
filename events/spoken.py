"""What every word of the GM's shares: whom it names, how it is told, and how much of it a player sees."""

from collections.abc import Callable, Iterable
from typing import ClassVar, Literal, NamedTuple, Protocol, Self

from msgspec.structs import asdict, replace

from roundlog.events.fields import (
    Reasoned,
)


class Viewer(Protocol):
    def reads(self, fighter: str, /) -> bool: ...
    def knows(self, fighter: str, /) -> bool: ...
    def among(self, names: Iterable[str], access: str, /) -> tuple[str, ...]: ...


class Names(NamedTuple):
    whom: str  # a word's fighters, as they are told
    one: bool  # surely one fighter, and no side
    of: Callable[[str], str]


class Spoken(Reasoned, frozen=True):
    """Its members start with an underscore to stay out of the public surface."""

    _topic: ClassVar[str]
    _told: ClassVar[str]  # after "The GM", with `{whom}` and its own fields in braces
    _shown: ClassVar[Literal["knows", "reads", "plays"]] = "knows"  # to a player who does this of a fighter
    _in_order: ClassVar[tuple[str, ...]] = ()  # optional fields that a line can give without their names
    _group: ClassVar[str] = ""  # the field that names its fighters

    def _named(self) -> tuple[str, ...]:
        names = getattr(self, self._group, ())
        return (names,) if isinstance(names, str) else tuple(names)

    def _naming(self, names: tuple[str, ...]) -> Self:
        return replace(self, **{self._group: names[0] if len(names) == 1 else names})

    def _tell(self, names: Names) -> str:
        return self._told.format(whom=names.whom, **asdict(self))

    def _seen(self, viewer: Viewer) -> Self | None:
        """As much of it as a player may know."""
        if not self._group:
            return self
        names = viewer.among(self._named(), self._shown)
        return self._naming(names) if names else None
