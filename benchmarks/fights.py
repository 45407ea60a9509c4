"""Real fights, made as long or as large as a benchmark needs."""

import tomllib
from pathlib import Path
from typing import Any

import roundlog
from roundlog.library.log import store_of
from roundlog.rules import example

SEED = 1


def endless(rules: str) -> dict[str, Any]:
    """The bundled fight, with so many HP that it goes on, and everyone answering by command."""
    written = tomllib.loads(example(rules))
    for sheet in written["fighters"]:
        sheet.pop("stamina", None)
        sheet.update(hp=1_000_000, auto=False)
    return written


def crowded(rules: str, fighters: int) -> dict[str, Any]:
    """Copies of the first fighter of each side of the bundled fight."""
    written = endless(rules)
    written.pop("surprise", None)
    first = {sheet["side"]: sheet for sheet in reversed(written["fighters"])}
    written["fighters"] = [sheet | {"count": fighters // 2} for sheet in list(first.values())[:2]]
    return written


def played(
    path: Path | str, rules: str, *, commands: int = 0, events: int = 0
) -> list[roundlog.commands.Command]:
    """Play an endless fight into a log until it has so many commands and events, and give the commands."""
    sent: list[roundlog.commands.Command] = []
    with roundlog.open(path) as log:
        store_of(log).execute("PRAGMA synchronous = OFF")  # for setting up only
        fight = log.start(endless(rules), seed=SEED)
        while len(sent) < commands or events > 0:
            sent.append(fight.suggest())
            events -= len(fight.do(sent[-1]).events)
    return sent
