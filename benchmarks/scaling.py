"""How the time grows with a longer log, a larger fight and a larger campaign."""

import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

import roundlog
from roundlog import Fight, audit
from roundlog.library.log import store_of

from benchmarks.fights import SEED, crowded, endless, played
from benchmarks.harness import SYSTEMS, Figure, race

SHORT, BATCH = 320, 64


def command(fight: Fight) -> None:
    for _ in range(BATCH):
        fight.do(fight.suggest())


def undo(fight: Fight) -> None:
    for move in [fight.undo] * (BATCH // 2) + [fight.redo] * (BATCH // 2):
        move()


def seek(fight: Fight, entries: int) -> None:
    for entry in random.Random(1).sample(range(1, entries), BATCH * 4):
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
            times = race(jobs, 9)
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
            times = race({size: partial(whole_round, fight) for size, fight in fights.items()}, 5)
        work = f"A round of 500 fighters against 50, {rules}: time"
        yield Figure(work, times.ratio("500", "50"), at_most=20, detail=times.each())


def campaign(path: Path, fights: int) -> None:
    with roundlog.open(path) as log:
        store_of(log).execute("PRAGMA synchronous = OFF")  # for setting up only
        for number in range(fights):
            fight = log.start(endless(SYSTEMS[number % 4]) | {"title": f"Fight {number}"}, seed=SEED)
            fight.play_out(rounds=20)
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


def peak_memory(work: Callable[[Path], None], path: Path) -> int:
    """Of a whole process that does only that, in kB."""
    program = (
        f"from benchmarks.scaling import Path, {work.__name__} as work; work(Path({str(path)!r}));"
        "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    )
    return int(subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout)


def ten_times(work: Callable[[Path], None], path: Path) -> None:
    for _ in range(10):
        work(path)


def larger_campaign(folder: Path) -> Iterator[Figure]:
    paths = {"small": folder / "small.db", "large": folder / "large.db"}
    campaign(paths["small"], 8)
    campaign(paths["large"], 80)
    for work in (verify, export, import_):
        name = f"{work.__name__.rstrip('_')} of a campaign 10 times the size"
        # Ten small against one large, so that both meet as much of a shared machine's noise.
        jobs = {"ten small": partial(ten_times, work, paths["small"]), "large": partial(work, paths["large"])}
        times = race(jobs, 5)
        small, large = (peak_memory(work, path) for path in paths.values())
        yield Figure(f"{name}: time", 10 * times.ratio("large", "ten small"), at_most=11, detail=times.each())
        yield Figure(f"{name}: memory", large / small, at_most=1.5, detail=f"{small:,} kB, {large:,} kB")


def battle(path: Path) -> None:
    written = crowded("nemisis", 500)
    written["fighters"] = [sheet | {"hp": 1000, "auto": True} for sheet in written["fighters"]]
    with roundlog.open(path) as log:
        log.start(written, seed=SEED)


def long_automatic_play(folder: Path) -> Iterator[Figure]:
    """Each peak is against the 300 MB that it must stay under."""
    path = folder / "battle.db"
    for work in (battle, export, import_):
        if work is import_:
            path.with_suffix(".out").rename(path.with_suffix(".jsonl"))
        peak = peak_memory(work, path)
        with roundlog.open(path) as log:
            [(entries, largest)] = store_of(log).execute("SELECT count(*), max(length(body)) FROM entries")
        detail = f"{peak:,} kB; {entries:,} entries, the largest {largest:,} bytes"
        name = f"500 automatic fighters of 1,000 HP, {work.__name__.rstrip('_')}: memory"
        yield Figure(name, peak / 300_000, at_most=1, detail=detail)


def figures(folder: Path) -> Iterator[Figure]:
    for scale in (longer_log, larger_fight, larger_campaign, long_automatic_play):
        yield from scale(folder)
