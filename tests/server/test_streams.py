"""The stream of a fight's entries."""

import asyncio
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

import roundlog
from roundlog import seats
from roundlog.server import app
from roundlog.server.topics import FightTopic

from live_server import PATIENCE, eventually, following, problem, serving
from support import bundled, fight_file, sheet


def notes(fight, how_many, text="x"):
    for _ in range(how_many):
        fight.do(f"gm: note {text}")


def ids(events):
    return [event.id for event in events]


def test_a_client_that_drops_at_10_and_returns_at_14_gets_11_to_14_and_its_prompt(table):
    with following(table.ana, table.id) as stream:
        notes(table.fight, 9)
        assert ids(stream.upto(10)) == list(range(1, 11))
    notes(table.fight, 4)
    with following(table.ana, table.id, last=10) as stream:
        missed = stream.upto(14)
        assert ids(missed) == [11, 12, 13, 14]
        assert [event.data["status"] for event in missed] == [None] * 3 + [table.ana.get(table.url).json()]
        assert missed[-1].data["status"]["prompts"][0]["fighter"] == "mara"
        notes(table.fight, 1)
        assert ids(stream.upto(15)) == [15]


def test_each_seat_gets_on_the_stream_what_it_gets_from_the_log(table):
    clients = (table.gm, table.ana, table.bo, table.eve)
    with ExitStack() as closing:
        streams = [closing.enter_context(following(client, table.id, last=1)) for client in clients]
        for line in ('gm: note "hush" secret', "Mara: punch Thug"):
            table.do(table.gm, line)
        for client, stream in zip(clients, streams, strict=True):
            sent = [event.data for event in stream.upto(3)]
            assert [data.pop("status") for data in sent][-1] == client.get(table.url).json()
            assert sent == client.get(f"{table.url}/entries?after=1").json()["entries"]


def test_clients_that_come_and_go_during_play_miss_nothing_and_see_nothing_twice(table):
    def watch(client, stride):
        seen = []
        while len(seen) < 251:
            with following(client, table.id, last=len(seen)) as stream:
                seen += ids(stream.upto(min(len(seen) + stride, 251)))
        return seen

    with ThreadPoolExecutor(4) as room:
        watchers = [room.submit(watch, *each) for each in ((table.ana, 7), (table.bo, 40), (table.eve, 251))]
        notes(table.fight, 250)
    assert [each.result() for each in watchers] == 3 * [list(range(1, 252))]
    assert watch(table.gm, 251) == list(range(1, 252))


def test_a_stream_cannot_start_from_an_entry_that_is_not_there(table):
    url = f"{table.url}/stream"
    assert "latest is 1" in problem(table.ana.get(url, headers={"Last-Event-ID": "2"}), 404, "no_such_entry")
    problem(table.ana.get(f"{url}?after=2"), 404, "no_such_entry")
    for seen in ("x", "-1", "9" * 5000):
        problem(table.ana.get(url, headers={"Last-Event-ID": seen}), 400, "bad_request")


def test_a_quiet_stream_has_heartbeats_and_leaves_nothing_behind(new_table):
    with serving(heartbeat=0.01) as server:
        table = new_table(server).start()
        with following(table.eve, table.id, last=1) as stream:
            assert stream.response.headers["content-type"].startswith("text/event-stream")
            assert [stream.block() for _ in range(4)] == [""] * 4
        eventually(lambda: not server.broadcaster._channels and not server.log._store._watchers)


def test_a_stream_carries_what_another_program_writes_and_ends_when_it_revokes_the_seat(new_table, where):
    with serving(where) as server, roundlog.open(where) as elsewhere:
        table = new_table(server).start()
        with following(table.ana, table.id, 1) as revoked, following(table.bo, table.id, 1) as kept:
            notes(elsewhere.fight(table.id), 1)
            assert ids(revoked.upto(2)) == [2]
            seats.revoke(elsewhere, "Ana", table.campaign)
            notes(elsewhere.fight(table.id), 1)
            assert list(revoked) == []
            assert ids(kept.upto(3)) == [2, 3]
            table.gm.delete("/v1/seats/bo")
            assert list(kept) == []
        problem(table.ana.get(f"{table.url}/stream"), 401, "bad_token")


def test_a_stream_ends_if_the_log_is_put_back_to_before_what_it_has_sent(new_table):
    with serving() as server:
        table = new_table(server).start()
        notes(table.fight, 2)
        with following(table.ana, table.id) as stream:
            stream.upto(3)
            server.log._store.execute("DROP TRIGGER entries_no_delete")
            server.log._store.execute("DELETE FROM entries WHERE seq = 3")
            server.log._store.execute("DELETE FROM changes WHERE seq = 3")
            assert list(stream) == []
        problem(table.ana.get(f"{table.url}/stream?after=3"), 404, "no_such_entry")


def test_many_streams_share_one_reading_of_each_entry(table, monkeypatch):
    with ExitStack() as closing:
        clients = [table.eve, table.sit("Fay", "spectator"), table.ana] * 7
        streams = [closing.enter_context(following(client, table.id)) for client in clients]
        notes(table.fight, 1)
        assert all(stream.upto(2) for stream in streams)
        encoded, encode = [], FightTopic._events
        monkeypatch.setattr(
            FightTopic, "_events", lambda topic, news: encoded.extend(news.entries) or encode(topic, news)
        )
        notes(table.fight, 1)
        assert all(ids(stream.upto(3)) == [3] for stream in streams)
    assert len(encoded) == 2  # the spectators' view, and Ana's


class Phone:
    """An ASGI client whose socket is full while it is not `awake`."""

    def __init__(self, served, fight, token):
        self.awake, self.ids = asyncio.Event(), []
        scope = {"type": "http", "method": "GET", "path": f"/v1/fights/{fight}/stream", "query_string": b""}
        scope["headers"] = [(b"authorization", f"Bearer {token}".encode())]
        self.awake.set()
        self.request = asyncio.create_task(served(scope, asyncio.Event().wait, self._take))

    async def _take(self, message):
        await self.awake.wait()
        self.ids += [int(line[4:]) for line in message.get("body", b"").split(b"\n") if line[:4] == b"id: "]

    async def reaches(self, entry):
        async with asyncio.timeout(PATIENCE):
            while entry not in self.ids:
                await asyncio.sleep(0.001)


@pytest.mark.parametrize("ending", ["wakes", "is revoked"])
def test_a_reader_that_stops_holds_up_nobody_and_costs_no_memory(log, ending):
    fight, served = log.start(bundled("nemisis")), app(log)

    async def evening():
        slow, quick = (Phone(served, fight.id, seats.add(log, name).token) for name in ("Slow", "Quick"))

        async def held_after(entries, *readers):
            for entry in entries:
                notes(fight, 1, "x" * 4000)
                for reader in readers:
                    await reader.reaches(entry)
            return tracemalloc.get_traced_memory()[0]

        tracemalloc.start()
        start = await held_after(range(2, 22), slow, quick)
        reading = await held_after(range(22, 72), slow, quick)  # the fight itself keeps the round in play
        slow.awake.clear()
        stalled = await held_after(range(72, 122), quick)
        tracemalloc.stop()
        assert (stalled - reading) - (reading - start) < 150_000  # of the million bytes that it has missed
        if ending == "wakes":
            slow.awake.set()
            await slow.reaches(121)
            assert slow.ids == quick.ids == list(range(1, 122))
        else:
            seats.revoke(log, "Slow")
            await asyncio.wait_for(slow.request, PATIENCE)

    asyncio.run(evening())


def test_large_entries_are_read_and_sent_a_few_at_a_time(table):
    crowd = [sheet(f"{side} {n}", side, hp=1000, auto=True) for side in "ab" for n in range(20)]
    table.start(fight_file("chimera", *crowd) | {"dice": "engine"})
    sizes = [len(row.body) for row in table.log._store.rows(table.id)]
    assert sum(sizes[:3]) > 1_000_000
    [news] = table.fight.news(0, [None])
    assert len(news.entries) == 2 and news.status.entry == len(sizes)
    with following(table.eve, table.id) as stream:
        assert ids(stream.upto(3)) == [1, 2, 3]
