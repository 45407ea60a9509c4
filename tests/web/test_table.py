"""The live table, in Chromium, against a real server."""

import os
import re

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

import roundlog
from roundlog.server import app

from live_server import ServerProcess, eventually, serving
from support import ROOT, bundled, fight_file, fighter, play, sheet

pytestmark = pytest.mark.browser

HOSTILE = '<img src=x onerror="document.title=1"></script>'


def brawl(server, thug="Thug", **fields):
    """Mara acts first, then Dex, then the thug, each once a round and with real dice."""
    return server.log.start(
        fight_file(
            "nemisis",
            sheet("Mara", "crew", 20, speed=3),
            sheet("Dex", "crew", 20, speed=2),
            sheet(thug, "gang", 6, speed=1, **fields),
            title="Brawl",
        )
    )


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def dock(page):
    return page.get_by_role("region", name="Your move")


def story(page):
    return page.get_by_role("region", name="Story")


def health(page, name):
    return page.get_by_role("meter", name=f"{name}'s health")


def punch(page):
    button(page, "Punch").click()
    button(page, "Confirm punch").click()


def roll(page, digits):
    for digit in digits:
        button(page, digit).click()
    button(page, "Send roll").click()


def test_a_gm_and_two_players_fight_through_a_dispute_a_ruling_and_a_dropped_connection(server, sit):
    fight = brawl(server)
    gm, ana, ben = (
        sit("gm", "gm", at="&fight=brawl"),
        sit("Ana", "player", "mara"),
        sit("Ben", "player", "dex"),
    )
    expect(dock(ben).get_by_role("heading")).to_have_text("Waiting for Mara")
    expect(ana).to_have_url(f"{server.url}/#fight=brawl")

    punch(ana)
    roll(ana, "15")
    expect(ben.get_by_role("list", name="Phases").locator("[aria-current]")).to_have_text("Defend")
    button(gm, "Take").click()
    roll(ana, "3")
    expect(health(ben, "Thug")).to_have_attribute("aria-valuetext", "3 of 6 HP")

    story(ben).get_by_text("Mara punches Thug (15 against 11) for 3: 6 → 3").click()
    expect(story(ben)).to_contain_text("r2 Mara rolls for damage")
    button(ben, "Dispute r1").click()
    ben.get_by_label("Reason").fill("it was cocked")
    button(ben, "Dispute this roll").click()
    expect(ana.get_by_role("list", name="Open disputes")).to_have_text("Ben disputes r1: “it was cocked”")

    ben.context.set_offline(True)
    server.drop_streams()
    expect(ben.get_by_text("Reconnecting")).to_be_visible()
    button(ben, "Your seat").click()
    expect(ben.get_by_text("not answering")).to_be_visible()

    button(gm, "Rule").click()
    gm.get_by_label("Correct").check()
    gm.get_by_label("The d20").fill("5")
    expect(gm.get_by_role("region", name="Preview")).to_contain_text("Thug, HP: 3 → 6")
    assert fighter(fight, "thug").hp == 3
    button(gm, "Give the ruling").click()
    expect(health(ana, "Thug")).to_have_attribute("aria-valuetext", "6 of 6 HP")
    story(ana).locator(".abandoned").get_by_text("Mara punches Thug").click()
    expect(story(ana).locator(".line", has_text="r2 Mara")).to_contain_text("void")
    expect(button(ana, "Dispute r2")).to_have_count(0)
    expect(health(ben, "Thug")).to_have_attribute("aria-valuetext", "3 of 6 HP")

    ben.context.set_offline(False)
    expect(ben.get_by_text("not answering")).to_have_count(0)
    expect(health(ben, "Thug")).to_have_attribute("aria-valuetext", "6 of 6 HP")
    expect(story(ben).locator("summary")).to_have_text(story(ana).locator("summary").all_text_contents())
    expect(ben.get_by_role("list", name="Open disputes")).to_be_empty()

    play(fight, "gm: hurt Thug 5")
    punch(ben)
    roll(ben, "20")
    button(gm, "Take").click()
    roll(ben, "1")
    for page in (gm, ana, ben):
        expect(page.get_by_text("Victory to crew", exact=True)).to_be_visible()
    senders = [entry.by for entry in fight.entries() if type(entry.command).__name__ != "Cut"]
    assert senders[:7] == ["gm", "Ana", "Ana", "gm", "Ana", "Ben", "gm"]


def test_a_double_tap_acts_once_and_so_does_a_retry_after_a_lost_answer(server, sit):
    fight = brawl(server)
    play(fight, "gm: hurt Mara 1; gm: hurt Mara 2; gm: hurt Mara 4")
    gm, sent = sit("gm", "gm", at="&fight=brawl"), []
    gm.evaluate("document.adoptedStyleSheets = []")  # no haste
    button(gm, "Undo").dblclick()
    expect(health(gm, "Mara")).to_have_attribute("aria-valuetext", "17 of 20 HP")

    def lose_the_first_answer(route):
        sent.append(route.request.post_data_json)
        answer = route.fetch()
        route.abort() if len(sent) == 1 else route.fulfill(response=answer)

    gm.route("**/commands", lose_the_first_answer)
    with gm.expect_response("**/commands"):
        button(gm, "Redo").click()
    assert sent == [{"id": sent[0]["id"], "command": {"type": "redo"}, "expect": 5}] * 2
    assert (fight.status().entry, fighter(fight, "mara").hp) == (6, 13)
    expect(gm.locator(".refusal")).to_have_count(0)


def test_a_declaration_outlives_others_moves_and_can_be_changed_until_it_is_shown(server, sit):
    long = "Skeleton warrior of the drowned king"
    sheets = sheet(long, "dead", 9, count=2), sheet("Mara", "crew", 20), sheet("Dex", "crew", 20)
    fight = server.log.start(fight_file("stepdice", *sheets[::-1], title="Crypt"))
    ben = roundlog.seats.add(server.log, "Ben", plays=["dex"]).booking.seat
    ana, gm = sit("Ana", "player", "mara"), sit("Gail", "gm", at="&fight=crypt")
    picker = gm.get_by_role("group", name="Answer for").get_by_role("button")
    expect(picker).to_have_text([f"{long} 1", f"{long} 2", "DexBen", "MaraAna"])
    ana.set_viewport_size({"width": 320, "height": 640})
    (card := ana.locator(".fighter").last).scroll_into_view_if_needed()
    expect(card.locator(".name").get_by_text("2")).to_be_in_viewport(ratio=0.9)

    fight.do("Dex: pass", seat=ben)
    button(ana, "Attack").click()
    (foe := dock(ana).get_by_label(f"{long} 2", exact=True)).check()
    expect(foe).to_have_accessible_description("9/9")
    fight.undo(seat=ben)
    fight.do({"type": "hurt", "fighter": f"{long} 2", "amount": 3})
    expect(foe).to_have_accessible_description("6/9")
    expect(foe).to_be_focused()
    expect(button(ana, "Undo")).to_be_disabled()
    button(ana, "Confirm attack").click()
    expect(button(ana, "Undo")).to_be_enabled()

    fight.do("Dex: pass", seat=ben)
    button(ana, "Change Mara’s choice").click()
    expect(foe).to_be_checked()
    assert fight.status().sealed == ("dex",)


def test_real_dice_go_in_as_typed_and_a_phone_is_told_of_its_turn_even_with_its_tab_hidden(server, sit):
    fight = brawl(server)
    play(fight, "; ".join(f"gm: note {n}" for n in range(30)))
    ana = sit("Ana", "player", "mara")
    ana.clock.install()
    ana.evaluate("() => { navigator.vibrate = () => (window.buzzed = true); }")
    punch(ana)
    expect(ana.get_by_label("The d20")).to_be_focused()
    roll(ana, "22")
    expect(dock(ana)).to_contain_text("A d20 has no 22; give the face, before bonuses")
    button(ana, "Erase").click()
    roll(ana, "2")
    expect(dock(ana).get_by_role("heading")).to_have_text("Waiting for Thug")
    assert [
        event.faces for entry in fight.entries(31) for event in entry.events if hasattr(event, "faces")
    ] == [(2,)]

    story(ana).evaluate("box => new Promise(done => { box.onscroll = done; box.scrollTop = 0; })")
    play(fight, "Thug: take; Dex: pass")
    expect(button(ana, "More has happened ↓")).to_be_visible()
    set_hidden(ana, True)
    eventually(lambda: not server.broadcaster._channels)
    ana.evaluate("window.buzzed = false")
    play(fight, "Thug: punch Mara; Thug: roll 19")
    ana.clock.run_for(5000)
    expect(ana).to_have_title(re.compile("^Your move"))
    assert ana.evaluate("window.buzzed")
    set_hidden(ana, False)
    expect(story(ana).get_by_text(re.compile("Thug .*punch")).last).to_be_in_viewport()


def set_hidden(page, hidden):
    page.evaluate(
        """value => {
            Object.defineProperty(document, "hidden", {value, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def test_the_gm_gives_their_word_by_form_and_a_player_a_standing_answer(server, sit):
    fight = brawl(server)
    gm = sit("gm", "gm", at="&fight=brawl")
    button(gm, "GM’s word").click()
    without_a_form = gm.get_by_label("Word", exact=True).evaluate(
        """picker => [...picker.options].map(option => option.value).filter(word => {
            picker.value = word;
            picker.dispatchEvent(new Event("input"));
            return !picker.form.querySelector("input");
        })"""
    )
    assert without_a_form == []
    gm.get_by_label("Command").fill("gm: heal Nobody 3")
    button(gm, "Say it").click()
    expect(gm.get_by_role("dialog").get_by_role("alert")).to_contain_text("Nobody")
    gm.get_by_label("Word", exact=True).select_option("hurt")
    gm.get_by_role("checkbox", name="Dex").check()
    gm.get_by_label("Amount").fill("4")
    expect(gm.get_by_role("region", name="Preview")).to_contain_text("Dex, HP: 20 → 16")
    button(gm, "Say it").click()
    expect(health(gm, "Dex")).to_have_attribute("aria-valuetext", "16 of 20 HP")

    ana = sit("Ana", "player", "mara")
    button(ana, "Your seat").click()
    ana.get_by_label("Always dodge").check()
    button(ana, "Keep this answer").click()
    expect(ana.get_by_role("dialog")).to_have_count(0)
    assert fighter(fight, "mara").always == ("dodge",)

    gm.set_viewport_size({"width": 320, "height": 640})
    question = dock(gm).get_by_role("heading", level=2)
    assert question.evaluate("it => it.offsetHeight < 1.5 * parseFloat(getComputedStyle(it).lineHeight)")
    button(gm, "Choose for me").click()
    expect(dock(ana)).to_contain_text("Roll 1d20 for attack")


def test_hostile_names_stay_text_and_hidden_ones_stay_hidden(server, sit):
    fight = brawl(server, thug=HOSTILE, secret=True)
    fight.do({"type": "note", "text": HOSTILE})
    fight.do({"type": "copy", "fighter": "dex", "hidden": True})
    ana = sit(HOSTILE, "player", "mara")
    button(ana, "Punch").click()
    expect(dock(ana).get_by_label(HOSTILE)).to_be_checked()
    expect(story(ana)).to_contain_text(HOSTILE)
    expect(ana.get_by_role("meter")).to_have_count(3)
    expect(ana.get_by_role("meter").last).to_have_attribute("aria-valuetext", "steady")
    assert ana.locator("body img, body script").count() == 0
    assert ana.evaluate("document.documentElement.scrollWidth") == 390


def test_the_example_d20_plugin_is_played_by_its_prompts_alone(path, tmp_path, visit, monkeypatch):
    example, site = ROOT / "examples" / "d20_rules" / "src", tmp_path / "site" / "d20-1.dist-info"
    site.mkdir(parents=True)
    (site / "METADATA").write_text("Name: d20-example\nVersion: 1\n")
    (site / "entry_points.txt").write_text("[roundlog.rules]\nd20 = d20_rules:D20\n")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(example), str(site.parent)]))
    with ServerProcess(path) as server:
        gm = visit(f"{server.url}/#token={server.token('Gail', 'gm')}")
        button(gm, "Play the d20 example").click()
        button(gm, "Attack").click()
        dock(gm).get_by_role("radio").first.check()
        button(gm, "Confirm attack").click()
        expect(story(gm)).to_contain_text(re.compile(r"\(\d+ against "))
        assert server.log.fight().at(2).rules == "d20"


def test_the_table_works_under_a_prefix(path, visit):
    with (
        roundlog.open(path) as log,
        serving(path, site=Starlette(routes=[Mount("/games/log", app(log))])) as server,
    ):
        brawl(server)
        ana = visit(f"{server.url}/games/log/#token={server.token('Ana', 'player', 'mara')}")
        punch(ana)
        expect(dock(ana)).to_contain_text("Roll 1d20 for attack")
        expect(story(ana)).to_contain_text(re.compile("Mara .*punch.* Thug"))
        ana.close()


def test_the_gm_uploads_a_fight_file_and_brings_someone_in_by_form(server, sit, tmp_path):
    (tmp_path / "hold.toml").write_text(bundled("degrees").read_text(encoding="utf-8"), encoding="utf-16")
    gm = sit("gm", "gm")
    gm.get_by_label("Upload a fight file").set_input_files(tmp_path / "hold.toml")
    expect(health(gm, "Okoro")).to_have_attribute("aria-valuetext", "24 of 24 HP")

    button(gm, "GM’s word").click()
    gm.get_by_label("Word", exact=True).select_option("join")
    form = gm.get_by_role("dialog")
    form.get_by_label("Name").first.fill("Stowaway")
    form.get_by_label("Side", exact=True).first.fill("crew")
    form.get_by_label("HP", exact=True).first.fill("7")
    button(gm, "Say it").click()
    expect(health(gm, "Stowaway")).to_have_attribute("aria-valuetext", "7 of 7 HP")
