"""The GM's forms, and acting on selected cards."""

import pytest
from playwright.sync_api import expect

from support import fight_file, fighter, sheet

pytestmark = pytest.mark.browser


@pytest.fixture
def fight(server):
    sheets = sheet("Ana", "party"), sheet("Big Tom", "party"), sheet("Orc", "orcs", count=3, dice="engine")
    return server.log.start(fight_file("chimera", *sheets, title="Raid"), seed=1)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def say_it(page):
    press(page, "Say it")
    expect(page.get_by_role("dialog")).to_have_count(0)


def open_word(page, verb):
    press(page, "GM’s word")
    page.get_by_label("Word", exact=True).select_option(verb)


def test_selected_cards_are_hurt_in_one_entry_by_one_roll(fight, sit):
    gm = sit("gm", "gm", at="&fight=raid")
    press(gm, "Select Orc 1")
    press(gm, "Select Orc 3")
    press(gm, "Hurt")
    expect(gm.get_by_label("Amount")).to_be_focused()
    gm.keyboard.type("1d4+1")
    expect(gm.get_by_role("region", name="Preview")).to_contain_text("Orc 3: 10 → 5 to 8")
    expect(gm.get_by_role("button", name="Say it")).to_be_in_viewport(ratio=1)
    say_it(gm)
    one, two, three = (fighter(fight, f"orc-{n}").hp for n in (1, 2, 3))
    assert (fight.status().entry, two, three) == (2, 10, one) and 5 <= one <= 8
    expect(gm.get_by_role("group", name="Selected fighters")).to_be_hidden()


def test_a_card_says_how_long_each_condition_and_modifier_lasts(server, sit):
    written = fight_file("stepdice", sheet("Ana", "party"), sheet("Big Tom", "foes"), title="Raid")
    fight = server.log.start(written, seed=1)
    fight.do('gm: condition Ana dazed until="Big Tom"')
    fight.do("gm: modifier Ana attack steps=1")
    fight.do("gm: modifier Ana any -2 during=dazed")
    tags = sit("gm", "gm", at="&fight=raid").locator('[data-fighter="ana"] .condition')
    expect(tags).to_have_text(["dazed until Big Tom’s turn", "+1 step next attack", "−2 every roll"])


def test_a_crowd_fits_a_laptop_and_a_held_turn_is_set_off_with_one_tap(server, sit):
    sheets = sheet("Mara", "crew", speed=9), sheet("Thug", "gang", count=19, speed=1, dice="engine")
    fight = server.log.start(fight_file("nemisis", *sheets, title="Mob"), seed=1)
    fight.do('Mara: wait "the door opens"')
    gm = sit("gm", "gm", at="&fight=mob")
    expect(gm.locator(".fighter").nth(19)).to_be_in_viewport(ratio=1)
    press(gm, "Trigger Mara: the door opens")
    expect(gm.get_by_role("heading", name="Mara: What do you do?")).to_be_visible()


def test_every_word_has_a_form_and_a_rule_systems_own_and_close_work(fight, sit):
    gm = sit("gm", "gm", at="&fight=raid")
    open_word(gm, "level")
    offered = (
        gm.get_by_label("Word", exact=True).locator("option").evaluate_all("all => all.map(o => o.value)")
    )
    words = {word.verb for word in fight.words() if word.topic not in ("Rulings", "The table")}
    assert {"close", "level", "temp"} <= words == set(offered) - {"line"}
    gm.get_by_role("checkbox", name="All of party").check()
    gm.get_by_label("Award").select_option("other")
    say_it(gm)
    assert [each["level"] for each in fight.sheets("party").values()] == [2, 2]
    open_word(gm, "close")
    say_it(gm)
    assert "reveals the dice secret" in list(fight.entries())[-1].lines[0].text


def test_a_sheet_is_shown_and_edited_in_place_and_a_player_sees_only_their_own(fight, sit):
    gm = sit("gm", "gm", at="&fight=raid")
    press(gm, "Select Ana")
    press(gm, "Sheet")
    expect(gm.get_by_role("dialog", name="Ana")).to_contain_text("1d8")
    press(gm, "Edit")
    gm.get_by_label("Damage").fill("2d6")
    say_it(gm)
    assert set(list(fight.entries())[-1].command.values) == {"weapons"}

    ana = sit("Ana", "player", "ana", at="&fight=raid")
    expect(ana.locator(".cover")).to_have_count(1)
    press(ana, "Ana’s sheet")
    expect(ana.get_by_role("dialog", name="Ana")).to_contain_text("2d6")
