"""Fifth edition on the campaign's home."""

import pytest
from playwright.sync_api import expect

from roundlog.campaign import Bestiary, Party

from support import play

pytestmark = pytest.mark.browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def add_ready_made(gm, opener, where):
    press(gm, opener)
    gm.get_by_role("dialog").get_by_label("Rules").select_option("srd5")
    gm.get_by_label("Ready-made").check()
    expect(gm.get_by_role("group", name="From the example fight")).to_be_visible()
    press(gm, f"Add to the {where}")
    expect(gm.get_by_role("dialog")).to_be_hidden()


def test_a_ready_made_party_fights_rests_and_levels_with_nothing_typed(server, sit):
    gm = sit("gm", "gm")
    add_ready_made(gm, "Add characters", "party")
    add_ready_made(gm, "Add creatures", "bestiary")
    expect(gm.get_by_role("button", name="Undo:")).to_contain_text("The bestiary gains Fen Drake")
    gm.get_by_role("link", name="Next fight").click()
    gm.get_by_label("Dice", exact=True).select_option("table")
    press(gm, "Add Goblin")
    press(gm, "Start the fight")
    expect(gm.get_by_role("heading", name="Goblin", exact=True, level=1)).to_be_visible()

    fight = server.log.fight("goblin")
    play(fight, "Brenna: roll 1; Kit: roll 1; Oswin: roll 1; Yara: roll 20; Goblin: roll 1")
    play(fight, "gm: hurt Kit 33; gm: hurt Kit 1")
    expect(gm.locator("[data-fighter=kit]")).to_contain_text("dying")
    play(fight, "gm: heal Kit 1; gm: kill Goblin")

    gm.get_by_role("link", name="All fights").click()
    press(gm, "Short rest…")
    gm.get_by_label("Hit dice to spend").fill("1")
    press(gm, "Rest")
    expect(gm.get_by_role("button", name="Undo:")).to_contain_text("hit dice left 5 → 4")
    hp = Party(server.log).character("kit").hp
    press(gm, "About Kit")
    press(gm.get_by_role("dialog"), "Short rest…")
    gm.get_by_label("Real dice").fill("4, 7")
    press(gm, "Rest")
    expect(gm.get_by_role("button", name="Undo:")).to_contain_text("hit dice left 4 → 2")
    assert Party(server.log).character("kit").hp == hp + (4 + 1) + (7 + 1)
    press(gm, "About Kit")
    press(gm, "Level…")
    press(gm, "Say it")
    expect(gm.get_by_role("button", name="Undo:")).to_contain_text("level 5 → 6")
    assert Party(server.log).character("kit").sheet["level"] == 6


def test_a_foe_is_as_secret_as_its_box_says(server, sit):
    ogres = [{"name": name, "hp": 59, "ac": 11, "secret": True} for name in ("Ogre", "Troll")]
    Bestiary(server.log).add(ogres, rules="srd5")
    Party(server.log).add([{"name": "Ana", "hp": 9, "ac": 12}], rules="srd5")
    gm = sit("gm", "gm")
    gm.get_by_role("link", name="Next fight").click()
    press(gm, "Add Ogre")
    press(gm, "Add Troll")
    expect(gm.get_by_label("Secret numbers").first).to_be_checked()
    gm.get_by_label("Secret numbers").last.uncheck()
    press(gm, "Start the fight")
    expect(gm.get_by_role("heading", name="Ogre and Troll")).to_be_visible()
    assert [each.secret for each in server.log.fight().status().fighters] == [False, True, False]
