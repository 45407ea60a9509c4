"""How a sheet lies along a spreadsheet's row: a column for each value, headed by the path to it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from roundlog.core.language.names import did_you_mean, find_keyword, keyword, listed
from roundlog.core.sheets.faults import Faults, Place
from roundlog.core.sheets.lineup import AnyRules, Common
from roundlog.core.sheets.shapes import ByName, Either, FieldsShape, Several, plain, shape_of
from roundlog.core.sheets.values import Shape, Truth
from roundlog.events.refusal import Refusal, quoted
from roundlog.importers.formulas import guarded
from roundlog.loading import systems

Path = tuple[str | int, ...]  # fields, the writer's own names, and numbers in lists from 1

_NUMBERED = re.compile(r"(.*?)[ _-]?([0-9]{1,3})?", re.DOTALL)
_PAIR = re.compile(r"(.+?)[\s:=]+(\S+)")


class Unknown(Exception):
    """A header leads to no field. It holds what to say."""


class Columns:
    """One rule system's: from headers and cells to a sheet (`path`, `read`, `nested`), and back."""

    def __init__(self, rules: AnyRules) -> None:
        self._sheet = shape_of(Common, rules.fighter_type.sheet_type)
        self._aliases: dict[str, Path] = {keyword(word): ("hp",) for word in ("hit points", rules.hp_alias)}
        self._aliases |= _weapon_aliases(self._sheet)

    def path(self, header: str) -> Path:
        """Such as `weapons.2.damage`, or for short `damage 2`. With no number, it is a list's first."""
        first, *rest = header.split(".")
        if find_keyword(first, self._sheet.fields):
            return _within(self._sheet, [first, *rest])
        return _within(self._sheet, self._spelled_out(first, rest))

    def _spelled_out(self, short: str, rest: list[str]) -> list[str]:
        """`damage 2` is `weapons.2.damage`."""
        numbered = _NUMBERED.fullmatch(short[:200].strip())
        word, number = numbered.groups() if numbered else (short, None)
        name, *inner = map(str, self._aliases.get(keyword(word) or "?", (word,)))
        field = find_keyword(name, self._sheet.fields)
        if field is None:
            known = [*self._sheet.fields, *filter(None, self._aliases)]
            raise Unknown(
                did_you_mean(short, known).strip() or f"The columns are {listed(known, 'and', 50)}."
            )
        if number:
            return [field, number, *inner, *rest]
        is_list = isinstance(self._shape_at((field,)), Several)
        is_numbered = bool(rest) and rest[0].isdecimal()
        return [field, "1", *inner, *rest] if is_list and not is_numbered else [field, *inner, *rest]

    def read(self, path: Path, cell: Any, place: Place, faults: Faults) -> dict[Path, Any]:
        """The values in a cell. It may hold a whole list, or names with their numbers, between commas."""
        shape = self._shape_at(path)
        if not isinstance(shape, Several | ByName):
            if isinstance(shape, Truth) and str(cell).lower() in ("x", "y", "n", "1", "0"):
                cell = str(cell).lower() in "xy1"
            return {path: plain(shape.read(cell, place, faults))}
        values: dict[Path, Any] = {}
        for number, item in enumerate(filter(None, map(str.strip, re.split(r"[,;\n]", str(cell)))), 1):
            if isinstance(shape, Several):
                values |= self.read((*path, *_within(shape, [str(number)])), item, place, faults)
            elif len(item) <= 200 and (pair := _PAIR.fullmatch(item)) and (*path, pair[1]) not in values:
                values |= self.read((*path, pair[1]), pair[2], place, faults)
            else:
                faults.add(
                    place, f'{quoted(item)} is not allowed. Give each name once, like "club 2, bow 1".'
                )
        return values

    def nested(self, values: Mapping[Path, Any]) -> dict[str, Any]:
        return dict(_nested(self._sheet, values))

    def flat(self, sheet: Mapping[str, Any]) -> dict[Path, Any]:
        try:
            return {self.path(".".join(path)): value for path, value in _leaves(sheet, ())}
        except Unknown as unknown:
            message = f"The sheet of {quoted(sheet.get('name'))} has an unknown field. {unknown}"
            raise Refusal("bad_fight_file", message, "Use sheets written for that rule system.") from None

    def headers(self, paths: Iterable[Path]) -> dict[Path, str]:
        """Every field's, in their order, with those of any paths that go further."""
        fields = list(self._sheet.fields)
        every = dict.fromkeys([*_blank(self._sheet, ()), *paths])
        ordered = sorted(
            every, key=lambda path: (fields.index(str(path[0])), [n for n in path if isinstance(n, int)])
        )
        short = {self.path(word): word for word in ("weapon", "damage") if word in self._aliases}
        inner = {path[:depth] for path in every for depth in range(len(path))}
        return {path: short.get(path) or ".".join(map(str, path)) for path in ordered if path not in inner}

    def _shape_at(self, path: Path) -> Shape:
        shape: Shape = self._sheet
        for key in path:
            shape = _child(shape, key)
        return _opened(shape) if isinstance(_opened(shape), Several | ByName) else shape


def write_table(sheets: Iterable[Mapping[str, Any]], *, rules: str) -> str:
    """Sheets as CSV that `read_sheets` reads back, in which no text can be taken for a formula."""
    columns, text = Columns(systems.load(rules)), io.StringIO()
    rows = [columns.flat(sheet) for sheet in sheets]
    headers = columns.headers(path for row in rows for path in row)
    writer = csv.writer(text)
    writer.writerow(map(_cell, headers.values()))
    writer.writerows([_cell(row.get(path, "")) for path in headers] for row in rows)
    return text.getvalue()


def _cell(value: Any) -> str:
    return guarded(value) if isinstance(value, str) else str(value).lower()


def _weapon_aliases(sheet: FieldsShape) -> dict[str, Path]:
    """`weapon` for its name, and `damage` for its damage or whatever else it must have, such as a die."""
    arms = find_keyword("weapons", sheet.fields) or find_keyword("weapon", sheet.fields)
    if not (arms and (weapon := sheet.fields[arms].shape.table)):
        return {}
    needed = [name for name, field in weapon.fields.items() if field.required and name != "name"]
    damage = "damage" if "damage" in weapon.fields else next(iter(needed), None)
    return {"weapon": (arms,), "damage": (arms, damage)} if damage else {"weapon": (arms,)}


def _opened(shape: Shape) -> Shape:
    """Of several choices, the one that has parts."""
    choices = shape.choices if isinstance(shape, Either) else ()
    return next((each for each in choices if isinstance(each, FieldsShape | Several | ByName)), shape)


def _child(shape: Shape, key: str | int) -> Shape:
    shape = _opened(shape)
    if isinstance(shape, FieldsShape):
        return shape.fields[str(key)].shape
    return shape.item if isinstance(shape, Several | ByName) else shape


def _within(shape: Shape, parts: list[str]) -> Path:
    """The path that a header's parts spell. A thing's own column holds its name."""
    shape = _opened(shape)
    if not parts:
        if isinstance(shape, FieldsShape):
            if "name" not in shape.fields:
                raise Unknown(f"Add a dot and one of {listed(shape.fields)}.")
            return ("name",)
        return ()
    key: str | int
    first, *rest = parts
    if isinstance(shape, FieldsShape):
        if not (key := find_keyword(first, shape.fields) or ""):
            raise Unknown(shape.unknown(first))
    elif isinstance(shape, Several):
        key, rest = (int(first), rest) if first.isdecimal() and len(first) < 4 else (1, parts)
    elif isinstance(shape, ByName):
        key, rest = (first, rest) if shape.item.table else (".".join(parts).strip(), [])
    else:
        raise Unknown(f"That field has no part {quoted(first)}.")
    return (key, *_within(_child(shape, key), rest))


def _nested(shape: Shape, values: Mapping[Path, Any]) -> Any:
    if () in values:
        return values[()]
    groups: dict[str | int, dict[Path, Any]] = {}
    for path, value in values.items():
        groups.setdefault(path[0], {})[path[1:]] = value
    parts = {key: _nested(_child(shape, key), group) for key, group in groups.items()}
    if isinstance(_opened(shape), Several):
        return [parts[number] for number in sorted(parts)]
    if shape.words and list(parts) == ["name"]:  # a name alone is one from the list
        return find_keyword(parts["name"], map(str, shape.words)) or parts["name"]
    return parts


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, Mapping | list | tuple):
        for key, part in value.items() if isinstance(value, Mapping) else enumerate(value, 1):
            yield from _leaves(part, (*path, str(key)))
    elif value is not None:
        yield path, value


def _blank(shape: Shape, path: Path) -> Iterator[Path]:
    """The columns of a table with nobody in it."""
    shape = _opened(shape)
    if isinstance(shape, FieldsShape) and len(path) < 4:  # a type may hold itself
        for name, field in shape.fields.items():
            yield from _blank(field.shape, (*path, name))
    elif isinstance(shape, Several) and shape.table:
        yield from _blank(shape.item, (*path, 1))
    elif not isinstance(shape, FieldsShape):
        yield path
