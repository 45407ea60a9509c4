"""The live table, in Chromium, against a real server."""

import os
import re

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

import roundlog
from roundlog.server import app

from at_table import blow, button, closed, hit_points, move, open_blow, pane, press, tab
from live_server import ServerProcess, eventually, serving
from support import ROOT, bundled, fight_file, fighter, play, sheet

pytestmark = pytest.mark.browser

HOSTILE = '<img src=x onerror="document.title=1"></script>'


def brawl(server, thug="Thug", **fields):
    """Mara acts first, then Dex, then the thug, each once a round and with real dice."""
    crew = sheet("Mara", "crew", 20, speed=3), sheet("Dex", "crew", 20, speed=2)
    return server.log.start(
        fight_file("nemisis", *crew, sheet(thug, "gang", 6, speed=1, **fields), title="Brawl")
    )


def punch(page):
    move(page, "Punch")
    press(page, "Punch Thug")


def test_a_gm_and_two_players_fight_through_a_request_a_ruling_and_a_dropped_connection(server, sit):
    fight = brawl(server)
    gm = sit("gm", "gm", at="&fight=brawl")
    ana, ben = sit("Ana", "player", "mara"), sit("Ben", "player", "dex")
    expect(ben.get_by_role("heading", name="Waiting for Mara")).to_be_visible()
    expect(ana).to_have_url(f"{server.url}/#fight=brawl")

    punch(ana)
    expect(gm.get_by_label("The d20")).to_be_visible()
    gm.keyboard.type("2\n")  # it is Ana's roll, so the GM's keys do not answer it
    press(ana, "1", "5", "Send")
    move(gm, "Take it")
    press(ana, "3", "Send")
    expect(hit_points(ben, "thug")).to_have_text("3/6")

    tab(ben, "Story")
    open_blow(ben, "1.mara.1")
    press(ben, "Just flag it")
    ben.get_by_label("Why").fill("it was cocked")
    press(ben, "Ask the GM")
    closed(ben)
    expect(gm.get_by_role("list", name="Open requests")).to_contain_text("it was cocked")

    ben.context.set_offline(True)
    server.drop_streams()
    expect(ben.get_by_text("Reconnecting")).to_be_visible()

    press(gm, "Look", "Put it right…", "The die")
    gm.get_by_label("The d20").fill("5")
    expect(pane(gm, "Preview")).to_contain_text("3 HP → 6")
    assert fighter(fight, "thug").hp == 3
    press(gm, "Correct it")
    expect(hit_points(ana, "thug")).to_have_text("6/6")
    expect(hit_points(ben, "thug")).to_have_text("3/6")

    ben.context.set_offline(False)
    expect(hit_points(ben, "thug")).to_have_text("6/6")
    expect(blow(ben, "1.mara.1")).to_contain_text("Put right by the GM")
    expect(ben.get_by_role("list", name="Open requests")).to_have_count(0)

    play(fight, "gm: kill Thug")
    tab(ben, "Turn")
    for page in (gm, ana, ben):
        expect(page.get_by_role("heading", name="Victory to crew")).to_be_visible()


def test_a_double_tap_acts_once_and_so_does_a_retry_after_a_lost_answer(server, sit):
    fight = brawl(server)
    play(fight, "gm: hurt Mara 1; gm: hurt Mara 2; gm: hurt Mara 4")
    gm, sent = sit("gm", "gm", at="&fight=brawl"), []
    gm.evaluate("document.adoptedStyleSheets = []")  # no haste
    gm.get_by_role("button", name="Undo").dblclick()
    expect(hit_points(gm, "mara")).to_have_text("17/20")

    def lose_the_first_answer(route):
        sent.append(route.request.post_data_json)
        answer = route.fetch()
        route.abort() if len(sent) == 1 else route.fulfill(response=answer)

    gm.route("**/commands", lose_the_first_answer)
    with gm.expect_response("**/commands"):
        gm.get_by_role("button", name="Redo").click()
    assert sent == [{"id": sent[0]["id"], "command": {"type": "redo"}, "expect": 5}] * 2
    assert (fight.status().entry, fighter(fight, "mara").hp) == (6, 13)
    expect(gm.locator(".refusal")).to_have_count(0)


def test_a_sealed_choice_outlives_others_moves_can_be_changed_and_is_kept_from_the_gm(server, sit):
    sheets = sheet("Mara", "crew", 20), sheet("Dex", "crew", 20), sheet("Ghoul", "dead", 9, count=2)
    fight = server.log.start(fight_file("stepdice", *sheets, title="Crypt"))
    ana, gm = sit("Ana", "player", "mara"), sit("Gail", "gm", at="&fight=crypt")
    move(ana, "Sword")
    (foe := ana.get_by_label("Ghoul 2", exact=True)).check()
    play(fight, "Dex: pass; undo; gm: hurt Ghoul 2 3")
    expect(foe).to_have_accessible_description("6/9")
    expect(foe).to_be_focused()
    ana.reload()
    ana.locator(".frame .primary").click()
    expect(button(ana, "Change Mara’s choice")).to_be_visible()

    expect(gm.locator("[data-fighter=mara]")).not_to_contain_text("to answer")
    assert not re.search("attack|sword", gm.locator(".undo").inner_text() + gm.locator(".blows").inner_text())
    play(fight, "Dex: pass; Ghoul 1: pass")
    expect(gm.get_by_role("heading", name="Ghoul 2")).to_be_visible()
    expect(button(gm, "Change Mara’s choice")).to_have_count(0)
    for each in gm.locator(".blows [data-row]").all():
        each.click()
        expect(gm.locator(".panel")).not_to_contain_text(re.compile("Mara.{0,30}attack"))
        expect(pane(gm, "Preview")).to_have_count(0)

    press(ana, "Change Mara’s choice")
    expect(foe).to_be_checked()


def set_hidden(page, hidden):
    page.evaluate(
        """value => {
            Object.defineProperty(document, "hidden", {value, configurable: true});
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def test_a_phone_keeps_its_place_in_the_story_and_is_told_of_its_turn_with_its_tab_hidden(server, sit):
    fight = brawl(server)
    play(fight, "; ".join(["Mara: pass", *(f"gm: note {n}" for n in range(30))]))
    ana = sit("Ana", "player", "mara")
    ana.clock.install()
    ana.evaluate("() => { navigator.vibrate = () => (window.buzzed = true); }")
    tab(ana, "Story")
    expect(ana.get_by_text("Dex’s turn")).to_be_in_viewport()
    ana.locator(".blows").evaluate("box => new Promise(done => { box.onscroll = done; box.scrollTop = 0; })")
    play(fight, "Dex: pass")
    expect(button(ana, "More has happened ↓")).to_be_visible()
    assert ana.locator(".blows").evaluate("box => box.scrollTop") == 0

    set_hidden(ana, True)
    play(fight, "Thug: punch Mara; Thug: roll 19")
    ana.clock.run_for(5000)
    expect(ana).to_have_title(re.compile("^Your move"))
    assert ana.evaluate("window.buzzed")
    set_hidden(ana, False)
    expect(ana.locator(".latest")).to_contain_text(re.compile("Thug .*punch"))

    press(ana, "Always dodge")
    eventually(lambda: fighter(fight, "mara").always == ("dodge",))
    tab(ana, "Sheet")
    press(ana, "Ask again")
    eventually(lambda: fighter(fight, "mara").always == ())


def test_two_phones_follow_at_once_when_their_seats_swap_fighters(server, sit):
    brawl(server)
    ana, ben = sit("Ana", "player", "mara"), sit("Ben", "player", "dex")
    expect(ana.get_by_role("heading", name="Your turn")).to_be_visible()
    expect(ben.get_by_role("heading", name="Waiting for Mara")).to_be_visible()
    gm = server.sit("Gail", "gm")
    for name, plays in ("Ana", "dex"), ("Ben", "mara"):
        gm.patch(f"/v1/seats/{name}", json={"plays": [plays]}).raise_for_status()
    expect(ana.get_by_role("heading", name="Waiting for Mara")).to_be_visible()
    expect(ana.locator(".hero-bar h2")).to_have_text("Dex")
    punch(ben)
    expect(ben.get_by_label("The d20")).to_be_focused()


def test_a_player_keeps_their_seat_when_the_browser_deletes_its_storage_and_is_told(server, sit):
    brawl(server)
    ana = sit("Ana", "player", "mara")
    expect(ana.get_by_role("heading", name="Your turn")).to_be_visible()
    lost = button(ana, "This browser has lost what it witnessed")
    expect(lost).to_have_count(0)
    ana.goto(f"{server.url}/healthz")
    ana.evaluate("localStorage.clear(), sessionStorage.clear()")
    ana.goto(server.url)
    expect(ana.get_by_role("heading", name="Your turn")).to_be_visible()
    lost.click()
    expect(lost).to_have_count(0)
    assert ana.evaluate("fetch('v1/me').then(answer => answer.status)") == 401  # the cookie is no key

    roundlog.seats.revoke(server.log, "Ana")
    ana.reload()
    expect(ana.get_by_text("may have been revoked")).to_be_visible()
    assert ana.context.cookies() == []

    ana.goto(f"{server.url}/#token={server.token('Gail', 'gm')}&seats")
    expect(seats := ana.get_by_role("heading", name="Seats")).to_be_visible()
    assert ana.context.cookies() == []  # only Safari needs a GM's kept
    ana.add_init_script("Object.defineProperty(navigator, 'vendor', {value: 'Apple Computer, Inc.'})")
    for _ in range(2):
        ana.reload()
        expect(seats).to_be_visible()
        ana.evaluate("localStorage.clear(), sessionStorage.clear()")


def test_hostile_names_stay_text_and_hidden_ones_stay_hidden(server, sit):
    fight = brawl(server, thug=HOSTILE, secret=True)
    fight.do({"type": "note", "text": HOSTILE})
    fight.do({"type": "copy", "fighter": "dex", "hidden": True})
    ana = sit(HOSTILE, "player", "mara")
    move(ana, "Punch")
    expect(ana.get_by_label(HOSTILE)).to_be_checked()
    expect(ana.locator(".blows")).to_contain_text(HOSTILE)
    expect(ana.locator(".rows-of-order .points")).to_have_text(["20/20", "20/20", "steady"])
    assert ana.locator("body img, body script").count() == 0
    assert ana.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("rules", ["nemisis", "stepdice", "degrees", "chimera", "srd5"])
def test_every_move_of_a_rule_system_opens_and_the_usual_one_is_made(server, sit, rules):
    fight = server.log.start(bundled(rules), seed=1)
    gm = sit("gm", "gm", at=f"&fight={fight.id}")
    expect(gm.locator(".turn-pane .figures")).to_contain_text("HP")
    gm.locator(".move.open .targets input").first.check()
    gm.locator(".move.open .primary").click()
    eventually(lambda: fight.status().entry > 1)
    expect(gm.locator(".refusal")).to_have_count(0)
    assert not re.search(r"\br\d+\b|Srd5|undefined|\[object", gm.locator("main").inner_text())


def test_a_tracker_takes_a_settled_blow_and_the_next_turn(server, sit):
    sheets = [sheet("Ana", "party", 20, initiative=30), sheet("Orc", "orcs", 20, count=2)]
    fight = server.log.start({"rules": "tracker", "title": "Raid", "fighters": sheets})
    gm = sit("gm", "gm", at="&fight=raid")
    gm.get_by_role("checkbox", name="Orc 2").press("Enter")
    expect(gm.get_by_label("Damage")).to_be_focused()
    expect(gm.get_by_label("Damage")).to_have_attribute("inputmode", "numeric")
    gm.get_by_label("Damage").fill("14")
    press(gm, "Hit Orc 2")
    expect(hit_points(gm, "orc-2")).to_have_text("6/20")
    expect(button(gm, "Play it for me")).to_have_count(0)
    press(gm, "Next turn")
    eventually(lambda: fight.status().turn != "ana")

    open_blow(gm, "1.ana.1")
    press(gm, "The amount")
    expect(gm.get_by_label("The total")).to_be_focused()
    gm.keyboard.type("4")
    press(gm, "Correct it")
    expect(hit_points(gm, "orc-2")).to_have_text("16/20")
    press(gm, "+ Add", "Someone new…")
    expect(gm.get_by_role("textbox", name="Side")).to_have_value("orcs")


def test_the_example_d20_plugin_is_played_by_its_descriptions_alone(path, tmp_path, visit, monkeypatch):
    example, site = ROOT / "examples" / "d20_rules" / "src", tmp_path / "site" / "d20-1.dist-info"
    site.mkdir(parents=True)
    (site / "METADATA").write_text("Name: d20-example\nVersion: 1\n")
    (site / "entry_points.txt").write_text("[roundlog.rules]\nd20 = d20_rules:D20\n")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(example), str(site.parent)]))
    with ServerProcess(path) as server:
        client = server.client(token := server.token("Gail", "gm"))
        written = client.get("/v1/rules/d20").json()["example"]
        started = client.post("/v1/fights", content=written, headers={"Content-Type": "application/toml"})
        gm = visit(f"{server.url}/#token={token}&fight={started.json()['fight']}")
        gm.locator(".move.open .targets input").first.check()
        gm.locator(".move.open .primary").click()
        expect(gm.locator(".blows")).to_contain_text(re.compile("(hits|misses) "))


def test_the_table_works_under_a_prefix(path, visit):
    with (
        roundlog.open(path) as log,
        serving(path, site=Starlette(routes=[Mount("/games/log", app(log))])) as server,
    ):
        brawl(server)
        ana = visit(f"{server.url}/games/log/#token={server.token('Ana', 'player', 'mara')}", phone=True)
        punch(ana)
        expect(ana.get_by_label("The d20")).to_be_visible()
        assert [each["path"] for each in ana.context.cookies()] == ["/games/log/seat"]
        ana.close()
