"""Which fights have moved, in any campaign, and whom they wait for. Nothing of their play is told."""

import threading
from collections.abc import Iterator

from msgspec import Struct

from roundlog import seats
from roundlog.events.entry import identity
from roundlog.events.refusal import Refusal
from roundlog.events.stores import changes
from roundlog.library.arguments import wrong_type
from roundlog.library.internals import seat_at, writer_of
from roundlog.library.log import Log, store_of
from roundlog.library.waiting import awaited
from roundlog.projections.record import prompt_id
from roundlog.projections.sight import Role

# One group's fault must not hold up the news of the others.
_UNREADABLE = ("no_such_fight", "no_such_campaign", "damaged_log")


class Awaited(Struct, frozen=True):
    """A seat that a fight is waiting for."""

    name: str
    """The seat's name."""
    role: Role
    """A GM is waited for when a fighter is asked whom no player plays."""
    person: str | None
    """The host's own id for whoever sits there, if one was given."""
    prompts: tuple[str, ...]
    """The ids of its open prompts. One that you have not had for this fight is a new question."""
    sent_last: bool
    """Whether the fight's latest command came from this seat, which may then need no reminder."""


class Move(Struct, frozen=True):
    """A fight as it stands after its latest entry."""

    number: int
    """Pass it as `after` to resume. Numbers grow, with gaps."""
    campaign: str
    """The campaign's id."""
    fight: str
    """The fight's id."""
    entry: int
    """The number of the fight's latest entry. One move may stand for several entries."""
    ended: bool
    """Whether the fight is over."""
    waiting: tuple[Awaited, ...]
    """The seats that have a prompt to answer."""


class Moves(Struct, frozen=True):
    """Some moves, and where to read on from."""

    moves: tuple[Move, ...]
    """In the order that they were committed."""
    upto: int
    """The `after` for the next call."""
    latest: int
    """There is more to read while `upto` is less than this."""


def last_move(log: Log) -> int:
    """The `after` that leaves out the past."""
    return changes.last_number(store_of(log))


def moves(log: Log, after: int = 0, *, most: int = 100) -> Moves:
    """Each fight that has moved since `after`, once, as it now stands."""
    if not isinstance(after, int):  # such as a stream's id, kept as text
        raise wrong_type("after", after, (int,))
    if after > (latest := last_move(log)):
        hint = "If the log was restored from a backup, read it again from 0."
        raise Refusal("no_such_entry", "That number is past the end of this log.", hint)
    rows = changes.last_moves(store_of(log), after, most)
    found = [move for number, entry, fight in rows if (move := _move(log, number, fight.id, entry))]
    last = rows[-1][0] if rows else after
    return Moves(tuple(found), last if len(rows) == most else max(last, latest), max(last, latest))


def follow(log: Log, after: int = 0, *, timeout: float | None = None) -> Iterator[Move]:
    """Each move as it is made, until the log closes or nothing is written for `timeout` seconds."""
    store, woken = store_of(log), threading.Event()
    stop = store.watch(lambda _: woken.set())
    try:
        while True:
            woken.clear()
            page = moves(log, after)
            yield from page.moves
            if (after := page.upto) == page.latest and not woken.wait(timeout):
                return
    except Refusal:
        if not store.closed:
            raise
    finally:
        stop()


def _move(log: Log, number: int, id: str, entry: int) -> Move | None:
    """None if it has moved on meanwhile, which a later move will tell."""
    try:
        writer = writer_of(fight := log.fight(id))
        with writer.lock:
            record, combat, _ = writer.catch_up()
            latest = writer.entry(record.seq)
        held = [seat_at(fight, each.seat) for each in seats.in_campaign(log, fight.campaign)]
    except Refusal as refusal:
        if refusal.code not in _UNREADABLE and not store_of(log).was_erased(id):
            raise
        return None
    sender = identity(latest.via or latest.by, latest.person)
    waiting = tuple(
        Awaited(
            each.name,
            each.role,
            each.person or None,
            tuple(prompt_id(record, prompt) for prompt in prompts),
            identity(each.name, each.person) == sender,
        )
        for each, prompts in awaited(combat, held).items()
    )
    move = Move(number, fight.campaign, id, entry, combat.phase == "ended", waiting)
    return move if record.seq == entry else None
