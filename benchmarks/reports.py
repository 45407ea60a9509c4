"""A campaign's reports, the second time against the first."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import roundlog
from roundlog import campaign, rules
from roundlog.importers import read_fight
from roundlog.library.log import store_of

from benchmarks.harness import Figure, race

FIGHTS, HEATS = 100, 1


def report(path: Path, make: Callable[[list[roundlog.Fight]], object], *, afresh: bool) -> object:
    with roundlog.open(path) as log:
        if afresh:
            store_of(log).execute("DELETE FROM summaries")
        return make(log.fights())


def figures(folder: Path) -> Iterator[Figure]:
    path, file = folder / "campaign.db", read_fight(rules.example("nemisis").encode(), "")
    with roundlog.open(path) as log:
        store_of(log).execute("PRAGMA synchronous = OFF")  # for setting up only
        for seed in range(FIGHTS):
            log.start(file | {"script": ""}, seed=seed).play_out()
    for make in (campaign.stats, campaign.journal):
        jobs = {run: partial(report, path, make, afresh=run == "first") for run in ("first", "second")}
        jobs["first"]()
        times = race(jobs, HEATS, agree=True)
        work = f"{make.__name__} over {FIGHTS} fights, second run against first"
        yield Figure(work, times.ratio("second", "first"), at_most=0.1, detail=times.each())
