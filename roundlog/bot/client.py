"""The connection to Discord."""

import asyncio
import logging
from collections.abc import Callable, Collection, Coroutine
from pathlib import Path

import aiohttp
import discord
from discord import app_commands

from roundlog import Refusal, aio, chat
from roundlog.bot import slash
from roundlog.bot.calls import Call, Interaction, reply
from roundlog.bot.posting import Poster
from roundlog.bot.state import BotState
from roundlog.diagnostics import report

_NEEDS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
)
_CONTROLS = (discord.InteractionType.component, discord.InteractionType.modal_submit)


class Bot(BotState):
    """Its memory goes in `folder`."""

    def __init__(self, log: aio.Log, folder: Path, servers: Collection[int] = ()) -> None:
        super().__init__(log, folder, servers)
        self._refreshing: set[asyncio.Task[None]] = set()
        self._stop_watching: Callable[[], None] = lambda: None
        self.tree = app_commands.CommandTree(
            self, allowed_contexts=app_commands.AppCommandContext(guild=True)
        )
        self.tree.error(_explain)
        for command in slash.COMMANDS:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        await self._sweep()
        for server in self.servers.values():
            for channel, posted in server.posted.items():
                try:
                    fight = await self.log.fight(posted.fight, campaign=server.game(channel).campaign)
                except Refusal as refusal:  # the other channels can still play
                    report(logging.WARNING, "fight lost", channel=channel, cause=refusal.message)
                else:
                    self.follow(server, channel, fight)
        await self.tree.sync()
        # The log calls back at once, and then whenever the terminal, a web table or this bot writes to it.
        loop = asyncio.get_running_loop()
        self._stop_watching = self.log.watch(lambda fight: loop.call_soon_threadsafe(self._on_write, fight))

    async def on_ready(self) -> None:
        invitation = discord.utils.oauth_url(self.application_id or 0, permissions=_NEEDS)
        others = [guild.id for guild in self.guilds if guild.id not in self.servers]
        report(logging.INFO, "ready", servers=list(self.servers), not_allowed=others, invitation=invitation)

    async def let_go(self) -> None:
        """Stop following the log, and finish what is being posted."""
        self._stop_watching()
        await asyncio.gather(*self._refreshing, return_exceptions=True)

    async def close(self) -> None:
        await self.let_go()
        await super().close()

    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type in _CONTROLS:
            try:
                await Call(interaction).press()
            except Exception as error:
                await _explain(interaction, error)

    def _on_write(self, fight: str | None) -> None:
        if fight is None:
            self._begin(self._sweep())
        for poster in self.posters.values():
            if fight in (None, poster.fight.id):
                self._begin(_refresh(poster))

    def _begin(self, work: Coroutine[None, None, None]) -> None:
        self._refreshing.add(task := asyncio.create_task(work))
        task.add_done_callback(self._refreshing.discard)

    async def _sweep(self) -> None:
        for server in self.servers.values():
            try:
                await self.forget_erased(server, server.campaigns())
            except (OSError, Refusal) as error:
                report(logging.WARNING, "cannot forget", cause=str(error))


async def run(where: str, folder: Path, token: str, servers: Collection[int]) -> None:
    """Until it is cancelled. No refusal repeats what Discord said, which could hold the token."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(
            "no_such_file", f"{folder} cannot be made: {error.strerror}.", "Give --memory."
        ) from None
    async with aio.open(where) as log, Bot(log, folder, servers) as bot:
        try:
            await bot.start(token)
        except discord.LoginFailure:
            hint = "Reset it on the Bot page of the developer portal, and set DISCORD_TOKEN again."
            raise Refusal("bad_token", "Discord refused the token.", hint) from None
        except (aiohttp.ClientError, discord.HTTPException) as error:
            message = f"Discord cannot be reached ({type(error).__name__})."
            raise Refusal("not_possible", message, "Check the network, and try again.") from None


async def _refresh(poster: Poster) -> None:
    try:
        await poster.refresh()
    except (discord.HTTPException, OSError, Refusal) as error:  # the next refresh makes it up
        if not (isinstance(error, Refusal) and error.code == "no_such_fight"):  # the host has erased it
            report(logging.WARNING, "cannot post", fight=poster.fight.id, cause=str(error))


async def _explain(interaction: Interaction, error: Exception) -> None:
    """In private, since a GM's refusal may name a hidden fighter."""
    match cause := getattr(error, "original", error):
        case Refusal():
            messages = chat.refusal(cause)
        case discord.Forbidden():
            messages = [
                "I cannot post here. I need to view it, send messages, embed links and read its history."
            ]
        case _:
            report(logging.ERROR, "crash", exc_info=cause)
            messages = [
                "Something went wrong, which the host's log explains. /status shows how things stand."
            ]
    await reply(interaction, messages)
