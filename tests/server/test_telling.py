"""Blows and recaps over HTTP."""

import msgspec

from support import bundled


def test_blows_come_in_pages_and_a_recap_in_one(new_table):
    table = new_table()
    id = table.gm.post("/v1/fights?seed=1", content=bundled("chimera").read_bytes()).json()["fight"]
    fight, url, blows, after = table.log.fight(id), f"/v1/fights/{id}", [], ""
    fight.play_out(3)
    while after is not None:
        page = table.gm.get(f"{url}/blows", params={"after": after, "limit": 4}).json()
        blows, after = blows + page["blows"], page["next"]
    assert len(blows) > 8 and blows == msgspec.json.decode(msgspec.json.encode(list(fight.blows())))
    assert table.gm.get(f"{url}/blows?after=9.nobody.1").json()["code"] == "stale_entry"
    assert [
        line["text"] for line in table.gm.get(f"{url}/recap").json()["lines"]
    ] == fight.recap().text.split("\n")


def test_the_story_is_the_librarys_now_and_at_an_entry(table):
    table.fight.do("gm: hurt Mara 1")
    table.fight.undo()
    now, then = (table.gm.get(f"{table.url}/story{query}").json() for query in ("", "?at=2"))
    assert now == msgspec.json.decode(msgspec.json.encode(table.fight.story()))
    assert "The GM undoes" in now["notice"]["text"] and then["blows"][-1]["deed"] == "The GM hurts Mara for 1"


def test_a_player_gets_their_own_stat_block_and_that_of_any_sheet_they_send(table):
    [(id, block)] = table.ana.get(f"{table.url}/stat-blocks").json()["blocks"].items()
    sheet, rules = table.fight.sheets()[id], table.fight.status().rules
    assert table.ana.post(f"/v1/rules/{rules}/stat-block", json={"sheet": sheet}).json() == block
    assert table.eve.get(f"{table.url}/stat-blocks?fighters={id}").status_code == 403
