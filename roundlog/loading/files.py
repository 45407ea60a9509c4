"""Reading fight files as people really save them."""

import codecs
import json
import os
import re
import tomllib
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted

FightFile = str | os.PathLike[str] | Mapping[str, Any]

_FENCED = re.compile(r"(\s*```\w* *\n)(.*\n)```\s*", re.DOTALL)
_STARTER = "`roundlog rules NAME --starter` prints a model."


def read_table(path: Path) -> dict[str, Any]:
    """The data in a TOML or JSON file."""
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise Refusal(
            "no_such_file", f"{str(path)[:300]} cannot be read: {cause}.", "Check the path."
        ) from None
    return parse_table(data, str(path))


def parse_table(data: bytes, name: str) -> dict[str, Any]:
    if len(data) > limits.FILE_BYTES:
        raise limits.over_limit(name, limits.FILE_BYTES, "bytes")
    text = _decoded(data, name).replace("\r\n", "\n").replace("\r", "\n")
    if fenced := _FENCED.fullmatch(text):  # pasted from a chat; the blank lines keep the line numbers
        text = "\n" * fenced[1].count("\n") + fenced[2]
    if not text.strip():
        raise Refusal("bad_fight_file", f"{name} is empty.", _STARTER)
    is_json = text.lstrip().startswith("{")
    try:
        table: dict[str, Any] = _parsed(text, is_json=is_json)
    except (ValueError, RecursionError) as error:
        message = f"{name} is not {'JSON' if is_json else 'TOML'}: {_cause(error, text)}."
        raise Refusal("bad_fight_file", message, f"Text goes in straight quotes. {_STARTER}") from None
    return table


def _parsed(text: str, *, is_json: bool) -> Any:
    parse = partial(json.loads, object_pairs_hook=_once_each) if is_json else tomllib.loads
    try:
        return parse(text)
    except ValueError:
        return parse(text.replace("\xa0", " "))  # web pages and word processors put in no-break spaces


def _cause(error: Exception, text: str) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    cause = str(error)[:200]
    place = re.search(r"line (\d+),? column", cause)
    line = "".join(text.split("\n")[int(place[1]) - 1 :][:1]).strip() if place else ""
    return f"{cause}, in {quoted(line)}" if line else cause


def _decoded(data: bytes, name: str) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in data[:2]:
        encoding = "utf-16-be" if data[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8-sig"
    try:
        return data.decode(encoding)
    except UnicodeError:
        hint = "Save it as UTF-8. An older encoding cannot be told from the bytes alone."
        raise Refusal("bad_fight_file", f"{name} is not UTF-8 or UTF-16 text.", hint) from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"{quoted(key)} is given twice")
        table[key] = value
    return table
