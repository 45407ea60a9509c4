"""Sharing a trial's fights among processes."""

import math
import multiprocessing
import os
import pickle
import signal
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import cast

from roundlog.events.refusal import Refusal
from roundlog.odds.trial import MOST_FIGHTS, MOST_ROUNDS, Arena, Tally, Trial, check_count

Progress = Callable[[int, int], object]  # is told the fights played so far, and how many there will be

MOST_WORKERS = 256
_REPORT_EVERY = 0.2  # seconds
_WORTH_SHARING = 2.0  # seconds of work left; for less, starting the workers would cost more than it saves


def run(
    trial: Trial, fights: int, workers: int | None, progress: Progress | None, seconds: float = math.inf
) -> Tally:
    """Play fights 1 to `fights`. With no number of `workers`, use every core if the job is long enough.

    After so many `seconds`, it stops at those that it has played.
    """
    deadline = time.monotonic() + seconds
    check_count("number of fights", fights, MOST_FIGHTS)
    check_count("number of rounds", trial.rounds, MOST_ROUNDS)
    if workers is not None:
        check_count("number of workers", workers, MOST_WORKERS)
    total = Tally()
    with closing(_parts(trial, range(1, fights + 1), workers)) as parts:
        for part in parts:
            total.add(part)
            if progress:
                progress(total.fights, fights)
            if time.monotonic() > deadline:
                break
    return total


def _parts(trial: Trial, numbers: range, workers: int | None) -> Generator[Tally, None, None]:
    arena = Arena(trial)  # so a bad tactic is refused before any worker starts
    if workers is None:
        first = next(_played(arena, numbers))
        yield first
        numbers = numbers[first.fights :]
        workers = _cores() if len(numbers) / first.fights * _REPORT_EVERY > _WORTH_SHARING else 1
    workers = min(workers, len(numbers))
    yield from _shared(trial, numbers, workers) if workers > 1 else _played(arena, numbers)


def _played(arena: Arena, numbers: range) -> Iterator[Tally]:
    tally, due = Tally(), time.monotonic() + _REPORT_EVERY
    for number in numbers:
        tally.count(number, arena.outcomes(number))
        if time.monotonic() >= due or number == numbers[-1]:
            yield tally
            tally, due = Tally(), time.monotonic() + _REPORT_EVERY


def _shared(trial: Trial, numbers: range, workers: int) -> Iterator[Tally]:
    """Plain processes, since a pool can neither be stopped mid-fight nor outlive the loss of a worker."""
    context, packed = multiprocessing.get_context("spawn"), _packed(trial)  # forking is unsafe beside threads
    processes: list[BaseProcess] = []
    owed: dict[Connection, int] = {}
    try:
        with _interrupts_held():
            for share in (numbers[n::workers] for n in range(workers)):
                ours, theirs = context.Pipe(duplex=False)
                process = context.Process(target=_work, args=(packed, share, theirs), daemon=True)
                with theirs:
                    process.start()
                processes.append(process)
                owed[ours] = len(share)
        while waiting := [pipe for pipe, count in owed.items() if count]:
            for pipe in cast(list[Connection], wait(waiting)):
                tally = _received(pipe)
                owed[pipe] -= tally.fights
                yield tally
    finally:
        for each in processes:
            each.kill()
            each.join()
        for pipe in owed:
            pipe.close()


def _work(packed: bytes, numbers: range, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    with suppress(BrokenPipeError):  # the parent has gone
        try:
            for tally in _played(Arena(pickle.loads(packed)), numbers):
                pipe.send(tally)
        except Refusal as refusal:
            pipe.send(refusal)


def _received(pipe: Connection) -> Tally:
    try:
        sent: Tally | Refusal = pipe.recv()
    except (EOFError, OSError):
        hint = 'Try one worker. A program that uses more must start under `if __name__ == "__main__":`.'
        raise Refusal("worker_lost", "A worker stopped before its fights were played.", hint) from None
    if isinstance(sent, Refusal):
        raise sent
    return sent


def _packed(trial: Trial) -> bytes:
    try:
        return pickle.dumps(trial)
    except (pickle.PicklingError, AttributeError, TypeError):
        hint = "Define it at the top level of a module, or use one worker."
        raise Refusal("bad_tactic", "That tactic cannot be sent to other processes.", hint) from None


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit this, so that Ctrl-C while they are starting prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it later would lift the hold
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
