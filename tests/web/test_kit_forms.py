"""Several targets, a prompt's context and actions out of turn, on the page."""

import pytest
from playwright.sync_api import expect
from skirmish import Skirmish

from roundlog.loading import systems

from support import asked, play, sheet

pytestmark = pytest.mark.browser


def test_a_player_picks_several_targets_and_acts_out_of_turn(server, sit):
    sheets = [sheet("Ana", "party"), sheet("Orc", "orcs"), sheet("Imp", "orcs")]
    with systems.lent(Skirmish):
        fight = server.log.start({"rules": "skirmish", "dice": "table", "fighters": sheets})
        play(fight, "Ana: roll 20; Orc: roll 15; Imp: roll 5; gm: temp Ana 3; gm: condition Imp slow turns=2")
        page = sit("Ana", "player", "ana")
        dock = page.get_by_role("region", name="Your move")
        expect(page.locator('[data-fighter="ana"]')).to_contain_text("+3 temp HP")
        expect(page.locator('[data-fighter="imp"]')).to_contain_text("slow (2 turns left)")

        dock.get_by_role("button", name="Burn", exact=True).click()
        for name in ("Ana", "Imp"):
            dock.get_by_role("checkbox", name=name).check()
        dock.get_by_role("button", name="Confirm burn").click()
        expect(dock).to_contain_text("against Ana's fire (DC 13)")
        assert asked(fight) == {"ana": [20], "imp": [20]}

        play(fight, "Ana: roll 20; Imp: roll 20")
        dock.get_by_text("Out of turn").click()
        dock.get_by_role("radio", name="Orc").check()
        dock.get_by_role("button", name="Confirm react").click()
        expect(dock.locator(".faces input")).to_be_visible()
        assert asked(fight) == {"ana": [20]}
