"""Fifth edition on the page."""

import tomllib

import pytest
from playwright.sync_api import expect

from roundlog.campaign import Bestiary, Party

from support import asked, bundled, play

pytestmark = pytest.mark.browser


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
    gm.set_viewport_size({"width": 390, "height": 780})
    expect(gm.get_by_role("button", name="Confirm attack")).to_be_in_viewport()  # and her spells beside it
    gm.get_by_role("button", name="Cast fireball").click()
    for wolf in ("Marsh Wolf 1", "Marsh Wolf 2"):
        gm.get_by_role("checkbox", name=wolf).check(force=True)
    with gm.expect_response("**/commands"):
        gm.get_by_role("button", name="Confirm cast fireball").click()
    assert asked(fight) == {"marsh-wolf-1": [20], "marsh-wolf-2": [20]}


def test_a_small_phone_keeps_some_story_above_a_form_and_the_whole_number_pad(server, sit):
    file = tomllib.loads(bundled("srd5").read_text(encoding="utf-8"))
    fight = server.log.start(file | {"title": "Ford", "dice": "table", "fighters": file["fighters"][3:]})
    play(fight, "Yara: roll 20; Fen Drake: roll 10; Marsh Wolf 1: roll 1; Goblin 1: roll 1")
    yara = sit("Pat", "player", "yara", at="&fight=ford")
    yara.set_viewport_size({"width": 390, "height": 664})
    expect(yara.get_by_role("button", name="Confirm attack")).to_be_in_viewport(ratio=1)
    expect(yara.locator("[data-fighter=yara] .hp")).to_be_in_viewport(ratio=1)
    assert yara.locator(".telling").bounding_box()["height"] > 100

    play(fight, "Yara: end; Fen Drake: use bile Yara")
    send, zero = (yara.get_by_role("button", name=name, exact=True) for name in ("Send roll", "0"))
    expect(send).to_be_in_viewport(ratio=1)
    key = zero.bounding_box()
    assert key["y"] + key["height"] <= send.bounding_box()["y"]


def test_a_crowded_order_has_room_for_whole_names_on_a_laptop(server, sit):
    fight = server.log.start(bundled("srd5"), seed=1)
    wolf = sit("gm", "gm", at=f"&fight={fight.id}").locator(".tight [data-fighter=marsh-wolf-1] .name span")
    assert wolf.first.evaluate("stem => stem.scrollWidth <= stem.clientWidth")


def test_a_reaction_is_within_reach_and_can_be_given_another_target(server, sit):
    file = tomllib.loads(bundled("srd5").read_text(encoding="utf-8"))
    fight = server.log.start(file | {"title": "Ford", "dice": "table", "fighters": file["fighters"][3:6]})
    play(fight, "Yara: roll 20; Fen Drake: roll 10; Marsh Wolf 1: roll 1")
    gm = sit("gm", "gm", at="&fight=ford")
    expect(gm.get_by_text("Spell DC")).to_be_attached()
    expect(gm.get_by_text("Out of turn")).to_be_in_viewport()

    play(fight, "Yara: end; Fen Drake: attack Yara; Fen Drake: roll 1")
    play(fight, "Yara: react attack Fen Drake; Yara: roll 2")
    gm.locator(".story summary", has_text="Yara reacts").click()
    press(gm, "The target or action")
    gm.get_by_role("dialog").get_by_label("Marsh Wolf 1").check()
    press(gm, "Confirm")
    expect(gm.locator(".story .entry").last).to_contain_text("so that Yara reacts, and attacks Marsh Wolf 1")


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
    expect(gm.get_by_role("heading", name="Goblin", exact=True)).to_be_visible()

    fight = server.log.fight("goblin")
    play(fight, "Brenna: roll 1; Kit: roll 1; Oswin: roll 1; Yara: roll 20; Goblin: roll 1")
    expect(gm.locator("[data-fighter=yara]")).to_contain_text("slots left 4/3/2")
    press(gm, "GM’s word")
    gm.get_by_role("checkbox", name="Kit", exact=True).check(force=True)
    gm.get_by_role("combobox", name="Amount").fill("33")
    expect(gm.get_by_role("region", name="Preview")).to_contain_text("Kit, status: up → dying")
    press(gm, "Close")
    play(fight, "gm: hurt Kit 33; gm: hurt Kit 1")
    expect(gm.locator("[data-fighter=kit]")).to_contain_text("death saves failed 1")
    expect(gm.locator("[data-fighter=kit] .standing")).to_have_text("dying")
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
    press(gm, "Save")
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
