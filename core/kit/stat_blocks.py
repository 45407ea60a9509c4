"""The stat block of a sheet whose rule system has not described one."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import fields

from roundlog.projections.descriptions import Feature, Figure, Section, StatBlock


def plain_stat_block(sheet: Struct) -> StatBlock:
    """Plain values are its figures, and each list of tables, such as its weapons, is a section."""
    figures, sections = [], []
    for field, value in _filled(sheet).items():
        if isinstance(value, tuple | list) and isinstance(value[0], Struct):
            sections.append(Section(heading(field), tuple(map(_feature, value))))
        else:
            figures.append(Figure(heading(field), _printed(value)))
    return StatBlock(figures=tuple(figures), sections=tuple(sections))


def heading(name: str) -> str:
    """`armour_class` becomes `Armour class`, and `ac` becomes `AC`."""
    words = name.replace("_", " ").strip()
    return words.upper() if words in ("ac", "dc", "hp") else words[:1].upper() + words[1:]


def _feature(table: Struct) -> Feature:
    values = _filled(table)
    return Feature(heading(str(values.pop("name", ""))), _printed(values, " · "))


def _filled(table: Struct) -> dict[str, object]:
    """Its fields, without those that are empty or at their defaults. A zero is a figure like any other."""
    values = ((field.name, getattr(table, field.name), field.default) for field in fields(table))
    return {
        name: value for name, value, default in values if value != default and (value or type(value) is int)
    }


def _printed(value: object, joint: str = ", ") -> str:
    match value:
        case Struct():
            return _printed(_filled(value))
        case Mapping():
            named = ((str(key).replace("_", " "), each) for key, each in value.items())
            return joint.join(key if each is True else f"{key} {_printed(each)}" for key, each in named)
        case tuple() | list() | frozenset():
            return joint.join(map(_printed, value))
    return "yes" if value is True else str(value)
