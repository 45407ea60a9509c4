"""Reading fight files as people really save them."""

import json
import re
import tomllib
from functools import partial
from pathlib import Path
from typing import Any

from roundlog.core.sheets.nesting import check_nesting
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted
from roundlog.events.stores.companions import refuse_log

ZIP = b"PK\x03\x04"
_FENCED = re.compile(r"(\s*```\w* *\n)(.*\n)```\s*", re.DOTALL)
# A TOML file may begin with a bracket too, but a key follows it.
_JSON = re.compile(r"\s*+(?://.*+\s*+|/\*(?s:.*?)\*/\s*+)*+(?:\{|\[\s*+[{\]/])")
_STARTER = "Each rule system has a starter file to copy."


def read_bytes(path: Path, most: int = limits.FILE_BYTES) -> bytes:
    """A file that someone has named, or enough of it to tell that it is past the limit."""
    refuse_log(path)
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except (OSError, ValueError) as error:
        raise cannot_read(str(path), error) from None


def cannot_read(name: str, error: Exception) -> Refusal:
    cause = getattr(error, "strerror", None) or error
    return Refusal("no_such_file", f"{name[:300]} cannot be read: {cause}.", "Check the path.")


def read_table(path: Path) -> dict[str, Any]:
    """The data in a fight file."""
    return parse_table(read_bytes(path), str(path))


def parse_table(data: bytes, name: str = "The fight file") -> dict[str, Any]:
    """The data in the bytes of a fight file, which is TOML or JSON."""
    check_size(data, name, limits.FILE_BYTES)
    written = None if is_spreadsheet(data, name) else parse_document(data, name)
    if not isinstance(written, dict):
        hint = f"A party or a bestiary joins through a fight file's `include` or `from`. {_STARTER}"
        raise Refusal(
            "bad_fight_file", f"{name} is a list of sheets or a spreadsheet, not a fight file.", hint
        )
    return written


def is_spreadsheet(data: bytes, name: str) -> bool:
    return data.startswith(ZIP) or name.lower().endswith((".csv", ".tsv"))


def parse_document(data: bytes, name: str) -> dict[str, Any] | list[Any]:
    text = text_in(data, name)
    if not text.strip():
        raise Refusal("bad_fight_file", f"{name} is empty.", _STARTER)
    check_nesting(text, name)
    is_json = bool(_JSON.match(text))
    try:
        document: dict[str, Any] | list[Any] = _parsed(text, is_json=is_json)
    except ValueError as error:
        raise _malformed(f"{name} is not {'JSON' if is_json else 'TOML'}", error, text) from None
    return document


def text_in(data: bytes, name: str) -> str:
    try:
        text = data.decode(json.detect_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError:
        hint = (
            'Save it as UTF-8; in Excel, choose "CSV UTF-8" or .xlsx. '
            "An older encoding cannot be told from the bytes alone."
        )
        raise Refusal("bad_fight_file", f"{name} is not UTF-8 or UTF-16 text.", hint) from None
    if fenced := _FENCED.fullmatch(text):  # pasted from a chat; the blank lines keep the line numbers
        return "\n" * fenced[1].count("\n") + fenced[2]
    return text


def check_size(data: bytes, name: str, most: int) -> None:
    if len(data) > most:
        raise limits.over_limit(name, most, "bytes")


def _parsed(text: str, *, is_json: bool) -> Any:
    parse = partial(json.loads, object_pairs_hook=_once_each) if is_json else tomllib.loads
    try:
        return parse(text)
    except ValueError:
        return parse(text.replace("\xa0", " "))  # web pages and word processors put in no-break spaces


def _malformed(what: str, error: ValueError, text: str) -> Refusal:
    cause, hint = str(error)[:200], f"Text goes in straight quotes. {_STARTER}"
    if place := re.search(r"line (\d+),? column (\d+)", cause):
        line = "".join(text.split("\n")[int(place[1]) - 1 :][:1])
        if line[int(place[2]) - 1 :].startswith(("//", "/*")):
            cause, hint = (
                f"line {place[1]} has a comment",
                "Take it out. JSON has none, and TOML's begin with #.",
            )
        if line.strip():
            cause += f", in {quoted(line.strip())}"
    return Refusal("bad_fight_file", f"{what}: {cause}.", hint)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"{quoted(key)} is given twice")
        table[key] = value
    return table
