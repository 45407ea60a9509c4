"""How long someone waits, in milliseconds of processor time, in small fights and large ones."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import roundlog
from roundlog import Changes, Fight, Seat, audit, web

from benchmarks.fights import SEED, endless, multiplied
from benchmarks.harness import Figure

COMMANDS = 120
PARTS = {  # each is a fight, and how many rulings it has had
    "party": (endless("srd5"), 0),
    "crowd": (multiplied("srd5", 200), 0),
    "tracker": (multiplied("tracker", 500), 0),
    "rulings": (endless("nemisis"), 40),
}


def milliseconds(work: Callable[[], object], times: int = 3) -> float:
    def once() -> float:
        began = time.process_time()
        work()
        return 1000 * (time.process_time() - began)

    return median(once() for _ in range(times))


def next_command(fight: Fight) -> roundlog.commands.Command | str:
    status = fight.status()
    if status.rules != "tracker":
        return fight.suggest()
    return "gm: next" if status.entry % 2 else f"{status.turn}: hit {status.fighters[0].id} 1d6"


def ruling(fight: Fight, place: int) -> str:
    """A bonus to an early roll, so that nearly all the fight is played again."""
    rolls = [roll.roll for blow in fight.blows() if blow.kind == "hit" for roll in blow.dice]
    return f'gm: bonus r{rolls[place % len(rolls)]} +1 "high ground"'


def settle(fight: Fight) -> None:
    while fight.status().carrying:
        fight.send(next_command(fight))


def figures(folder: Path, part: str) -> Iterator[Figure]:
    (written, rulings), path = PARTS[part], folder / "waits.db"
    with roundlog.open(path) as log:
        fight = log.start(written, seed=SEED)
        for _ in range(COMMANDS):
            fight.send(next_command(fight))
        for place in range(rulings):
            fight.send(ruling(fight, place))
            settle(fight)
        yield from (Figure(f"{work}, {part}: ms", ms) for work, ms in looking_back(path))
        yield from (Figure(f"{work}, {part}: ms", ms) for work, ms in at_the_table(fight))
        if rulings:
            size = len(web.page(fight, odds=False).encode()) / 1e6
            yield Figure(f"A replay page after {rulings} rulings: MB", size, at_most=1)


def looking_back(path: Path) -> Iterator[tuple[str, float]]:
    """Each with the log opened afresh."""
    jobs: dict[str, Callable[[roundlog.Log], object]] = {
        "Opening the table": lambda log: Changes(log.fight()).next(),
        "Opening the replay": lambda log: web.review(log.fight(), odds=False, checks=False),
        "Verifying": audit.verify,
    }
    for name, job in jobs.items():

        def afresh(job: Callable[[roundlog.Log], object] = job) -> None:
            with roundlog.open(path) as log:
                job(log)

        yield name, milliseconds(afresh)


def at_the_table(fight: Fight) -> Iterator[tuple[str, float]]:
    """Each includes the updates for a GM, three players and a spectator."""
    players = [Seat(each.name, plays=frozenset({each.id})) for each in fight.status().fighters[:3]]
    pages = [Changes(fight, seat) for seat in (None, *players, Seat("", "spectator"))]
    Changes.next_of_each(pages, fight.status().entry)

    def shown(command: roundlog.commands.Command | str) -> float:
        return milliseconds(lambda: Changes.next_of_each(pages, fight.send(command) - 1), times=1)

    yield "A command", median(shown(next_command(fight)) for _ in range(21))
    line = ruling(fight, 0)
    yield "Previewing a ruling", milliseconds(lambda: fight.preview(line))
    yield "Making it", shown(line)
    yield "Undoing it", shown("undo")
