"""How the time grows with a longer log, a larger fight and a larger campaign."""

import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

import roundlog
from roundlog import Fight, audit
from roundlog.library.log import store_of

from benchmarks.fights import SEED, SYSTEMS, crowded, endless
from benchmarks.harness import Figure, peak_memory, race
from benchmarks.logs import played

SHORT, BATCH = 160, 64


def command(fight: Fight) -> None:
    for _ in range(BATCH):
        fight.do(fight.suggest())


def undo(fight: Fight) -> None:
    for move in [fight.undo] * (BATCH // 2) + [fight.redo] * (BATCH // 2):
        move()


def seek(fight: Fight, entries: int) -> None:
    for entry in random.Random(1).choices(range(1, entries), k=BATCH * 4):
        fight.at(entry)


def longer_log(folder: Path) -> Iterator[Figure]:
    lengths = {"short": SHORT, "long": 100 * SHORT}
    with ExitStack() as stack:
        fights = {}
        for name, length in lengths.items():
            played(folder / f"{name}.db", "nemisis", commands=length)
            fights[name] = stack.enter_context(roundlog.open(folder / f"{name}.db")).fight()
        works = {
            "A seek": (
                4 * BATCH,
                {name: partial(seek, fight, lengths[name]) for name, fight in fights.items()},
            ),
            "An undo": (BATCH, {name: partial(undo, fight) for name, fight in fights.items()}),
            "A command": (BATCH, {name: partial(command, fight) for name, fight in fights.items()}),
        }
        for work, (size, jobs) in works.items():
            times = race(jobs, 5)
            ratio = times.ratio("long", "short")
            yield Figure(
                f"{work} on a log 100 times as long: time", ratio, at_most=1.5, detail=times.each(size)
            )


def whole_round(fight: Fight) -> None:
    """As a program would that knows no rules: read the status, and answer the first prompt."""
    status = fight.status()
    round = status.round
    while status.round == round:
        prompt = status.prompts[0]
        option = prompt.options[0]
        values = {param.name: first_value(param, status) for param in option.params if param.required}
        status = fight.do(roundlog.commands.Answer(prompt.fighter, option.name, values)).status


def first_value(param: roundlog.Parameter, status: roundlog.Status) -> str | int:
    if param.among is not None:
        return next(id for id in status.lists[param.among] if id not in param.without)
    return param.values[0] if param.values else param.min or 0


def larger_fight(folder: Path) -> Iterator[Figure]:
    for rules in SYSTEMS:
        with roundlog.open(folder / f"{rules}-crowd.db") as log:
            fights = {str(size): log.start(crowded(rules, size), seed=SEED) for size in (50, 500)}
            times = race({size: partial(whole_round, fight) for size, fight in fights.items()}, 3)
        work = f"A round of 500 fighters against 50, {rules}: time"
        yield Figure(work, times.ratio("500", "50"), at_most=20, detail=times.each())


def campaign(path: Path, fights: int) -> None:
    with roundlog.open(path) as log:
        store_of(log).execute("PRAGMA synchronous = OFF")  # for setting up only
        for number in range(fights):
            fight = log.start(
                endless(SYSTEMS[number % len(SYSTEMS)]) | {"title": f"Fight {number}"}, seed=SEED
            )
            fight.play_out(rounds=15)
            fight.do("gm: close")
        audit.export_to(log, path.with_suffix(".jsonl"))


def verify(path: Path) -> None:
    with roundlog.open(path) as log:
        assert audit.verify(log).ok


def export(path: Path) -> None:
    with roundlog.open(path) as log:
        audit.export_to(log, path.with_suffix(".out"), force=True)


def import_(path: Path) -> None:
    fresh = next(copy for n in count() if not (copy := path.with_suffix(f".{n}.db")).exists())
    audit.import_(fresh, path.with_suffix(".jsonl"))


def ten_times(work: Callable[[Path], None], path: Path) -> None:
    for _ in range(10):
        work(path)


def larger_campaign(folder: Path) -> Iterator[Figure]:
    paths = {"small": folder / "small.db", "large": folder / "large.db"}
    campaign(paths["small"], len(SYSTEMS))
    campaign(paths["large"], 10 * len(SYSTEMS))
    for work in (verify, export, import_):
        name = f"{work.__name__.rstrip('_')} of a campaign 10 times the size"
        # Ten small against one large, so that both meet as much of a shared machine's noise.
        jobs = {"ten small": partial(ten_times, work, paths["small"]), "large": partial(work, paths["large"])}
        times = race(jobs, 2)
        small, large = (peak_memory(work, path) for path in paths.values())
        yield Figure(f"{name}: time", 10 * times.ratio("large", "ten small"), at_most=11, detail=times.each())
        yield Figure(f"{name}: memory", large / small, at_most=1.5, detail=f"{small:,} kB, {large:,} kB")


PARTS = {"log": longer_log, "fight": larger_fight, "campaign": larger_campaign}


def figures(folder: Path, larger: str) -> Iterator[Figure]:
    return PARTS[larger](folder)
