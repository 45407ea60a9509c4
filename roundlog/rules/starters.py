"""Fight files to begin from."""

import json
import re
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from typing import Any

from msgspec import inspect as types

from roundlog.core.sheets import validation
from roundlog.core.sheets.lineup import Common
from roundlog.loading.systems import load
from roundlog.rules.catalogue import summary_of
from roundlog.rules.shapes import TOP_LEVEL, choices_in, default_of, fields_of, note_on, plain, table_within

_WIDTH = 100


def starter(name: str) -> str:
    """A TOML fight file that runs as it is and explains every field, most optional ones commented out."""
    rules = load(name)
    top = fields_of(*TOP_LEVEL, rules.setup_type)
    options, sheet = fields_of(rules.options_type), fields_of(Common, rules.fighter_type.sheet_type)
    header = _filled(top) | {"rules": rules.name, "title": "First fight"}
    first = _filled(sheet)
    second = first | {"name": "Thug", "side": "gang"}
    parts: list[Iterable[str]] = [
        _comment(summary_of(rules))
        + _comment("Save this as fight.toml, then: roundlog run fight.toml --auto"),
        _explained(top, header),
        ["[options]", *_explained(options, _filled(options))] if options else [],
        ["[[fighters]]", *_explained(sheet, first)],
        ["[[fighters]]", *(_line(key, value) for key, value in second.items())],
    ]
    return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"


def example(name: str) -> str:
    """The TOML text of a rule system's bundled fight, or its starter if it has none.

    A plugin bundles one as `NAME.toml`, beside the module that defines its `Rules`.
    """
    rules = load(name)
    file = f"{rules.name}.toml"
    places = [files("roundlog") / "fights" / file]
    if package := sys.modules[rules.__module__].__package__:
        places.append(files(package) / file)
    found = next((place for place in places if place.is_file()), None)
    return starter(name) if found is None else found.read_text(encoding="utf-8")


def _filled(fields: Iterable[types.Field]) -> dict[str, Any]:
    """The fields that are required, and those that were given an example."""
    return {
        field.encode_name: _sample(field.type)
        for field in fields
        if field.required or (note_on(field.type, "examples") and not _is_stock_dice(field.type))
    }


def _is_stock_dice(shape: types.Type) -> bool:
    """Every dice field inherits an example, which is no reason to fill in an optional one."""
    return isinstance(shape, types.Metadata) and bool(shape.extra) and _sample(shape) == "1d6"


def _sample(shape: types.Type, text: str = "something") -> Any:
    match shape:
        case types.Metadata(extra_json_schema={"examples": [first, *_]}):
            return plain(first)
        case types.Metadata():
            return _sample(shape.type, text)
        case types.UnionType():
            return _sample(choices_in(shape)[0], text)
        case types.BoolType():
            return True
        case types.IntType():
            lowest = 2 if shape.ge is None else max(shape.ge, 2)
            return lowest if shape.le is None else min(lowest, shape.le)
        case types.LiteralType():
            return validation.in_natural_order(shape.values)[0]
        case types.CollectionType():
            return [_sample(shape.item_type, text)] * (shape.min_length or 1)
        case types.DictType():
            return {_sample(shape.key_type, text): _sample(shape.value_type, text)}
        case types.StructType():
            return _filled(shape.fields)
        case _:
            return text


def _explained(fields: Iterable[types.Field], given: Mapping[str, Any]) -> Iterator[str]:
    for field in fields:
        key, default, table = field.encode_name, default_of(field), table_within(field.type)
        yield from _comment(_meaning(field))
        for inner in table.fields if table else ():
            yield from _comment(f"{inner.encode_name}: {_meaning(inner)}", "  ")
        if key in given:
            yield _line(key, given[key])
        else:
            yield "#" + _line(key, _sample(field.type, "...") if default in (None, [], {}) else default)


def _meaning(field: types.Field) -> str:
    description, allowed = note_on(field.type, "description") or "", validation.allowed(field.type)
    return description if allowed in ("text", "true or false") else f"{description} It is {allowed}.".strip()


def _comment(text: str, indent: str = "") -> list[str]:
    lead = f"# {indent}"
    return textwrap.wrap(text.strip(), _WIDTH, initial_indent=lead, subsequent_indent=lead + indent)


def _line(key: str, value: object) -> str:
    return f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else _toml(key)} = {_toml(value)}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_line(str(k), v) for k, v in value.items() if v is not None) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)  # the two write text, numbers and truth alike
