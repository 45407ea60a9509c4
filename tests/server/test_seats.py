"""Seats, in the library, on the command line and over HTTP."""

import re
import shlex
import signal
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import ifaddr
import pytest
from msgspec.structs import asdict

import roundlog
from roundlog import Seat, seats
from roundlog.cli import hosting
from roundlog.cli.hosting import serve
from roundlog.server import Limits, app, links, running

from live_server import problem, serving
from support import ROOT, cli, refused


def test_a_token_holds_its_seat_until_it_is_revoked(where):
    with roundlog.open(where) as log:
        issued = seats.add(log, " Ana  B ", plays=["Thug 2", "Mara", "mara"], campaign="The Heist")
        assert seats.find(log, issued.token) == issued.booking
        assert issued.booking.seat == Seat(
            "Ana B", "player", frozenset({"thug-2", "mara"}), issued.booking.campaign
        )
        assert (seats.list(log), seats.list(log, "The Heist")) == ((), (issued.booking,))
        renewed = seats.renew(log, "ana b", issued.booking.campaign)
        assert seats.find(log, issued.token) is None
        assert seats.find(log, renewed.token).seat == issued.booking.seat
        assert seats.revoke(log, "Ana B", "The Heist").revoked
        assert seats.find(log, renewed.token) is None
        assert [len(seats.list(log, "The Heist", revoked=flag)) for flag in (False, True)] == [0, 2]
        with refused("no_such_seat"):
            seats.revoke(log, "Ana B", "The Heist")


def test_a_token_is_in_neither_the_log_nor_a_printed_seat(path):
    with roundlog.open(path) as log:
        issued = seats.add(log, "Ana")
    assert b"Ana" in path.read_bytes()
    assert issued.token.encode() not in path.read_bytes() and issued.token not in repr(issued)


@pytest.mark.parametrize("name", ["Ana", "ANA", "A.n.a", "Ａｎａ", "\u0410n\u0430"])
def test_no_seat_can_pass_for_another(log, name):
    seats.add(log, "Ana")
    with refused("seat_taken", "Ana"):
        seats.add(log, name, "gm")
    assert seats.add(log, name, campaign="other").booking.name == name


@pytest.mark.parametrize("name", ["gm", "G.M.", "The GM", "auto", "", "!!", "A\x00", "A\u202e", "A\ud800"])
def test_a_player_cannot_be_named_as_the_gm_the_tactics_or_nobody(log, name):
    with refused("bad_seat"):
        seats.add(log, name)


def test_a_seat_that_makes_no_sense_is_refused(log):
    for role, plays in (("king", ()), ("spectator", ["Mara"]), ("player", [""])):
        with refused("bad_seat"):
            seats.add(log, "Ana", role, plays=plays)
    with refused("over_limit", "100"):
        seats.add(log, "a" * 101)
    assert seats.add(log, "a" * 100).booking.role == "player"
    assert seats.add(log, "gm", "gm").booking.role == "gm"


def test_of_several_who_race_for_a_name_one_gets_it(where):
    def sit(_):
        with roundlog.open(where) as log:
            try:
                return seats.add(log, "Ana").booking.name
            except roundlog.Refusal as refusal:
                return refusal.code

    with ThreadPoolExecutor(4) as racers:
        assert sorted(racers.map(sit, range(4))) == ["Ana", *["seat_taken"] * 3]


def test_the_list_of_seats_tells_namesakes_apart_by_their_person():
    cli("seat", "add", "Sam", "--plays", "Mara", "--person", "u1")
    cli("seat", "add", "Sam", "--plays", "Dex", "--person", "u2")
    assert re.findall(r"Sam +player +(\w+) .* (u\d)", cli("seat", "list")) == [("mara", "u1"), ("dex", "u2")]


def test_the_seat_verbs():
    added = cli("seat", "add", "Ana", "--role", "player", "--plays", "Mara", "--plays", "Dex", "--json")
    assert (added["plays"], added["campaign"]) == (["mara", "dex"], "main")
    token = re.search(r"/#token=(\S+)", cli("seat", "renew", "ana"))[1]
    with roundlog.open() as log:
        assert (seats.find(log, added["token"]), seats.find(log, token).name) == (None, "Ana")
    assert re.search(r"Ana +player +mara, dex", cli("seat", "list"))
    assert "Did you mean Ana" in cli("seat", "revoke", "Anna", "--json", exit_code=2)["hint"]
    assert "no longer" in cli("seat", "revoke", "Ana")
    assert "no seats" in cli("seat", "list")
    assert len(cli("seat", "list", "--revoked", "--json")["seats"]) == 2


def test_the_gm_hands_out_a_link_and_takes_it_back(table):
    invitation = table.gm.post("/v1/seats", json={"name": "Cy/Di", "plays": ["Thug"]}).json()
    assert invitation["link"] == f"{table.server.url}/#token={invitation['token']}"
    assert invitation["local"] and invitation["qr"].startswith("data:image/svg+xml")
    cy = table.server.client(invitation["token"])
    assert cy.get("/v1/me").json() == invitation["seat"] == table.gm.get("/v1/seats").json()["seats"][-1]
    problem(table.gm.post("/v1/seats", json={"name": "cy di"}), 409, "seat_taken")
    problem(table.gm.post("/v1/seats", json={"name": "Ed", "campaign": "other"}), 400, "bad_request")
    renewed = table.server.client(table.gm.post("/v1/seats/Cy%2FDi/renewal").json()["token"])
    problem(cy.get("/v1/me"), 401, "bad_token")
    assert renewed.get("/v1/me").json()["plays"] == ["thug"]
    assert table.gm.delete("/v1/seats/Cy%2FDi").json()["revoked"]
    problem(renewed.get("/v1/me"), 401, "bad_token")
    problem(table.gm.delete("/v1/seats/Cy"), 404, "no_such_seat")


def test_links_go_to_the_public_address(log):
    with serving(public_url="https://fights.example/club/") as server:
        invitation = server.sit("Gil", "gm").post("/v1/seats", json={"name": "Ana"}).json()
    assert invitation["link"].startswith("https://fights.example/club/#token=") and not invitation["local"]
    with refused("bad_usage", "https://"):
        app(log, public_url="fights.example")


def test_phones_are_sent_to_the_rooms_network_and_not_to_a_containers(monkeypatch):
    def adapters(**addresses):
        found = [SimpleNamespace(nice_name=n, ips=[SimpleNamespace(ip=ip)]) for n, ip in addresses.items()]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)

    adapters(
        lo="127.0.0.1", docker0="172.17.0.1", six=("fe80::1", 0, 2), eth0="169.254.3.3", wlan0="172.20.1.5"
    )
    assert links.table_url("0.0.0.0", 8000) == "http://172.20.1.5:8000"
    assert links.table_url("::1", 8000) == "http://[::1]:8000"
    adapters(lo="127.0.0.1")
    assert links.is_local(links.table_url("0.0.0.0", 8000))


@pytest.mark.parametrize(
    "virtual",
    ["VirtualBox Host-Only Ethernet Adapter", "Hyper-V Virtual Ethernet Adapter", "bridge100", "en7"],
)
def test_the_gm_sees_every_address_and_can_choose_one(monkeypatch, virtual):
    named = {virtual: "192.168.56.1", "Wi-Fi": "10.0.0.7"}
    found = [SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=ip)]) for name, ip in named.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    monkeypatch.setattr(running, "listen", lambda _, port, listen=running.listen: listen("127.0.0.1", port))
    monkeypatch.setattr(running.Server, "run", lambda *_: None)
    monkeypatch.setattr(hosting, "show_diagnostics", lambda *_, **__: None)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    everywhere = "serve", "--host", "0.0.0.0", "--port", "0"
    said = cli(*everywhere)
    assert "serving at http://10.0.0.7:" in said and re.search(f"--address 192.168.56.1 +{virtual}", said)
    for chosen in ("192.168.56.1", virtual.lower()):
        assert cli(*everywhere, "--address", chosen, "--json")["url"].startswith("http://192.168.56.1:")
    assert "10.0.0.7 (Wi-Fi)" in cli(*everywhere, "--address", "10.0.0.8", "--json", exit_code=2)["hint"]
    assert "--host 0.0.0.0" in cli("serve", "--address", "10.0.0.7", "--json", exit_code=2)["hint"]


def test_the_hosting_manuals_examples_run_and_its_limits_are_the_real_ones():
    manual = (ROOT / "docs" / "hosting.md").read_text()
    [lines], [program] = (re.findall(rf"```{kind}\n(.*?)```", manual, re.DOTALL) for kind in ("sh", "python"))
    for line in lines.splitlines():
        cli(*shlex.split(line)[1:])
    exec(program, {})
    assert [seat["name"] for seat in cli("seat", "list", "--json")["seats"]] == ["Dicebot"]
    rows = re.findall(r"^\| `(--[\w-]+)` \| `(\w+)` \| ([\d,]+) \|", manual, re.MULTILINE)
    assert {field: int(most.replace(",", "")) for _, field, most in rows} == asdict(Limits())
    assert {(each.opts[0], each.name) for each in serve.params} >= {row[:2] for row in rows}
