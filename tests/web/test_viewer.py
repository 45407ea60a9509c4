"""The replay viewer in Chromium: as one file with no network, and from a server."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

import roundlog
from roundlog import web

from support import fight_file, play, sheet

pytestmark = pytest.mark.browser

HOSTILE = "</script><!--<img src=x onerror=alert(1)>"
SCRIPT = """
Mara: punch Thug; Mara: roll 15; Thug: take; Mara: roll 3
dispute r1 "it was cocked"; gm: correct r1 5
gm: hurt Mara 9; undo
Thug: punch Mara; Thug: roll 18; Mara: take; Thug: roll 2
Mara: punch Thug; Mara: roll 19; Thug: take; Mara: roll 4
"""


def duel(log, title="Duel"):
    fighters = sheet("Mara", "crew", 12, speed=2), sheet("Thug", "gang", 4, speed=1)
    fight = log.start(fight_file("nemisis", *fighters, title=title))
    play(fight, SCRIPT)
    return fight


@pytest.fixture
def offline(visit, tmp_path):
    def offline(html, address="", **options):
        (tmp_path / "fight.html").write_text(html, encoding="utf-8")
        return visit((tmp_path / "fight.html").as_uri() + address, offline=True, **options)

    return offline


def expect_entry(page, seq):
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", re.compile(f"Entry {seq},"))


def healths(page):
    return page.get_by_role("meter").evaluate_all("all => all.map(each => each.ariaValueText)")


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def test_the_exported_file_shows_every_moment_offline(log, offline):
    fight = duel(log)
    page, last = offline(web.page(fight)), fight.status().entry
    for seq in range(1, last + 1):
        expect_entry(page, seq)
        assert healths(page) == [f"{each.hp} of {each.max_hp} HP" for each in fight.at(seq).fighters]
        page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Victory to crew", exact=True)).to_be_visible()
    expect(page.locator(".chance")).to_have_text(["100% to win", "0% to win"])

    for key, seq in [
        ("Home", 1),
        ("Shift+ArrowRight", 5),
        ("PageDown", 13),
        ("ArrowLeft", 12),
        ("End", last),
    ]:
        page.keyboard.press(key)
        expect_entry(page, seq)
    plot = page.locator(".plot").first
    plot.click(position={"x": 38 + (plot.bounding_box()["width"] - 50) / 2, "y": 50})
    expect_entry(page, 9)
    expect(page).to_have_url(re.compile("#entry=9$"))

    moments = tab(page, "Key moments")
    moments.get_by_role("button", name="Ruling on r1").click()
    expect_entry(page, 7)
    moments.get_by_role("button", name="Taken back at entry 9").click()
    expect(page.get_by_role("region", name="This entry")).to_contain_text("Taken back at entry 9")
    assert healths(page)[0] == "3 of 12 HP"
    blows = tab(page, "Statistics").get_by_role("table", name="Blows")
    expect(blows.get_by_role("row", name="Mara").get_by_role("cell")).to_have_text(["4", "2", "1 of 2", "–"])
    expect(tab(page, "Checks")).to_contain_text(f"The hashes of {last} entries form an unbroken chain")

    tab(page, "Story").get_by_label("Skip abandoned play").check()
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect_entry(page, 7)  # the ruling, which replaced everything since the roll
    page.get_by_label("Autoplay speed").select_option("16")
    page.get_by_role("button", name="Play", exact=True).click()
    expect_entry(page, last)


def test_hostile_names_stay_text_in_the_file_and_a_link_opens_its_moment(log, offline):
    fight = log.start(fight_file("degrees", sheet(HOSTILE, HOSTILE), sheet("__proto__", "b"), title=HOSTILE))
    fight.do({"type": "note", "text": HOSTILE + "\u2028$review"})
    page = offline(web.page(fight, roundlog.Seat("players", "spectator")), "#entry=2", phone=True)
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    expect(page.get_by_role("region", name="This entry")).to_contain_text(HOSTILE)
    expect(page.locator(".name")).to_have_text([HOSTILE, "__proto__"])
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 3)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.title() == f"{HOSTILE} · roundlog"


def test_a_fight_of_5000_entries_keeps_the_page_small(log, offline):
    fight = log.start(fight_file("nemisis", sheet("Mara", "crew", 5000), sheet("Thug", "gang", speed=1)))
    for _ in range(4999):
        fight.do(roundlog.commands.Hurt("mara", 1))
    page = offline(web.page(fight, "Mara"), "#entry=2500")
    expect_entry(page, 2500)
    assert healths(page)[0] == "2501 of 5000 HP"
    page.keyboard.press("End")
    expect(page.locator(".entry[aria-current]")).to_contain_text("2 → 1")
    expect(page.locator(".entry[aria-current]")).to_be_in_viewport()
    page.get_by_role("button", name="Earlier blows").click()
    expect(page.get_by_role("button", name="Go to entry 4900")).to_be_attached()
    assert page.locator("*").count() < 2000


def test_a_damaged_fight_is_shown_as_far_as_it_reads_with_its_fault(path, offline):
    with roundlog.open(path) as log:
        duel(log)
    with closing(sqlite3.connect(path)) as db, db:
        for (trigger,) in db.execute("select name from sqlite_master where type = 'trigger'").fetchall():
            db.execute(f'drop trigger "{trigger}"')
        db.execute("update entries set body = '{}' where seq = 4")
    with roundlog.open(path) as log:
        page = offline(web.page(log.fight()))
    page.get_by_role("button", name="1 fault found").click()
    expect(page.get_by_role("tabpanel", name="Checks")).to_contain_text("Entry 4")
    expect(page.get_by_text("Entry 1 of 3")).to_be_visible()


def test_a_player_reviews_a_served_fight_and_saves_it(server, sit):
    duel(server.log)
    ana = sit("Ana", "player", "mara")
    ana.get_by_role("link", name="Review the fight").click()
    expect(ana.get_by_role("heading", name="Chance of winning")).to_be_visible()
    ana.get_by_role("button", name="Next round").click()
    ana.get_by_role("button", name="Link to this moment").click()
    expect(ana.get_by_role("textbox", name="Link")).to_have_value(f"{server.url}/#replay=duel&entry=13")
    ana.keyboard.press("Escape")
    ana.goto(f"{server.url}/#replay=duel&entry=4")
    expect_entry(ana, 4)

    ana.get_by_role("button", name="Save").click()
    expect(ana.get_by_role("button", name="GM’s view")).to_have_count(0)
    with ana.expect_download() as saved:
        ana.get_by_role("button", name="The players’ view").click()
    assert '"view":"spectator"' in saved.value.path().read_text(encoding="utf-8")
