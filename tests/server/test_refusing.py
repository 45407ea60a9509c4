"""Bad requests, limits and faults."""

import logging
import re
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import pytest

from roundlog import campaign
from roundlog.server import Limits, problems
from roundlog.server.limits import Pace
from roundlog.server.routes import OPERATIONS

from live_server import PATIENCE, eventually, following, problem, serving
from support import ROOT, refused

MANUAL = (ROOT / "docs" / "http.md").read_text()
GUARDED = [each for each in OPERATIONS if each.who != "anyone"]


def url_of(operation, id):
    return re.sub(r"{name.*?}", "nemisis", operation.path).replace("{id}", id)


def test_only_health_the_description_and_the_pages_need_no_token(table):
    nobody = table.server.client()
    assert {each.path for each in OPERATIONS if each.who == "anyone"} == {"/healthz", "/openapi.json"}
    assert [nobody.get(url).status_code for url in ("/healthz", "/openapi.json", "/")] == [200] * 3
    token = table.gm.headers["authorization"].split()[1]
    for operation in GUARDED:
        url = f"{url_of(operation, table.id)}?token={token}&access_token={token}"
        for header in (b"", b"Bearer", b"Bearer rl_wrong", b"Bearer \xff", f"Basic {token}".encode()):
            answer = nobody.request(operation.method, url, headers={"Authorization": header})
            problem(answer, 401, "bad_token")
            assert answer.headers["www-authenticate"] == "Bearer"


def test_another_campaigns_fight_looks_exactly_like_no_fight(table, new_table):
    stranger, unheard_of = new_table().start().gm, f"{table.id[:-1]}x"
    routes = [(each.method, url_of(each, "{}")) for each in GUARDED if "fights/{id}" in each.path]
    for method, url in [*routes, ("GET", "/v1/fights?after={}")]:
        theirs, none = (
            problem(stranger.request(method, url.format(id), json={"line": "undo"}), 404, "no_such_fight")
            for id in (table.id, unheard_of)
        )
        assert theirs.replace(table.id, unheard_of) == none
    for url in ("/v1/fights", "/v1/campaign/stats", "/v1/campaign/checkpoint", "/v1/campaign/export"):
        assert not re.search(rf'["/]{table.id}[" ]', stranger.get(url).text)


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        (b"", 400, "bad_request"),
        (b"[]", 400, "bad_request"),
        (b"{}", 400, "bad_request"),
        (b'{"line": "undo"', 400, "bad_request"),
        (b'{"line": "\xff"}', 400, "bad_request"),
        (b'{"line": "\\ud800"}', 400, "bad_request"),
        (b'{"line": 5}', 400, "bad_request"),
        (b'{"line": "Mara: pass", "expect": "1"}', 400, "bad_request"),
        (b'{"line": "Mara: pass", "expekt": 1}', 400, "bad_request"),
        (b'{"line": "Mara: pass", "id": ""}', 400, "bad_request"),
        (b'{"line": "Mara: pass", "command": {"type": "redo"}}', 400, "bad_request"),
        pytest.param(b'{"command": ' + b"[" * 100_000, 400, "bad_request", id="deep"),
        (b'{"line": "Mara: pass", "id": "a\\u0000"}', 422, "bad_command"),
        (b'{"type": "start"}', 422, "bad_command"),
        (b'{"type": "heal", "fighter": "mara", "amount": 1e30}', 422, "bad_command"),
        (b'{"line": "gm: roll Mara 9999999d999999999"}', 422, "over_limit"),
        (b'{"line": "Mara: fly"}', 422, "illegal_option"),
        (b'{"line": "Dex: pass"}', 409, "not_your_turn"),
        (b'{"line": "undo"}', 409, "nothing_to_undo"),
    ],
)
def test_a_bad_command_is_refused_with_nothing_written(table, body, status, code):
    problem(table.gm.post(f"{table.url}/commands", content=body), status, code)
    assert table.fight.status().entry == 1


@pytest.mark.parametrize(
    "body",
    [b"", b"rules = ", b'{"rules": "nemisis"}', b'{"rules": "nemisis", "\\ud800": 1}', b"\xff\xfe\xfd"],
)
def test_a_bad_fight_file_starts_nothing(new_table, body):
    table = new_table()
    problem(table.gm.post("/v1/fights", content=body), 422, "bad_fight_file")
    assert table.log.fights(table.campaign) == []


def test_a_wrong_address_gets_a_problem_document(table):
    for url in ("/v1/nowhere", "/v1/fights/", "/static/nothing.js"):
        problem(table.gm.get(url), 404, "no_such_route")
    problem(table.gm.get("/v1/fights/%00"), 404, "no_such_fight")
    assert "nemisis" in problem(table.gm.get("/v1/rules/nemesis"), 404, "no_such_rules")
    for query in ("?at=x", "?at=-1", f"?at={10**40}", "/entries?limit=0", "/entries?limit=1001"):
        problem(table.gm.get(table.url + query), 400, "bad_request")
    answer = table.gm.put("/v1/fights")
    problem(answer, 405, "bad_method")
    assert set(answer.headers["allow"].split(", ")) == {"GET", "HEAD", "POST"}


def test_a_missing_query_is_named(table):
    needy = [each for each in GUARDED if each.required]
    assert len(needy) >= 4
    for operation in needy:
        answer = table.gm.request(operation.method, url_of(operation, table.id), json={})
        assert f"?{operation.required[0]}=" in problem(answer, 400, "bad_request")


def test_a_body_is_taken_up_to_the_limit_and_refused_past_it(table):
    url, body = f"{table.url}/commands", b'{"line": "gm: note x"}'
    assert table.gm.post(url, content=body.ljust(1_000_000)).status_code == 200
    assert "1,000,000" in problem(table.gm.post(url, content=body.ljust(1_000_001)), 413, "too_large")
    unannounced = iter([body, *[b" " * 100_000] * 10])
    problem(table.gm.post(url, content=unannounced), 413, "too_large")


def test_a_seat_has_two_seconds_of_commands_in_hand():
    now = 0.0
    pace = Pace(5, clock=lambda: now)
    for allowed in (10, 5):
        for _ in range(allowed):
            pace.spend("ana")
        with refused("too_fast", "5 commands a second"):
            pace.spend("ana")
        pace.spend("bo")
        now += 1


def test_one_seats_limits_do_not_hold_up_another(new_table, monkeypatch):
    begun, may_finish = threading.Event(), threading.Event()
    monkeypatch.setattr(campaign, "stats", lambda *_: begun.set() or may_finish.wait(PATIENCE))
    with serving(limits=Limits(commands_per_second=1, streams=1, reports=1)) as server:
        table = new_table(server).start()
        answer = eventually(lambda: (a := table.send(table.ana, 'cut "x"')).status_code != 200 and a)
        problem(answer, 429, "too_fast")
        assert answer.headers["retry-after"] == "1"
        with following(table.ana, table.id), following(table.bo, table.id):
            problem(table.ana.get(f"{table.url}/stream"), 429, "too_many_streams")
        eventually(lambda: table.ana.head(f"{table.url}/stream").status_code == 200)
        with ThreadPoolExecutor(1) as reader:
            reader.submit(table.ana.get, f"{table.url}/stats")
            assert begun.wait(PATIENCE)
            problem(table.ana.get(f"{table.url}/audit"), 429, "too_many_reports")
            assert table.bo.get(f"{table.url}/audit").status_code == 200
            table.do(table.bo, 'cut "y"')
            may_finish.set()


def test_requests_with_no_valid_token_are_counted_by_address_and_hold_up_no_seat(new_table):
    with serving(limits=Limits(tokenless_per_second=1)) as server:
        table, nobody, guesser = new_table(server), server.client(), server.client("rl_wrong")
        for client, url in (nobody, "/v1/me"), (guesser, "/v1/me"), (nobody, "/openapi.json"):
            answer = eventually(lambda: (a := client.get(url)).status_code == 429 and a)  # noqa: B023
            assert "no valid token" in problem(answer, 429, "too_fast")
        assert [table.ana.get(url).status_code for url in ("/v1/me", "/healthz")] == [200, 200]
        problem(nobody.get("/v1/me", headers={"X-Forwarded-For": "192.0.2.7"}), 401, "bad_token")


def test_addresses_that_have_gone_quiet_are_forgotten():
    clock = count()
    pace = Pace(5, clock=lambda: next(clock))
    for address in range(100):
        pace.spend(str(address))
    assert len(pace._paid_until) == 1


def test_a_limit_below_one_is_refused():
    with refused("bad_usage", "streams"):
        Limits(streams=0)


def test_a_locked_log_holds_up_commands_and_nothing_else(table):
    other = sqlite3.connect(table.log._store.path, isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    with ThreadPoolExecutor(20) as players, closing(other):
        waiting = [players.submit(table.do, table.gm, f"gm: note {number}") for number in range(20)]
        for _ in range(10):
            assert table.ana.get("/healthz").json() == {"status": "ok"}
            assert table.ana.get("/v1/me").json()["name"] == "Ana"
        assert not any(each.done() for each in waiting)
    assert sorted(each.result()["status"]["entry"] for each in waiting) == list(range(2, 22))


def test_a_damaged_fight_is_named_in_the_list_and_its_fault_keeps_the_logs_address_back(new_table, path):
    with serving(path) as server:
        table = new_table(server).start()
        broken, _ = table.id, table.start()
        with closing(sqlite3.connect(path, isolation_level=None)) as vandal:
            vandal.execute("DROP TRIGGER entries_no_update")
            vandal.execute("UPDATE entries SET body = '{' WHERE fight = ?", (broken,))
        page = table.ana.get("/v1/fights").json()
        assert ([fight["id"] for fight in page["fights"]], page["unreadable"]) == ([table.id], [broken])
        problem(table.ana.get(f"/v1/fights/{broken}/entries"), 500, "damaged_log")
        assert not table.ana.get(f"/v1/fights/{broken}/verify").json()["ok"]
        server.log.close()
        for url in ("/healthz", table.url):
            assert path.name not in problem(table.ana.get(url), 503, "log_closed")


def test_a_crash_is_logged_and_its_words_stay_on_the_server(table, monkeypatch, caplog):
    monkeypatch.setattr(campaign, "stats", lambda *_: {}["Lurker"])
    with caplog.at_level(logging.ERROR, "roundlog"):
        assert "Lurker" not in problem(table.ana.get(f"{table.url}/stats"), 500, "server_fault")
    assert "Lurker" in caplog.text


def test_the_manual_lists_every_route_and_gives_each_code_its_status():
    listed = set(re.findall(r"^\| `([A-Z]+) (/\S+)` \| (no token|host|GM \||)", MANUAL, re.MULTILINE))
    who = {"anyone": "no token", "gm": "GM |", "seat": "", "host": "host"}
    assert listed == {(each.method, each.path.replace(":path", ""), who[each.who]) for each in OPERATIONS}
    for status, codes in re.findall(r"^\| (\d{3}) \| (.*?) \|", MANUAL, re.MULTILINE):
        for code in re.findall(r"`(\w+)`", codes):
            assert problems.status_of(code) == int(status)


def test_a_hint_names_a_route_where_a_terminal_would_have_a_verb(table):
    assert "`GET /v1/plans`" in table.gm.delete("/v1/plans/none").json()["hint"]
    assert "`GET /v1/seats`" in table.gm.delete("/v1/seats/Nobody").json()["hint"]
