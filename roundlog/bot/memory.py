"""The little that the bot must remember and the log does not hold: who is who, and what has been posted."""

import asyncio
import os
from pathlib import Path

import msgspec
from msgspec import Struct

from roundlog import Refusal, Seat


class Posted(Struct):
    """How far one channel has been told of its fight. The other numbers are Discord's ids."""

    fight: str
    gm: int
    last: int  # nothing later is known to have been posted
    told: int = 0  # an entry
    outbox: list[str] = []  # messages for the entries up to that one, yet to be posted
    unfinished: dict[str, str] = {}  # the line of each blow that waits on an answer
    board: int | None = None
    call: int | None = None  # the message that says who is asked
    called: set[int] = set()


class Memory(Struct):
    seats: dict[int, Seat] = {}  # by user
    tables: dict[int, Posted] = {}  # by channel


class Campaign:
    """One Discord server, with a file of its own."""

    def __init__(self, folder: Path, server: int) -> None:
        self.name = f"discord-{server}"
        self._path = folder / f"{server}.json"
        try:
            kept = msgspec.json.decode(self._path.read_bytes(), type=Memory)
        except FileNotFoundError:
            kept = Memory()
        except (OSError, msgspec.DecodeError) as error:
            hint = "Put back a copy, or delete it and seat the players again. The fights are safe in the log."
            raise Refusal("no_such_file", f"{self._path} cannot be read: {error}.", hint) from None
        self.seats, self.tables = kept.seats, kept.tables
        self.starting = asyncio.Lock()

    def save(self) -> None:
        """A crash leaves the old file or the new one."""
        with (new := self._path.with_suffix(".new")).open("wb") as file:
            file.write(msgspec.json.encode(Memory(self.seats, self.tables)))
            file.flush()
            os.fsync(file.fileno())
        new.replace(self._path)
