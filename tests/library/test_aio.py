"""The library from an event loop."""

import asyncio
import inspect
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import wraps

import pytest

import roundlog
from roundlog import aio
from roundlog.commands import Note
from roundlog.library.following import BATCH
from roundlog.library.log import store_of

from support import bundled, play, refused

PATIENCE = 60


def in_a_loop(test):
    @wraps(test)
    def run(*arguments, **keywords):
        asyncio.run(asyncio.wait_for(test(*arguments, **keywords), 2 * PATIENCE))

    return run


@pytest.fixture
def fight(log):
    return aio.Fight(log.start(bundled("nemisis"), seed=1))


@pytest.mark.parametrize(("plain", "awaited"), [(roundlog.Log, aio.Log), (roundlog.Fight, aio.Fight)])
def test_every_method_is_there_with_the_same_parameters(plain, awaited):
    def methods(kind):
        public = (name for name in vars(kind) if not name.startswith("_"))
        return {name: inspect.signature(getattr(kind, name)).parameters for name in public}

    assert methods(awaited) == methods(plain)


@in_a_loop
async def test_a_fight_is_played_and_followed_with_no_database_work_on_the_loop(where, monkeypatch):
    async with aio.open(where) as log:
        store, threads = store_of(log.blocking), set()
        execute = store.execute
        monkeypatch.setattr(
            store, "execute", lambda *sql: threads.add(threading.get_ident()) or execute(*sql)
        )
        fight = await log.start(bundled("nemisis"), seed=1)
        follower = fight.follow(1, viewer="Mara")
        heard = asyncio.ensure_future(anext(follower))
        outcome = await fight.do(await fight.suggest())
        assert (await heard).seq == outcome.status.entry == 2
        assert (await fight.undo()).status.fighters == (await fight.at(1)).fighters
        assert (await fight.redo()).status == await (await log.fight()).status()
        assert (await fight.preview("gm: hurt Dex 1")).changes
        assert await fight.compare(2, 4) == ()
        assert [entry.seq async for entry in fight.entries(live=True)] == [1, 2]
        assert [each.id for each in await log.fights()] == [fight.id]
        with refused("nothing_to_redo"):
            await fight.redo()
        assert [(await anext(follower)).seq for _ in range(2)] == [3, 4]
        rest = asyncio.ensure_future(anext(follower, "ended"))
    assert await rest == "ended"
    assert threads and threading.get_ident() not in threads


@in_a_loop
async def test_a_long_history_comes_whole(fight):
    play(fight.blocking, "gm: note again;" * (2 * BATCH - 1))
    expected = list(fight.blocking.entries())
    assert [entry async for entry in fight.follow(timeout=0)] == expected
    assert [entry async for entry in fight.entries()] == expected


@in_a_loop
async def test_two_hundred_idle_followers_share_one_worker_thread(fight):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
    followers = [fight.follow() for _ in range(200)]
    await asyncio.gather(*map(anext, followers))
    waiting = asyncio.gather(*map(anext, followers))
    await asyncio.sleep(0)
    await fight.do(Note("wake up"))
    assert {entry.seq for entry in await waiting} == {2}


@in_a_loop
async def test_a_follower_cancelled_at_any_point_loses_nothing(fight):
    follower, heard = fight.follow(), []
    for steps in range(30):
        await fight.do(Note("next"))
        reading = asyncio.ensure_future(anext(follower))
        for _ in range(steps % 6):
            await asyncio.sleep(0)
        reading.cancel()
        with suppress(asyncio.CancelledError):
            heard.append((await reading).seq)
    heard += [(await anext(follower)).seq for _ in range(31 - len(heard))]
    assert heard == list(range(1, 32))


@in_a_loop
async def test_a_follower_that_is_left_stops_watching(log, fight):
    async for _ in fight.follow():
        assert store_of(log)._watchers
        break
    await fight.status()  # by now the worker has let go of it too
    async with asyncio.timeout(PATIENCE):
        while store_of(log)._watchers:
            await asyncio.sleep(0.01)


@in_a_loop
async def test_a_command_cancelled_while_it_waits_for_the_lock_counts_once_when_sent_again(path):
    async with await aio.open(path) as log:
        fight, waiting = await log.start(bundled("nemisis")), threading.Event()
        store_of(log.blocking).connection.set_trace_callback(lambda _: waiting.set())
        with closing(sqlite3.connect(path, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            sending = asyncio.create_task(fight.do("gm: hurt Mara 3", id="m1"))
            assert await asyncio.to_thread(waiting.wait, PATIENCE)
            sending.cancel()
            with pytest.raises(asyncio.CancelledError):
                await sending
        status = (await fight.do("gm: hurt Mara 3", id="m1")).status
        assert (status.entry, status.fighters[0].hp) == (2, 19)


@in_a_loop
async def test_a_log_whose_opening_was_cancelled_is_closed(log, monkeypatch):
    go, closed = threading.Event(), threading.Event()
    store_of(log).watch(lambda _: store_of(log).closed and closed.set())
    monkeypatch.setattr("roundlog.library.log.open", lambda *_, **__: go.wait(PATIENCE) and log)
    opening = asyncio.ensure_future(aio.open())
    await asyncio.sleep(0)
    opening.cancel()
    with pytest.raises(asyncio.CancelledError):
        await opening
    go.set()
    assert await asyncio.to_thread(closed.wait, PATIENCE)
