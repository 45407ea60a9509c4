"""One writer for the commands that want only a receipt. Those that come while it waits share a commit."""

import asyncio
from collections.abc import Callable
from contextvars import Context, copy_context
from functools import partial
from typing import NamedTuple

from roundlog import Log, hosting
from roundlog.server.workers import Workers

_MOST_TOGETHER = 32  # PostgreSQL slows down past 64 savepoints in a transaction

Prepare = Callable[[], hosting.Sending]
_Result = int | Exception | hosting.Sending  # an entry's number, a refusal, or a command that must go alone


class _Queued(NamedTuple):
    prepare: Prepare
    context: Context  # it holds the request's id
    result: asyncio.Future[_Result]


class Committer:
    """It belongs to the event loop's thread."""

    def __init__(self, log: Log, workers: Workers) -> None:
        self._log = log
        self._workers = workers
        self._queue: list[_Queued] = []
        self._writers: set[asyncio.Task[None]] = set()

    async def send(self, prepare: Prepare) -> int:
        """`prepare` runs on the writer's thread, where it may look up the seat and the fight."""
        self._queue.append(queued := _Queued(prepare, copy_context(), asyncio.Future()))
        # A second writer helps only when a database far away keeps the first one waiting.
        if not self._writers or len(self._queue) % _MOST_TOGETHER == 0:
            self._writers.add(asyncio.create_task(self._write(), context=Context()))
        match result := await queued.result:
            case hosting.Sending():
                return await self._workers.run(result.send)
            case Exception():
                raise result
        return result

    async def _write(self) -> None:
        try:
            while group := self._queue[:_MOST_TOGETHER]:
                del self._queue[:_MOST_TOGETHER]
                try:
                    results = await self._workers.run(self._commit, group)
                except Exception as error:
                    results = [error] * len(group)
                for queued, result in zip(group, results, strict=True):
                    if not queued.result.cancelled():
                        queued.result.set_result(result)
        finally:
            self._writers -= {asyncio.current_task()}

    def _commit(self, group: list[_Queued]) -> list[_Result]:
        results = list(map(_prepared, group))
        ready = {n: each for n, each in enumerate(results) if isinstance(each, hosting.Sending)}
        in_context = [
            each._replace(send=partial(group[n].context.run, each.send)) for n, each in ready.items()
        ]
        for n, result in zip(ready, hosting.send_together(self._log, in_context), strict=True):
            if result is not None:
                results[n] = result
        return results


def _prepared(queued: _Queued) -> _Result:
    try:
        return queued.context.run(queued.prepare)
    except Exception as error:
        return error
