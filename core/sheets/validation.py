"""Reading data as people write it into the types that describe it, reporting every fault."""

from typing import Any, TypeVar

from roundlog.core.kit.fields import Fields
from roundlog.core.language.names import keyword
from roundlog.core.sheets.faults import Faults, Place
from roundlog.core.sheets.shapes import plain, shape_of

__all__ = ["Faults", "partition", "plain", "read"]

T = TypeVar("T", bound=Fields)


def read(kind: type[T], written: object, place: Place | str, faults: Faults) -> T | None:
    """The typed value, or None with its faults added."""
    before = len(faults.found)
    value = shape_of(kind).read(written, Place.of(place), faults)
    return value if len(faults.found) == before else None


def partition(written: dict[Any, Any], kind: type[Fields]) -> tuple[dict[Any, Any], dict[Any, Any]]:
    """The keys of a table that belong to a type, and the rest."""
    own = set(map(keyword, shape_of(kind).fields))
    mine = {key: value for key, value in written.items() if isinstance(key, str) and keyword(key) in own}
    return mine, {key: value for key, value in written.items() if key not in mine}
