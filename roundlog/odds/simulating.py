"""Simulating a fight file, and comparing two variants of one."""

import secrets

from roundlog.events import limits
from roundlog.events.refusal import Refusal
from roundlog.library.log import Log
from roundlog.loading import FightFile
from roundlog.odds import starts
from roundlog.odds.inference import NOISE, holm, mcnemar, paired_interval
from roundlog.odds.results import Comparison, Difference, Simulation
from roundlog.odds.starts import Changes
from roundlog.odds.tactics import Tactics, by_side
from roundlog.odds.trial import Ending, NoWinner, Tally, Trial, summarise
from roundlog.odds.workers import Progress, run


def simulate(
    source: FightFile,
    fights: int = 1000,
    *,
    seed: int | None = None,
    tactics: Tactics = None,
    changes: Changes | None = None,
    script: bool = True,
    rounds: int = limits.AUTO_ROUNDS,
    workers: int | None = 1,
    progress: Progress | None = None,
    log: Log | None = None,
) -> Simulation:
    """Play a fight file many times, from where its script leaves off. Nothing is written.

    `tactics` is one for everyone or a dict by side: `"built-in"`, `"random"`, `"module:function"`,
    `"file.py:function"` or a function. `changes` are made to the file first, as `{"Cedric.armour": "heavy"}`.
    `workers=None` uses every core. `log` is only read, for the party and the bestiary.
    """
    scenario = starts.read(source, changes, script=script, log=log)
    trial = trial_of([scenario], seed, rounds, tactics)
    return summarise(trial, run(trial, fights, workers, progress), 0)


def chance(source: FightFile, fights: int = 200, *, log: Log | None = None, seconds: float = 2) -> Simulation:
    """A quick `simulate` of a proposed fight from its opening, with fewer fights if time runs out."""
    trial = trial_of([starts.read(source, None, script=False, log=log)], 0, limits.AUTO_ROUNDS, None)
    return summarise(trial, run(trial, fights, 1, None, seconds), 0)


def compare(
    source: FightFile,
    against: FightFile | None = None,
    fights: int = 1000,
    *,
    vary: Changes | None = None,
    seed: int | None = None,
    tactics: Tactics = None,
    changes: Changes | None = None,
    script: bool = True,
    rounds: int = limits.AUTO_ROUNDS,
    workers: int | None = 1,
    progress: Progress | None = None,
    log: Log | None = None,
) -> Comparison:
    """Simulate a file beside another, or beside itself with `vary`'s changes. `changes` are made to both.

    Each fight is played in both variants on the same dice, and the tests are for such pairs.
    """
    if against is None and not vary:
        raise Refusal("bad_usage", "There is nothing to compare with.", "Give another file, or what to vary.")
    first = starts.read(source, changes, script=script, log=log)
    varied = {**(changes or {}), **(vary or {})}
    second = starts.read(source if against is None else against, varied, script=script, log=log)
    trial = trial_of([first, second], seed, rounds, tactics)
    tally = run(trial, fights, workers, progress)
    one, other = summarise(trial, tally, 0), summarise(trial, tally, 1)
    no_winner = [ending for ending in NoWinner if tally.endings[0, ending] or tally.endings[1, ending]]
    differences = _differences(tally, [*(one.wins | other.wins), *no_winner])
    return Comparison(one, other, differences, any(each.beyond_noise for each in differences))


def trial_of(scenarios: list[starts.Scenario], seed: int | None, rounds: int, tactics: Tactics) -> Trial:
    seed = secrets.randbelow(10**9) if seed is None else seed
    begun = tuple(scenario.start(seed) for scenario in scenarios)
    sides = dict.fromkeys(side for start in begun for side in start.sides)
    return Trial(begun, seed, rounds, by_side(tactics, sides))


def _differences(tally: Tally, endings: list[Ending]) -> tuple[Difference, ...]:
    changed = [(tally.only_from(1, 0, ending), tally.only_from(0, 1, ending)) for ending in endings]
    ps = [mcnemar(gained, lost) for gained, lost in changed]
    if len(endings) > 2:  # of two, one gains just what the other loses, so there is only one test
        ps = holm(ps)
    return tuple(
        Difference(
            "win" if isinstance(ending, str) else ending.value,
            ending if isinstance(ending, str) else None,
            (gained - lost) / tally.fights,
            *paired_interval(gained, lost, tally.fights),
            p,
            p <= NOISE,
        )
        for ending, (gained, lost), p in zip(endings, changed, ps, strict=True)
    )
