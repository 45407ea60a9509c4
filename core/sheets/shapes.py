"""The shape of a type: its lists, tables and alternatives, down to the single values in `values.py`."""

from functools import cache, cached_property
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect as types

from roundlog.core.kit.fields import Fields
from roundlog.core.language.names import did_you_mean, find_keyword, keyword, listed
from roundlog.core.sheets.faults import Faults, Place
from roundlog.core.sheets.values import (
    Anything,
    Choice,
    Dice,
    Schema,
    Shape,
    Text,
    Truth,
    Whole,
    Wrong,
    shown,
)
from roundlog.events.refusal import quoted


class Either(Shape):
    """None is not among its choices: in a file, a field is simply left out."""

    def __init__(self, kinds: tuple[types.Type, ...]) -> None:
        self.choices = [_described(kind) for kind in kinds if not isinstance(kind, types.NoneType)]
        self.optional = len(self.choices) < len(kinds)
        self.allowed = "; or ".join(choice.allowed for choice in self.choices)
        self.words = tuple(word for choice in self.choices for word in choice.words)
        self.table = next((choice.table for choice in self.choices if choice.table), None)

    def _value(self, written: object, place: Place, faults: Faults) -> Any:
        if written is None and self.optional:
            return None
        # A lone value is taken as a list of one only when nothing else fits.
        for choice in sorted(self.choices, key=lambda choice: isinstance(choice, Several)):
            try:
                return choice._value(written, place, faults)
            except Wrong:
                continue
        raise Wrong

    def _schema(self) -> Schema:
        schemas = [choice.schema() for choice in self.choices]
        if self.words and self.table:  # so that a form can offer both ways
            titles = {Choice: {"title": "From the list"}, FieldsShape: {"title": "Your own"}}
            schemas = [titles.get(type(choice), {}) | choice.schema() for choice in self.choices]
        return schemas[0] if len(schemas) == 1 else {"anyOf": schemas}

    def _sample(self, text: str) -> Any:
        return self.choices[0].sample(text)


class Several(Shape):
    def __init__(self, kind: types.CollectionType) -> None:
        self.item, self.fewest = _described(kind.item_type), kind.min_length or 0
        self.allowed, self.table = f"a list, each {self.item.allowed}", self.item.table
        self._made = list if isinstance(kind, types.ListType) else tuple

    def _value(self, written: object, place: Place, faults: Faults) -> Any:
        if written is None:
            raise Wrong
        items = written if isinstance(written, list | tuple) else [written]
        if len(items) < self.fewest:
            faults.add(place, f"it needs at least {self.fewest}.")
        return self._made(self.item.read(item, place.item(n), faults) for n, item in enumerate(items))

    def _schema(self) -> Schema:
        items = self.item.schema()
        kind = ["array", "string"] if items.get("type") == "string" else "array"
        return {"type": kind, "items": items, "minItems": self.fewest}

    def _sample(self, text: str) -> list[Any]:
        return [self.item.sample(text)] * (self.fewest or 1)


class ByName(Shape):
    """A table whose keys are the writer's own, such as skills."""

    def __init__(self, kind: types.DictType) -> None:
        self.key, self.item = _described(kind.key_type), _described(kind.value_type)
        self.allowed = f"a table of names, each with {self.item.allowed}"

    def _value(self, written: object, place: Place, faults: Faults) -> dict[Any, Any]:
        if not isinstance(written, dict):
            raise Wrong
        table, seen = {}, set()
        for key, value in written.items():
            if (name := self.key.read(key, place, faults)) is None:
                continue
            if keyword(str(name)) in seen:
                faults.add(place, f"{quoted(name)} is given twice.", key)
            seen.add(keyword(str(name)))
            table[name] = self.item.read(value, place.field(str(name)), faults)
        return table

    def _schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.item.schema()}

    def _sample(self, text: str) -> dict[Any, Any]:
        return {self.key.sample(text): self.item.sample(text)}


class Field(NamedTuple):
    attribute: str
    shape: Shape
    required: bool
    default: Any  # as plain data; None if there is none


class FieldsShape(Shape):
    """The fields of one type, or of several that share a table in the file. Only the former can be read."""

    def __init__(self, *kinds: types.StructType) -> None:
        self._kinds, self.table = kinds, self
        self.title = " and ".join(kind.cls.__name__ for kind in kinds)
        names = [field.encode_name for kind in kinds for field in kind.fields]
        self.allowed = f"a table of {listed(names, 'and', 50)}"

    @cached_property
    def fields(self) -> dict[str, Field]:
        """By their names in a file. Worked out late, since a type may hold itself."""
        return {
            field.encode_name: Field(field.name, _described(field.type), field.required, _default(field))
            for kind in self._kinds
            for field in kind.fields
        }

    def unknown(self, key: object) -> str:
        """What to say of a key that is none of its fields."""
        near = did_you_mean(key, self.fields) if isinstance(key, str) else ""
        known = f"The fields are {listed(self.fields, 'and', 50)}." if self.fields else "There are none."
        return f"{shown(key)} is not a field. {near or known}".rstrip()

    def _value(self, written: object, place: Place, faults: Faults) -> Any:
        if not isinstance(written, dict):
            raise Wrong
        before, values = len(faults.found), {}
        for key, value in written.items():
            name = find_keyword(key, self.fields) if isinstance(key, str) else None
            if name is None:
                faults.add(place, self.unknown(key), key)
            elif (field := self.fields[name]).attribute in values:
                faults.add(place.field(name), "it is given twice.")
            elif value == field.default == "":  # a stored sheet spells out every default, and is read again
                values[field.attribute] = value
            elif value is not None or field.required:
                values[field.attribute] = field.shape.read(value, place.field(name), faults)
        for name, field in self.fields.items():
            if field.required and field.attribute not in values:
                faults.add(place.field(name), f"it is missing. It must be {field.shape.allowed}.")
        if len(faults.found) > before:
            return None
        struct = self._kinds[0].cls(**values)
        for name, fault in struct.faults() if isinstance(struct, Fields) else ():
            faults.add(place.field(name), fault)
        return struct

    def _schema(self) -> Schema:
        return {
            "type": "object",
            "properties": {
                name: self._inside(field.shape)
                | ({} if field.default is None else {"default": field.default})
                for name, field in self.fields.items()
            },
            "required": [name for name, field in self.fields.items() if field.required],
            "additionalProperties": False,
        }

    def _inside(self, shape: Shape) -> Schema:
        """A list of tables of this very type only names it, or the schema would have no end."""
        if isinstance(shape, Several) and shape.table and shape.table._kinds == self._kinds:
            return {"type": "array", "items": Nested(self).schema()} | shape.notes
        return shape.schema()

    def _sample(self, text: str) -> dict[str, Any]:
        """The fields that are required, and those that were given an example. All dice inherit 1d6."""
        return {
            name: shape.sample()
            for name, (_, shape, required, _) in self.fields.items()
            if required or shape.notes.get("examples", ["1d6"])[0] != "1d6"
        }


class Nested(Shape):
    """A table that may hold tables of its own type. It is read in full, but its schema only names it."""

    allowed = "a table"

    def __init__(self, inner: Shape) -> None:
        self.inner = inner

    def _value(self, written: object, place: Place, faults: Faults) -> Any:
        return self.inner._value(written, place, faults)

    def _schema(self) -> Schema:
        return {"type": "object"} | ({"title": self.inner.table.title} if self.inner.table else {})

    def _sample(self, text: str) -> dict[str, Any]:
        return {}


@cache
def shape_of(*kinds: type[Fields]) -> FieldsShape:
    return FieldsShape(*(kind for kind in types.multi_type_info(kinds) if isinstance(kind, types.StructType)))


def plain(value: object) -> Any:
    """A typed value as it will read back from the log, with every default spelled out."""
    return msgspec.json.decode(msgspec.json.encode(value))


def _described(kind: types.Type) -> Shape:
    match kind:
        case types.Metadata():
            shape = Dice() if (kind.extra or {}).get("dice") else _described(kind.type)
            if (kind.extra or {}).get("nested"):
                shape = Nested(shape)
            shape.notes = plain(kind.extra_json_schema or {})
            return shape
        case types.AnyType():
            return Anything()
        case types.BoolType():
            return Truth()
        case types.IntType():
            return Whole(kind.ge, kind.le)
        case types.StrType():
            return Text(kind.max_length)
        case types.LiteralType():
            return Choice(kind.values)
        case types.UnionType():
            return Either(kind.types)
        case types.VarTupleType() | types.ListType():
            return Several(kind)
        case types.DictType():
            return ByName(kind)
        case types.StructType():
            return FieldsShape(kind)
    return Shape()


def _default(field: types.Field) -> Any:
    default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    return None if default is msgspec.NODEFAULT else plain(default)
