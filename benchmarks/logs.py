"""Long logs, written as quickly as may be."""

from pathlib import Path

import roundlog
from roundlog.library.log import store_of
from roundlog.library.senders import THE_GM

from benchmarks.fights import SEED, endless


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
            events -= len(fight._writer.write(sent[-1], THE_GM).entry.events)  # with nothing told
    return sent
