"""Real servers on loopback, in a thread or in a process, and a reader for their streams."""

import json
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

import httpx

import roundlog
from roundlog import seats
from roundlog.server import app
from roundlog.server.running import Server, listen

PATIENCE = 60  # seconds; only a failing test waits so long

_tls = cache(httpx.create_ssl_context)  # never used, but each client would otherwise load its own


def client_for(url, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=url, headers=headers, timeout=PATIENCE, trust_env=False, verify=_tls())


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.01)
    return found


class _Host:
    """Seats and clients for the server at `url`, whose log is open as `log`."""

    def token(self, name, role="player", *plays, campaign="main"):
        return seats.add(self.log, name, role, plays=plays, campaign=campaign).token

    def client(self, token=None):
        return self._closing.enter_context(client_for(self.url, token))

    def sit(self, name, role="player", *plays, campaign="main"):
        """A client in a new seat."""
        return self.client(self.token(name, role, *plays, campaign=campaign))


class LiveServer(_Host, Server):
    def __init__(self, log, port, closing, site, **options):
        super().__init__(app(log, **options))
        self.broadcaster = self.config.app.state.broadcaster
        if site:
            self.config.app, self.config.lifespan = site, "on"
        self.log, self.port, self.url, self._closing = log, port, f"http://127.0.0.1:{port}", closing

    def drop_streams(self):
        """End the open streams, as a lost connection would."""
        self.servers[0].get_loop().call_soon_threadsafe(self.broadcaster.cut_off_all)


@contextmanager
def serving(where=":memory:", *, port=0, site=None, **options):
    """A server in a thread. It runs `roundlog.server.app` with these `options`, or else a `site`."""
    with roundlog.open(where) as log, listen("127.0.0.1", port) as listening, ExitStack() as closing:
        server = LiveServer(log, listening.getsockname()[1], closing, site, **options)
        thread = threading.Thread(target=server.run, args=([listening],), daemon=True)
        thread.start()
        eventually(lambda: server.started)
        try:
            yield server
        finally:
            server.should_exit = True
            thread.join(PATIENCE)
            assert not thread.is_alive()


class ServerProcess(_Host):
    """`roundlog serve --json` as a process. `greeting` is what it printed, and `logged()` its log lines."""

    def __init__(self, where, *flags, port=0):
        self._closing, self._where = ExitStack(), str(where)
        self._errors = Path(f"server-{id(self)}.log").resolve()
        command = [sys.executable, "-m", "roundlog", "serve", "--json", "--log", self._where]
        with self._errors.open("wb") as errors:
            self.process = subprocess.Popen(
                [*command, "--port", str(port), *flags], stdout=subprocess.PIPE, stderr=errors
            )

    def __enter__(self):
        self._closing.enter_context(self.process)
        self._closing.callback(self.process.kill)
        with self._closing:
            line = self.process.stdout.readline()
            assert line, self.logged()
            self.greeting = json.loads(line)
            self.url = self.greeting["url"]
            self.log = self._closing.enter_context(roundlog.open(self._where))
            self._closing = self._closing.pop_all()
        return self

    def __exit__(self, *_):
        self._closing.close()

    def logged(self):
        return self._errors.read_text()


class Event(NamedTuple):
    id: int
    data: dict
    kind: str


class Reader:
    """Reads an open stream."""

    def __init__(self, response):
        self.response = response
        self.heartbeats, self.last_id = 0, None
        self._text = response.iter_text()
        self._pending = ""

    def block(self):
        """The next event, "" for a heartbeat, or None once the stream has ended."""
        while "\n\n" not in self._pending:
            if (more := next(self._text, None)) is None:
                return None
            self._pending += more
        block, self._pending = self._pending.split("\n\n", 1)
        if block.startswith(":"):
            self.heartbeats += 1
            return ""
        fields = dict(line.split(": ", 1) for line in block.split("\n"))
        self.last_id = fields.get("id", self.last_id)
        if "data" not in fields:
            return ""
        data = json.loads(fields["data"])
        return Event(int(fields.get("id", 0)), data, fields["event"])

    def __iter__(self):
        heard = time.monotonic()
        while (event := self.block()) is not None:
            assert time.monotonic() < heard + PATIENCE, "only heartbeats came"
            if event:
                yield event
                heard = time.monotonic()

    def upto(self, entry):
        events = []
        for event in self:
            events.append(event)
            if event.id >= entry:
                break
        return events


@contextmanager
def following(client, fight, last=None):
    """A fight's stream, or with None the campaign's."""
    headers = {} if last is None else {"Last-Event-ID": str(last)}
    url = f"/v1/fights/{fight}/stream" if fight else "/v1/campaign/stream"
    with client.stream("GET", url, headers=headers) as response:
        assert response.status_code == 200, response.read()
        yield Reader(response)


def problem(answer, status, code):
    """Check that an answer is a whole problem document, and give its words."""
    assert (answer.status_code, answer.json().get("code")) == (status, code), answer.text
    assert answer.headers["content-type"] == "application/problem+json"
    document = answer.json()
    assert document["status"] == status and document["title"] and document["detail"] and document["hint"]
    assert document["request"] == answer.headers["x-request-id"]
    return f"{document['detail']} {document['hint']}"
