"""Putting a blow right from the page, in Chromium."""

import pytest
from playwright.sync_api import expect

from at_table import aim, blow, button, closed, in_sight, open_blow, pane, press, tab
from support import fight_file, fighter, play, sheet

pytestmark = pytest.mark.browser


@pytest.fixture
def fight(server):
    sheets = sheet("Ana", "party"), sheet("Orc", "orcs", 6), sheet("Imp", "orcs")
    fight = server.log.start(fight_file("chimera", *sheets, title="Slip"))
    play(fight, "Ana: roll 5; Orc: roll 2; Ana: attack Orc; Ana: roll 15; Ana: roll 2")
    play(fight, "Orc: attack Ana; Orc: roll 8")
    return fight


def stands(page, fight, expected):
    closed(page)
    assert [each.hp for each in fight.status().fighters] == expected


def test_a_bonus_is_three_taps_with_its_preview_beside_the_story_and_can_be_taken_back(fight, sit):
    gm = sit("gm", "gm", at="&fight=slip")
    open_blow(gm, "1.orc.1")
    press(gm, "+5")
    expect(pane(gm, "Preview")).to_contain_text("The miss becomes a hit")
    assert in_sight(pane(gm, "Preview")) == in_sight(blow(gm, "1.orc.1")) == 1
    assert in_sight(gm.locator("[data-fighter]")) == 3
    press(gm, "Add +5")
    closed(gm)
    fight.do("Orc: roll 4")
    expect(blow(gm, "1.orc.1")).to_contain_text("It was a miss")

    press(gm, "Take back", "Take it back")
    stands(gm, fight, [10, 4, 10])
    expect(gm.locator(".notice")).to_contain_text("takes back")


def test_the_gm_changes_a_target_puts_in_a_word_erases_one_and_goes_back(fight, sit):
    gm = sit("gm", "gm", at="&fight=slip")
    open_blow(gm, "1.ana.1")
    press(gm, "Target or action")
    expect(button(gm, "Change it")).to_be_disabled()
    aim(gm, "Imp")
    gm.get_by_role("button", name="Imp instead").click()
    stands(gm, fight, [10, 6, 8])

    open_blow(gm, "1.ana.1")
    press(gm, "Something before it")
    gm.get_by_label("What was forgotten").select_option("")
    gm.get_by_label("Word", exact=True).select_option("hurt")
    press(gm.get_by_role("group", name="Fighters"), "Orc")
    gm.get_by_label("Amount", exact=True).fill("3")
    press(gm, "Put it in")
    stands(gm, fight, [10, 3, 8])

    hurt = fight.do("gm: hurt Imp 1").status.entry
    open_blow(gm, f"e{hurt}")
    gm.locator(".panel footer").get_by_role("button", name="Erase it").click()
    stands(gm, fight, [10, 3, 8])

    open_blow(gm, "1.ana.1")
    press(gm, "Go back to here", "Go back")
    stands(gm, fight, [10, 3, 8])
    expect(blow(gm, "1.orc.1")).to_have_count(0)


def test_a_mistyped_word_opens_as_it_was_given_and_so_does_its_correction(fight, sit):
    gm = sit("gm", "gm", at="&fight=slip")
    fight.do("gm: hurt orcs 3")
    for was, now, hp in ("3", "2", [10, 2, 8]), ("2", "1", [10, 3, 9]):
        gm.locator(".blows").get_by_role("button").filter(has_text=f"for {was}").first.click()
        press(gm, "Another word")
        expect(gm.get_by_label("Amount", exact=True)).to_have_value(was)
        gm.get_by_label("Amount", exact=True).fill(now)
        press(gm, "Say this instead")
        stands(gm, fight, hp)


def test_a_forgotten_action_is_picked_from_the_fighters_moves(server, sit):
    wind = {"name": "second wind", "cost": "bonus", "targets": 0, "heal": "5", "uses": 1}
    sword = {"name": "sword", "to_hit": 2, "damage": "1d4"}
    sheets = sheet("Ana", "party", 20, actions=[sword, wind]), sheet("Orc", "orcs")
    fight = server.log.start(fight_file("srd5", *sheets, title="Slip"))
    play(fight, "Ana: roll 20; Orc: roll 1; gm: hurt Ana 9; Ana: attack Orc; Ana: roll 2; Ana: end")
    gm = sit("gm", "gm", at="&fight=slip")
    open_blow(gm, "1.ana.1")
    press(gm, "Something before it")
    gm.get_by_label("Move", exact=True).select_option(label="Ana: Second wind")
    press(gm, "Put it in")
    closed(gm)
    assert fighter(fight, "ana").hp == 16


def test_each_request_is_answered_by_itself_and_a_yes_is_previewed_first(fight, sit):
    gm, ana = sit("gm", "gm", at="&fight=slip"), sit("Ana", "player", "ana")
    tab(ana, "Story")
    open_blow(ana, "1.ana.1")
    press(ana, "+5", "Ask the GM")
    closed(ana)
    open_blow(ana, "1.ana.1")
    press(ana, "Target or action")
    aim(ana, "Imp")
    press(ana, "Ask the GM")
    closed(ana)
    requests = gm.get_by_role("list", name="Open requests").get_by_role("listitem")
    open_blow(ana, "1.ana.1")
    press(ana, "+2", "Ask the GM")
    expect(requests).to_have_count(3)
    press(ana.get_by_role("listitem").filter(has_text="+2").filter(visible=True).first, "Withdraw")
    press(ana, "Withdraw it")
    expect(blow(ana, "1.ana.1")).to_contain_text("Ana withdraws it")
    expect(requests).to_have_count(2)

    press(requests.filter(has_text="+5"), "Look")
    press(gm, "Say no")
    expect(blow(ana, "1.ana.1")).to_contain_text("The GM says no")
    press(requests, "Look")
    expect(pane(gm, "Preview")).to_contain_text("10 HP → 8")
    assert fighter(fight, "imp").hp == 10
    press(gm, "Say yes")
    stands(gm, fight, [10, 6, 8])
