from contextlib import ExitStack
from itertools import count

import pytest

from roundlog import seats
from roundlog.server import Limits

from live_server import client_for, serving
from support import fight_file, sheet

_campaigns = count(1)


class Table:
    """A campaign of its own on the shared server, with a GM, two players and a spectator."""

    def __init__(self, server, closing):
        self.server, self.log, self._closing = server, server.log, closing
        self.campaign = f"campaign-{next(_campaigns)}"
        self.gm, self.eve = self.sit("Gil", "gm"), self.sit("Eve", "spectator")
        self.ana, self.bo = self.sit("Ana", "player", "Mara"), self.sit("Bo", "player", "Dex")

    def sit(self, name, role, *plays):
        token = seats.add(self.log, name, role, plays=plays, campaign=self.campaign).token
        return self._closing.enter_context(client_for(self.server.url, token))

    def start(self, file=None):
        """By default a NEMISIS fight with table dice, in which Mara is asked first."""
        sheets = sheet("Mara", "crew", speed=5), sheet("Dex", "crew", speed=4), sheet("Thug", "gang")
        answer = self.gm.post("/v1/fights", json=file or fight_file("nemisis", *sheets))
        assert answer.status_code == 201, answer.text
        self.id = answer.json()["fight"]
        self.fight, self.url = self.log.fight(self.id), f"/v1/fights/{self.id}"
        return self

    def send(self, client, line, **fields):
        return client.post(f"{self.url}/commands", json={"line": line, **fields})

    def do(self, client, line, **fields):
        answer = self.send(client, line, **fields)
        assert answer.status_code == 200, answer.text
        return answer.json()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serving(
        tmp_path_factory.mktemp("server") / "campaigns.db", limits=Limits(tokenless_per_second=1000)
    ) as running:
        yield running


@pytest.fixture
def new_table(server):
    with ExitStack() as closing:
        yield lambda on=server: Table(on, closing)


@pytest.fixture
def table(new_table):
    return new_table().start()
