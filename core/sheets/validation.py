"""Reading data as people write it into the types that describe it, reporting every fault."""

from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect as types

from roundlog.core.dice import notation
from roundlog.core.kit.fields import Fields
from roundlog.core.language.lines import truth, whole
from roundlog.core.language.names import did_you_mean, find_keyword, keyword, listed
from roundlog.events import limits
from roundlog.events.refusal import Refusal, quoted

T = TypeVar("T", bound=Fields)
_MOST_FAULTS = 50


class Faults:
    """Everything that is wrong with a file, so that one reading tells it all."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, place: str, fault: str) -> None:
        self.found.append(f"{place}: {fault}" if place else fault)
        if len(self.found) >= _MOST_FAULTS:
            self.found.append("There may be more.")
            self.refuse()

    def refuse(self, hint: str = "Mend that and try again. `roundlog rules NAME` lists every field.") -> None:
        if self.found:
            code = (
                "over_limit" if all("past the limit" in fault for fault in self.found) else "bad_fight_file"
            )
            raise Refusal(code, "\n".join(self.found), hint)


class _Wrong(Exception):
    """A value is not of the type tried."""


@cache
def shape_of(kind: type[Fields]) -> types.StructType:
    shape = types.type_info(kind)
    assert isinstance(shape, types.StructType)
    return shape


def read(kind: type[T], written: object, place: str, faults: Faults) -> T | None:
    """The typed value, or None with its faults added. Case, spaces, quotes and spelling are forgiven."""
    before = len(faults.found)
    value = _read(shape_of(kind), written, place, faults)
    return value if len(faults.found) == before else None


def partition(written: dict[Any, Any], kind: type[Fields]) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """The keys of a table that belong to a type, and the rest."""
    own = {keyword(field.encode_name) for field in shape_of(kind).fields}
    mine = {key: value for key, value in written.items() if isinstance(key, str) and keyword(key) in own}
    return mine, {key: value for key, value in written.items() if key not in mine}


def allowed(shape: types.Type) -> str:
    """A type in plain words."""
    match shape:
        case types.Metadata(extra={"dice": True}):
            return "dice, such as 2d6+1"
        case types.Metadata():
            return allowed(shape.type)
        case types.IntType(ge=int(low), le=int(high)):
            return f"a whole number from {low} to {high:,}"
        case types.IntType(ge=int(low)):
            return f"a whole number, {low} or more"
        case types.IntType():
            return "a whole number"
        case types.BoolType():
            return "true or false"
        case types.LiteralType():
            return listed(in_natural_order(shape.values), most=50)
        case types.UnionType():
            return "; or ".join(allowed(kind) for kind in shape.types if not isinstance(kind, types.NoneType))
        case types.VarTupleType() | types.ListType():
            return f"a list, each {allowed(shape.item_type)}"
        case types.DictType():
            return f"a table of names, each with {allowed(shape.value_type)}"
        case types.StructType():
            return f"a table of {listed((field.encode_name for field in shape.fields), 'and', 50)}"
        case _:
            return "text"


def in_natural_order(values: tuple[Any, ...]) -> list[Any]:
    """So that d4 comes before d10."""
    return sorted(values, key=lambda value: (str(value).rstrip("0123456789"), len(str(value)), str(value)))


def _read(shape: types.Type, written: object, place: str, faults: Faults) -> Any:
    try:
        return _value(shape, written, place, faults)
    except _Wrong:
        near = did_you_mean(written, _words_of(shape)) if isinstance(written, str) else ""
        faults.add(place, f"{_shown(written)} is not allowed. {near}It must be {allowed(shape)}.")
    except Refusal as refusal:
        if len(faults.found) > _MOST_FAULTS:
            raise
        faults.add(place, f"{refusal.message} {refusal.hint}")
    return None


def _shown(written: object) -> str:
    if isinstance(written, dict | list | tuple):
        return "a table" if isinstance(written, dict) else "a list"
    return "that number" if isinstance(written, int) and abs(written) > 10**30 else quoted(written)


def _words_of(shape: types.Type) -> list[str]:
    match shape:
        case types.Metadata():
            return _words_of(shape.type)
        case types.UnionType():
            return [word for kind in shape.types for word in _words_of(kind)]
        case types.LiteralType():
            return [str(value) for value in shape.values]
        case _:
            return []


def _value(shape: types.Type, written: object, place: str, faults: Faults) -> Any:
    match shape, written:
        case types.Metadata(extra={"dice": True}), str() | int() if not isinstance(written, bool):
            return _dice(written if isinstance(written, str) else str(_number(types.IntType(), written)))
        case types.Metadata(), _:
            return _value(shape.type, written, place, faults)
        case types.UnionType(), _:
            return _any_of(shape, written, place, faults)
        case (types.NoneType(), None) | (types.AnyType(), _) | (types.BoolType(), bool()):
            return written
        case types.BoolType(), str(text) if truth(text) is not None:
            return truth(text)
        case types.IntType(), _:
            return _number(shape, written)
        case types.StrType(), str() | int() if not isinstance(written, bool):
            return _text(shape, written)
        case types.LiteralType(), _:
            return _literal(shape, written)
        case types.VarTupleType() | types.ListType(), _ if written is not None:
            return _items(shape, written, place, faults)
        case types.DictType(), dict(table):
            return _table(shape, table, place, faults)
        case types.StructType(), dict(table):
            return _struct(shape, table, place, faults)
    raise _Wrong


def _any_of(shape: types.UnionType, written: object, place: str, faults: Faults) -> Any:
    # A lone value is taken as a list of one only when nothing else fits.
    for kind in sorted(shape.types, key=lambda kind: isinstance(kind, types.CollectionType)):
        try:
            return _value(kind, written, place, faults)
        except _Wrong:
            continue
    raise _Wrong


def _dice(text: str) -> str:
    expression = notation.parse(text.strip())
    if expression.may_divide_by_zero:
        raise Refusal("bad_dice", f"{quoted(text)} could divide by zero.", "Change the divisor.")
    return expression.text


def _number(shape: types.IntType, written: object) -> int:
    if isinstance(written, str):
        written = whole(written.strip().removesuffix(".0"))
    if isinstance(written, float) and written.is_integer():
        written = int(written)
    if not isinstance(written, int) or isinstance(written, bool):
        raise _Wrong
    if abs(written) > limits.WHOLE:
        raise limits.over_limit("That number", limits.WHOLE, "either side of zero")
    if (shape.ge is not None and written < shape.ge) or (shape.le is not None and written > shape.le):
        raise _Wrong
    return written


def _text(shape: types.StrType, written: str | int) -> str:
    """Text is a name, on one line and never empty, unless its type gives a length of its own."""
    text = written if isinstance(written, str) else str(_number(types.IntType(), written))
    longest = shape.max_length or limits.NAME_LENGTH
    if shape.max_length is None:
        text = " ".join(text.split())
    if len(text) > longest:
        raise limits.over_limit("That text", longest, "characters")
    if text != text.encode(errors="replace").decode():
        raise Refusal("bad_fight_file", f"{quoted(text)} holds half of a character.", "Type it again.")
    if not text and shape.max_length is None:
        raise Refusal("bad_fight_file", "It is empty.", "Fill it in, or leave it out if it is optional.")
    return text


def _literal(shape: types.LiteralType, written: object) -> Any:
    if isinstance(written, str) or (type(written) is int and abs(written) <= limits.WHOLE):
        word = keyword(str(written))
        word = word[1:] if word.startswith("1d") else word
        for value in shape.values:
            if keyword(str(value)) == word:
                return value
    raise _Wrong


def _items(shape: types.CollectionType, written: object, place: str, faults: Faults) -> Any:
    items = written if isinstance(written, list | tuple) else [written]
    if len(items) < (shape.min_length or 0):
        faults.add(place, f"it needs at least {shape.min_length}.")
    read = [_read(shape.item_type, item, f"{place} {n}", faults) for n, item in enumerate(items, 1)]
    return read if isinstance(shape, types.ListType) else tuple(read)


def _table(shape: types.DictType, written: dict[Any, Any], place: str, faults: Faults) -> dict[Any, Any]:
    table: dict[Any, Any] = {}
    seen: set[str] = set()
    for key, value in written.items():
        name = _read(shape.key_type, key, place, faults)
        if name is None:
            continue
        if keyword(str(name)) in seen:
            faults.add(place, f"{quoted(name)} is given twice.")
        seen.add(keyword(str(name)))
        table[name] = _read(shape.value_type, value, f"{place}, {name}", faults)
    return table


def _struct(shape: types.StructType, written: dict[Any, Any], place: str, faults: Faults) -> Any:
    fields = {field.encode_name: field for field in shape.fields}
    before, values = len(faults.found), {}
    for key, value in written.items():
        name = find_keyword(key, fields) if isinstance(key, str) else None
        if name is None:
            known = f"The fields are {listed(fields, 'and', 50)}." if fields else "There are none."
            near = did_you_mean(key, fields) if isinstance(key, str) else ""
            faults.add(place, f"{_shown(key)} is not a field. {near or known}".rstrip())
        elif fields[name].name in values:
            faults.add(within(place, name), "it is given twice.")
        elif value is not None or fields[name].required:
            values[fields[name].name] = _read(fields[name].type, value, within(place, name), faults)
    for name, field in fields.items():
        if field.required and field.name not in values:
            faults.add(within(place, name), f"it is missing. It must be {allowed(field.type)}.")
    if len(faults.found) > before:
        return None
    struct: Any = shape.cls(**values)
    for name, fault in struct.faults() if isinstance(struct, Fields) else ():
        faults.add(within(place, name), fault)
    return struct


def within(place: str, field: str) -> str:
    return f"{place}, {field}" if place else field


def plain(value: msgspec.Struct) -> dict[str, Any]:
    """A typed value as it will read back from the log, with every default spelled out."""
    return msgspec.json.decode(msgspec.json.encode(value), type=dict[str, Any])
