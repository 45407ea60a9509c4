"""The GM's words on the page: from the order, from a sheet, by a form or typed."""

import pytest
from playwright.sync_api import expect

from roundlog.campaign import Bestiary, Plans

from at_table import button, closed, hit_points, pane, press, tab
from support import PLAIN_SHEETS, fight_file, fighter, sheet

pytestmark = pytest.mark.browser


@pytest.fixture
def fight(server):
    sheets = sheet("Ana", "party"), sheet("Big Tom", "party"), sheet("Orc", "orcs", count=3, dice="engine")
    return server.log.start(fight_file("chimera", *sheets, title="Raid"), seed=1)


def test_several_are_hurt_from_the_order_by_one_roll_and_a_row_stays_readable_under_the_mouse(fight, sit):
    gm = sit("gm", "gm", at="&fight=raid")
    hit_points(gm, "orc-1").click()
    expect(gm.get_by_label("Amount")).to_be_focused()
    gm.keyboard.type("1d4+1")
    hit_points(gm, "orc-3").click()
    expect(gm.locator("[data-fighter=orc-3] button.health")).to_have_css(
        "background-color", "rgba(0, 0, 0, 0)"
    )
    press(gm, "Hurt Orc 1 and Orc 3")
    expect(gm.get_by_label("Amount")).to_have_count(0)
    one, two, three = (fighter(fight, f"orc-{n}").hp for n in (1, 2, 3))
    assert (fight.status().entry, two, three) == (2, 10, one) and 5 <= one <= 8


def test_reinforcements_are_picked_from_the_bestiary_with_a_count_and_hidden(server, fight, sit):
    wolf = {"name": "Wolf", "hp": 11, "weapons": [{"name": "bite", "damage": "2d4"}]}
    Bestiary(server.log).add([PLAIN_SHEETS["chimera"] | wolf], rules="chimera")
    gm = sit("gm", "gm", at="&fight=raid")
    press(gm, "+ Add", "Wolf 11 HP", "One more", "Hidden")
    gm.keyboard.press("Escape")
    gm.reload()
    press(gm, "+ Add", "Add 2 × Wolf")
    expect(gm.locator("[data-fighter=wolf-2]")).to_contain_text("hidden")
    press(pane(gm, "Order"), "Wolf 2")
    expect(gm.locator(".panel")).to_contain_text("2d4")


def test_every_word_has_a_form_and_a_typed_line_is_refused_where_it_was_typed(fight, sit):
    gm = sit("gm", "gm", at="&fight=raid")
    press(gm.locator(".top-bar"), "More")
    words = [word.verb.capitalize() for word in fight.words() if word.topic not in ("Rulings", "The table")]
    expect(gm.locator(".word-list button")).to_have_count(len(words))
    press(gm, "Level", "All of party")
    gm.get_by_label("Award").select_option("other")
    press(gm, "Level")
    closed(gm)
    assert [each["level"] for each in fight.sheets("party").values()] == [2, 2]

    gm.keyboard.type("/gm: heal Nobody 3\n")
    expect(gm.locator(".top-bar").get_by_role("alert")).to_contain_text("Nobody")
    expect(gm.get_by_label("Type a command")).to_have_value("gm: heal Nobody 3")


def test_a_sheet_is_one_click_away_is_edited_there_and_a_player_sees_the_change(server, fight, sit):
    gm, ana = sit("gm", "gm", at="&fight=raid"), sit("Ana", "player", "ana", at="&fight=raid")
    tab(ana, "Sheet")
    expect(pane(ana, "Sheet")).to_contain_text("1d8")
    press(pane(gm, "Order"), "Ana")
    expect(gm.locator(".panel")).to_contain_text("1d8")
    expect(gm.locator(".picked")).to_have_count(0)
    press(gm, "Edit")
    expect(button(gm, "Save")).to_be_disabled()
    (hp := gm.get_by_label("HP", exact=True)).click()
    gm.mouse.wheel(0, 120)
    expect(hp).not_to_be_focused()
    expect(hp).to_have_value("10")
    gm.get_by_label("Damage").fill("2d6")
    Plans(server.log).label(fight.id, title="Mud")
    press(gm, "Save")
    expect(pane(ana, "Sheet")).to_contain_text("2d6")
    expect(gm.get_by_role("heading", level=1)).to_have_text("Mud")


def test_a_held_turn_is_set_off_with_one_tap(server, sit):
    sheets = sheet("Mara", "crew", speed=9), sheet("Thug", "gang", speed=1)
    fight = server.log.start(fight_file("nemisis", *sheets, title="Mob"))
    fight.do('Mara: wait "the door opens"')
    gm = sit("gm", "gm", at="&fight=mob")
    expect(gm.get_by_role("list", name="Reminders")).to_contain_text("the door opens")
    press(gm, "It happens")
    expect(pane(gm, "Turn").get_by_role("heading", name="Mara", exact=True)).to_be_visible()
