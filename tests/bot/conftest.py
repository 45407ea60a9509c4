"""A Discord server in simcord, with no network."""

import asyncio
import inspect
import json
from copy import copy
from itertools import count

import discord
import pytest
import simcord

from roundlog import Refusal, aio
from roundlog.bot import Bot

ALLOWED = (101, 102)  # the ids of the first two servers that a test makes


class Room:
    """One server, with a channel, its manager Gil, and Ana, Bo and Eve."""

    def __init__(self, env, log, folder, ids):
        self.env, self.log, self.folder, self._ids = env, log, folder, ids
        self.guild = env.create_guild(id=next(ids))
        self.channel = self.guild.create_text_channel("table")
        self.managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.gil = self.guild.add_member(env.create_user("gil"), roles=[self.managers])
        self.ana, self.bo, self.eve = (
            self.guild.add_member(env.create_user(n)) for n in ("ana", "bo", "eve")
        )

    def another(self):
        return Room(self.env, self.log, self.folder, self._ids)

    def next_door(self):
        """Another channel of this server."""
        other = copy(self)
        other.channel = self.guild.create_text_channel("next-door")
        return other

    @property
    def game(self):
        return self.env.bot.server(self.guild.id).game(self.channel.id)

    @property
    def fight(self):
        return self.log.blocking.fight(campaign=self.game.campaign)

    async def slash(self, who, name, /, **options):
        return await who.slash(self.channel, name, **options)

    async def offered(self, who, name, option, typed=""):
        return [each["value"] for each in await who.autocomplete(self.channel, name, option, typed)]

    async def start(self, file, **seats):
        started = await self.slash(self.gil, "start", file=("fight.json", json.dumps(file).encode()))
        for who, fighters in seats.items():
            await self.slash(self.gil, "seat", member=getattr(self, who), fighters=fighters)
        return started

    async def restart(self):
        await self.env.bot.let_go()
        await self.env.restart_bot(Bot(self.log, self.folder, ALLOWED))

    def posts(self):
        return self.channel.history(viewer=self.eve)

    def story(self):
        told = [each for each in self.posts() if not (each.embeds or each.components)]
        return [line for each in told for line in each.content.splitlines()]

    def board(self):
        [board] = [each.embeds[0].description for each in self.posts() if each.embeds]
        return board

    def call(self):
        [call] = [each for each in self.posts() if each.components]
        return call

    async def panel(self, who):
        shown = await who.click(self.call(), label="Answer")
        assert shown.ephemeral
        return shown.response


@pytest.fixture
def in_room(log, tmp_path, caplog):
    """Run a coroutine function that takes a `Room`."""

    async def evening(play):
        awaited = aio.Log(log)
        async with simcord.run(Bot(awaited, tmp_path, ALLOWED)) as env:
            try:
                await play(Room(env, awaited, tmp_path, count(ALLOWED[0])))
            finally:
                await env.bot.let_go()
            assert [
                each for each in env.errors if not isinstance(getattr(each, "original", 0), Refusal)
            ] == []
        assert [each.msg for each in caplog.records if each.levelname in ("WARNING", "ERROR")] == []

    return lambda play: asyncio.run(evening(play))


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem):
    """An async test here is given a room."""
    if inspect.iscoroutinefunction(test := pyfuncitem.obj):
        in_room = pyfuncitem.funcargs["in_room"]
        pyfuncitem.obj = lambda **given: in_room(lambda room: test(**given | {"room": room}))
    return (yield)


@pytest.fixture
def room(in_room):
    """Stands for the room until the test's loop is running."""
