"""Fight files to begin from."""

import json
import re
import sys
import textwrap
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from typing import Any

from roundlog.core.sheets.lineup import Common
from roundlog.core.sheets.shapes import FieldsShape, shape_of
from roundlog.core.sheets.values import Shape
from roundlog.importers import write_table
from roundlog.loading.fight_files import TOP_LEVEL
from roundlog.loading.systems import load
from roundlog.rules.catalogue import summary_of

_WIDTH = 100


def starter(name: str) -> str:
    """A TOML fight file that runs as it is and explains every field, most optional ones commented out."""
    rules = load(name)
    top = shape_of(*TOP_LEVEL, rules.setup_type)
    options, sheet = shape_of(rules.options_type), shape_of(Common, rules.fighter_type.sheet_type)
    header = top.sample() | {"rules": rules.name, "title": "First fight"}
    first = sheet.sample()
    second = first | {"name": "Thug", "side": "gang"}
    parts: list[Iterable[str]] = [
        _comment(summary_of(rules))
        + _comment("Save this as fight.toml, then: roundlog run fight.toml --auto"),
        _explained(top, header),
        ["[options]", *_explained(options, options.sample())] if options.fields else [],
        ["[[fighters]]", *_explained(sheet, first)],
        ["[[fighters]]", *(toml_line(key, value) for key, value in second.items())],
    ]
    return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"


def example_sheets(name: str, *, heroes: bool) -> list[dict[str, Any]]:
    """The example's first side, or else one of each creature that it faces."""
    sheets = tomllib.loads(example(name))["fighters"]
    theirs = [sheet for sheet in sheets if (sheet["side"] == sheets[0]["side"]) == heroes]
    return theirs if heroes else [{key: sheet[key] for key in sheet if key != "count"} for sheet in theirs]


def starter_table(name: str) -> str:
    """A party or bestiary to fill in with a spreadsheet, as CSV: a column for each field, and a model row."""
    sheet = shape_of(Common, load(name).fighter_type.sheet_type)
    return write_table([sheet.sample()], rules=name)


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


def _explained(table: FieldsShape, given: Mapping[str, Any]) -> Iterator[str]:
    for key, (_, shape, _, default) in table.fields.items():
        yield from _comment(_meaning(shape))
        for name, inner in shape.table.fields.items() if shape.table else ():
            yield from _comment(f"{name}: {_meaning(inner.shape)}", "  ")
        if key in given:
            yield toml_line(key, given[key])
        else:
            yield "#" + toml_line(key, shape.sample("...") if default in (None, [], {}) else default)


def _meaning(shape: Shape) -> str:
    if shape.allowed in ("text", "true or false"):
        return shape.description
    return f"{shape.description} It is {shape.allowed}.".strip()


def _comment(text: str, indent: str = "") -> list[str]:
    lead = f"# {indent}"
    return textwrap.wrap(text.strip(), _WIDTH, initial_indent=lead, subsequent_indent=lead + indent)


def toml_line(key: str, value: object) -> str:
    return f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else _toml(key)} = {_toml(value)}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(toml_line(str(k), v) for k, v in value.items() if v is not None) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)  # the two write text, numbers and truth alike
