"""Real dice on the number pad, in Chromium."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from at_table import button, in_sight, open_blow, pane, press
from support import asked, fight_file, fighter, play, sheet

pytestmark = pytest.mark.browser

# Draws the real pad, presses its keys and rolls the wheel over it, and gives back all that it sends.
TYPE_ON_A_PAD = """async ({ dice, keys, way }) => {
    const { dicePad } = await import("./static/table/dice-pad.js");
    const { live } = await import("./static/common/redraw.js");
    localStorage.setItem("roundlog dice given as", way);
    const [prompt, sent] = [{ fighter: "ana", dice, takes_total: true }, []];
    let rolling = {};
    const set = (changed) => (rolling = changed);
    const send = (roll) => (sent.push(roll.faces ?? [roll.final]), set({}));
    const page = live(() => {
        const holder = document.createElement("div");
        holder.append(dicePad({ prompt, rolling, set, send }));
        return holder;
    });
    document.body.replaceChildren(page);
    for (const key of keys) {
        const pad = [...page.querySelectorAll(".digits button")];
        (pad.find((each) => (each.ariaLabel ?? each.textContent) === key) ?? pad.at(-1)).click();
        for (let tick = 0; tick < 5; tick++) await null;
    }
    return sent;
}"""


def meant(dice, keys):
    """What a person who presses these keys has said. Only the big key ends a number."""
    said, numbers = [], [""]
    for key in keys:
        if key.isdigit():
            numbers[-1] += key
        elif key == "Erase":
            numbers = [*numbers[:-1], numbers[-1][:-1]] if numbers[-1] else numbers[:-1] or [""]
        elif 0 < len(numbers[-1]) <= 6 and (not dice or 1 <= int(numbers[-1]) <= dice[len(numbers) - 1]):
            if len(numbers) < len(dice):
                numbers.append("")
            else:
                said, numbers = [*said, [int(each) for each in numbers]], [""]
    return said


def test_a_typed_number_is_never_another_number(server, visit):
    page = visit(server.url)
    expect(page.get_by_role("heading", name="Take a seat")).to_be_visible()
    typing = st.one_of(st.integers(0, 25).map(lambda n: [*str(n), "on"]), st.sampled_from([["Erase"], ["1"]]))

    @settings(max_examples=150, deadline=None, derandomize=True)
    @given(
        st.lists(st.sampled_from([4, 6, 10, 20, 100]), min_size=1, max_size=3),
        st.lists(typing),
        st.booleans(),
    )
    def holds(dice, runs, as_total):
        keys = [key for run in runs for key in run]
        given = {"dice": dice, "keys": keys, "way": "total" if as_total else "faces"}
        assert page.evaluate(TYPE_ON_A_PAD, given) == meant([] if as_total else dice, keys)

    holds()
    advantage = {"dice": [20, 20], "keys": ["1", "on", "1", "5", "on"], "way": "faces"}
    assert page.evaluate(TYPE_ON_A_PAD, advantage) == [[1, 15]]
    assert (
        page.evaluate(TYPE_ON_A_PAD, {"dice": [6, 6], "keys": ["1", "2", "on", "on"], "way": "faces"}) == []
    )


def test_a_phone_remembers_totals_and_shows_the_whole_pad(server, sit):
    fight = server.log.start(fight_file("srd5", sheet("Ana", "party"), sheet("Orc", "orcs", 30)))
    play(fight, "Ana: roll 20; Orc: roll 1; Ana: attack Orc")
    ana = sit("Ana", "player", "ana")
    press(ana, "2", "3")
    expect(ana.get_by_role("alert").filter(has_text="A d20 has no 23")).to_be_visible()
    press(ana, "I’ll give the total", "2", "2", "Natural 20")
    assert in_sight(ana.locator(".dice-pad button")) == ana.locator(".dice-pad button").count()
    press(ana, "Send")
    expect(button(ana, "Natural 20")).to_have_count(0)
    assert asked(fight) == {"ana": [4, 4]}
    ana.reload()
    press(ana, "7", "Send")
    expect(ana.get_by_label("The total")).to_have_count(0)
    assert fighter(fight, "orc").hp == 23

    gm = sit("gm", "gm", at=f"&fight={fight.id}")
    open_blow(gm, "1.ana.1")
    press(gm, "The die")
    expect(button(gm, "Natural 20")).to_be_visible()
    gm.get_by_role("group", name="Which roll").get_by_role("button", name="damage").click()
    gm.get_by_label("The total").fill("5")
    expect(pane(gm, "Preview")).to_contain_text("23 HP → 25")

    play(fight, "gm: save Ana dex 12 condition=prone; Ana: roll final=9")
    gm.get_by_role("button", name="must make a Dexterity save").click()
    press(gm, "The die")
    expect(gm.get_by_text("It came to 9.")).to_be_visible()
    expect(button(gm, "Natural 20")).to_have_count(0)


def test_a_mouse_wheel_changes_no_number_and_a_correction_can_explode(server, sit):
    arms = {"weapons": [{"name": "sword", "damage": "1d6!"}]}
    pair = sheet("Ana", "party", 50, **arms), sheet("Orc", "orcs", 50, **arms)
    fight = server.log.start(fight_file("chimera", *pair))
    play(fight, "Ana: roll 5; Orc: roll 2; Ana: attack Orc")
    gm = sit("gm", "gm", at=f"&fight={fight.id}")
    expect(die := gm.get_by_label("The d20")).to_be_focused()
    gm.keyboard.type("15")
    die.hover()
    gm.mouse.wheel(0, 120)
    gm.keyboard.press("Enter")
    expect(gm.get_by_label("The d6")).to_be_focused()
    gm.keyboard.type("2\n")
    expect(gm.get_by_label("The d6")).to_have_count(0)

    open_blow(gm, "1.ana.1")
    press(gm, "The die")
    expect(gm.get_by_text("It shows 15.")).to_be_visible()
    gm.get_by_role("group", name="Which roll").get_by_role("button", name="damage").click()
    gm.get_by_label("The d6").fill("6")
    expect(pane(gm, "Preview")).to_contain_text("calls for 1d6 more")
    gm.get_by_label("Further dice").fill("6, 1")
    expect(pane(gm, "Preview")).to_contain_text("48 HP → 37")
