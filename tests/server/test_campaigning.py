"""The party, the bestiary and plans, over HTTP."""

import pytest
from parties import GOBLIN, HEROES, next_fight


def ok(answer):
    assert answer.status_code in (200, 201), answer.text
    return answer.json()


@pytest.fixture
def home(new_table):
    table = new_table()
    ok(table.gm.post("/v1/party?rules=nemisis", json={"fighters": HEROES}))
    rows = "\n".join(",".join(map(str, row)) for row in (GOBLIN, GOBLIN.values()))
    ok(table.gm.post("/v1/bestiary?rules=nemisis&name=foes.csv", content=rows))
    return table


def test_a_night_from_the_lobby(home):
    gm = home.gm
    assert ok(gm.get("/v1/bestiary?search=gob"))["total"] == 1
    chance = ok(gm.post("/v1/campaign/chance?fights=10", json=next_fight()))
    assert set(chance["chances"]) == {"party", "foes"}
    ok(gm.put("/v1/plans/raid", json=next_fight()))
    id = ok(gm.post("/v1/plans/raid/start"))["fight"]
    assert ok(gm.post("/v1/plans/raid/start"))["fight"] == id and ok(gm.get("/v1/plans"))["plans"] == []
    ok(gm.post(f"/v1/fights/{id}/commands", json={"line": "gm: hurt Ana 3"}))
    busy = gm.post("/v1/party/changes", json={"type": "rest"})
    assert (busy.status_code, busy.json()["code"]) == (409, "character_busy")
    ok(gm.patch(f"/v1/fights/{id}", json={"title": "Old news", "put_away": True}))
    assert ok(gm.get("/v1/fights"))["fights"] == []
    assert ok(gm.get("/v1/fights?put_away=true"))["fights"][0]["title"] == "Old news"
    for _ in range(2):
        heal = {"type": "word", "line": "heal Ana 1"}
        ok(gm.post("/v1/party/changes", json=heal, headers={"Idempotency-Key": "once"}))
    roster = ok(gm.get("/v1/party"))
    assert roster["characters"][0]["hp"] == 8 and "HP 7 → 8" in roster["can_undo"]
    assert ok(home.eve.get("/v1/party/ana/history"))["worst_wounds"][0]["damage"] == 3
    assert "Sister Ivy" in gm.get("/v1/party.csv").text


def test_a_bestiary_may_be_larger_than_any_other_body(home):
    block, url = b"Imp\nAC 12\nHP 7\n", "/v1/bestiary?rules=srd5&name=imp.txt"
    added = ok(home.gm.post(url, content=block.ljust(1_500_000)))
    assert added["warnings"] == ["Imp: no ability scores could be read, so each is 10."]
    assert home.gm.post(url, content=block.ljust(5_000_001)).status_code == 413


def test_players_read_only_the_party_and_only_their_own_campaigns(home, new_table):
    assert [each["sheet"] for each in ok(home.ana.get("/v1/party"))["characters"]] == [None, None]
    for path in ("/v1/bestiary", "/v1/plans", "/v1/effects", "/v1/party/differences"):
        assert home.ana.get(path).status_code == 403
    assert home.ana.post("/v1/party/changes", json={"type": "rest"}).status_code == 403
    stranger = new_table().gm
    assert ok(stranger.get("/v1/party"))["characters"] == []
    assert stranger.post("/v1/campaign/chance", json=next_fight(campaign=home.campaign)).status_code == 422


def test_an_edited_seat_keeps_its_token_and_its_streams(home):
    edited = ok(home.gm.patch("/v1/seats/Bo", json={"plays": ["Anna"]}))
    assert "Did you mean Ana?" in edited["warnings"][0]
    home.start(next_fight())
    with home.bo.stream("GET", f"{home.url}/stream") as stream:
        lines = stream.iter_lines()
        assert any(line.startswith("data:") for line in lines)
        assert ok(home.gm.patch("/v1/seats/Bo", json={"plays": ["Ana"]}))["warnings"] == []
        assert "event: seat" in lines
    home.do(home.bo, "Ana: pass")
