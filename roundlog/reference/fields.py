"""Finding structs, and what the code says of each of their fields."""

import ast
import inspect
import sys
from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect as types

# Inspecting a struct inspects all that it holds, so doing that for each of hundreds takes many seconds.
_inspected: dict[type[msgspec.Struct], types.StructType] = {}


class DescribedField(NamedTuple):
    name: str
    key: str  # in JSON
    type: types.Type
    description: str  # empty if it has none


def described_fields(cls: type[msgspec.Struct]) -> list[DescribedField]:
    """A struct's fields, inherited ones included."""
    if cls not in _inspected:
        structs_within([cls])
    struct, said = _inspected[cls], dict[str, str]()
    for base in reversed(cls.__mro__):
        said |= _docstrings_in(base.__module__).get(base.__name__, {})
    return [
        DescribedField(each.name, each.encode_name, each.type, said.get(each.name) or _annotated(each.type))
        for each in struct.fields
    ]


def structs_within(shapes: Iterable[Any]) -> set[type[msgspec.Struct]]:
    """Every struct within these types, however deep."""
    found: set[type[msgspec.Struct]] = set()
    pending: list[Any] = list(types.multi_type_info(list(shapes)))
    while pending:
        match pending.pop():
            case types.StructType() as struct if struct.cls not in found:
                found.add(struct.cls)
                _inspected[struct.cls] = struct
                pending += [each.type for each in struct.fields]
            case types.StructType():
                pass
            case types.Type() as other:
                pending += msgspec.structs.astuple(other)
            case tuple(several):
                pending += several
    return found


def _annotated(kind: types.Type) -> str:
    schema = kind.extra_json_schema if isinstance(kind, types.Metadata) else None
    return str((schema or {}).get("description", ""))


@cache
def _docstrings_in(module: str) -> dict[str, dict[str, str]]:
    """Each class's fields' docstrings, which Python keeps only in the source."""
    try:
        tree = ast.parse(inspect.getsource(sys.modules[module]))
    except (KeyError, OSError, TypeError):  # it has no source, as `builtins` has none
        return {}
    return {cls.name: _docstrings_of(cls) for cls in ast.walk(tree) if isinstance(cls, ast.ClassDef)}


def _docstrings_of(cls: ast.ClassDef) -> dict[str, str]:
    found = {}
    for pair in pairwise(cls.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                found[name] = " ".join(text.split())
    return found
