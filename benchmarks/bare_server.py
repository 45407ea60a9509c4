"""The baselines for HTTP: a Starlette route that writes one SQLite row, and feeds any streams of its fight.

An entry on a stream is so many bytes of filler. Nobody's seat is checked and no view is built.
"""

import asyncio
import json
import sqlite3
import sys
from collections import Counter, defaultdict
from collections.abc import AsyncIterator

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, StreamingResponse
from starlette.routing import Route

from roundlog.server.running import Server, listen, make_room_for_streams

HOST = "127.0.0.1"


def app(file: str, entry_bytes: int) -> Starlette:
    db = sqlite3.connect(file, isolation_level=None)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (fight, body)")
    followers, lengths = defaultdict[str, list[asyncio.Queue[bytes]]](list), Counter[str]()

    async def write(request: Request) -> JSONResponse:
        fight = request.path_params["id"]
        row = db.execute("INSERT INTO rows VALUES (?, ?)", (fight, json.dumps(await request.json())))
        lengths[fight] += 1
        for queue in followers[fight]:
            queue.put_nowait(b"id: %d\nevent: entry\ndata: %b\n\n" % (lengths[fight], b"x" * entry_bytes))
        return JSONResponse({"row": row.lastrowid})

    async def follow(request: Request) -> StreamingResponse:
        followers[request.path_params["id"]].append(queue := asyncio.Queue[bytes]())

        async def entries() -> AsyncIterator[bytes]:
            while True:
                yield await queue.get()

        return StreamingResponse(entries(), media_type="text/event-stream")

    commands = Route("/v1/fights/{id}/commands", write, methods=["POST"])
    return Starlette(routes=[commands, Route("/v1/fights/{id}/stream", follow)])


if __name__ == "__main__":
    make_room_for_streams()
    listening = listen(HOST, 0)
    print(json.dumps({"url": f"http://{HOST}:{listening.getsockname()[1]}"}), flush=True)
    Server(app(sys.argv[1], int(sys.argv[2]))).run([listening])
