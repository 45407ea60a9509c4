"""The little that the bot must remember and the log does not hold: who is who, and what has been posted."""

import asyncio
import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from roundlog import Log, Refusal, Seat, campaign, hosting


class Posted(Struct):
    """How far one channel has been told of its fight. The other numbers are Discord's ids."""

    fight: str
    gm: int
    last: int  # nothing later is known to have been posted
    told: int = 0  # an entry
    outbox: list[str] = []  # messages for the entries up to that one, yet to be posted
    board: int | None = None
    call: int | None = None  # the message that says who is asked
    called: set[int] = set()


class Game(Struct):
    """One group's campaign, and who sits at it."""

    campaign: str
    seats: dict[int, Seat] = {}  # by user
    since: str = ""  # when the channel's last campaign was erased. A later erasing is this game's own

    @property
    def has_gm(self) -> bool:
        return any(seat.role == "gm" for seat in self.seats.values())


class Memory(Struct, omit_defaults=True):
    """One server's file. All but `seats` are by channel."""

    games: dict[int, Game] = {}
    borrowed: dict[int, int] = {}  # the channel whose game this one plays, in place of its own
    tables: dict[int, Posted] = {}
    seats: dict[int, Seat] | None = None  # from when a whole server was one game


class Server:
    """One Discord server, with a file of its own."""

    def __init__(self, folder: Path, id: int) -> None:
        self._campaign = f"discord-{id}"
        self._path = folder / f"{id}.json"
        try:
            self._kept = msgspec.json.decode(self._path.read_bytes(), type=Memory)
        except FileNotFoundError:
            self._kept = Memory()
        except (OSError, msgspec.DecodeError) as error:
            hint = "Put back a copy, or delete it and seat the players again. The fights are safe in the log."
            raise Refusal("no_such_file", f"{self._path} cannot be read: {error}.", hint) from None
        self.posted, self.borrowed = self._kept.tables, self._kept.borrowed
        self.starting = asyncio.Lock()
        if self._kept.seats is not None and self.posted:
            self._divide(self._kept.seats)

    def game(self, channel: int) -> Game:
        """The one that a channel plays."""
        return self._kept.games.setdefault(home := self.home(channel), Game(f"{self._campaign}-{home}"))

    def home(self, channel: int) -> int:
        """The channel whose game this one plays."""
        return self.borrowed.get(channel, channel)

    def has_old_game(self, log: Log) -> bool:
        taken = any(game.campaign == self._campaign for game in self._kept.games.values())
        is_free = not taken and not hosting.erased_at(log, self._campaign)
        return is_free and bool(campaign.count_acts(log, self._campaign))

    def inherit(self, channel: int) -> None:
        """Give a channel the game that an earlier release kept for the whole server."""
        self._kept.games[channel] = Game(self._campaign, self._kept.seats or {})
        self._kept.seats = None

    def campaigns(self) -> set[str]:
        """Those of which it remembers anything."""
        held = {game.campaign for game in self._kept.games.values() if game.seats}
        return held | {self._campaign} if self._kept.seats else held

    def forget(self, erasures: Mapping[str, str]) -> bool:
        """Drop the games whose campaigns were erased, given when each was. False if there were none."""
        games = self._kept.games
        gone = {home: game for home, game in games.items() if erasures.get(game.campaign, "") > game.since}
        for home, game in gone.items():
            own = f"{self._campaign}-{home}"
            games[home] = Game(own, since=erasures[own] if game.campaign == own else "")
        for channel in [each for each in self.posted if self.home(each) in gone]:
            del self.posted[channel]
        for channel in [each for each, home in self.borrowed.items() if home in gone]:
            del self.borrowed[channel]
        if was_undivided := bool(self._kept.seats) and self._campaign in erasures:
            self._kept.seats = None
        if was_undivided or any(game.seats for game in gone.values()):
            self.save()
        return bool(gone)

    def save(self) -> None:
        """A crash leaves the old file or the new one. A game with no seats is left out."""
        seated = {home: game for home, game in self._kept.games.items() if game.seats}
        new = self._path.with_suffix(".new")
        with open(new, "wb", opener=partial(os.open, mode=0o600)) as file:
            file.write(msgspec.json.encode(replace(self._kept, games=seated)))
            file.flush()
            os.fsync(file.fileno())
        new.replace(self._path)

    def _divide(self, seats: dict[int, Seat]) -> None:
        """An earlier release's channels keep one roster. If there are several, each has its own GM."""
        for channel, posted in self.posted.items():
            its_own = {
                user: seat
                for user, seat in seats.items()
                if seat.role != "gm" or user == posted.gm or len(self.posted) == 1
            }
            its_own.setdefault(posted.gm, Seat("", "gm"))
            self._kept.games[channel] = Game(self._campaign, its_own)
        self._kept.seats = None
