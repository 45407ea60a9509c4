"""Rebuilding and seeking, against the peer."""

import random
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import roundlog
from roundlog.events.entry import GENESIS, chain_hash, digest_of, entry_in
from roundlog.library.internals import timeline_of
from roundlog.library.log import store_of
from roundlog.projections.combat import Combat, fold
from roundlog.replay.snapshots import EVERY, NoSnapshots
from roundlog.replay.timeline import Timeline

from benchmarks.fights import SYSTEMS
from benchmarks.harness import Figure, race
from benchmarks.logs import played
from benchmarks.peer import ID, Peer, PeerFight, project

PARTS = SYSTEMS
EVENTS, SEEKS, HEATS = 100_000, 200, 7


def rebuild(path: Path) -> Combat:
    with roundlog.open(path) as log:
        store, id = store_of(log), log.fight().id
        return Timeline(store, id, NoSnapshots()).at(store.last(id)[0]).combat


def rebuild_checking_the_chain(path: Path) -> Combat:
    with roundlog.open(path) as log:
        fight, combat, hash = log.fight(), Combat(), GENESIS
        for row in store_of(log).rows(fight.id):
            hash = chain_hash(fight.uid, row.seq, hash, digest_of(row.body))
            assert hash == row.hash
            fold(combat, entry_in(row).events)
        return combat


def rebuild_on_the_peer(path: Path) -> Combat:
    with closing(Peer(path)) as peer:
        return peer.combat_at()


def copy_to(peer: Peer, timeline: Timeline) -> list[int]:
    """Give the peer the same events, and snapshots at the same points. Returns its version at each entry."""
    fight, versions = PeerFight(), [0]
    for row in timeline.store.rows(timeline.fight):
        fight.add(entry_in(row).events)
        versions.append(fight.version)
    peer.save(fight)
    for version in versions[EVERY::EVERY]:
        peer.take_snapshot(ID, version=version, projector_func=project)
    return versions


def figures(folder: Path, rules: str) -> Iterator[Figure]:
    ours, theirs = folder / "ours.db", folder / "peer.db"
    played(ours, rules, events=EVENTS)
    with roundlog.open(ours) as log, closing(Peer(theirs, snapshots=True)) as peer:
        timeline = timeline_of(log.fight())
        versions = copy_to(peer, timeline)
        targets = random.Random(1).sample(range(1, len(versions)), SEEKS)
        seeking = {
            "ours": lambda: [timeline.at(entry).combat for entry in targets],
            "peer": lambda: [peer.combat_at(versions[entry]) for entry in targets],
        }
        seeks = race(seeking, 3 * HEATS, agree=True)
    rebuilding = {
        "ours": lambda: rebuild(ours),
        "checked": lambda: rebuild_checking_the_chain(ours),
        "peer": lambda: rebuild_on_the_peer(theirs),
    }
    times = race(rebuilding, HEATS, agree=True)
    against = f"{rules}: speed against the peer"
    yield Figure(f"Cold rebuild, {against}", times.ratio("peer", "ours"), at_least=3.5, detail=times.each())
    yield Figure(f"Checked rebuild, {against}", times.ratio("peer", "checked"), at_least=2)
    yield Figure(f"Seek, {against}", seeks.ratio("peer", "ours"), at_least=2.2, detail=seeks.each(SEEKS))
