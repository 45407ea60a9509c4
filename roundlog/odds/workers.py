"""Sharing simulated fights among processes."""

import math
import multiprocessing
import os
import pickle
import signal
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Protocol, TypeVar, cast

from roundlog.events.refusal import Refusal
from roundlog.odds.trial import MOST_FIGHTS, MOST_ROUNDS, Arena, Tally, Trial, check_count

Progress = Callable[[int, int], object]  # is told the fights played so far, and how many there will be

MOST_WORKERS = 256
_REPORT_EVERY = 0.2  # seconds
_WORTH_SHARING = 2.0  # seconds of work left; for less, starting the workers would cost more than it saves


class Part(Protocol):
    @property
    def fights(self) -> int: ...


P = TypeVar("P", bound=Part)
Job = Callable[[range], Iterator[P]]  # plays the fights of these numbers in order, reporting now and then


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
    Arena(trial)  # so a bad tactic is refused before any worker starts
    total = Tally()
    with closing(shared_out(partial(_played, trial), range(1, fights + 1), workers)) as parts:
        for part in parts:
            total.add(part)
            if progress:
                progress(total.fights, fights)
            if time.monotonic() > deadline:
                break
    return total


def shared_out(job: Job[P], numbers: range, workers: int | None) -> Generator[P, None, None]:
    """With no number of `workers` it begins here, to see whether the rest is worth every core."""
    if workers is None:
        began, played = time.monotonic(), 0
        for part in job(numbers):
            yield part
            played += part.fights
            if (spent := time.monotonic() - began) >= _REPORT_EVERY:
                break
        else:
            return
        numbers = numbers[played:]
        workers = _cores() if len(numbers) / played * spent > _WORTH_SHARING else 1
    workers = min(workers, len(numbers))
    yield from _shared(job, numbers, workers) if workers > 1 else job(numbers)


def _played(trial: Trial, numbers: range) -> Iterator[Tally]:
    arena, tally, due = Arena(trial), Tally(), time.monotonic() + _REPORT_EVERY
    for number in numbers:
        tally.count(number, arena.outcomes(number))
        tally.note_unused(arena.unused())
        if time.monotonic() >= due or number == numbers[-1]:
            yield tally
            tally, due = Tally(), time.monotonic() + _REPORT_EVERY


def _shared(job: Job[P], numbers: range, workers: int) -> Iterator[P]:
    """Plain processes, since a pool can neither be stopped mid-fight nor outlive the loss of a worker."""
    context, packed = multiprocessing.get_context("spawn"), _packed(job)  # forking is unsafe beside threads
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
                part = cast(P, _received(pipe))
                owed[pipe] -= part.fights
                yield part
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
            for part in pickle.loads(packed)(numbers):
                pipe.send(part)
        except Refusal as refusal:
            pipe.send(refusal)


def _received(pipe: Connection) -> Part:
    try:
        sent: Part | Refusal = pipe.recv()
    except (EOFError, OSError):
        hint = 'Try one worker. A program that uses more must start under `if __name__ == "__main__":`.'
        raise Refusal("worker_lost", "A worker stopped before its fights were played.", hint) from None
    if isinstance(sent, Refusal):
        raise sent
    return sent


def _packed(job: Job[P]) -> bytes:
    try:
        return pickle.dumps(job)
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
