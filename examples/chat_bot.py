"""A chat bot's logic, free of any chat service: give `Bot.hear` each message, and post what comes back.

!start alley            the GM opens one of the host's encounters in this channel
!seat ana Mara          the GM gives a fighter to a user
!status                 how things stand, told privately to anyone with a seat
!Mara: punch Thug 1     any of roundlog's command lines

Try it, typing lines such as `gm !start alley` and `ana !status`:  python examples/chat_bot.py
"""

import asyncio
import sys
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NamedTuple

from roundlog import Refusal, Seat, aio, chat, rules

CHANNEL = Seat("channel", "spectator")  # anyone can read a channel, so it is told only what all may know


class Message(NamedTuple):
    """`channel` is the table that it is meant for, even if it was whispered, as a GM's secrets should be."""

    id: str
    channel: str
    user: str
    text: str


class Post(NamedTuple):
    """For the channel, or with `user` for that user's eyes alone."""

    channel: str
    text: str
    user: str | None = None


@dataclass
class Table:
    """The fight is in the log. A bot that must outlive a restart keeps the rest in its own database."""

    fight: aio.Fight
    seats: dict[str, Seat]
    told: int = 0  # the last entry that the channel has heard
    asked: set[str] = field(default_factory=set)  # the prompts that have been whispered
    telling: asyncio.Lock = field(default_factory=asyncio.Lock)


class Bot:
    def __init__(self, log: aio.Log, gm: str, encounters: Mapping[str, Mapping[str, Any]]) -> None:
        self.log = log
        self.gm = Seat(gm, "gm")
        self.encounters = encounters
        self.tables: dict[str, Table] = {}
        self.started: set[str] = set()

    async def hear(self, message: Message) -> list[Post]:
        if not message.text.startswith("!"):
            return []
        try:
            return await self.obey(message, message.text[1:].strip())
        except Refusal as refusal:  # in private, since the GM's may name a hidden fighter
            return posts_of(message.channel, message.user, chat.refusal(refusal))

    async def obey(self, message: Message, line: str) -> list[Post]:
        match line.split(maxsplit=2):
            case ["start", encounter]:
                await self.start(message, encounter)
            case ["seat", user, fighter]:
                await self.seat(message, user, fighter)
            case ["status"]:
                seat = self.table(message).seats.get(message.user, CHANNEL)
                status = await self.table(message).fight.status(viewer=seat)
                return posts_of(message.channel, None if seat is CHANNEL else seat.name, chat.status(status))
            case _:
                seat = self.table(message).seats.get(message.user, Seat(message.user, "spectator"))
                # Chat services deliver some messages twice. With the message's id, it is played once.
                await self.table(message).fight.do(line, id=message.id, seat=seat)
        return await self.news(message.channel)

    async def start(self, message: Message, encounter: str) -> None:
        self.require_gm(message)
        if encounter not in self.encounters:
            raise Refusal(
                "no_such_encounter", "I have no such encounter.", f"Try {', '.join(self.encounters)}."
            )
        fight = await self.log.start(self.encounters[encounter], id=message.id, seat=self.gm)
        if fight.id not in self.started:  # or else this message has come before
            self.started.add(fight.id)
            self.tables[message.channel] = Table(fight, {self.gm.name: self.gm})

    async def seat(self, message: Message, user: str, name: str) -> None:
        self.require_gm(message)
        table = self.table(message)
        fighters = (await table.fight.status()).fighters
        named = {each.id for each in fighters if name.casefold() in (each.id, each.name.casefold())}
        if not named:
            raise Refusal("unknown_fighter", "Nobody in this fight has that name.", "See `!status`.")
        seat = table.seats.get(user, Seat(user))
        table.seats[user] = Seat(user, seat.role, seat.plays | named)
        table.asked.clear()  # so that the newcomer hears what is already open

    async def news(self, channel: str) -> list[Post]:
        """What the channel has not yet heard, whoever wrote it, and each seat's new prompts."""
        table = self.tables[channel]
        async with table.telling:
            entries = [entry async for entry in table.fight.entries(table.told, viewer=CHANNEL)]
            posts, open_now = posts_of(channel, None, chat.narration(entries)), set()
            for user, seat in list(table.seats.items()):
                status = await table.fight.status(viewer=seat)
                prompts = {prompt.id for prompt in status.prompts}
                if prompts - table.asked:
                    posts += posts_of(channel, user, chat.prompts(status))
                open_now |= prompts
            table.told, table.asked = entries[-1].seq if entries else table.told, open_now
        return posts

    def table(self, message: Message) -> Table:
        if message.channel not in self.tables:
            raise Refusal("no_such_fight", "There is no fight here.", "The GM opens one with `!start NAME`.")
        return self.tables[message.channel]

    def require_gm(self, message: Message) -> None:
        if message.user != self.gm.name:
            raise Refusal("forbidden", "Only the GM can do that.", "Ask the GM.")


def posts_of(channel: str, user: str | None, texts: list[str]) -> list[Post]:
    return [Post(channel, text, user) for text in texts]


async def main() -> None:
    async with aio.open(":memory:") as log:
        bot, ids = Bot(log, "gm", {"alley": tomllib.loads(rules.example("nemisis"))}), count()
        while typed := await asyncio.to_thread(sys.stdin.readline):
            user, _, text = typed.strip().partition(" ")
            for post in await bot.hear(Message(str(next(ids)), "table", user, text)):
                print(f"[to {post.user or 'everyone'}]", post.text, sep="\n")


if __name__ == "__main__":
    asyncio.run(main())
