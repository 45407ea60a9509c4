"""The fifth edition's reference page, made from the packs and from the language's own types."""

import re
from collections.abc import Iterable, Iterator
from typing import get_args

from msgspec import inspect

from roundlog.core.rulesets.srd5 import packs, wording
from roundlog.core.rulesets.srd5.language import (
    Action,
    Change,
    Effect,
    Part,
    amounts,
    checks,
    prose,
    tests,
    words,
)
from roundlog.core.rulesets.srd5.language.shorthand import is_played

_HEADINGS: dict[packs.Kind, str] = {
    "spells": "Spells", "features": "Features and feats", "traits": "Monsters' traits", "moves": "Moves",
}  # fmt: skip
_COLUMNS = ("Name", "Takes", "What is played", "What is left to the GM")


def page() -> str:
    opening = (
        "# Fifth edition's packs and fields",
        "`make docs` writes this page from the code. "
        "It lists what each built-in entry plays and leaves to the GM, "
        "and then every field and word of [the language](srd5-language.md) that they are written in. "
        "Ranges, areas and movement are always the GM's, since there is no map.",
    )
    return "\n\n".join([*opening, *_packs(), *_language()]) + "\n"


def _table(columns: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    head = list(columns)
    return "\n".join(
        [f"| {' | '.join(row)} |".replace("*", r"\*") for row in (head, ["---"] * len(head), *rows)]
    )


def _packs() -> Iterator[str]:
    for edition in get_args(words.Edition):
        for kind, heading in _HEADINGS.items():
            entries = [each for key in _own(kind, edition) if (each := packs.action(kind, key, edition))]
            entries.sort(
                key=lambda each: (each.level or 0, each.name) if kind == "spells" else (0, each.name)
            )
            named = [each for each in entries if kind == "spells" and not (is_played(each) or each.text)]
            if entries:
                yield f"## {heading}" if edition == 2014 else f"## {heading}, where {edition} differs"
                yield _table(_COLUMNS, [_row(each) for each in entries if each not in named])
            if named:
                names = ", ".join([f"{each.name} ({each.level})" for each in named])
                yield f"These take their slot and any concentration, and the rest is the GM's: {names}."
        found = [packs.condition(key, edition) for key in _own("conditions", edition)]
        if conditions := list(filter(None, found)):
            yield "## Conditions" if edition == 2014 else f"## Conditions, where {edition} differs"
            yield _table(
                _COLUMNS[:1] + _COLUMNS[2:], [(c.name, wording.in_full(c), c.text) for c in conditions]
            )
    yield "## Creatures"
    creatures = ", ".join(packs.keys("creatures")).replace("-", " ")
    yield f"These can be summoned, or their shape taken: {creatures}."
    spirits = ", ".join(packs.keys("spirits", 2024)).replace("-", " ")
    yield f"These have figures that go by the spell, and a `summon` names one as its `spirit`: {spirits}."


def _own(kind: packs.Kind, edition: int) -> list[str]:
    """Those of 2014, or those that a later edition adds or changes."""
    keys = packs.keys(kind, edition)
    return [k for k in keys if edition == 2014 or packs.written(kind, k, edition) != packs.written(kind, k)]


def _row(action: Action) -> tuple[str, ...]:
    """A spell's figures are those of its lowest slot."""
    known = {"up": 0, "slot": action.level or 0}

    def fill(amount: int | str) -> str:
        names = amounts.names_in(str(amount))
        if names <= known.keys():
            return amounts.dice(amount, known.__getitem__)
        return (
            re.sub(r"\{[^{}]*\}", lambda braces: fill(braces[0]), str(amount))
            if "up" in names
            else str(amount)
        )

    does = wording.figures(action, fill).replace(" DC dc", " save").replace("+attack", "spell attack")
    terms = [
        prose.moments(action.triggers, action.whose),
        f"if {prose.test(action.if_)}" if action.if_ else "",
        f"a form that is {action.forms}" if action.forms else "",
        wording.own_changes(action),
    ]
    played = [
        *([does] if action.summary else [*terms, does]),
        f"only if {prose.test(action.only, 'target')}" if action.only and not action.forms else "",
        f"again, at the cost of: {wording.GROUPS[action.again].lower()}" if action.again else "",
        f"+{action.upcast} a {'slot' if action.level else 'tier'}".replace("+r", "+1 r").replace("+t", "+1 t")
        if action.upcast
        else "",
    ]
    cost = "" if action.cost in ("action", "hit") else wording.GROUPS[action.cost].lower()
    counts: dict[object, str] = {None: "", 1: "1 use", words.UNLIMITED: ""}
    takes = [wording.price(action), cost, counts.get(action.uses, f"{action.uses} uses")]
    return action.name, ", ".join(filter(None, takes)), " · ".join(filter(None, played)), action.text


def _language() -> Iterator[str]:
    for kind in (Action, Part, Effect, Change):
        info = inspect.type_info(kind)
        assert isinstance(info, inspect.StructType)
        yield f"## Fields of {'an' if kind in (Action, Effect) else 'a'} {kind.__name__.lower()}"
        yield _table(
            ("Field", "Meaning"), [(f"`{each.encode_name}`", _meaning(each.type)) for each in info.fields]
        )
    yield "## Words"
    rows = [
        ("`when` and `ends_on`", get_args(words.When)),
        ("`cannot`", get_args(words.Bar)),
        ("`can`", get_args(words.Knack)),
        ("A test of a creature", sorted(tests.OF_A_CREATURE)),
        ("The same, before a name", tests.NAMING_A_CREATURE),
        ("A test of a roll", sorted(tests.OF_A_ROLL)),
        ("The same, before a name", tests.NAMING_A_ROLL),
        ("Before a kind of damage", words.QUALIFIERS),
        *[(f'`by`, for `on = "{on}"`', ways) for on, ways in checks.CHANGES.items()],
    ]
    yield _table(("Where", "Words"), [(where, ", ".join(known)) for where, known in rows])


def _meaning(kind: inspect.Type) -> str:
    notes = kind.extra_json_schema if isinstance(kind, inspect.Metadata) else None
    return str((notes or {}).get("description", ""))
