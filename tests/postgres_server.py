"""A throwaway server from the system's PostgreSQL, on loopback.

`postgres` is the server, one to a test process; `postgres_url` is a fresh database on it; and `where` is
a place for a log, once in each kind of store. Mark tests that use the first two `postgres`.
"""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path

import psycopg
import pytest

PASSWORD = "open-sesame-4731"
ABSENT = (
    "These tests need PostgreSQL's server programs, and initdb was not found. Install them "
    "(`apt install postgresql`), or leave the tests out with `pytest -m 'not postgres'`."
)


def programs():
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    initdb = found[-1] if found else shutil.which("initdb")
    if initdb is None:
        pytest.fail(ABSENT, pytrace=False)
    return Path(initdb).resolve().parent


class PostgresServer:
    """Use it in a `with`. Its port and its data last through `stop` and `start`."""

    def __init__(self, *, fsync=False):
        self.programs = programs()
        self.fsync = fsync  # only a power cut, which no test stages, could tell the difference
        self.folder = Path(tempfile.mkdtemp(prefix="roundlog-postgres-"))
        self.process = None
        self._numbers = count(1)
        self._as_owner = {"cwd": self.folder}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            import pwd  # here, because Windows lacks it

            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._as_owner |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self):
        try:
            (self.folder / "password").write_text(PASSWORD)
            (self.folder / "password").chmod(0o644)
            options = ["-D", "data", "-U", "gm", "--pwfile=password", "--auth=scram-sha-256", "--no-sync"]
            made = subprocess.run(
                [self.programs / "initdb", *options, "--encoding=UTF8", "--locale=C"],
                capture_output=True,
                text=True,
                **self._as_owner,
            )
            assert made.returncode == 0, made.stderr
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop(crash=True)
        shutil.rmtree(self.folder)

    def url(self, database="postgres"):
        return f"postgresql://gm:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def start(self):
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": "on" if self.fsync else "off",
            "shared_buffers": "32MB",
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        with (self.folder / "server.log").open("ab") as output:
            self.process = subprocess.Popen(
                [self.programs / "postgres", "-D", "data", *options], stderr=output, **self._as_owner
            )
        deadline = time.monotonic() + 120
        while True:
            try:
                return psycopg.connect(self.url()).close()
            except psycopg.OperationalError:
                if self.process.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"PostgreSQL did not start:\n{(self.folder / 'server.log').read_text()}")
                time.sleep(0.05)

    def stop(self, *, crash=False):
        """Drop every client. After a `crash`, the next start has to recover from the write-ahead log."""
        if self.process is not None:
            self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self.process.wait(120)
            self.process = None

    @contextmanager
    def down(self, *, crash=False):
        self.stop(crash=crash)
        try:
            yield
        finally:
            self.start()

    def restart(self, *, crash=False):
        self.stop(crash=crash)
        self.start()

    @contextmanager
    def database(self, options=""):
        """The URL of a new, empty database."""
        name = f"campaign_{next(self._numbers)}"
        sql(self.url(), f"CREATE DATABASE {name} {options}")
        try:
            yield self.url(name)
        finally:
            sql(self.url(), f"DROP DATABASE {name} WITH (FORCE)")


def sql(url, statement):
    """Run SQL as any other program might, and give its rows."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else []


@cache
def _shared_server(config):
    """Each module that imports a fixture gets its own copy of it, so the sharing is done here."""
    server = PostgresServer().__enter__()
    config.add_cleanup(server.__exit__)
    return server


@pytest.fixture
def postgres(pytestconfig):
    return _shared_server(pytestconfig)


@pytest.fixture
def postgres_url(pytestconfig):
    with _shared_server(pytestconfig).database() as url:
        yield url


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def where(request, tmp_path):
    if request.param == "sqlite":
        yield str(tmp_path / "campaign.db")
    else:
        with _shared_server(request.config).database() as url:
            yield url
