"""Each rule system, and its fields in plain words."""

from typing import Any

from msgspec import Struct

from roundlog.core.kit import Roll
from roundlog.core.sheets.lineup import AnyRules, Common
from roundlog.core.sheets.shapes import FieldsShape, shape_of
from roundlog.events.refusal import Refusal
from roundlog.loading.fight_files import TOP_LEVEL
from roundlog.loading.systems import installed, load

_LONGEST_TITLE = 40


class System(Struct, frozen=True):
    """An installed rule system."""

    name: str
    """Its name."""
    summary: str = ""
    """What it plays, in a sentence."""
    version: int | None = None
    """Its version, or None if it does not load."""
    fault: str | None = None
    """Why it does not load."""
    has_tactics: bool = True
    """Whether it settles its own blows, and so has odds."""
    title: str = ""
    """The game's name: what its summary has before a colon, or else `name`."""
    has_classes: bool = False
    """Whether `roundlog.heroes` makes its heroes from a class and a level."""


class Field(Struct, frozen=True):
    """One key in a fight file."""

    name: str
    """Its name."""
    description: str
    """What it means."""
    allowed: str
    """What it takes, in plain words, such as `a whole number, 1 or more`."""
    required: bool
    """Whether it must be given."""
    default: Any
    """Its value if it is left out."""
    fields: tuple["Field", ...]
    """The fields of the table that it holds, alone or in a list."""


class Description(Struct, frozen=True):
    """Everything that a fight file may hold under one rule system."""

    name: str
    """Its name."""
    summary: str
    """What it plays, in a sentence."""
    version: int
    """Its version."""
    sheet: tuple[Field, ...]
    """The fields of its sheets."""
    options: tuple[Field, ...]
    """Its house rules."""
    setup: tuple[Field, ...]
    """Its own top-level fields."""
    common_sheet: tuple[Field, ...]
    """The sheet fields that every rule system has."""
    common_setup: tuple[Field, ...]
    """The top-level fields that every rule system has."""
    hp_alias: str | None
    """Its own word for `hp`."""
    rolls: tuple[str, ...]
    """The kinds of roll in its procedure, which the GM can modify."""
    rolls_without_naturals: tuple[str, ...]
    """The kinds of roll in which a d20's 1 or 20 is a number like any other."""
    standing: tuple[str, ...]
    """The options that `always` takes."""
    short_rests: bool = False
    """Whether it has short rests."""
    party_defaults: dict[str, Any] = {}
    """The defaults for a sheet that joins a campaign's party."""
    homebrew: tuple[str, ...] = ()
    """The kinds of thing that a GM can add their own of, such as `spells`."""


def systems() -> list[System]:
    """Every installed rule system by name, the broken ones too."""
    return [_system(name) for name in installed()]


def describe(name: str) -> Description:
    """A rule system's sheet fields, options and defaults."""
    rules = load(name)
    setup = _described(shape_of(rules.setup_type))
    own = {field.name for field in setup}  # which win over the common ones
    return Description(
        name=rules.name,
        summary=summary_of(rules),
        version=rules.version,
        sheet=_described(shape_of(rules.fighter_type.sheet_type)),
        options=_described(shape_of(rules.options_type)),
        setup=setup,
        common_sheet=_described(shape_of(Common)),
        common_setup=tuple(field for field in _described(shape_of(*TOP_LEVEL)) if field.name not in own),
        hp_alias=rules.hp_alias or None,
        rolls=tuple(dict.fromkeys(step.purpose for step in rules.steps if issubclass(step, Roll))),
        rolls_without_naturals=_without_naturals(rules),
        standing=rules.standing,
        short_rests=rules.short_rests,
        party_defaults=dict(rules.party_defaults),
        homebrew=rules.homebrew,
    )


def _without_naturals(rules: AnyRules) -> tuple[str, ...]:
    own = [step.purpose for step in rules.steps if issubclass(step, Roll) and not step.heeds_natural]
    return tuple(dict.fromkeys(["initiative", *own]))


def summary_of(rules: AnyRules) -> str:
    """The first paragraph of its docstring, on one line."""
    return " ".join((rules.__doc__ or "").strip().partition("\n\n")[0].split())


def _system(name: str) -> System:
    try:
        rules = load(name)
    except Refusal as refusal:
        return System(name, fault=refusal.message, title=name)
    summary = summary_of(rules)
    return System(
        name,
        summary,
        rules.version,
        has_tactics=rules.has_tactics,
        title=summary.partition(": ")[0] if ": " in summary[:_LONGEST_TITLE] else name,
        has_classes=rules.has_classes,
    )


def _described(table: FieldsShape) -> tuple[Field, ...]:
    return tuple(
        Field(
            name,
            shape.description,
            shape.allowed,
            required,
            default,
            _described(shape.table) if shape.table else (),
        )
        for name, (_, shape, required, default) in table.fields.items()
    )
