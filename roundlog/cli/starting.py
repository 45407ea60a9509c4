"""Starting a fight, so that a refusal leaves not even an empty log behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import roundlog
from roundlog import Fight, Log, Refusal


@contextmanager
def started(where: str, start: Callable[[Log], Fight]) -> Iterator[tuple[Log, Fight]]:
    first = None if where == ":memory:" else _start_aside(where, start)
    with roundlog.open(where) as log:
        yield log, log.fight(first) if first else start(log)


def _start_aside(where: str, start: Callable[[Log], Fight]) -> str | None:
    """Make a missing log under another name, and put it in place once it holds the fight.

    A rehearsal would not do, since a script can depend on the dice. Nor would deleting the log after a
    refusal, since another process may have opened it by then. None means that the log is to be opened
    as usual: it is a database's address, it is there already, a deleted one's companions must be set
    aside, or opening it will say what is wrong with the path.
    """
    with suppress(OSError, RuntimeError):
        if Path(where).expanduser().exists():
            return None
    from roundlog.audit import whole_file  # here, as only a log's first fight needs it

    try:
        with whole_file(where, force=False) as draft, roundlog.open(draft) as log:
            return start(log).id
    except Refusal as refusal:
        if refusal.code not in ("file_exists", "bad_target", "cannot_write", "bad_url"):
            raise
        return None
