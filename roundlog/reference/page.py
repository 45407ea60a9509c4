"""The library's reference page, in Markdown."""

import inspect
from collections.abc import Callable, Iterator
from importlib import import_module
from itertools import takewhile
from typing import Any

from msgspec import Struct
from msgspec import inspect as types

from roundlog.commands import Command
from roundlog.events import Event
from roundlog.reference.fields import described_fields, structs_within

MODULES = (
    "roundlog",
    "roundlog.seats",
    "roundlog.heroes",
    "roundlog.hosting",
    "roundlog.campaign",
    "roundlog.audit",
    "roundlog.odds",
)

_INTRODUCTION = """\
# The library's reference

This page lists the calls of roundlog's main modules, and then the types that they give.
[The Python library](library.md) shows how to use them,
and [the log format](log-format.md) has the commands and events.
A type has the same fields as JSON in [the HTTP API](http.md), where None is null.

It is made from the code by `python -m roundlog.reference > docs/library-reference.md`."""

_PLAIN = {
    types.BoolType: "bool",
    types.BytesType: "bytes",
    types.FloatType: "float",
    types.IntType: "int",
    types.NoneType: "None",
    types.StrType: "str",
}


def page() -> str:
    parts, structs = [_INTRODUCTION], []
    for module in map(import_module, MODULES):
        public = {name: getattr(module, name) for name in module.__all__}
        classes = [each for each in public.values() if inspect.isclass(each)]
        structs += [cls for cls in classes if issubclass(cls, Struct)]
        calls = [_call(name, each) for name, each in public.items() if inspect.isfunction(each)]
        parts += [f"## {module.__name__}", _summary(module), "\n".join(calls)]
        parts += [part for cls in classes if not issubclass(cls, Struct) for part in _class(cls)]
    parts.append("## Types")
    for cls in sorted(_without_stored(structs), key=lambda cls: (cls.__name__, cls.__module__)):
        parts += _struct(cls)
    return "\n\n".join(filter(None, parts)) + "\n"


def _without_stored(structs: list[type[Struct]]) -> list[type[Struct]]:
    return [cls for cls in structs_within(structs) if not issubclass(cls, Command | Event)]


def _class(cls: type) -> Iterator[str]:
    if issubclass(cls, tuple):
        yield f"### {cls.__name__}({', '.join(getattr(cls, '_fields', ()))})"
        yield _summary(cls)
        return
    methods = inspect.getmembers(cls, inspect.isfunction)
    yield f"### {cls.__name__}"
    yield _summary(cls)
    yield "\n".join(_call(name, each) for name, each in methods if not name.startswith("_"))


def _call(name: str, function: Callable[..., Any]) -> str:
    signature = inspect.signature(function)
    parameters = [
        each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"
    ]
    return f"- `{name}{inspect.Signature(parameters)}` {_prose(function)}".rstrip()


def _struct(cls: type[Struct]) -> list[str]:
    rows = [
        f"| `{each.name}` | {_named(each.type)} | {each.description.replace('|', '&#124;')} |"
        for each in described_fields(cls)
    ]
    table = "\n".join(["| Field | Type | Meaning |", "| --- | --- | --- |", *rows])
    return [f"### {cls.__name__}", inspect.cleandoc(cls.__doc__ or ""), table if rows else ""]


def _named(kind: types.Type) -> str:
    match kind:
        case types.Metadata():
            return _named(kind.type)
        case types.StructType() if issubclass(kind.cls, Event | Command):
            return "event" if issubclass(kind.cls, Event) else "command"
        case types.StructType():
            return f"[{kind.cls.__name__}](#{kind.cls.__name__.lower()})"
        case types.UnionType():
            return " or ".join(dict.fromkeys(map(_named, kind.types)))
        case types.LiteralType():
            return " or ".join(f"`{value!r}`" for value in kind.values)
        case types.DictType():
            return f"dict of {_named(kind.value_type)}"
        case types.ListType() | types.VarTupleType() | types.SetType() | types.FrozenSetType():
            container = type(kind).__name__.removeprefix("Var").removesuffix("Type").lower()
            return f"{container} of {_named(kind.item_type)}"
        case types.TupleType():
            return f"({', '.join(map(_named, kind.item_types))})"
    return _PLAIN.get(type(kind), "any")


def _summary(thing: object) -> str:
    """The first paragraph of its docstring, since an example may follow."""
    return " ".join(takewhile(bool, inspect.cleandoc(thing.__doc__ or "").splitlines()))


def _prose(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").split())
