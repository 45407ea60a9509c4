"""Requests, rulings and going back to a blow, over HTTP."""

from support import fight_file, play, sheet


def test_a_request_is_previewed_accepted_and_taken_back(new_table):
    table = new_table()
    file = fight_file("chimera", sheet("Ana", "a"), sheet("Orc", "b"))
    id = table.gm.post("/v1/fights", json=file).json()["fight"]
    fight, url = table.log.fight(id), f"/v1/fights/{id}"
    play(fight, "Ana: roll 5; Orc: roll 2; Ana: attack Orc; Ana: roll 15; Ana: roll 4; Orc: attack Ana")
    play(fight, 'dispute r4 wants="bonus +2"; dispute r4 wants="bonus +5"')

    def orc_after(**command):
        return table.gm.post(f"{url}/commands", json=command).json()["status"]["fighters"][1]["hp"]

    preview = table.gm.post(f"{url}/preview", json={"type": "accept", "roll": 4, "request": 8}).json()
    assert preview["headline"] == "It does 6 damage, where it did 4"
    assert preview["standings"] == [{"fighter": "orc", "name": "Orc", "now": "6 HP", "then": "4"}]
    assert orc_after(type="refuse", roll=4, request=9) == 6
    assert orc_after(type="accept", roll=4) == 4
    assert orc_after(type="undo", blow="1.ana.1") == 4
    assert orc_after(type="erase", entry=11) == 6
    assert [each["id"] for each in table.gm.get(url).json()["disputes"]] == [8]
