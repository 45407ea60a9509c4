"""Keeping a channel up with its fight, whoever plays it: a line for each blow, the board, and who is asked.

Anyone may read a channel, so all of this is made from a spectator's view. Secrets never get this far.
"""

import asyncio
from contextlib import suppress
from typing import Any

import discord

from roundlog import Seat, Status, aio, chat
from roundlog.bot.memory import Posted, Server
from roundlog.bot.panels import answer_button

CHANNEL = Seat("channel", "spectator")

_BURST = 4  # messages. discord.py waits out the rate limit, so a longer story would hold up the table
_BOARD_LENGTH = 4_000
_MOST_CALLED = 20
_THREAD_IS_ARCHIVED = 50083  # Discord's code. Messages there can be sent or deleted, but not edited


class Poster:
    """Tells one channel of its fight."""

    def __init__(
        self, fight: aio.Fight, channel: discord.PartialMessageable, server: Server, me: int
    ) -> None:
        self.fight = fight
        self._channel = channel
        self._server = server
        self._posted: Posted = server.posted[channel.id]
        self._me = me
        self._lock = asyncio.Lock()
        self._shown: dict[str, str] = {}  # so that nothing is edited to what it already says
        self._unsure = True  # whether a message may have been posted and not noted

    async def refresh(self) -> None:
        """Those who come while it is posting wait, and the first of them posts all that has gathered."""
        async with self._lock:
            try:
                status = await self._read()
                if self._posted.board is None:
                    await self._show_board(status)
                last = self._posted.last
                while self._posted.outbox:
                    await self._post(self._posted.outbox[0])
                    del self._posted.outbox[0]
                    self._server.save()
                await self._show_board(status)  # after the story, since sending reopens an archived thread
                await self._show_call(status, afresh=self._posted.last != last)
            except BaseException:
                self._unsure = True
                raise
            self._unsure = False

    async def _read(self) -> Status:
        posted, lines = self._posted, list[str]()
        told = posted.told
        while True:
            [news] = await self.fight.news(told, [CHANNEL])
            lines += [line.text for entry in news.entries for line in entry.settled]
            if (told := told + len(news.entries)) >= news.status.entry:
                break
        if told != posted.told:
            messages = chat.pieces(lines)
            if len(messages) > _BURST:
                messages[1 : 2 - _BURST] = ["… Much is left out here. /replay has every blow."]
            posted.told = told
            posted.outbox += messages
            self._server.save()
        return news.status

    async def _show_board(self, status: Status) -> None:
        text, *more = chat.status(status, limit=_BOARD_LENGTH)
        text += "\n… /status has the rest." if more else ""
        board = discord.Embed(description=text)
        if self._shown.get("board") != text and not await self._edit(self._posted.board, embed=board):
            self._posted.board = await self._post("The board", embed=board)
            self._server.save()
        self._shown["board"] = text

    async def _show_call(self, status: Status, *, afresh: bool) -> None:
        """It stays at the foot of the channel, and pings only those who were not already asked."""
        posted, asked = self._posted, await self._asked(status)
        story = await self.fight.story(viewer=CHANNEL)
        lines = chat.pieces([blow.line.text for blow in story.blows if not blow.done], limit=500)[-1:]
        for user, names in asked.items():
            first, *more = chat.pieces([", ".join(names)], limit=34)
            lines.append(f"Waiting for {first}{'…' if more else ''}: <@{user}>")
        text, newly = "\n".join(lines), asked.keys() - posted.called
        if afresh or newly or not asked:
            if posted.call:
                with suppress(discord.NotFound):
                    await self._channel.get_partial_message(posted.call).delete()
            posted.call = None
        if asked and not (posted.call and self._shown.get("call") == text):
            if not await self._edit(posted.call, content=text):
                pings = discord.AllowedMentions(users=list(map(discord.Object, newly)))
                posted.call = await self._post(text, view=answer_button(), allowed_mentions=pings)
            posted.called = set(asked)
            self._server.save()
        self._shown["call"] = text

    async def _asked(self, status: Status) -> dict[int, list[str]]:
        """Each user who is waited for, and as whom."""
        names, asked = {each.id: each.name for each in status.fighters}, dict[int, list[str]]()
        seats = {user: seat for user, seat in self._server.game(self._channel.id).seats.items() if seat.plays}
        # A player's own status says which prompts are theirs, those of fighters that they summoned included.
        views = await self.fight.news(status.entry, list(seats.values()), most=0)
        theirs = {
            user: {each.fighter for each in news.status.prompts}
            for user, news in zip(seats, views, strict=True)
        }
        for fighter in status.waiting:
            players = [user for user in seats if fighter in theirs[user]]
            for user in players or [self._posted.gm]:
                asked.setdefault(user, []).append(names[fighter])
        if not asked and status.phase != "ended":
            return {self._posted.gm: ["the GM"]}
        return dict(list(asked.items())[:_MOST_CALLED])

    async def _post(self, text: str, **extras: Any) -> int:
        """After a crash or a fault, it first looks whether this very message got through."""
        if self._unsure:
            async for old in self._channel.history(after=discord.Object(self._posted.last)):
                if old.author.id == self._me and old.content == text:
                    self._posted.last = old.id
                    return old.id
        self._posted.last = (await self._channel.send(text, **extras)).id
        return self._posted.last

    async def _edit(self, message: int | None, **changes: Any) -> bool:
        """False if it must be posted again: someone has deleted it, or its thread is archived."""
        if message is None:
            return False
        old = self._channel.get_partial_message(message)
        with suppress(discord.NotFound):
            try:
                return bool(await old.edit(**changes))
            except discord.HTTPException as error:
                if error.code != _THREAD_IS_ARCHIVED:
                    raise
                await old.delete()
        return False
