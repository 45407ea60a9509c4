"""A fifth-edition turn on the page."""

import tomllib

from playwright.sync_api import expect

from support import asked, bundled, play


def test_a_monster_attacks_in_two_taps_and_a_fireball_is_one_form(server, sit):
    file = tomllib.loads(bundled("srd5").read_text(encoding="utf-8"))
    fight = server.log.start(file | {"title": "Ford", "dice": "table", "fighters": file["fighters"][3:6]})
    play(fight, "Yara: roll 10; Fen Drake: roll 20; Marsh Wolf 1: roll 1")
    gm = sit("gm", "gm", at="&fight=ford")
    expect(gm.get_by_text("it passes for a log")).to_be_visible()
    gm.get_by_role("radio", name="Yara").check(force=True)
    gm.get_by_role("button", name="Confirm attack").click()
    expect(gm.get_by_role("button", name="Confirm attack")).to_be_hidden()
    assert asked(fight) == {"fen-drake": [20]}

    play(fight, "Fen Drake: roll 1; Fen Drake: end")
    gm.get_by_role("button", name="Cast fireball").click()
    for wolf in ("Marsh Wolf 1", "Marsh Wolf 2"):
        gm.get_by_role("checkbox", name=wolf).check(force=True)
    with gm.expect_response("**/commands"):
        gm.get_by_role("button", name="Confirm cast fireball").click()
    assert asked(fight) == {"marsh-wolf-1": [20], "marsh-wolf-2": [20]}
