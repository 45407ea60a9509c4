"""What a ruling on old play costs, against ordinary commands."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, count, islice
from pathlib import Path

import roundlog
from roundlog.events import Rolled
from roundlog.library.log import store_of

from benchmarks.fights import SEED, SYSTEMS, endless
from benchmarks.harness import Figure, race
from benchmarks.logs import played

PARTS = SYSTEMS
COMMANDS = 100


def send(fight: roundlog.Fight, commands: Iterator[roundlog.commands.Command], most: int) -> None:
    for command in islice(commands, most):
        fight.do(command)


def figures(folder: Path, rules: str) -> Iterator[Figure]:
    commands = played(":memory:", rules, commands=1_500)
    for back, target, heats in ((200, 1, 5), (1_500, None, 1)):
        with ExitStack() as stack:
            logs = [stack.enter_context(roundlog.open(folder / f"{rules}-{back}-{n}.db")) for n in range(2)]
            ruled, ordinary = (log.start(endless(rules), seed=SEED) for log in logs)
            send(ruled, iter(commands), back)
            # The same faces again, so that every later command is carried over and none is dropped.
            first = next(e for entry in ruled.entries() for e in entry.events if isinstance(e, Rolled))
            numbers = chain([first.roll], count(latest(ruled) + 1))

            def rule(
                fight: roundlog.Fight = ruled,
                faces: tuple[int, ...] = first.faces,
                rolls: Iterator[int] = numbers,
            ) -> None:
                assert not fight.do(roundlog.commands.Correct(next(rolls), faces)).status.carrying

            times = race(
                {"ruling": rule, "commands": partial(send, ordinary, iter(commands), COMMANDS)}, heats
            )
            size = len(next(iter(store_of(logs[0]).rows(ruled.id, after=back + 1))).body)
        work = f"A ruling {back:,} commands back, {rules}: time against {COMMANDS} commands"
        yield Figure(work, times.ratio("ruling", "commands"), at_most=target, detail=f"{size / 1e6:.2f} MB")


def latest(fight: roundlog.Fight) -> int:
    return max(roll for blow in fight.blows() for roll in blow.rolls)
