"""What a running bot holds, which every command needs."""

import asyncio
from collections.abc import Collection
from pathlib import Path

import discord

from roundlog import Refusal, aio, hosting
from roundlog.bot.memory import Server
from roundlog.bot.posting import Poster


class BotState(discord.Client):
    """It reads no messages and needs no privileged intent. It plays only in `servers`, given by their ids."""

    def __init__(self, log: aio.Log, folder: Path, servers: Collection[int] = ()) -> None:
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # it has no use for a voice
        super().__init__(
            intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.log = log
        self.servers = {id: Server(folder, id) for id in servers}
        self.posters: dict[int, Poster] = {}  # by channel
        self.replaying = asyncio.Semaphore(2)  # a replay takes seconds, and must leave threads for play

    def server(self, id: int | None) -> Server:
        if id not in self.servers:
            hint = f"Whoever runs the bot can allow it with --server {id}."
            raise Refusal("forbidden", "This bot does not play in this server.", hint)
        return self.servers[id]

    def follow(self, server: Server, channel: int, fight: aio.Fight) -> Poster:
        """Post a fight to a channel from now on."""
        assert self.user
        self.posters[channel] = Poster(fight, self.get_partial_messageable(channel), server, self.user.id)
        return self.posters[channel]

    async def forget_erased(self, server: Server, campaigns: Collection[str]) -> bool:
        """Keep nothing of those that the host has erased. False if that changed no game."""

        def erasures() -> dict[str, str]:
            return {id: when for id in campaigns if (when := hosting.erased_at(self.log.blocking, id))}

        found, channels = await asyncio.to_thread(erasures), set(server.posted)
        try:
            return server.forget(found)
        finally:
            for channel in channels - server.posted.keys():
                self.posters.pop(channel, None)
