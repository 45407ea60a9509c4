"""Reading the types that describe a fight file."""

from typing import Any

import msgspec
from msgspec import inspect as types

from roundlog.core.kit import Fields
from roundlog.core.sheets.lineup import Header
from roundlog.core.sheets.validation import shape_of
from roundlog.loading.fight_files import Sources

# The types whose fields any fight file may have at its top level.
TOP_LEVEL: tuple[type[Fields], ...] = (Header, Sources)


def fields_of(*kinds: type[Fields]) -> list[types.Field]:
    return [field for kind in kinds for field in shape_of(kind).fields]


def choices_in(union: types.UnionType) -> list[types.Type]:
    """None is not among them: in a file, a field is simply left out."""
    return [kind for kind in union.types if not isinstance(kind, types.NoneType)]


def note_on(shape: types.Type, key: str) -> Any:
    """The `description` or `examples` that a type was given, if any."""
    return (shape.extra_json_schema or {}).get(key) if isinstance(shape, types.Metadata) else None


def default_of(field: types.Field) -> Any:
    """As plain data; None if there is none."""
    default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    return None if default is msgspec.NODEFAULT else plain(default)


def plain(value: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(value))


def table_within(shape: types.Type) -> types.StructType | None:
    """The table that a field holds, alone or as the items of a list."""
    match shape:
        case types.StructType():
            return shape
        case types.Metadata():
            return table_within(shape.type)
        case types.CollectionType():
            return table_within(shape.item_type)
        case types.UnionType():
            return next(filter(None, map(table_within, shape.types)), None)
        case _:
            return None
