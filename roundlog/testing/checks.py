"""The two checks, and what they share: finding the rules, reading the fights, and setting up hypothesis."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from random import Random
from typing import Any

import hypothesis
from hypothesis.stateful import run_state_machine_as_test

import roundlog
from roundlog.core.sheets.lineup import AnyRules
from roundlog.events.refusal import Refusal
from roundlog.loading import FightFile, systems
from roundlog.loading.fight_files import load_lineup
from roundlog.rules import example
from roundlog.testing.corrections import Corrections
from roundlog.testing.findings import Reach, retrace
from roundlog.testing.machine import Fights, Series


def check_rules(
    rules: str | AnyRules,
    *fights: FightFile,
    runs: int = 20,
    moves: int = 20,
    seed: int = 0,
    shrink: bool = True,
) -> Reach:
    """Play random fights, with everything that a table can do to them, or raise `AssertionError`.

    `rules` is an installed system's name, or a `Rules` class. Each run starts from one of the `fights`
    (by default its example), without the script. The same `seed` plays the same runs. With `shrink`,
    a failing run is made shorter before it is reported.
    """
    reach = Reach()
    with _loaded(rules, fights) as (system, files):
        series = Series(system, files, Random(seed).getrandbits(64), reach)

        @hypothesis.seed(seed)
        class Machine(Fights):
            def __init__(self) -> None:
                super().__init__(series)

        run_state_machine_as_test(Machine, settings=_settings(runs, moves, shrink=shrink))
    return reach


def check_corrections(
    rules: str | AnyRules,
    *fights: FightFile,
    runs: int = 20,
    moves: int = 40,
    seed: int = 0,
) -> Reach:
    """Hold that correcting a roll gives what that face, and the same later answers, would have given.

    The arguments are as for `check_rules`; `moves` is the most answers before a correction.
    """
    reach = Reach()
    with _loaded(rules, fights) as (system, files):
        luck, chosen = Random(seed), Counter[str]()
        for _ in range(runs):
            with roundlog.open(":memory:") as log:
                run = Corrections(log, system, luck.choice(files), luck, chosen, reach)
                try:
                    run.check(moves)
                except Exception as fault:
                    fault.add_note(retrace(run.file, run.seed, run.sent))
                    raise
    return reach


@contextmanager
def _loaded(
    rules: str | AnyRules, fights: Sequence[FightFile]
) -> Iterator[tuple[AnyRules, list[dict[str, Any]]]]:
    with nullcontext() if isinstance(rules, str) else systems.lent(rules):
        system = systems.load(rules if isinstance(rules, str) else rules.name)
        files = list(map(_spelled_out, fights or [tomllib.loads(example(system.name))]))
        if others := {file["rules"] for file in files} - {system.name}:
            raise ValueError(f"Every fight must be for {system.name}, but one is for {others.pop()}.")
        try:
            yield system, files
        except Refusal as refusal:  # the files are sound, so it is the rules that failed
            notes = getattr(refusal, "__notes__", [])
            raise AssertionError("\n".join([refusal.message, *notes])) from refusal


def _spelled_out(fight: FightFile) -> dict[str, Any]:
    """A fight file with one sheet for each fighter, and no script."""
    opened, fighters, *_ = load_lineup(fight, None)
    sheets = [
        {"name": f.name, "side": f.side, "hp": f.max_hp, **f.sheet}
        | {flag: True for flag in ("hidden", "secret", "auto") if getattr(f, flag)}
        for f in fighters
    ]
    anyones = {"shared_initiative": opened.shared_initiative, "effects": opened.effects}
    top: Mapping[str, Any] = {"rules": opened.rules, "options": opened.options, **anyones, **opened.setup}
    return {**top, "fighters": sheets}


def _settings(runs: int, moves: int, *, shrink: bool) -> hypothesis.settings:
    return hypothesis.settings(
        max_examples=runs,
        stateful_step_count=moves,
        phases=[hypothesis.Phase.generate, *([hypothesis.Phase.shrink] if shrink else [])],
        derandomize=False,
        database=None,
        deadline=None,
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
