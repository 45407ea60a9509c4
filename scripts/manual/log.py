"""The page of everything that a log stores: entries, commands, events and the lines of an export."""

from collections.abc import Iterable, Iterator
from typing import get_args

import msgspec
from msgspec import Struct

from roundlog.audit import lines
from roundlog.events import campaign, commands, vocabulary
from roundlog.events.entry import Entry
from roundlog.events.happenings import AnyHappening
from roundlog.reference import described_fields, structs_within

from .markdown import summary, table, type_name

_INTRODUCTION = """\
# The log's fields

This page lists every command and event that a log can hold, with its fields.
`make docs` writes it from the code. [The log format](log-format.md) explains how they fit together.

Each is a JSON object whose `type` is the heading that it has here.
A field is left out when it has its default.
A tuple is a JSON array, a dict is an object, and None is null."""

_HAPPENINGS = get_args(AnyHappening)
_SECTIONS: list[tuple[str, str, Iterable[type[Struct]]]] = [
    (
        "Commands",
        "These are also what `Fight.do` and [the HTTP API](http.md#commands) take, apart from `start` and "
        "`resume`. A sender may name a fighter as loosely as in a line, and the log keeps the id.",
        get_args(commands.Stored),
    ),
    (
        "Events of play",
        "Folding these gives the state of the fight.",
        [each for each in get_args(vocabulary.PlayEvent) if each not in _HAPPENINGS],
    ),
    ("Happenings", "These add to the story, and change no state.", _HAPPENINGS),
    ("Events of the record", "Undo never takes these back.", get_args(vocabulary.RecordEvent)),
    (
        "Events of a campaign",
        "A campaign's chain also holds `undone`, `redone`, `epoch_opened` and `secret_revealed`, as above.",
        [each for each in get_args(campaign.CampaignEvent) if each.__module__ == campaign.__name__],
    ),
    ("Lines of an export", "", [lines.Header, *get_args(lines.Line)]),
]


def page() -> str:
    parts = [_INTRODUCTION, "## An entry", summary(Entry), _fields(Entry)]
    listed: list[type[Struct]] = []
    for title, opening, kinds in _SECTIONS:
        parts += [f"## {title}", opening]
        for kind in sorted(kinds, key=commands.tag_of):
            parts += _struct(f"`{commands.tag_of(kind)}`", kind)
            listed.append(kind)
    parts += ["## Parts", "These are objects within the events above. They have no `type`."]
    for kind in sorted(structs_within(listed) - set(listed), key=lambda kind: kind.__name__):
        parts += _struct(f"{kind.__name__} object", kind)
    return "\n\n".join(filter(None, parts)) + "\n"


def _struct(heading: str, kind: type[Struct]) -> Iterator[str]:
    yield from (f"### {heading}", summary(kind))
    if kind.__struct_fields__:
        yield _fields(kind)


def _fields(kind: type[Struct]) -> str:
    rows = [
        (f"`{each.key}`", type_name(each.type, _link), _default(field), each.description)
        for each, field in zip(described_fields(kind), msgspec.structs.fields(kind), strict=True)
    ]
    return table(("Field", "Type", "Default", "Meaning"), rows)


def _default(field: msgspec.structs.FieldInfo) -> str:
    if field.required:
        return ""
    value = field.default_factory() if callable(field.default_factory) else field.default
    return f"`{msgspec.json.encode(value).decode()}`"


def _link(kind: type[Struct]) -> str:
    if kind.__struct_config__.tag is None:
        return f"[{kind.__name__}](#{kind.__name__.lower()}-object)"
    return "command" if issubclass(kind, commands.Command) else "event"
