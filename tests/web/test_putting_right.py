"""Putting a blow right from the page, in Chromium."""

import pytest
from playwright.sync_api import expect

from roundlog.campaign import Plans

from live_server import eventually
from support import fight_file, play, sheet

pytestmark = pytest.mark.browser


@pytest.fixture
def fight(server):
    sheets = sheet("Ana", "party"), sheet("Orc", "orcs", 6), sheet("Imp", "orcs")
    fight = server.log.start(fight_file("chimera", *sheets, title="Slip"))
    play(
        fight,
        "Ana: roll 5; Orc: roll 2; Ana: attack Orc; Ana: roll 15; Ana: roll 2; Orc: attack Ana; Orc: roll 8",
    )
    return fight


def hp(fight):
    return [each.hp for each in fight.status().fighters]


def stands(page, fight, expected):
    """The working is folded away once the page has been told of its own ruling."""
    expect(page.locator(".story details[open]")).to_have_count(0)
    assert hp(fight) == expected


def tap(page, text):
    page.get_by_role("button", name=text, exact=True).click()


def put_right(page, blow, what):
    told = page.locator(f'[data-blow="{blow}"]:not(.abandoned)')
    expect(page.get_by_role("dialog")).to_have_count(0)
    if not told.locator("details[open]").count():
        told.locator("summary").click()
    told.get_by_role("button", name=what).click()
    return page.get_by_role("dialog")


def test_the_gm_puts_blows_right_having_seen_what_would_change(fight, sit):
    gm = sit("gm", "gm", at="&fight=slip")
    preview = gm.get_by_role("region", name="Preview")

    dialog = put_right(gm, "1.ana.1", "The target or action")
    expect(dialog.get_by_role("button", name="Confirm")).to_be_disabled()
    expect(dialog.get_by_role("button", name="Confirm")).not_to_have_css("opacity", "1")
    dialog.get_by_label("Imp").check()
    expect(preview).to_contain_text("Imp, HP: 10 → 8")
    tap(gm, "Confirm")
    stands(gm, fight, [10, 6, 8])
    expect(gm.locator(".story .entry").last).to_contain_text("The GM amends")

    put_right(gm, "1.orc.1", "A bonus").get_by_label("Add").fill("+5")
    expect(preview).to_contain_text("Ana: 10 → 2 to 9")
    tap(gm, "Close")

    put_right(gm, "1.ana.1", "The die").get_by_label("The d20").fill("1")
    expect(preview).to_contain_text("Imp, HP: 8 → 10")
    tap(gm, "Close")

    dialog = put_right(gm, "1.ana.1", "Something before it")
    dialog.get_by_label("Word", exact=True).select_option("hurt")
    dialog.get_by_label("Orc", exact=True).check()
    dialog.get_by_label("Amount").fill("9")
    expect(preview).to_contain_text("Orc, status: up → dead")
    tap(gm, "Say it")
    stands(gm, fight, [10, -3, 8])

    put_right(gm, "e10", "Erase it")
    tap(gm, "Confirm")
    stands(gm, fight, [10, 6, 8])

    put_right(gm, "1", "Go back to here")
    expect(preview).to_contain_text("Imp, HP: 8 → 10")
    tap(gm, "Confirm")
    eventually(lambda: hp(fight) == [10, 6, 10])


def test_a_player_asks_and_the_gm_accepts_with_one_tap(fight, sit):
    gm, ana = sit("gm", "gm", at="&fight=slip"), sit("Ana", "player", "ana")
    put_right(ana, "1.ana.1", "The target or action").get_by_label("Imp").check()
    tap(ana, "Ask the GM")
    disputes = gm.get_by_role("list", name="Open disputes")
    expect(disputes).to_contain_text('asks for "attack Imp sword" instead')
    tap(gm, "Accept")
    eventually(lambda: hp(fight) == [10, 6, 8])
    fight.undo()
    expect(disputes).to_contain_text("Ana disputes r3")

    dialog = put_right(ana, "1.ana.1", "Something before it")
    dialog.get_by_label("Orc", exact=True).check()
    dialog.get_by_label("Name").fill("prone")
    dialog.get_by_label("Rounds").fill("2")
    tap(ana, "Ask the GM")
    expect(disputes).to_contain_text("marks Orc as prone, rounds 2")
    tap(gm, "Accept")
    expect(ana.locator('[data-fighter="orc"]')).to_contain_text("prone")


def test_a_refusal_does_not_read_as_a_dispute_won(fight, sit):
    gm, ana = sit("gm", "gm", at="&fight=slip"), sit("Ana", "player", "ana")
    fight.do("dispute r3 wants=reroll", by="Ana")
    tap(gm, "Refuse")
    expect(ana.locator(".story .entry").last).to_contain_text("The GM upholds r3, so it stands")
    expect(ana.locator('[data-blow="1.ana.1"] summary')).to_contain_text("stands")


def test_a_blow_that_a_ruling_keeps_is_not_called_replaced_while_it_waits(fight, sit):
    play(fight, "Imp: attack Ana; Imp: roll 2; gm: correct r5 19")
    for page in sit("gm", "gm", at="&fight=slip"), sit("Pat", "player", "Ana", at="&fight=slip"):
        expect(page.locator('.abandoned[data-blow="1.orc.1"]')).to_contain_text("Replaced by the ruling")
        expect(page.locator('.abandoned[data-blow="1.imp.1"] .fate')).to_contain_text(
            "Waiting for the ruling"
        )
    fight.do("Orc: roll 1")
    expect(page.locator('[data-blow="1.imp.1"]:not(.abandoned)')).to_be_visible()
    expect(page.locator(".story")).not_to_contain_text("Waiting for the ruling")


def test_an_open_table_takes_up_a_new_title_and_tells_of_the_dice_without_a_hash(server, sit):
    fight = server.log.start(fight_file("chimera", sheet("Ana", "party"), sheet("Orc", "orcs"), title="Slip"))
    ana = sit("Pat", "player", "Ana", at="&fight=slip")
    expect(ana.get_by_text("Engine dice are committed to a secret", exact=True)).to_be_attached()
    Plans(server.log).label(fight.id, title="Mud")
    fight.do("gm: note onward")
    expect(ana.get_by_role("heading", level=1)).to_have_text("Mud")
    assert "Mud" in ana.title()
