"""Jobs for this roundlog or an earlier release to do, in a process of its own Python.

Each line of input names a job and gives its arguments, and each line of output is what that job returned.
"""

import json
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

import roundlog
from roundlog import events, odds, seats
from roundlog.events import limits
from roundlog.odds import starts
from roundlog.odds.simulating import trial_of
from roundlog.odds.trial import Arena

from benchmarks.fights import SEED, SYSTEMS, bundled, crowded, endless


def systems() -> list[str]:
    return SYSTEMS


def simulate(rules: str, fights: int) -> None:
    odds.simulate(bundled(rules), fights, seed=SEED, script=False)


def rolls_in(rules: str, fights: int) -> list[str]:
    """Every roll of the fights that `simulate` plays, with its bonuses, as d20 writes it."""
    start = starts.read(bundled(rules), None, script=False, log=None)
    arena = Arena(trial_of([start], SEED, limits.AUTO_ROUNDS, None))
    return [
        event.notation + "".join(f"{bonus.value:+}" for bonus in event.bonuses)
        for number in range(1, fights + 1)
        for event in arena.play(number).events
        if isinstance(event, events.Rolled)
    ]


def lay_tables(where: str, systems: list[str], tables: int, commands: int) -> list[dict[str, Any]]:
    """Campaigns of one fight, each with a GM, three players and a spectator, and the commands to send."""
    bodies, laid = {rules: _rehearsed(rules, commands) for rules in systems}, []
    with roundlog.open(where) as log:
        for number in range(tables):
            rules, campaign = systems[number % len(systems)], f"table-{number}"
            fight = log.start(endless(rules) | {"campaign": campaign, "title": campaign}, seed=SEED)
            status = fight.status()
            ids = [fighter.id for fighter in status.fighters]
            added = [
                seats.add(log, "gm", "gm", campaign=campaign),
                *(seats.add(log, f"p{n}", plays=ids[n : n + 1], campaign=campaign) for n in range(3)),
                seats.add(log, "guest", "spectator", campaign=campaign),
            ]
            tokens = [each.token for each in added]
            laid.append({"fight": fight.id, "first": status.entry, "tokens": tokens, "bodies": bodies[rules]})
    return laid


_playing: dict[roundlog.Fight, Iterator[object]] = {}  # the fight that `play` goes on with, and its commands


def open_fight(where: str, rules: str, commands: int) -> None:
    with roundlog.open(":memory:") as log:
        rehearsal, sent = log.start(endless(rules), seed=SEED), []
        for _ in range(commands):
            sent.append(rehearsal.suggest())
            rehearsal.do(sent[-1])
    _playing[roundlog.open(where).start(endless(rules), seed=SEED)] = iter(sent)


def play(method: str, commands: int) -> None:
    [(fight, remaining)] = _playing.items()
    send = getattr(fight, method)
    for command in islice(remaining, commands):
        send(command)


def bytes_to_the_page(rules: str, fighters: int, commands: int) -> list[int]:
    """The JSON of the answer and of the stream's event for each command, as this release's page gets them."""
    with roundlog.open(":memory:") as log:
        fight, sizes = log.start(crowded(rules, fighters), seed=SEED), []
        if changes := hasattr(roundlog, "Changes") and roundlog.Changes(fight):
            changes.next()
        for _ in range(commands):
            if changes:
                entry = fight.send(fight.suggest())
                sent = {"entry": entry}, changes.next(entry - 1)
            else:
                outcome = fight.do(fight.suggest())
                sent = outcome, fight.news(outcome.entry - 1, [None])[0]
            sizes.append(sum(len(msgspec.json.encode(each)) for each in sent))
    return sizes


def _rehearsed(rules: str, commands: int) -> list[str]:
    with roundlog.open(":memory:") as log:
        fight, bodies = log.start(endless(rules), seed=SEED), []
        for number in range(commands):
            fight.do(command := fight.suggest())
            bodies.append(msgspec.json.encode({"id": f"c{number}", "command": command}).decode())
    return bodies


if __name__ == "__main__":
    jobs = {
        job.__name__: job
        for job in (systems, simulate, rolls_in, lay_tables, open_fight, play, bytes_to_the_page)
    }
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps(jobs[name](*arguments)), flush=True)
