"""The library's reference page, in Markdown."""

import inspect
import re
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, get_args

from msgspec import Struct

from roundlog.commands import Answer, Command
from roundlog.events import Event
from roundlog.reference import described_fields, structs_within

from .markdown import summary, table, type_name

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
and [the log's fields](log-reference.md) has the commands and events.
A type has the same fields as JSON in [the HTTP API](http.md), where None is null.

`make docs` writes this page from the code."""


def page() -> str:
    parts, structs = [_INTRODUCTION], []
    for module in map(import_module, MODULES):
        public = {name: getattr(module, name) for name in module.__all__}
        classes = [each for each in public.values() if inspect.isclass(each)]
        structs += [cls for cls in classes if issubclass(cls, Struct)]
        calls = [_call(name, each) for name, each in public.items() if inspect.isfunction(each)]
        parts += [f"## {module.__name__}", summary(module), "\n".join(calls)]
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
        yield summary(cls)
        return
    methods = inspect.getmembers(cls, inspect.isfunction)
    yield f"### {cls.__name__}"
    yield summary(cls)
    yield "\n".join(_call(name, each) for name, each in methods if not name.startswith("_"))


def _call(name: str, function: Callable[..., Any]) -> str:
    signature = inspect.signature(function)
    parameters = [
        each.replace(annotation=each.empty) for each in signature.parameters.values() if each.name != "self"
    ]
    call = f"{name}{inspect.Signature(parameters)}{_result(signature.return_annotation)}"
    return f"- `{call}` {_prose(function)}".rstrip()


def _result(annotation: object) -> str:
    """What a call gives, without the modules that its types come from."""
    if annotation in (None, "None", inspect.Signature.empty):
        return ""
    if Answer in get_args(annotation) and len(get_args(annotation)) > 2:  # too many to list
        return " -> Command"
    written = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return " -> " + re.sub(r"(\w+\.)+(?=\w)|['~]", "", written)


def _struct(cls: type[Struct]) -> list[str]:
    rows = [
        (f"`{each.name}`", type_name(each.type, _link), each.description) for each in described_fields(cls)
    ]
    fields = table(("Field", "Type", "Meaning"), rows) if rows else ""
    return [f"### {cls.__name__}", inspect.cleandoc(cls.__doc__ or ""), fields]


def _link(cls: type[Struct]) -> str:
    if issubclass(cls, Event | Command):
        return "event" if issubclass(cls, Event) else "command"
    return f"[{cls.__name__}](#{cls.__name__.lower()})"


def _prose(function: Callable[..., Any]) -> str:
    return " ".join((function.__doc__ or "").split())
