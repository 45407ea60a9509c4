"""What a fighter can choose at a decision, and the values that each option takes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from roundlog.projections.descriptions import MenuItem

if TYPE_CHECKING:
    from roundlog.core.kit.fighter import Fighter
    from roundlog.core.kit.steps import Next

F = TypeVar("F", bound="Fighter[Any]")
_SEQUENCES = (tuple, list)


class Targets(Generic[F]):
    """Some fighters, in file order. As an option's parameter, it means any one of them."""

    __slots__ = ("excluded", "key", "members", "required")

    def __init__(
        self, key: str, members: dict[str, F], excluded: tuple[str, ...] = (), required: bool = True
    ) -> None:
        self.key = key
        self.members = members
        self.excluded = excluded
        self.required = required

    def without(self, *fighters: F) -> "Targets[F]":
        more = [f.id for f in fighters if f.id in self.members and f.id not in self.excluded]
        return Targets(self.key, self.members, (*self.excluded, *dict.fromkeys(more)), self.required)

    def where(self, test: Callable[[F], object]) -> "Targets[F]":
        """Those who pass a test. Players see who is offered, so it must not turn on a secret sheet."""
        return self.without(*[fighter for fighter in self if not test(fighter)])

    def optional(self) -> "Targets[F]":
        return Targets(self.key, self.members, self.excluded, required=False)

    def several(
        self, most: int | None = None, *, required: bool = True, repeats: bool = False
    ) -> "Several[F]":
        """As a parameter: a tuple of one or more of them. With `repeats`, each is there as often as named."""
        return Several(self, most, required, repeats)

    def __iter__(self) -> Iterator[F]:
        if not self.excluded:
            return iter(self.members.values())
        return (fighter for id, fighter in self.members.items() if id not in self.excluded)

    def __len__(self) -> int:
        return len(self.members) - len(self.excluded)

    def __contains__(self, fighter: F) -> bool:
        return fighter.id in self.members and fighter.id not in self.excluded


class Several(Targets[F]):
    """See `Targets.several`."""

    __slots__ = ("most", "repeats")

    def __init__(self, targets: Targets[F], most: int | None, required: bool, repeats: bool) -> None:
        super().__init__(targets.key, targets.members, targets.excluded, required)
        self.most, self.repeats = most, repeats


class OneOf:
    """One of some words. A `default` makes it optional, and then it is typed by name unless `bare`."""

    __slots__ = ("bare", "default", "required", "values")

    def __init__(
        self, values: Iterable[str], *, default: str | None = None, required: bool = True, bare: bool = True
    ) -> None:
        self.bare = bare
        self.values = tuple(values)
        self.default = default
        self.required = required and default is None

    def __len__(self) -> int:
        return len(self.values)


class Number:
    """A whole number from `low` to `high`."""

    __slots__ = ("high", "low", "required")

    def __init__(self, low: int, high: int, *, required: bool = True) -> None:
        self.required = required
        self.low = low
        self.high = high

    def __bool__(self) -> bool:
        return self.low <= self.high


class Text:
    """Any words; or only those that it `accepts`, such as its `example`."""

    __slots__ = ("accepts", "example", "required")

    def __init__(
        self, *, required: bool = True, accepts: Callable[[str], object] = bool, example: str = ""
    ) -> None:
        self.required = required
        self.accepts = accepts
        self.example = example


class Flag:
    """A bare word that is given or not. `Flag(foe=[ulf])` is not allowed when `foe` is Ulf."""

    __slots__ = ("not_with",)
    required = False

    def __init__(self, **not_with: "Iterable[Fighter[Any] | str]") -> None:
        self.not_with = {
            name: tuple([value if isinstance(value, str) else value.id for value in values])
            for name, values in not_with.items()
        }


class TableFlag(Flag):
    """One that the table grants, such as advantage. A simulation never helps itself to it."""

    __slots__ = ()


Param = Targets[Any] | OneOf | Number | Text | Flag


class Option:
    """One thing that a fighter may choose.

    `then` is called with the chosen values by name; optional ones that were not given are left out.
    `says` follows the fighter's name in the narration, with values in braces: `"kicks {foe}"`.
    A trailing underscore is dropped from a parameter's name, so `with_` is typed as `with`.
    A name can be several words, as in `cast fireball`, so that each of a family takes its own values.
    An option is not offered while a required parameter has no legal value.
    """

    __slots__ = ("guard", "menu", "name", "params", "says", "short", "then")

    def __init__(self, name: str, then: "Callable[..., Next]", says: str = "", /, **params: Param) -> None:
        self.name = name
        self.then = then
        self.says = says
        self.params = params
        self.menu: Callable[[], MenuItem | Iterable[MenuItem]] | None = None
        self.guard: Callable[..., None] | None = None
        self.short = ""  # a name that can be typed for it, if no other option has that too

    def guarded(self, guard: Callable[..., None]) -> Self:
        """`guard` gets a person's values as `then` does, and raises a `Refusal` if they clash."""
        self.guard = guard
        return self

    def shown(self, menu: Callable[[], MenuItem | Iterable[MenuItem]]) -> Self:
        """Say how a menu prints it. `menu` is called only for a status, and never in a simulation."""
        self.menu = menu
        return self


class TwoWays(Option):
    """One that is told in other words once an optional value is given."""

    __slots__ = ("in_full",)

    def __init__(
        self, name: str, then: "Callable[..., Next]", says: str, in_full: str = "", /, **params: Param
    ) -> None:
        """`in_full` is said instead if every value that it names is given."""
        super().__init__(name, then, says, **params)
        self.in_full = in_full or says

    def saying(self, given: Mapping[str, Any]) -> str:
        lacks = any(f"{{{name}}}" in self.in_full for name in self.params if name not in given)
        return self.says if lacks else self.in_full


class Joint(TwoWays):
    """A word of the GM's that befalls everyone named at once. `then` is called once, with them all first."""

    __slots__ = ()


class Implied(Option):
    """An answer to a failed save that the save's own words tell of, such as letting it stand."""

    __slots__ = ()


class Move(TwoWays):
    """One that the engine adds to any system's turn, for people. The tactics are not offered it."""

    __slots__ = ()


def without_moves(options: Mapping[str, Option]) -> Mapping[str, Option]:
    if not isinstance([*options.values()][-1], Move):  # they come last
        return options
    return {name: option for name, option in options.items() if not isinstance(option, Move)}


def fighters_among(values: Iterable[Any]) -> list[Any]:
    """Of an option's values."""
    each = [one for value in values for one in (value if isinstance(value, tuple | list) else (value,))]
    return [one for one in each if not isinstance(one, str | int)]


def offered(options: Iterable[Option]) -> dict[str, Option]:
    """Those that can be chosen, by name. Of two with one name, the first is offered."""
    choosable: dict[str, Option] = {}
    for option in options:
        if _can_be_chosen(option):
            choosable.setdefault(option.name, option)
    return choosable


def _can_be_chosen(option: Option) -> bool:
    for param in option.params.values():  # noqa: SIM110  # a generator would double the cost
        if param.required and not param:
            return False
    return True


class TacticsOptions(Mapping[str, Option]):
    """What the tactics are `offered`. A turn has many options, so each is built only when it is needed."""

    __slots__ = ("_found", "_rest")

    def __init__(self, options: Iterable[Option]) -> None:
        self._rest = iter(options)
        self._found: dict[str, Option] = {}

    def get(self, name: str | None, default: Any = None) -> Any:
        if name not in (found := self._found):
            for option in self._rest:
                if option.name not in found and _can_be_chosen(option) and not isinstance(option, Move):
                    found[option.name] = option
                    if option.name == name:
                        break
        return found.get(name, default)  # type: ignore[arg-type]

    def __contains__(self, name: Any) -> bool:
        return self.get(name) is not None

    def __getitem__(self, name: str) -> Option:
        self.get(name)
        return self._found[name]

    def __bool__(self) -> bool:
        while not self._found and (option := next(self._rest, None)):
            if _can_be_chosen(option) and not isinstance(option, Move):
                self._found[option.name] = option
        return bool(self._found)

    def __iter__(self) -> Iterator[str]:
        self.get(None)
        return iter(self._found)

    def __len__(self) -> int:
        self.get(None)
        return len(self._found)


class Choice:
    """A tactic's answer: `Choice("attack", foe=orc)`."""

    __slots__ = ("option", "values")

    def __init__(self, option: str, /, **values: "Fighter[Any] | Sequence[Fighter[Any] | str] | int") -> None:
        self.option = option
        self.values = values

    def _as_sent(self) -> dict[str, Any]:
        """Its values as a command would hold them."""
        return {name.rstrip("_"): _as_sent(value) for name, value in self.values.items()}

    @staticmethod
    def first(options: Mapping[str, Option]) -> "Choice":
        """The first option, with the first legal value for whatever it requires."""
        option = next(iter(options.values()))
        required = {name: param for name, param in option.params.items() if param.required}
        return Choice(option.name, **{name: _first_value(param) for name, param in required.items()})


def _as_sent(value: Any) -> Any:
    return tuple(map(_as_sent, value)) if isinstance(value, _SEQUENCES) else getattr(value, "id", value)


def _first_value(param: Param) -> Any:
    match param:
        case Several():
            return (next(iter(param)),)
        case Targets():
            return next(iter(param))
        case OneOf():
            return param.values[0]
        case Number():
            return param.low
        case Text() if param.example:
            return param.example
        case _:
            return "something"
