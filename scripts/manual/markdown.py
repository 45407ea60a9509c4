"""Tables and type names, in Markdown."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

from msgspec import Struct
from msgspec import inspect as types

_PLAIN = {
    types.BoolType: "bool",
    types.BytesType: "bytes",
    types.FloatType: "float",
    types.IntType: "int",
    types.NoneType: "None",
    types.StrType: "str",
}


def table(columns: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines)


def summary(thing: object) -> str:
    """The first paragraph of its docstring, since an example may follow."""
    return " ".join(takewhile(bool, inspect.cleandoc(thing.__doc__ or "").splitlines()))


def type_name(kind: types.Type, link: Callable[[type[Struct]], str]) -> str:
    """A field's type in words. `link` names each struct within it."""
    match kind:
        case types.Metadata():
            return type_name(kind.type, link)
        case types.StructType():
            return link(kind.cls)
        case types.UnionType():
            return " or ".join(dict.fromkeys(type_name(each, link) for each in kind.types))
        case types.LiteralType():
            return " or ".join(f"`{value!r}`" for value in kind.values)
        case types.DictType():
            return f"dict of {type_name(kind.value_type, link)}"
        case types.ListType() | types.VarTupleType() | types.SetType() | types.FrozenSetType():
            container = type(kind).__name__.removeprefix("Var").removesuffix("Type").lower()
            return f"{container} of {type_name(kind.item_type, link)}"
        case types.TupleType():
            return f"({', '.join(type_name(each, link) for each in kind.item_types)})"
    return _PLAIN.get(type(kind), "any")
