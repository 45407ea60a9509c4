"""Commands a second through `roundlog serve`, against a bare Starlette route that writes one SQLite row.

Each fight has a GM, three players and a spectator on its stream, and is played with real commands that
roll dice. The contestants take turns, under the same uvicorn and client, at the same durability, on loopback.

For every figure as JSON, or another size: python -m benchmarks.http_load --help
"""

import argparse
import asyncio
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route

import roundlog
from roundlog import seats
from roundlog.server.running import Server, listen, make_room_for_streams

from benchmarks.fights import SEED, endless
from benchmarks.harness import SYSTEMS, Figure

HOST = "127.0.0.1"
ROOT = Path(__file__).parent.parent
CLIENTS = 16  # each sends its next command as soon as its last is answered
PATIENCE = 300  # seconds for any one part


def serve_bare(file: str) -> None:
    db = sqlite3.connect(file, isolation_level=None)
    db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE rows (fight, body)")

    async def write(request: Request) -> JSONResponse:
        row = request.path_params["id"], json.dumps(await request.json())
        return JSONResponse({"row": db.execute("INSERT INTO rows VALUES (?, ?)", row).lastrowid})

    listening = listen(HOST, 0)
    print(json.dumps({"url": f"http://{HOST}:{listening.getsockname()[1]}"}), flush=True)
    Server(Starlette(routes=[Route("/v1/fights/{id}/commands", write, methods=["POST"])])).run([listening])


@contextmanager
def running(*arguments: str) -> Iterator[tuple[int, int]]:
    """A server's process id and port."""
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, cwd=ROOT) as process:
        try:
            assert process.stdout
            yield process.pid, int(json.loads(process.stdout.readline())["url"].rpartition(":")[2])
        finally:
            process.kill()


def rehearsed(system: str, length: int) -> tuple[dict[str, Any], list[bytes]]:
    """A fight that lasts, and the commands that its tactics send, as request bodies."""
    file = endless(system)
    with roundlog.open(":memory:") as log:
        fight, bodies = log.start(file, seed=SEED), []
        for number in range(length):
            fight.do(command := fight.suggest())
            bodies.append(msgspec.json.encode({"id": f"c{number}", "command": command}))
    return file, bodies


def request(line: str, token: str, more: str = "") -> bytes:
    return f"{line} HTTP/1.1\r\nHost: {HOST}\r\nAuthorization: Bearer {token}\r\n{more}\r\n".encode()


class Table:
    """A campaign with one fight, its seats, and its commands as requests."""

    def __init__(self, log: roundlog.Log, campaign: str, file: dict[str, Any], bodies: list[bytes]) -> None:
        fight = log.start(file | {"campaign": campaign, "title": campaign}, seed=SEED)
        ids = [fighter.id for fighter in fight.status().fighters]
        gm = seats.add(log, "gm", "gm", campaign=campaign).token
        others = [seats.add(log, f"p{n}", plays=ids[n : n + 1], campaign=campaign).token for n in range(3)]
        others.append(seats.add(log, "guest", "spectator", campaign=campaign).token)
        self.first, url = fight.status().entry, f"/v1/fights/{fight.id}"
        self.streams = [request(f"GET {url}/stream", token) for token in (gm, *others)]
        self.commands = [
            request(f"POST {url}/commands", gm, f"Content-Length: {len(body)}\r\n") + body for body in bodies
        ]


class Watcher(asyncio.Protocol):
    """Notes the ids on one stream, as cheaply as it can: the client shares the machine."""

    def __init__(self, table: Table, asking: bytes) -> None:
        self.table, self._asking, self._tail = table, asking, b""
        self.ids: list[int] = []

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        transport.write(self._asking)

    def data_received(self, data: bytes) -> None:
        whole, _, self._tail = (self._tail + data).rpartition(b"\n\n")
        self.ids += map(int, re.findall(rb"id: (\d+)\nevent: ", whole))


async def delivered(watchers: list[Watcher], commands: int) -> None:
    deadline = time.monotonic() + PATIENCE
    for watcher in watchers:
        while len(watcher.ids) < watcher.table.first + commands and time.monotonic() < deadline:
            await asyncio.sleep(0.002)


async def play(port: int, tables: list[Table], numbers: range) -> list[float]:
    """Send those commands of every fight, taking the fights in turn, and give each one's seconds."""
    waiting, seconds = deque((table, numbers.start) for table in tables), []

    async def client() -> None:
        reader, writer = await asyncio.open_connection(HOST, port)
        while waiting:
            (table, number), began = waiting.popleft(), time.perf_counter()
            writer.write(table.commands[number])
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
            assert head.startswith(b"HTTP/1.1 200"), body
            seconds.append(time.perf_counter() - began)
            if number + 1 in numbers:
                waiting.append((table, number + 1))
        writer.close()

    await asyncio.wait_for(asyncio.gather(*(client() for _ in range(CLIENTS))), PATIENCE)
    return seconds


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int) -> float:
    peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
    return round(int(peak) / 1024, 1)


async def contest(servers: dict[str, tuple[int, int]], tables: list[Table], rounds: int, each: int) -> Any:
    loop, watchers = asyncio.get_running_loop(), []
    idle = megabytes(servers["roundlog"][0])
    for watcher in (Watcher(table, asking) for table in tables for asking in table.streams):
        await loop.create_connection(lambda watcher=watcher: watcher, HOST, servers["roundlog"][1])
        watchers.append(watcher)
    await delivered(watchers, 0)
    rates: dict[str, list[float]] = {name: [] for name in servers}
    latencies: dict[str, list[float]] = {name: [] for name in servers}
    cpu = {name: cpu_seconds(pid) for name, (pid, _) in servers.items()}
    for numbers in (range(round * each, (round + 1) * each) for round in range(rounds)):
        for name, (_, port) in servers.items():
            began = time.perf_counter()
            latencies[name] += await play(port, tables, numbers)
            if name == "roundlog":  # the clock runs until every stream has every entry
                await delivered(watchers, numbers.stop)
            rates[name].append(len(tables) * each / (time.perf_counter() - began))
    due = [list(range(1, watcher.table.first + rounds * each + 1)) for watcher in watchers]
    return {
        "ratio": round(median(a / b for a, b in zip(rates["roundlog"], rates["bare"], strict=True)), 3),
        "streams": len(watchers),
        "missed_entries": sum(len(set(ids) - set(w.ids)) for w, ids in zip(watchers, due, strict=True)),
        "faulty_streams": sum(w.ids != ids for w, ids in zip(watchers, due, strict=True)),
        "idle_mb": idle,
    } | {
        name: {
            "commands_per_second": round(median(rates[name])),
            "p99_ms": round(1000 * quantiles(latencies[name], n=100)[-1], 1),
            "cpu_ms_per_command": round(1000 * (cpu_seconds(pid) - cpu[name]) / len(latencies[name]), 3),
            "peak_mb": megabytes(pid),
        }
        for name, (pid, _) in servers.items()
    }


def measure(store: str, folder: Path, options: argparse.Namespace) -> Any:
    make_room_for_streams()
    with ExitStack() as closing:
        where = str(folder / "campaigns.db")
        if store == "postgres":
            sys.path.append(str(ROOT / "tests"))
            from postgres_server import PostgresServer

            where = closing.enter_context(PostgresServer(fsync=True)).url()
        fights = [rehearsed(system, options.rounds * options.commands) for system in SYSTEMS]
        with roundlog.open(where) as log:
            tables = [Table(log, f"table-{n}", *fights[n % len(fights)]) for n in range(options.fights)]
        flags = ["--json", "--port", "0", "--log", where, *([] if options.logging else ["--quiet"])]
        servers = {
            "bare": closing.enter_context(
                running("-m", __spec__.name, "--bare", f"{folder}/{store}-bare.db")
            ),
            "roundlog": closing.enter_context(running("-m", "roundlog", "serve", *flags)),
        }
        return asyncio.run(contest(servers, tables, options.rounds, options.commands))


def figures(folder: Path) -> Iterator[Figure]:
    options = arguments().parse_args([])
    for store in options.stores:
        found = measure(store, folder, options)
        ours, bare = found["roundlog"], found["bare"]
        assert not found["faulty_streams"], f"{found['missed_entries']} entries were missed"
        yield Figure(
            f"HTTP commands on {store}, {found['streams']:,} streams open, against a bare route",
            found["ratio"],
            at_least=1 / 3,
            detail=f"{ours['commands_per_second']:,} and {bare['commands_per_second']:,} a second,"
            f" p99 {ours['p99_ms']} ms, {ours['peak_mb']} MB, no entry missed",
        )


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=200, help="each has five streams")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--commands", type=int, default=5, help="for each fight in each round")
    parser.add_argument("--stores", nargs="+", choices=["sqlite", "postgres"], default=["sqlite", "postgres"])
    parser.add_argument("--logging", action="store_true", help="log each request; the bare route does not")
    parser.add_argument("--bare", help=argparse.SUPPRESS)
    return parser


if __name__ == "__main__":
    asked = arguments().parse_args()
    if asked.bare:
        serve_bare(asked.bare)
    else:
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as scratch:
            print(json.dumps({each: measure(each, Path(scratch), asked) for each in asked.stores}, indent=2))
