"""What a campaign's everyday work costs at ten times the fights. Each job opens the log, as a verb does."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import roundlog
from roundlog import Log, audit, campaign, rules
from roundlog.library.log import store_of

from benchmarks.harness import Figure, race

FIGHTS, HEATS, ABOUT_THE_SAME = 32, 15, 1.5


def play(path: Path, fights: int) -> None:
    """Each fight has the party in it, and is followed by a rest."""
    with roundlog.open(path) as log:
        store_of(log).execute("PRAGMA synchronous = OFF")  # for setting up only
        party, foe = campaign.Party(log), rules.example_sheets("nemisis", heroes=False)[0] | {"count": 1}
        party.add(rules.example_sheets("nemisis", heroes=True), rules="nemisis")
        side = party.characters()[0].side
        for seed in range(fights):
            fight = log.start({"rules": "nemisis", "party": True, "fighters": [foe]}, seed=seed)
            for word in (f"hurt {side} 1", "end"):
                fight.do(f"gm: {word}")
            party.rest()


def undo(log: Log) -> None:
    party = campaign.Party(log)
    party.undo()
    party.redo()


JOBS: dict[str, Callable[[Log], object]] = {
    "A fight's status": lambda log: log.fight().status(),
    "Checking one fight": lambda log: audit.verify(log, fight=log.fight().id),
    "The latest of a campaign's acts": lambda log: campaign.acts(log, latest=10),
    "A campaign's undo and redo": undo,
}


def afresh(path: Path, job: Callable[[Log], object]) -> None:
    with roundlog.open(path) as log:
        job(log)


def figures(folder: Path) -> Iterator[Figure]:
    paths = {"small": folder / "small.db", "large": folder / "large.db"}
    play(paths["small"], FIGHTS)
    play(paths["large"], 10 * FIGHTS)
    for name, job in JOBS.items():
        times = race({size: partial(afresh, path, job) for size, path in paths.items()}, HEATS)
        work = f"{name}, at 10 times the fights"
        yield Figure(work, times.ratio("large", "small"), at_most=ABOUT_THE_SAME, detail=times.each())
