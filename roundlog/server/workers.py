"""Threads for whatever touches the log, so that a slow disk or a locked file never stops the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar, TypeVarTuple

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Workers:
    def __init__(self, most: int, name: str) -> None:
        self._pool = ThreadPoolExecutor(most, f"roundlog-{name}")

    async def run(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        context = copy_context()  # it holds the request's id
        return await asyncio.wrap_future(self._pool.submit(lambda: context.run(work, *arguments)))
