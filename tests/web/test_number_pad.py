"""Real dice that explode, or are given by their sum, in Chromium."""

import pytest
from playwright.sync_api import expect

from support import fight_file, sheet

pytestmark = pytest.mark.browser


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def test_the_pad_takes_a_sum_and_asks_for_an_explosion(server, sit):
    arms = {"weapons": [{"name": "sword", "damage": "1d6!"}]}
    pair = sheet("Ana", "party", 50, **arms), sheet("Orc", "orcs", 50, **arms)
    script = "Ana: roll 5\nOrc: roll 2\nAna: attack Orc\nAna: roll 20"
    fight = server.log.start(fight_file("chimera", *pair, dice="table", script=script))
    ana = sit("Ana", "player", "ana")
    press(ana, "6", "Send roll")
    expect(ana.get_by_label("The d6")).to_have_value("")
    press(ana, "2", "Send roll")
    expect(ana.get_by_label("The d6")).to_have_count(0)
    fight.do("gm: hurt Orc 8d6 from=Ana")
    press(ana, "Just the sum", "2", "8", "Send roll")
    expect(ana.get_by_label("The sum of 8d6")).to_have_count(0)
    assert [each.hp for each in fight.status().fighters] == [50, 50 - 8 - 28]

    gm = sit("gm", "gm", at=f"&fight={fight.id}")
    gm.locator('[data-blow="1.ana.1"] summary').click()
    press(gm, "Rule on r4")
    gm.get_by_label("Correct").check()
    gm.get_by_label("The d6").fill("6")
    preview = gm.get_by_role("region", name="Preview")
    expect(preview).to_contain_text("calls for 1d6 more")
    gm.get_by_label("Further dice").fill("6, 1")
    expect(preview).to_contain_text("Orc, HP: 14 → 9")
