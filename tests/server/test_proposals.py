"""A player's own hero, and what a GM prepares, over HTTP."""

import pytest
from parties import GOBLIN, HEROES, next_fight

from roundlog import audit, seats

KIT = GOBLIN | {"name": "Kit", "hp": 9}


def ok(answer):
    assert answer.status_code in (200, 201), answer.text
    return answer.json()


@pytest.fixture
def home(new_table):
    table = new_table()
    ok(table.gm.post("/v1/party?rules=nemisis", json={"fighters": HEROES}))
    ok(table.gm.post("/v1/bestiary?rules=nemisis", json={"fighters": [GOBLIN]}))
    yield table
    assert audit.verify(table.log, campaign=table.campaign).faults == ()


def propose(client, sheet):
    return ok(client.post("/v1/proposals", json={"fighters": [sheet]}))["entry"]


def kit(client):
    return next(each for each in ok(client.get("/v1/party"))["characters"] if each["id"] == "kit")


def test_an_accepted_hero_is_the_players_and_a_second_sheet_updates_them(home):
    first = propose(home.bo, KIT | {"hidden": True, "side": "foes"})
    assert (
        ok(home.ana.get("/v1/proposals"))["proposals"] == []
        and "Kit" not in home.ana.get("/v1/campaign/acts").text
    )
    assert home.bo.post(f"/v1/proposals/{first}/accept").status_code == 403
    ok(home.gm.post(f"/v1/proposals/{first}/accept"))
    assert kit(home.bo)["sheet"]["side"] == "party" and kit(home.ana)["sheet"] is None
    ok(home.gm.post("/v1/party/changes", json={"type": "word", "line": "hurt Kit 4"}))
    second = propose(home.bo, KIT | {"hp": 14})
    assert ok(home.gm.get("/v1/proposals"))["proposals"][0]["updates"] == "kit"
    ok(home.gm.post(f"/v1/proposals/{second}/accept"))
    assert (kit(home.bo)["hp"], kit(home.bo)["max_hp"]) == (10, 14)


def test_the_gm_accepts_only_the_sheet_that_was_seen(home):
    seen = propose(home.bo, KIT)
    swapped = propose(home.bo, KIT | {"hp": 900})
    assert home.gm.post(f"/v1/proposals/{seen}/accept").status_code == 404
    assert home.ana.post(f"/v1/proposals/{swapped}/decline").status_code == 404
    ok(home.gm.post(f"/v1/proposals/{swapped}/decline", json={"reason": "Too tough"}))
    [told] = ok(home.bo.get("/v1/campaign/acts?latest=1"))["acts"]
    assert told["lines"] == ['Bo\'s proposal of Kit is turned down ("Too tough")']


def test_a_player_cannot_replace_anothers_sheet_or_learn_of_a_hidden_character(home):
    ok(home.gm.post("/v1/party?rules=nemisis", json={"fighters": [KIT | {"hidden": True}]}))
    assert home.bo.post("/v1/proposals", json={"fighters": [HEROES[0]]}).json()["code"] == "name_taken"
    assert home.eve.post("/v1/proposals", json={"fighters": [KIT]}).status_code == 403
    assert home.gm.post(f"/v1/proposals/{propose(home.bo, KIT)}/accept").json()["code"] == "name_taken"
    seen = ok(home.bo.post("/v1/party/preview?rules=nemisis", json={"fighters": [KIT, HEROES[0]]}))
    assert [each["updates"] for each in seen["heroes"]] == [None, None]


def test_a_proposal_does_not_gain_another_players_fighter_by_taking_their_name(home):
    home.start(
        {"rules": "nemisis", "fighters": [KIT | {"name": "Mara", "side": "party"}, {"from": "Goblin"}]}
    )
    ok(home.gm.post(f"/v1/proposals/{propose(home.bo, KIT | {'name': 'Mara'})}/accept"))
    plays = {each.name: each.plays for each in seats.list(home.log, home.campaign)}
    assert (plays["Ana"], plays["Bo"]) == (("mara",), ("dex", "mara-pc"))


def test_a_character_who_is_imported_again_is_the_same_one(home):
    gm, again = home.gm, {"fighters": [HEROES[0] | {"hp": 15}, KIT]}
    ok(gm.post("/v1/party/changes", json={"type": "word", "line": "hurt Ana 4"}))
    assert gm.post("/v1/party?rules=nemisis", json=again).json()["code"] == "name_taken"
    [ana, _] = ok(gm.post("/v1/party/preview?rules=nemisis", json=again))["heroes"]
    assert (ana["updates"], ana["changes"]) == ("ana", ["HP 6 → 11", "full HP 10 → 15"])
    assert ok(gm.post("/v1/party?rules=nemisis&update=true", json=again))["lines"] == [
        "Ana has a new sheet: HP 6 → 11, full HP 10 → 15",
        "Kit joins the party (9 of 9 HP)",
    ]


def test_a_creature_is_edited_copied_and_missed_by_a_kept_fight(home):
    gm = home.gm
    ok(gm.patch("/v1/bestiary/goblin", json={"hp": 7}))
    assert gm.post("/v1/bestiary?rules=nemisis", json={"fighters": [GOBLIN]}).json()["code"] == "name_taken"
    ok(gm.post("/v1/bestiary/copies", json={"of": "Goblin", "name": "Boss"}))
    ok(gm.post("/v1/plans", json=next_fight()))
    assert ok(gm.get("/v1/bestiary/boss"))["sheet"]["hp"] == 7
    assert ok(gm.get("/v1/bestiary/goblin"))["needed_by"] == ["fight-1"]
    assert ok(gm.delete("/v1/bestiary/goblin"))["warnings"]
    undo = {"type": "undo", "entry": ok(gm.get("/v1/party"))["undo"]["entry"]}
    assert [gm.post("/v1/party/changes", json=undo).status_code for _ in range(2)] == [200, 409]
    assert ok(gm.post("/v1/party/changes", json={"type": "redo"}))["lines"] == [
        "Redone: The bestiary loses Goblin"
    ]
