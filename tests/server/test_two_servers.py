"""Several servers on one PostgreSQL."""

import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count, cycle

import httpx
import pytest

from roundlog import audit

from live_server import PATIENCE, ServerProcess, eventually, following, serving
from support import fight_file, sheet

pytestmark = pytest.mark.postgres

FIGHTERS = {"Mara": "crew", "Dex": "crew", "Thug": "gang", "Ogre": "gang"}


class Phone:
    """It knows both servers, and turns to the other whenever one fails it."""

    def __init__(self, servers, token, seed):
        self.chance = random.Random(seed)
        self._clients = cycle(self.chance.sample([server.client(token) for server in servers], 2))
        self.acknowledged, self.failures = {}, 0
        self._deadline = time.monotonic() + 3 * PATIENCE

    def next_client(self):
        assert time.monotonic() < self._deadline
        return next(self._clients)

    def ask(self, method, url, **request):
        while True:
            with suppress(httpx.TransportError):
                return self.next_client().request(method, url, **request)
            self.failures += 1

    def play(self, fight, name, killed):
        """Answer every prompt, racing another phone in the same seat."""
        url, ids = f"/v1/fights/{fight}", (f"{name}-{n}" for n in count())
        while (status := self.ask("GET", url).json())["phase"] != "ended":
            if status["entry"] >= 20:  # so that the fight cannot end first, however slow the killer is
                assert killed.wait(PATIENCE)
            if not status["prompts"]:
                time.sleep(0.02)
                continue
            command = {"id": next(ids), **self._answer(status, status["prompts"][0])}
            answer = self.ask("POST", f"{url}/commands", json=command)
            assert answer.status_code in (200, 409), answer.text
            if answer.status_code == 200:
                self.acknowledged[command["id"]] = outcome = answer.json()
                if self.chance.random() < 0.5:  # as if the answer had been lost on the way
                    assert self.ask("POST", f"{url}/commands", json=command).json() == outcome

    def _answer(self, status, prompt):
        option = prompt["options"][0]
        needed = [each for each in option["params"] if each["required"]]
        values = {p["name"]: p["min"] if "min" in p else status["lists"][p["among"]][0] for p in needed}
        chosen = {"fighter": prompt["fighter"], "option": option["name"], "values": values}
        return {"type": "answer", "prompt": prompt["id"], **chosen}

    def watch(self, fight, stride):
        seen = []
        while not (seen and (seen[-1].data["status"] or {}).get("phase") == "ended"):
            with suppress(httpx.TransportError), following(self.next_client(), fight, len(seen)) as stream:
                for event in stream:
                    seen.append(event)
                    if event.id % stride == 0 or (event.data["status"] or {}).get("phase") == "ended":
                        break
        return [(event.id, event.data["hash"]) for event in seen]


def test_a_fight_through_two_servers_loses_and_repeats_nothing_when_one_is_killed(postgres_url):
    first, second = ServerProcess(postgres_url), ServerProcess(postgres_url)
    with first as doomed, second as survivor, ThreadPoolExecutor(12) as room:
        servers, killed = (doomed, survivor), threading.Event()
        [gm] = filter(None, (server.greeting["token"] for server in servers))
        file = fight_file("stepdice", *(sheet(*each, hp=20) for each in FIGHTERS.items()), dice="engine")
        starts = room.map(
            lambda server: server.client(gm).post(
                "/v1/fights?seed=1", json=file, headers={"Idempotency-Key": "k"}
            ),
            servers,
        )
        [id] = {started.json()["fight"] for started in starts}
        fight = survivor.log.fight(id)
        tokens = [survivor.token(f"{name}'s player", "player", name) for name in FIGHTERS]
        phones = [Phone(servers, token, seed) for seed, token in enumerate(2 * tokens)]
        watching = [room.submit(Phone(servers, gm, n).watch, id, n) for n in (3, 1000, 1001, 1002)]
        playing = [room.submit(phone.play, id, f"phone{n}", killed) for n, phone in enumerate(phones)]
        eventually(lambda: fight.status().entry >= 12 or any(each.done() for each in playing))
        doomed.process.kill()
        doomed.process.wait()
        assert fight.status().phase != "ended"
        killed.set()
        for each in playing:
            each.result()
        views = [each.result() for each in watching]
        entries = list(fight.entries())
        assert views == 4 * [[(entry.seq, entry.hash) for entry in entries]]
        acknowledged = [
            (o["status"]["entry"], id) for phone in phones for id, o in phone.acknowledged.items()
        ]
        stored = survivor.log._store.execute("SELECT seq, command_id FROM entries WHERE seq > 1 ORDER BY seq")
        assert sorted(acknowledged) == stored
        assert all(phone.failures for phone in phones)
        fight.do("gm: close")
        found = audit.verify(survivor.log)
        assert found.ok and found.fights[0].rolls and found.fights[0].entries == len(entries) + 1


def test_a_server_and_its_streams_ride_out_a_database_restart(postgres, postgres_url, new_table):
    with serving(postgres_url) as server, serving(postgres_url) as other:
        table = new_table(server).start()
        gm = other.client(table.gm.headers["authorization"].split()[1])
        with following(table.ana, table.id) as stream:
            stream.upto(1)
            postgres.restart()
            eventually(lambda: table.send(gm, "gm: note back", id="once").status_code == 200)
            assert [event.id for event in stream.upto(2)] == [2]
        assert table.fight.status().entry == 2
