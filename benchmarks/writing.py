"""Durable commands, against the peer and against bare sqlite3."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from typing import Any

from msgspec.structs import replace

import roundlog
from roundlog.library.log import store_of

from benchmarks.fights import SEED, SYSTEMS, endless
from benchmarks.harness import Figure, race
from benchmarks.logs import played
from benchmarks.peer import ID, Peer, PeerTable

PARTS = SYSTEMS
WARM_UP = 600  # fills each write-ahead log once, so that timed commits reuse it
BATCH, HEATS = 256, 5


def in_batches(send: Callable[[Any], object], things: Sequence[Any]) -> Callable[[], None]:
    remaining = iter(things)

    def batch(size: int = BATCH) -> None:
        for thing in islice(remaining, size):
            send(thing)

    batch(WARM_UP)
    return batch


def bare(db: sqlite3.Connection) -> Callable[[Any], None]:
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
        "CREATE TABLE entries (fight, seq, body, hash, PRIMARY KEY (fight, seq))"
    )

    def write(row: Any) -> None:
        db.execute("BEGIN IMMEDIATE")
        db.execute("INSERT INTO entries VALUES ('fight', ?, ?, ?)", row)
        db.execute("COMMIT")

    return write


def figures(folder: Path, rules: str) -> Iterator[Figure]:
    commands = played(folder / f"{rules}-rehearsal.db", rules, commands=WARM_UP + BATCH * HEATS + 1)
    with ExitStack() as stack:
        rehearsal = stack.enter_context(roundlog.open(folder / f"{rules}-rehearsal.db"))
        rows = list(store_of(rehearsal).rows(rehearsal.fight().id, after=1))
        log = stack.enter_context(roundlog.open(folder / f"{rules}-ours.db"))
        peer = stack.enter_context(closing(Peer(folder / f"{rules}-peer.db")))
        db = stack.enter_context(closing(sqlite3.connect(folder / f"{rules}.db", isolation_level=None)))
        fight, table = log.start(endless(rules), seed=SEED), PeerTable(peer, endless(rules))
        jobs = {"ours": in_batches(fight.do, commands), "peer": in_batches(table.do, commands)}
        times = race(jobs | {"sqlite3": in_batches(bare(db), rows)}, HEATS)
        told, peer_told = (replace(do(commands[-1]), events=()) for do in (fight.do, table.do))
        assert replace(told, status=replace(told.status, fight=ID)) == peer_told
        ours = store_of(log).execute("SELECT * FROM pragma_journal_mode, pragma_synchronous")
        assert ours == [peer.durability()] == [("wal", 2)]
    work = f"Durable commands, {rules}: speed against"
    yield Figure(f"{work} the peer", times.ratio("peer", "ours"), at_least=1.3, detail=times.each(BATCH))
    yield Figure(f"{work} bare sqlite3", times.ratio("sqlite3", "ours"), at_least=0.45)
