"""The spells, features, traits, conditions and creatures that come with the rules, as TOML.

A file is read only when something of its kind is first looked up, and an entry is parsed only when it is.
An entry of 2024 states how it differs from that of 2014: its tables are merged in, and `without` names
the fields that it drops.
"""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from roundlog.core.kit import slug
from roundlog.core.rulesets.srd5.language import Action, Effect
from roundlog.core.rulesets.srd5.language.words import CONDITIONS

Kind = Literal["spells", "features", "traits", "moves", "conditions", "creatures", "spirits"]

ANY_ACTION = Action(name="an action", targets=0)  # for a use that only carries figures
_ENTRY = re.compile(r'^\[("[^"\n]+"|[\w-]+)\]$', re.MULTILINE)


@cache
def _texts(kind: Kind, edition: int) -> dict[str, str]:
    """Each entry's TOML, by the slug of its name."""
    found: dict[str, str] = {}
    for path in sorted(Path(__file__).with_name(str(edition)).glob(f"{kind}*.toml")):
        _, *entries = _ENTRY.split(path.read_text(encoding="utf-8"))
        for name, body in zip(entries[::2], entries[1::2], strict=True):
            if (key := slug(name)) in found:
                raise ValueError(f"{path.name} defines {name}, which the {kind} of {edition} already have")
            found[key] = f"[{name}]{body}"
    return found


def keys(kind: Kind, edition: int = 2014) -> list[str]:
    return list(_texts(kind, 2014) | _texts(kind, edition))


def written(kind: Kind, key: str, edition: int = 2014) -> dict[str, Any] | None:
    """An entry as plain data, with its name."""
    entry: dict[str, Any] = {}
    for each in dict.fromkeys((2014, edition)):
        if text := _texts(kind, each).get(key):
            [(name, fields)] = tomllib.loads(text).items()
            if kind in ("spells", "conditions"):  # the figures in a summary may be what differs
                entry.pop("summary", None)
            entry = merged(entry, {"name": name} | fields)
    return entry or None


def merged(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    whole = {key: value for key, value in old.items() if key not in new.get("without", ())}
    for key, value in new.items():
        if key != "without":
            whole[key] = merged(whole.get(key, {}), value) if isinstance(value, dict) else value
    return whole


@cache
def action(kind: Kind, key: str, edition: int = 2014) -> Action | None:
    """A spell, a feature, a trait, or a move that anyone can make."""
    entry = written(kind, key, edition)
    return msgspec.convert(entry, Action) if entry else None


@cache
def condition(name: str, edition: int = 2014) -> Effect | None:
    entry = written("conditions", slug(name), edition)
    return msgspec.convert(entry, Effect) if entry else None


@cache
def counts_as(name: str) -> tuple[str, ...]:
    """One of our own conditions that is a kind of charm, such as `entranced`, goes by the charm too."""
    own = None if name in CONDITIONS else condition(name)
    return name, *(own.conditions[:1] if own else ())
