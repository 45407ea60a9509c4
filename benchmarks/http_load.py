"""Commands a second through `roundlog serve`, against a bare route, the same with streams, and a release.

Each fight has a GM, three players and a spectator on its stream, and is played with real commands that
roll dice, sent and read as that release's page does.
The contestants take turns, under the same uvicorn and client, at the same durability, on loopback.

For every figure as JSON, or another size: python -m benchmarks.http_load --help
"""

import argparse
import asyncio
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from roundlog.server.running import make_room_for_streams

from benchmarks import bare_server
from benchmarks.bare_server import HOST
from benchmarks.harness import Figure
from benchmarks.releases import PYTHONS, contestant

SYSTEMS = ["nemisis", "stepdice", "degrees", "chimera"]  # unless others are asked for
PARTS = {"sqlite": ["sqlite"], "postgres": ["postgres"], "srd5": ["sqlite", "--systems", "srd5"]}
CLIENTS = 16  # each sends its next command as soon as its last is answered
PATIENCE = 120  # seconds for any one part
MOST_MEGABYTES = 150


@contextmanager
def running(python: str, *arguments: str) -> Iterator[tuple[int, int]]:
    """A server's process id and port."""
    command = [python, "-P", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert process.stdout
            yield process.pid, int(json.loads(process.stdout.readline())["url"].rpartition(":")[2])
        finally:
            process.kill()


class Table(NamedTuple):
    """A fight that has `first` entries, its seats' tokens with the GM's first, and its commands to come."""

    fight: str
    first: int
    tokens: list[str]
    bodies: list[str]
    by_changes: bool = False  # its page asks for receipts, and follows only what changes

    def stream(self, token: str) -> bytes:
        return self._request("GET", "changes" if self.by_changes else "stream", token, "")

    def command(self, number: int) -> bytes:
        return self._request("POST", "commands", self.tokens[0], self.bodies[number])

    def _request(self, method: str, route: str, token: str, body: str) -> bytes:
        prefer = "Prefer: return=minimal\r\n" if self.by_changes else ""
        return (
            f"{method} /v1/fights/{self.fight}/{route} HTTP/1.1\r\nHost: {HOST}\r\n{prefer}"
            f"Authorization: Bearer {token}\r\nContent-Length: {len(body.encode())}\r\n\r\n{body}"
        ).encode()


class Watcher(asyncio.Protocol):
    """Notes the ids on one stream, as cheaply as it can: the client shares the machine."""

    def __init__(self, table: Table, token: str) -> None:
        self.table, self._token, self._tail = table, token, b""
        self.ids: list[int] = []
        self.bytes = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        transport.write(self.table.stream(self._token))

    def data_received(self, data: bytes) -> None:
        self.bytes += len(data)
        whole, _, self._tail = (self._tail + data).rpartition(b"\n\n")
        self.ids += map(int, re.findall(rb"id: (\d+)\nevent: ", whole))

    def has(self, commands: int) -> bool:
        return self.bytes > 0 and max(self.ids[-1:], default=0) >= self.table.first + commands

    def is_sound(self, commands: int) -> bool:
        """One event of changes may stand for several entries."""
        every = range(1, self.table.first + commands + 1)
        return self.has(commands) and self.ids == [
            n for n in every if not self.table.by_changes or n in self.ids
        ]


class Host:
    """One server, the streams that are open on it, and how it has done in each round."""

    def __init__(self, process: tuple[int, int], tables: list[Table]) -> None:
        self.pid, self.port = process
        self.tables = tables
        self.watchers: list[Watcher] = []
        self.sent = 0  # to each fight
        self.rates: list[float] = []
        self.latencies: list[float] = []
        self.cpu_seconds = 0.0

    async def open_streams(self, closing: AsyncExitStack) -> None:
        loop = asyncio.get_running_loop()
        for watcher in (Watcher(table, token) for table in self.tables for token in table.tokens):
            transport, _ = await loop.create_connection(lambda watcher=watcher: watcher, HOST, self.port)
            closing.callback(transport.close)
            self.watchers.append(watcher)
        await self._delivered()

    async def warm_up(self) -> int:
        """Send every fight one command, which loads it, and give the mean size of that entry on a stream."""
        before = sum(watcher.bytes for watcher in self.watchers)
        await self._play(1)
        return (sum(watcher.bytes for watcher in self.watchers) - before) // (len(self.watchers) or 1)

    async def time_round(self, commands: int) -> None:
        began, cpu = time.perf_counter(), self._cpu_so_far()
        self.latencies += await self._play(commands)
        self.rates.append(len(self.tables) * commands / (time.perf_counter() - began))
        self.cpu_seconds += self._cpu_so_far() - cpu

    def results(self, ours: "Host") -> dict[str, float]:
        peak = Path(f"/proc/{self.pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        return {
            "our_speed_against_it": median(a / b for a, b in zip(ours.rates, self.rates, strict=True)),
            "commands_per_second": round(median(self.rates)),
            "p99_ms": round(1000 * quantiles(self.latencies, n=100)[-1], 1),
            "cpu_ms_per_command": round(1000 * self.cpu_seconds / len(self.latencies), 3),
            "peak_mb": round(int(peak) / 1024, 1),
            "streams": len(self.watchers),
            "faulty_streams": sum(not w.is_sound(self.sent) for w in self.watchers),
        }

    async def _play(self, commands: int) -> list[float]:
        """Take the fights in turn, wait for every stream to have it all, and give each answer's seconds."""
        waiting, seconds = deque((table, self.sent) for table in self.tables), []
        self.sent += commands

        async def client() -> None:
            reader, writer = await asyncio.open_connection(HOST, self.port)
            while waiting:
                (table, number), began = waiting.popleft(), time.perf_counter()
                writer.write(table.command(number))
                head = await reader.readuntil(b"\r\n\r\n")
                length = head.partition(b"content-length: ")[2].partition(b"\r")[0]
                body = await reader.readexactly(int(length))
                assert head.startswith(b"HTTP/1.1 200"), body
                seconds.append(time.perf_counter() - began)
                if number + 1 < self.sent:
                    waiting.append((table, number + 1))
            writer.close()

        await asyncio.wait_for(asyncio.gather(*(client() for _ in range(CLIENTS))), PATIENCE)
        await self._delivered()
        return seconds

    async def _delivered(self) -> None:
        deadline = time.monotonic() + PATIENCE
        for watcher in self.watchers:
            while not watcher.has(self.sent) and time.monotonic() < deadline:
                await asyncio.sleep(0.002)

    def _cpu_so_far(self) -> float:
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def measure(store: str, folder: Path, options: argparse.Namespace) -> dict[str, dict[str, float]]:
    make_room_for_streams()
    hosts, length = dict[str, Host](), 1 + options.rounds * options.commands
    async with AsyncExitStack() as closing:
        for name, python in PYTHONS.items():
            if (
                store == "postgres"
                and subprocess.run([python, "-c", "import psycopg"], capture_output=True).returncode
            ):
                print(f"{python} has no psycopg, so it sits out PostgreSQL.", file=sys.stderr)
                continue
            where = str(folder / f"{name}.db") if store == "sqlite" else closing.enter_context(postgres())
            with contestant(python) as do:
                tables = [
                    Table(**laid, by_changes=name == "ours")
                    for laid in do("lay_tables", where, options.systems, options.fights, length)
                ]
            flags = ["--json", "--port", "0", "--log", where, *([] if options.logging else ["--quiet"])]
            hosts[name] = Host(
                closing.enter_context(running(python, "-m", "roundlog", "serve", *flags)), tables
            )
            await hosts[name].open_streams(closing)
        sizes = {name: await host.warm_up() for name, host in hosts.items()}
        for name in ("bare", "streaming"):
            arguments = bare_server.__file__, f"{folder}/{store}-{name}.db", str(sizes["ours"])
            tables = [table._replace(first=0, by_changes=False) for table in hosts["ours"].tables]
            hosts[name] = Host(closing.enter_context(running(sys.executable, *arguments)), tables)
            if name == "streaming":
                await hosts[name].open_streams(closing)
            await hosts[name].warm_up()
        for _ in range(options.rounds):
            for host in hosts.values():
                await host.time_round(options.commands)
        return {name: host.results(hosts["ours"]) for name, host in hosts.items()}


@contextmanager
def postgres() -> Iterator[str]:
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    from postgres_server import PostgresServer

    with PostgresServer(fsync=True) as server:
        yield server.url()


def figures(folder: Path, part: str) -> Iterator[Figure]:
    store, options = PARTS[part][0], arguments().parse_args(PARTS[part][1:])
    rivals = {"release": "the release", "bare": "a bare route", "streaming": "a bare route with streams"}
    found = asyncio.run(measure(store, folder, options))
    assert not any(each["faulty_streams"] for each in found.values()), f"entries were missed: {found}"
    ours = found.pop("ours")
    for name, its in found.items():
        yield Figure(
            f"HTTP commands, {part}: speed against {rivals[name]}",
            its["our_speed_against_it"],
            at_least=2 if name == "release" else None,
            detail=f"{ours['commands_per_second']:,} and {its['commands_per_second']:,} a second",
        )
    detail = f"{ours['streams']:,} streams, p99 {ours['p99_ms']} ms, no entry missed"
    yield Figure(f"HTTP, {part}: peak MB", ours["peak_mb"], at_most=MOST_MEGABYTES, detail=detail)


def arguments() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fights", type=int, default=200, help="each has five streams")
    parser.add_argument("--systems", nargs="+", default=SYSTEMS, help="the fights take them in turn")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--commands", type=int, default=1, help="for each fight in each round")
    parser.add_argument("--stores", nargs="+", choices=["sqlite", "postgres"], default=["sqlite", "postgres"])
    parser.add_argument("--logging", action="store_true", help="log each request; the bare route does not")
    return parser


if __name__ == "__main__":
    asked = arguments().parse_args()
    with tempfile.TemporaryDirectory(prefix=".bench-", dir=Path.cwd()) as scratch:
        found = {store: asyncio.run(measure(store, Path(scratch), asked)) for store in asked.stores}
    print(json.dumps(found, indent=2))
