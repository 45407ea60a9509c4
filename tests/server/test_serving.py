"""`roundlog serve` as a process, and the app mounted in another."""

import json
import runpy
import signal
import socket
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import roundlog
from roundlog import seats
from roundlog.server.running import listen

from live_server import PATIENCE, ServerProcess, eventually, following, problem, serving
from support import ROOT, bundled, cli


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.posix
def test_an_evening_from_the_first_link_to_a_clean_stop_with_a_stream_open(path, stop):
    with ServerProcess(path, "--campaign", "heist", "--max-body", "5000") as server:
        token = server.greeting["token"]
        assert server.greeting["link"] == f"{server.url}/#token={token}"
        gm = server.client(token)
        started = gm.post("/v1/fights", content=bundled("nemisis").read_bytes())
        assert started.json()["campaign"] == "heist"
        problem(gm.post("/v1/fights", content=b" " * 5001), 413, "too_large")
        invited = gm.post("/v1/seats", json={"name": "Ana"}).json()["token"]
        for careless in (f"/?token={token}", f"/{token}", f"/v1/fights/{token}", f"/v1/rules/{token}"):
            gm.get(careless)
        with following(server.client(invited), "alley-ambush", last=1) as stream:
            cli("do", "gm: note hello", "--log", path)
            assert "hello" in stream.upto(2)[0].data["lines"][0]["text"]
            closed = gm.post("/v1/fights/alley-ambush/commands", json={"line": "gm: close"})
            assert [event.id for event in stream.upto(3)] == [3]
            server.log.close()
            server.process.send_signal(stop)
            assert list(stream) == []
        assert server.process.wait(PATIENCE) == 0
        logged = server.logged()
    secret = closed.json()["events"][0]["secret"]
    assert not any(private in logged for private in (token, invited, secret))
    lines = [json.loads(line) for line in logged.splitlines()]
    assert {line["level"] for line in lines} == {"info"}
    command, request = (line for line in lines if line.get("request") == closed.headers["x-request-id"])
    assert (command["event"], command["entry"]) == ("command", 3)
    assert (request["seat"], request["fight"], request["status"]) == ("The GM", "alley-ambush", 200)
    assert [file.name for file in path.parent.glob("campaign.db*")] == ["campaign.db"]


def test_uvicorns_own_warnings_are_json_too(path):
    with ServerProcess(path, "--quiet") as server:
        with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as not_http:
            not_http.sendall(b"hello\r\n\r\n")
            not_http.recv(1000)
        line = json.loads(eventually(server.logged))
    assert (line["level"], line["event"]) == ("warning", "Invalid HTTP request received.")


@pytest.mark.posix
def test_serve_opens_the_gms_link_in_a_browser(path, tmp_path, monkeypatch):
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "$1" > opening; mv opening opened')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    with ServerProcess(path, "--open") as server:
        eventually((tmp_path / "opened").exists)
    assert (tmp_path / "opened").read_text().strip() == server.greeting["link"]


def test_a_later_serve_says_how_to_get_a_new_link_and_how_to_let_phones_in():
    cli("seat", "add", "Gil the Bold", "--role", "gm")
    command = [sys.executable, "-m", "roundlog", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            said = "".join(takewhile(lambda line: "Ctrl-C" not in line, process.stdout))
        finally:
            process.kill()
    assert "roundlog seat renew 'Gil the Bold'" in said.replace('"', "'")
    assert "--host 0.0.0.0" in said and "rl_" not in said


def test_a_port_in_use_is_refused_before_anything_is_written(path):
    with listen("127.0.0.1", 0) as taken:
        refusal = cli("serve", "--port", taken.getsockname()[1], "--log", path, "--json", exit_code=2)
    assert refusal["code"] == "cannot_listen" and "--port" in refusal["hint"]
    assert not path.exists()


def test_the_service_works_under_a_prefix_in_a_clubs_site(path, monkeypatch):
    monkeypatch.setenv("ROUNDLOG_LOG", str(path))
    example = runpy.run_path(str(ROOT / "examples" / "mounted_app.py"))
    with serving(path, site=example["site"]()) as server:
        gm = server.sit("Gil", "gm", campaign="club")
        assert "Thursday" in gm.get("/").text and "roundlog" in gm.get("/table/").text
        gm.base_url = f"{server.url}/table"
        assert gm.post("/v1/fights", content=bundled("nemisis").read_bytes()).status_code == 201
        link = gm.post("/v1/seats", json={"name": "Bo"}).json()["link"]
        assert link.startswith(f"{server.url}/table/#token=")
        problem(gm.get("/v1/nowhere"), 404, "no_such_route")
        old, new = (example["link_for"](server.log, "Ana", "Mara").partition("=")[2] for _ in range(2))
        assert seats.find(server.log, old) is None
        ana = server.client(new)
        ana.base_url = gm.base_url
        with following(ana, "alley-ambush") as stream, roundlog.open(path) as elsewhere:
            elsewhere.fight().do("gm: end")
            assert stream.upto(2)[-1].data["status"]["phase"] == "ended"


def test_a_command_is_read_whole_from_a_client_that_offers_http2(path):
    """Java's client does so by default."""
    offer = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": "AAMAAABk"}
    with ServerProcess(path, "--quiet") as server:
        gm = server.client(server.greeting["token"])
        started = gm.post("/v1/fights", content=bundled("nemisis").read_bytes(), headers=offer)
    assert started.json()["fight"] == "alley-ambush"


@pytest.mark.posix
def test_refused_uploads_are_not_kept_until_the_next_collection(path):
    with ServerProcess(path, "--quiet") as server:
        gm, status = server.client(server.greeting["token"]), Path(f"/proc/{server.process.pid}/status")

        def peak_after(uploads):
            for _ in range(uploads):
                assert gm.post("/v1/fights", content=b"{" + b"x" * 900_000).status_code == 422
            return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024

        before = peak_after(10)
        assert peak_after(60) - before < 20 * 900_000
