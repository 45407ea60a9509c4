"""Starting and playing fights over HTTP."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

import roundlog
from roundlog import audit

from live_server import following, problem
from support import ROOT, SYSTEMS, bundled, fight_file, sheet

MANUAL = (ROOT / "docs" / "http.md").read_text()


def duel(rules="nemisis", **top):
    return fight_file(rules, sheet("Mara", "crew"), sheet("Thug", "gang"), **top)


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_bundled_fight_is_played_to_its_end_by_suggested_answers(new_table, rules):
    table = new_table()
    example = table.ana.get(f"/v1/rules/{rules}").json()["example"]
    status = table.gm.post("/v1/fights?seed=1", content=example).json()
    url = f"/v1/fights/{status['fight']}"
    while status["prompts"]:
        suggested = table.gm.get(f"{url}/suggestion").json()
        status = table.gm.post(f"{url}/commands", json=suggested).json()["status"]
    assert status["winner"]
    assert status == json.loads(msgspec.json.encode(table.log.fight(status["fight"]).status()))
    assert table.ana.get(f"{url}/verify").json()["ok"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_fight_file_is_taken_as_an_editor_saved_it(new_table, encoding):
    saved = bundled("nemisis").read_text().replace("\n", "\r\n").encode(encoding)
    assert new_table().gm.post("/v1/fights", content=saved).json()["title"] == "Alley ambush"


@pytest.mark.parametrize("key", ["campaign", "Campaign"])
def test_a_new_fight_goes_into_the_seats_campaign_whatever_it_says(new_table, key):
    table = new_table().start(duel(**{key: "elsewhere"}))
    assert table.fight.campaign == table.campaign


def test_starting_twice_with_one_key_gives_one_fight(new_table):
    table, key = new_table(), {"Idempotency-Key": "k1"}
    first, again = (table.gm.post("/v1/fights", json=duel(), headers=key).json() for _ in range(2))
    assert first == again
    problem(table.gm.post("/v1/fights", json=duel(title="Other"), headers=key), 409, "id_reused")
    assert len(table.log.fights(table.campaign)) == 1
    assert new_table().gm.post("/v1/fights", json=duel(), headers=key).json()["fight"] != first["fight"]


def test_nothing_that_is_sent_makes_the_server_read_a_file(table):
    file = str(bundled("nemisis"))
    from_file = {"rules": "nemisis", "fighters": [{"name": "Dex", "from": file}]}
    for sent in (duel(include=[file]), from_file, duel(script=f'gm: join "{file}"')):
        answer = table.gm.post("/v1/fights", json=sent)
        assert answer.status_code in (409, 422) and "pistol" not in answer.text
    for route in ("commands", "preview"):
        problem(
            table.gm.post(f"{table.url}/{route}", json={"type": "join", "file": file}), 409, "not_possible"
        )
    problem(table.gm.post("/v1/fights", json=file), 422, "bad_fight_file")
    assert [fight.status().entry for fight in table.log.fights(table.campaign)] == [1]


def test_the_manuals_three_forms_of_a_command_are_the_same(new_table):
    forms = re.search(r"These three are the same:\s+```json\n(.*?)\n```", MANUAL, re.DOTALL)[1].split("\n")
    told = []
    for form in forms:
        table = new_table().start(
            fight_file("nemisis", sheet("Thug 1", "gang", speed=9), sheet("Mara", "crew"))
        )
        told.append(table.gm.post(f"{table.url}/commands", content=form).json()["narration"])
    assert told == 3 * [["Thug 1 aims a punch at Mara"]]


def test_a_double_tap_acts_once(table):
    prompt = table.ana.get(table.url).json()["prompts"][0]["id"]
    with ThreadPoolExecutor(4) as fingers:
        taps = list(fingers.map(lambda _: table.do(table.ana, "Mara: pass", id="t", prompt=prompt), range(4)))
    assert taps == 4 * taps[:1]
    problem(table.send(table.ana, "Mara: pass", id="u", prompt=prompt), 409, "stale_prompt")
    problem(table.send(table.ana, "Mara: punch Thug", id="t"), 409, "id_reused")
    assert table.fight.status().entry == 2


def test_two_players_who_declare_at_once_are_both_recorded(new_table):
    sheets = sheet("Mara", "crew"), sheet("Dex", "crew"), sheet("Thug", "gang")
    table = new_table().start(fight_file("stepdice", *sheets))
    moves = [
        (client, f"{name}: attack Thug", client.get(table.url).json()["prompts"][0]["id"])
        for client, name in ((table.ana, "Mara"), (table.bo, "Dex"))
    ]
    with ThreadPoolExecutor(2) as players:
        list(players.map(lambda move: table.do(*move[:2], id="same", prompt=move[2]), moves))
    assert sorted(entry.by for entry in table.fight.entries(1)) == ["Ana", "Bo"]
    assert table.fight.status().waiting == ("thug",)


def test_one_player_cannot_undo_another(table):
    table.do(table.ana, "Mara: punch Thug")
    assert "dispute" in problem(table.send(table.bo, "undo"), 403, "forbidden")
    problem(table.send(table.ana, "undo", expect=1), 409, "stale_entry")
    assert table.do(table.ana, "undo", expect=2)["status"]["waiting"] == ["mara"]


def test_each_seat_has_only_its_own_authority(table):
    for client, line in ((table.bo, "Mara: pass"), (table.ana, "gm: heal Mara 1"), (table.eve, 'cut "x"')):
        problem(table.send(client, line), 403, "forbidden")
    problem(table.send(table.ana, "Mara: pass", by="Bo"), 403, "forbidden")
    for client in (table.ana, table.eve):
        problem(client.post("/v1/fights", json=duel()), 403, "forbidden")
        problem(client.post(f"{table.url}/preview", json={"line": "Mara: pass"}), 403, "forbidden")
        problem(client.post("/v1/seats", json={"name": "Me", "role": "gm"}), 403, "forbidden")
        problem(client.post("/v1/seats/Gil/renewal"), 403, "forbidden")
        problem(client.delete("/v1/seats/Gil"), 403, "forbidden")
        for url in (f"{table.url}/export", f"{table.url}/suggestion", "/v1/campaign/export", "/v1/seats"):
            problem(client.get(url), 403, "forbidden")
    assert table.fight.status().entry == 1


def test_a_bot_acts_for_a_person_and_the_log_has_both(table):
    table.do(table.sit("Dicebot", "gm"), "Mara: pass", by="Zoë")
    [entry] = table.eve.get(f"{table.url}/entries?after=1").json()["entries"]
    assert (entry["by"], entry["via"]) == ("Zoë", "Dicebot")


def test_a_preview_writes_nothing(table):
    preview = table.gm.post(f"{table.url}/preview", json={"line": "gm: hurt Thug 4"}).json()
    assert preview["changes"] == [{"fighter": "thug", "what": "hp", "before": 10, "after": 6}]
    assert table.fight.status().entry == 1


def test_a_past_status_stays_as_it_was(table):
    table.do(table.gm, "gm: hurt Thug 4")
    assert [table.ana.get(f"{table.url}?at={at}").json()["fighters"][2]["hp"] for at in (1, 2)] == [10, 6]
    problem(table.ana.get(f"{table.url}?at=3"), 404, "no_such_entry")


def pages(client, url, field):
    found, query = [], {"limit": 2}
    while True:
        page = client.get(url, params=query).json()
        found.append(page[field])
        if page["next"] is None:
            return found
        query["after"] = page["next"]


def test_entries_come_in_pages(table):
    for number in range(3):
        table.do(table.gm, f"gm: note {number}")
    found = pages(table.eve, f"{table.url}/entries", "entries")
    assert [[entry["seq"] for entry in page] for page in found] == [[1, 2], [3, 4]]


def test_a_campaigns_fights_come_in_pages_newest_first(new_table):
    table = new_table()
    assert pages(table.eve, "/v1/fights", "fights") == [[]]
    for title in "ABC":
        table.start(duel(title=title))
    found = pages(table.eve, "/v1/fights", "fights")
    assert [[fight["title"] for fight in page] for page in found] == [["C", "B"], ["A"]]


def test_a_fight_with_any_title_can_be_reached_and_exported(new_table):
    table = new_table().start(duel(title='Ночь/дракона 🐉 "x"; ../'))
    export = table.gm.get(f"{table.url}/export")
    assert re.fullmatch(
        r"attachment; filename\*=UTF-8''[\w%.-]+\.jsonl", export.headers["content-disposition"]
    )
    with following(table.ana, table.id) as stream:
        assert stream.upto(1)[0].data["status"]["fight"] == table.id


def test_a_campaign_is_exported_and_checked_against_a_players_checkpoint(table, new_table, tmp_path):
    new_table().start()
    for number in range(250):  # more than one piece
        table.fight.do(f"gm: note {number}")
    kept = table.ana.get("/v1/campaign/checkpoint").json()["text"]
    (tmp_path / "campaign.jsonl").write_bytes(table.gm.get("/v1/campaign/export").content)
    with roundlog.open(":memory:") as copy:
        audit.import_(copy, tmp_path / "campaign.jsonl")
        found = audit.verify(copy, checkpoint=kept)
    assert found.ok and [(check.fight, check.vouched) for check in found.fights] == [(table.id, 251)]


def test_reports_tell_of_the_fight(table):
    for line in ("Mara: punch Thug", "Mara: roll 15", "Thug: take", "Mara: roll 3", "undo", "redo"):
        table.do(table.gm, line)
    for url in (f"{table.url}/stats", "/v1/campaign/stats"):
        assert table.eve.get(url).json()["fighters"][0]["damage_dealt"] == 3
    assert [act["kind"] for act in table.eve.get(f"{table.url}/audit").json()["acts"]] == ["undo", "redo"]
    assert len(table.eve.get(f"{table.url}/review?odds=false").json()["steps"]) == 7
    assert "once the fight is over" in table.eve.get(f"{table.url}/turning-points").json()["note"]


def test_a_bad_fight_files_faults_come_field_by_field(new_table):
    file = fight_file("nemisis", sheet("Mara", "crew", hp="lots"), sheet("Thug", "gang"))
    [fault] = new_table().gm.post("/v1/fights", json=file).json()["faults"]
    assert fault["path"] == ["fighters", 0, "hp"] and "lots" in fault["message"]
