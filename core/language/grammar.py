"""One description of every word, from which lines are read and help, completion and forms are made."""

from collections.abc import Iterable
from functools import cache
from inspect import cleandoc
from typing import get_args

from msgspec import Struct
from msgspec import inspect as types

from roundlog.core.language.names import did_you_mean, listed
from roundlog.events import commands as cmd
from roundlog.events.refusal import Refusal, quoted

TABLE_VERBS = {cmd.tag_of(verb): verb for verb in (cmd.Undo, cmd.Redo, cmd.Dispute, cmd.Withdraw, cmd.Cut)}
GM_VERBS: dict[str, type[cmd.Command]] = {
    "roll" if verb is cmd.FreeRoll else cmd.tag_of(verb): verb
    for verb in (*get_args(cmd.Word), *get_args(cmd.Ruling), cmd.Close, cmd.Unveil)
    if verb is not cmd.Special
}
# A rule system's own word wins over any but these, which no rule system could ever have had.
RESERVED = frozenset({
    "uphold", "reroll", "correct", "close", "heal", "hurt", "remove", "flee", "stabilise", "revive", "kill",
    "reveal", "side", "join", "copy", "condition", "clear", "modifier", "roll", "order", "edit", "dice",
    "auto", "manual", "always", "note", "end", "undo", "redo", "dispute", "cut",
})  # fmt: skip
_PLAIN_KINDS = {
    types.BoolType: "flag",
    types.IntType: "number",
    types.LiteralType: "choice",
    types.VarTupleType: "words",
    types.DictType: "values",
}
_PLACEHOLDERS = {"fighters": "FIGHTERS", "values": "FIELD=VALUE…", "entry": "to ENTRY"}


class Field(Struct, frozen=True, omit_defaults=True):
    """A value that a word takes, under its name in the JSON form.

    Its `kind` is `fighters` (a group), `fighter`, `side`, `number`, `amount` (a number or dice), `change`
    (the same with a sign), `dice`, `choice`, `flag`, `words` (a list), `values` (of a sheet) or `sheets`;
    `roll`, `entry` or `faces`; or else text, such as `condition`, `effect`, `purpose` and `file`.
    """

    name: str
    """Its name."""
    kind: str
    """What it takes, such as `fighters` or `amount`."""
    required: bool = False
    """Whether it must be given."""
    in_order: bool = False
    """Whether a line can give it without its name."""
    values: tuple[str, ...] = ()
    """The values of a `choice`. For any other kind, some that are known."""
    help: str = ""
    """A few words to show beside it."""


class Word(Struct, frozen=True):
    """One of the GM's or the table's words, described for help, completion and forms."""

    verb: str
    """The word as it is typed."""
    type: str
    """The `type` of its typed form, which for a rule system's own word is `special`."""
    topic: str
    """The heading that it goes under."""
    usage: str
    """How its line is written."""
    meaning: str
    """What it does."""
    fields: tuple[Field, ...]
    """The values that it takes."""


def words() -> tuple[Word, ...]:
    """The words of every rule system: the GM's, and then the table's. `Fight.words` adds a fight's own."""
    return tuple(map(word, [*GM_VERBS, *TABLE_VERBS]))


def usage(verb: str) -> str:
    """How a word is written, such as `gm: kill FIGHTERS [reason=…]`."""
    return word(verb).usage


@cache
def word(verb: str) -> Word:
    command = TABLE_VERBS.get(verb) or GM_VERBS[verb]
    fields = [_field(field, getattr(command, "_in_order", ())) for field in _described(command)]
    fields = sorted((each for each in fields if each.kind != "unasked"), key=lambda each: not each.in_order)
    topic = "The table" if verb in TABLE_VERBS else getattr(command, "_topic", "Rulings")
    meaning = " ".join(cleandoc(command.__doc__ or "").split()).partition(" Programs ")[0]
    lead = verb if verb in TABLE_VERBS else f"gm: {verb}"
    return Word(verb, cmd.tag_of(command), topic, written(lead, fields), meaning, tuple(fields))


@cache
def fighter_fields(command: type[cmd.Command]) -> list[str]:
    """The attributes that each name one fighter."""
    return [field.name for field in _described(command) if _field(field, ()).kind == "fighter"]


def no_such_word(verb: str, own: Iterable[str]) -> Refusal:
    verbs = [*GM_VERBS, *own]
    hint = f"{did_you_mean(verb, verbs)}The GM can say {listed(verbs, most=50)}."
    return Refusal("bad_line", f"{quoted(verb)} is not one of the GM's words.", hint)


def written(lead: str, fields: Iterable[Field]) -> str:
    parts = [lead]
    for field in fields:
        if field.in_order:
            several = "…" if field.kind in ("words", "faces") else ""
            shown = _PLACEHOLDERS.get(field.kind, field.name.upper() + several)
            parts.append(shown if field.required or field.kind == "file" else f"[{shown}]")
        elif (field.name, field.kind) == ("skip", "flag"):
            parts.append("[skip=true]")  # bare, it could be the last word of a condition's name
        elif field.kind != "sheets":
            parts.append(f"[{field.name}]" if field.kind == "flag" else f"[{field.name}=…]")
    return " ".join(parts)


def _described(command: type[cmd.Command]) -> tuple[types.Field, ...]:
    described = types.type_info(command)
    assert isinstance(described, types.StructType)
    return described.fields


def _field(field: types.Field, in_order: tuple[str, ...]) -> Field:
    type, kind, help = field.type, "", ""
    while isinstance(type, types.Metadata | types.UnionType):
        if isinstance(type, types.Metadata):
            kind = kind or (type.extra or {}).get("kind", "")
            help = help or (type.extra_json_schema or {}).get("description", "")
        type = type.type if isinstance(type, types.Metadata) else type.types[0]
    values = tuple(map(str, type.values)) if isinstance(type, types.LiteralType) else ()
    kind = kind or _PLAIN_KINDS.get(type.__class__, "text")
    return Field(
        field.encode_name, kind, field.required, field.required or field.name in in_order, values, help
    )
