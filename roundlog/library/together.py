"""Several commands in one commit, so that a busy server waits for the disk once for all of them."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from roundlog.events.refusal import Refusal
from roundlog.events.stores.contract import Store
from roundlog.library.fight import Fight
from roundlog.library.internals import writer_of
from roundlog.library.log import Log, store_of
from roundlog.library.writer import MustGoAlone


class Sending(NamedTuple):
    """A fight, and a function that makes one call of its `send`."""

    fight: Fight
    send: Callable[[], int]


def send_together(log: Log, sendings: Sequence[Sending]) -> list[int | Exception | None]:
    """Send commands in order, and commit them at once. Nobody can see any of them until all are durable.

    Each gives its entry's number, or the exception that it raised, having written nothing. None means that
    it was not sent and must go by itself: its fight is busy, it brings in a character, or it sets off long
    automatic play.
    """
    store = store_of(log)
    if not sendings:
        return []
    with ExitStack() as held:
        # Fights' locks come before the store's, as they do for every reader.
        writers = dict.fromkeys(writer_of(each.fight) for each in sendings)
        ready = {writer for writer in writers if held.enter_context(writer.sharing())}
        try:
            with store.sharing():
                return [_try(store, each) if writer_of(each.fight) in ready else None for each in sendings]
        except Refusal as refusal:
            return [refusal] * len(sendings)


def _try(store: Store, sending: Sending) -> int | Exception | None:
    if not store.join(sending.fight.id):
        return None
    try:
        return sending.send()
    except Exception as error:
        store.execute("ROLLBACK TO SAVEPOINT command")
        return None if isinstance(error, MustGoAlone) else error
