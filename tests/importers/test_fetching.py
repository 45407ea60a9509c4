"""Fetching the SRD's monsters, from a server that each test runs for itself."""

import pytest

from roundlog import Seat, campaign, seats

from live_server import serving
from srd_mirror import FILE, mirroring
from support import cli, refused


@pytest.fixture
def mirror(monkeypatch):
    with mirroring(monkeypatch) as server:
        yield server


def test_the_verb_downloads_once_and_only_when_asked(mirror, path):
    cli("bestiary", "fetch", "--help")
    assert mirror.asked == 0
    cli("bestiary", "fetch", "--log", path)
    assert "Mire Drake" in cli("bestiary", "list", "--log", path)
    assert mirror.asked == 1


def test_a_gms_own_creature_is_replaced_only_on_request(mirror, log):
    bestiary = campaign.Bestiary(log)
    bestiary.add([{"name": "Mire Drake", "hp": 1, "ac": 1}], rules="srd5")
    with refused("name_taken"):
        bestiary.fetch_srd()
    bestiary.fetch_srd(replace=True)
    assert bestiary.creature("Mire Drake").sheet["hp"] == 60


@pytest.mark.parametrize(
    ("status", "body", "cause"), [(200, FILE + b" ", "not the SRD's file"), (404, b"", "Not Found")]
)
def test_another_file_is_not_kept(mirror, log, status, body, cause):
    mirror.status, mirror.body = status, body
    with refused("not_possible", cause):
        campaign.Bestiary(log).fetch_srd()
    assert not campaign.Bestiary(log).creatures()


def test_offline_it_says_so_and_leaves_no_log(mirror, path):
    mirror.shutdown()
    mirror.server_close()
    assert "online" in cli("bestiary", "fetch", "--log", path, exit_code=2)
    assert not path.exists()


def test_a_player_starts_no_download(mirror, log):
    with refused("forbidden"):
        campaign.Bestiary(log, seat=Seat("Pat", "player", frozenset())).fetch_srd()
    assert mirror.asked == 0


def test_the_route_fills_the_bestiary(mirror, path):
    with serving(path) as server:
        gm = server.client(seats.add(server.log, "Gil", "gm").token)
        assert gm.post("/v1/bestiary/srd").status_code == 201
        assert gm.get("/v1/bestiary").json()["total"] == 1
