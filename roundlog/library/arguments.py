"""An argument of the wrong type is the caller's bug, and must not pass for a stale or damaged log."""

import inspect
from collections.abc import Callable
from functools import wraps
from types import UnionType
from typing import Any, TypeVar, cast, get_args

from roundlog.events.refusal import Refusal
from roundlog.projections.sight import Seat

C = TypeVar("C", bound=type)
F = TypeVar("F", bound=Callable[..., Any])
_PLAIN = {int: (int,), float: (int, float), str: (str,), Seat: (Seat,), type(None): (type(None),)}


class _WrongType(Refusal, TypeError):
    """Either kind of handler catches it."""


def checks_arguments(cls: C) -> C:
    """Have each public method refuse what its annotations forbid, where those are plain types."""
    for name, method in list(vars(cls).items()):
        if inspect.isfunction(method) and not name.startswith("_"):
            setattr(cls, name, checking(method))
    return cls


def wrong_type(name: str, value: object, kinds: tuple[type, ...]) -> Refusal:
    wanted = " or ".join("None" if kind is type(None) else kind.__name__ for kind in kinds)
    hint = "Pass its `.seat`." if Seat in kinds and hasattr(value, "seat") else "Convert it first."
    return _WrongType("bad_usage", f"`{name}` must be {wanted}, not {type(value).__name__}.", hint)


def checking(method: F) -> F:
    """As `checks_arguments`, for one function."""
    allowed: dict[str, tuple[type, ...]] = {}
    for name, annotation in method.__annotations__.items():
        kinds = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
        if all(isinstance(kind, type) and kind in _PLAIN for kind in kinds):
            allowed[name] = tuple(each for kind in kinds for each in _PLAIN[kind])
    in_order = method.__code__.co_varnames[: method.__code__.co_argcount]

    @wraps(method)
    def checked(*arguments: object, **keywords: object) -> object:
        for name, value in (*zip(in_order, arguments, strict=False), *keywords.items()):
            if name in allowed and (not isinstance(value, allowed[name]) or isinstance(value, bool)):
                raise wrong_type(name, value, allowed[name])
        return method(*arguments, **keywords)

    return cast(F, checked) if allowed else method
