"""Reaching a PostgreSQL server, and saying what went wrong without ever repeating a password."""

import logging
import os
import re
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool, PoolTimeout

from roundlog.events.diagnostics import report
from roundlog.events.refusal import Refusal
from roundlog.events.stores.addresses import for_libpq, may_hold_password
from roundlog.events.stores.faults import damaged_store

Connection = psycopg.Connection[tuple[Any, ...]]

MOST_CONNECTIONS = 10

# A URL can override these. Keepalives find a server that has vanished without a word.
_DEFAULTS = {
    "fallback_application_name": "roundlog",
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}
_CONNECT_SECONDS = 10
# Whatever the server's defaults: commits are durable, a read after a lock sees the last writer's work,
# and a client that vanishes does not keep a fight's lock for hours.
_SESSION = """
SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off';
SET default_transaction_isolation = 'read committed';
SET standard_conforming_strings = on;
SET tcp_keepalives_idle = 15; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
SET lock_timeout = {lock_milliseconds}
"""
# A stray @ or / would make part of a password into a host or database name, which errors then repeat.
_UNAMBIGUOUS = re.compile(r"postgresql://([^@/?\0]*@)?[^@\0]*|(?!postgresql://)[^\0]*")
_PORTS = re.compile(r"[0-9,]*")

# The pool warns of every reconnection, which Python would print for a host that has set up no logging.
logging.getLogger("psycopg.pool").addHandler(logging.NullHandler())


class Link:
    """One database. `place` is its URL with nothing secret in it."""

    def __init__(self, url: str, patience: float) -> None:
        given = _parsed(for_libpq(url))
        user, port = given.get("user"), given.get("port")
        address = f"{f'{user}@' if user else ''}{given.get('host', '')}{f':{port}' if port else ''}"
        self.place = f"postgresql://{address}/{given.get('dbname', '')}"
        self._session = _SESSION.format(lock_milliseconds=round(patience * 1000)).encode()
        self._options: dict[str, Any] = {
            **_DEFAULTS,
            "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", _CONNECT_SECONDS),
            **given,
            "client_encoding": "UTF8",
            "autocommit": True,
            "cursor_factory": psycopg.RawCursor,
        }

    def connect(self) -> Connection:
        return psycopg.connect(**self._options)

    def pool(self) -> ConnectionPool[Connection]:
        return ConnectionPool(
            kwargs=self._options,
            configure=self._configure,
            min_size=1,
            max_size=MOST_CONNECTIONS,
            num_workers=1,
            reconnect_timeout=0.25,  # its own back-off would sleep on long after the server was back
            open=True,
        )

    def _configure(self, connection: Connection) -> None:
        connection.execute(self._session)

    def fault(self, error: Exception, fight: str | None = None) -> Refusal:
        cause = self._reported(error, fight)
        match error:
            case psycopg.errors.LockNotAvailable() | psycopg.errors.DeadlockDetected() | TimeoutError():
                return Refusal(
                    "log_busy", f"{self.place} is locked by another writer.", "Wait, then try again."
                )
            case psycopg.errors.DataCorrupted() | psycopg.errors.IndexCorrupted():
                return damaged_store(self.place, cause)
            case psycopg.errors.InsufficientPrivilege():
                hint = "Nothing was written. Do it as the log's owner, or have the owner grant that right."
                return Refusal("no_rights", f"This role may not do that in {self.place}: {cause}.", hint)
            case psycopg.OperationalError() if re.search(r'database ".*" does not exist', cause):
                hint = "Make the database with `createdb`, and roundlog will make its tables."
                return Refusal("no_log", f"There is no database at {self.place}.", hint)
            case _:
                return Refusal(
                    "store_fault",
                    f"{self.place} could not be used: {cause}.",
                    "Nothing was written. Check the URL and that the server is up, then try again.",
                )

    def lost_commit(self, error: Exception, fight: str | None) -> Refusal:
        self._reported(error, fight)
        return Refusal(
            "commit_unknown",
            f"The connection to {self.place} broke during a commit, so it may or may not have been written.",
            "Send it again with the same id, and it will be in the log once. If it had no id, look at the "
            "log first.",
        )

    def _reported(self, error: Exception, fight: str | None) -> str:
        # Only the first line: the rest can quote a row, and so a dice secret or a hidden fighter.
        cause = str(error).partition("\n")[0].rstrip(".")
        if isinstance(error, PoolTimeout):
            cause = "the server is down, or every connection is busy"
        report(logging.ERROR, "store fault", log=self.place, fight=fight, error=cause)
        return cause


def _is_fit_to_show(given: dict[str, Any]) -> bool:
    """A slip can put the password inside another setting, or where the port belongs."""
    shown = (str(value) for name, value in given.items() if not name.endswith("password"))
    return bool(_PORTS.fullmatch(given.get("port", ""))) and not any(map(may_hold_password, shown))


def _parsed(url: str) -> dict[str, Any]:
    try:
        if _UNAMBIGUOUS.fullmatch(url) and _is_fit_to_show(given := conninfo_to_dict(url)):
            return given
    except (psycopg.Error, UnicodeError):
        pass  # the driver's message quotes the URL, so it must not even be this refusal's context
    raise Refusal(
        "bad_url",
        "That is not a PostgreSQL URL that can be used. It is not shown here, as it may hold a password.",
        "Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @ / ? or % inside a part as "
        "%40 %2F %3F or %25.",
    )
