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
