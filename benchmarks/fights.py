"""Real fights, made as long or as large as a benchmark needs."""

import tomllib
from importlib.resources import files
from typing import Any

from roundlog.rules import example

SEED = 1
FIGHTS = files("roundlog") / "fights"
SYSTEMS = [
    rules
    for rules in ("nemisis", "stepdice", "degrees", "chimera", "srd5")
    if (FIGHTS / f"{rules}.toml").is_file()  # an earlier release has fewer
]


def bundled(rules: str) -> str:
    return str(FIGHTS / f"{rules}.toml")


def endless(rules: str) -> dict[str, Any]:
    """The bundled fight, with so many HP that it goes on, and everyone answering by command."""
    written = tomllib.loads(example(rules))
    for sheet in written["fighters"]:
        sheet.pop("stamina", None)
        sheet.update(hp=1_000_000, auto=False)
    return written


def multiplied(rules: str, fighters: int) -> dict[str, Any]:
    """The whole cast of the bundled fight, casters and all, copied up to about so many."""
    written = endless(rules)
    cast = written["fighters"]
    return written | {"fighters": [sheet | {"count": fighters // len(cast)} for sheet in cast]}


def crowded(rules: str, fighters: int) -> dict[str, Any]:
    """Copies of the first fighter of each side of the bundled fight."""
    written = endless(rules)
    written.pop("surprise", None)
    first = {sheet["side"]: sheet for sheet in reversed(written["fighters"])}
    written["fighters"] = [sheet | {"count": fighters // 2} for sheet in list(first.values())[:2]]
    return written
