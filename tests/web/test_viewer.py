"""The replay viewer in Chromium: as one file with no network, and from a server."""

import re
import sqlite3
from contextlib import closing

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

import roundlog
from roundlog import odds, web

from support import cli, fight_file, play, sheet

pytestmark = pytest.mark.browser

HOSTILE = "</script><!--<img src=x onerror=alert(1)>"
SCRIPT = """
Mara: punch Thug; Mara: roll 15; Thug: take; Mara: roll 3
dispute r1 "it was cocked"; gm: correct r1 5
gm: hurt Mara 9; undo
Thug: punch Mara; Thug: roll 18; Mara: take; Thug: roll 2
Mara: punch Thug; Mara: roll 19; Thug: take; Mara: roll 4
"""

DOUBT = re.compile(r"±\d+|\(\d+–\d+\)")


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


def expect_blow(page, number):
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuetext", re.compile(f"Blow {number},"))


def spotlight(page):
    return page.get_by_role("region", name="This blow")


def healths(page):
    return page.get_by_role("meter").evaluate_all("all => all.map(each => each.ariaValueText)")


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    return page.get_by_role("tabpanel", name=name)


def test_a_turning_point_opens_on_a_blow_that_its_card_lists_and_a_killed_side_has_no_health(log, offline):
    fight = log.start(
        fight_file("nemisis", sheet("Mara", "crew", 12, speed=2), sheet("Thug", "gang", 9, speed=1))
    )
    play(
        fight,
        "Mara: pass; Thug: pass; gm: hurt Thug 5; Mara: pass; Thug: pass; Mara: punch Thug; Mara: roll 1",
    )
    _, *blows = fight.blows()
    fight.do("gm: kill Thug")
    found = odds.turning_points(fight, fights=20)
    stretch = odds.Swing(len(blows), 1, 3, "crew", 0.5, 0.9, (), tuple(b.line for b in blows), blows[-1].id)
    page = offline(web.page(fight, odds=replace(found, swings=(stretch,))))
    card = tab(page, "Key moments").get_by_role("button", name="→ 90%")
    expect(card).not_to_contain_text("misses")
    card.click()
    expect(spotlight(page)).to_contain_text("The GM hurts Thug for 5")

    lines = page.locator(".plot").first.locator(".series")
    crew, gang = (
        [float(y) for y in re.findall(r" ([\d.]+)", each.get_attribute("d"))] for each in lines.all()
    )
    full, hurt, dead = sorted(set(gang))
    assert (set(crew), gang[-1]) == ({full}, dead)
    assert (hurt - full) / (dead - full) == pytest.approx(5 / 9, abs=0.02)


def test_the_exported_file_shows_every_blow_offline(log, offline):
    fight = duel(log)
    page, last = offline(web.page(fight, odds=odds.turning_points(fight, fights=600))), fight.status().entry
    for number, (blow, status) in enumerate(fight.replay(), 1):
        expect_blow(page, number)
        expect(spotlight(page)).to_contain_text(blow.text)
        assert healths(page) == [f"{each.hp} of {each.max_hp} HP" for each in status.fighters]
        cursors = page.locator(".cursor").evaluate_all(
            "all => all.map(each => each.getAttribute('transform'))"
        )
        assert cursors[0] == cursors[1]
        chance = page.locator(".chance").first.inner_text()
        assert bool(DOUBT.search(chance)) == (number < 6)
        if both_ways := re.match(r"(\d+)% ±(\d+)", chance):
            assert int(both_ways[2]) <= int(both_ways[1]) <= 100 - int(both_ways[2])
        page.keyboard.press("ArrowRight")
    expect(page.get_by_text("Victory to crew", exact=True)).to_be_visible()
    expect(page.locator(".chance")).to_have_text(["100% to win", "0% to win"])

    for key, number in [("Home", 1), ("PageDown", 2), ("PageDown", 5), ("ArrowLeft", 4), ("End", 7)]:
        page.keyboard.press(key)
        expect_blow(page, number)
    plot = page.locator(".plot").first
    plot.click(position={"x": 38 + (plot.bounding_box()["width"] - 50) / 2, "y": 50})
    expect_blow(page, 4)
    expect(page).to_have_url(re.compile("#blow=1.thug.1$"))

    moments = tab(page, "Key moments")
    moments.get_by_role("button", name="→ 100%").click()
    expect_blow(page, 6)
    ruling = moments.get_by_role("button", name="Put right by the GM: Mara's attack shows 5, not 15")
    expect(ruling).to_contain_text(re.compile("Mara misses Thug.*It was a hit"))
    moments.get_by_role("button", name=re.compile("The GM undoes.*Mara 3 → 12")).click()
    expect(spotlight(page)).to_contain_text("The GM undoes")
    expect(page.locator(".gain")).to_have_count(0)
    expect(page).to_have_url(re.compile("#entry=9$"))
    for entry in range(1, last + 1):
        page.goto(f"{page.url.partition('#')[0]}#entry={entry}")
        wanted = [f"{each.hp} of {each.max_hp} HP" for each in fight.at(entry).fighters]
        for meter, text in zip(page.get_by_role("meter").all(), wanted, strict=True):
            expect(meter).to_have_attribute("aria-valuetext", text)
    blows = tab(page, "Statistics").get_by_role("table", name="Blows")
    expect(blows.get_by_role("row", name="Mara").get_by_role("cell")).to_have_text(["4", "2", "1 of 2"])
    expect(tab(page, "Checks")).to_contain_text(f"The hashes of {last} entries form an unbroken chain")


def test_five_rulings_on_old_blows_all_stand_in_key_moments_each_at_its_blow(log, offline):
    fight = log.start(
        fight_file("chimera", sheet("Ann", "a", 90), sheet("Bob", "b", 90), dice="engine"), seed=1
    )
    fight.play_out(4)
    ruled = [blow for blow in fight.blows() if blow.option == "attack"][:5]
    for blow in ruled:
        fight.do(f"gm: bonus r{blow.rolls[0]} +1")
    page = offline(web.page(fight, odds=False))
    for blow in ruled:
        expect(page.locator(f'[data-blow="{blow.id}"] .remark')).to_contain_text("Put right by the GM: +1")
    moments = tab(page, "Key moments")
    expect(moments.get_by_role("button", name="Put right by the GM")).to_have_count(5)
    expect(moments).to_contain_text("Nothing was taken back.")


def test_key_moments_does_not_lend_another_blow_to_a_ruling_whose_own_is_gone(log, offline):
    fight = log.start(fight_file("srd5", sheet("Ana", "party", 30), sheet("Orc", "foes", 5)))
    play(fight, "Ana: roll 20; Orc: roll 5; Ana: attack Orc; Ana: roll 15; Ana: roll 2")
    play(fight, "Orc: attack Ana; Orc: roll 3; gm: bonus r5 +1; gm: bonus r4 +9")
    ruling = tab(offline(web.page(fight, odds=False)), "Key moments").get_by_role("button", name="GM: +1")
    expect(ruling.locator(".said")).to_have_text(["Its blow, Orc's attack on Ana, no longer happens."])
    expect(ruling).to_contain_text("After blow 3")


def test_the_notes_fit_a_small_phone_and_give_no_commands(log, offline):
    fighters = sheet("Mara", "crew", auto=True), sheet("Thug", "gang", auto=True)
    fight = log.start(fight_file("nemisis", *fighters, dice="engine"), seed=1)
    play(fight, "gm: hurt Mara 1; undo")
    page = offline(web.page(fight, odds=False), phone=True)
    page.set_viewport_size({"width": 320, "height": 568})
    expect(page.get_by_text("Tap a fighter")).to_be_visible()
    assert page.get_by_role("heading", level=1).bounding_box()["width"] > 200
    assert tab(page, "Key moments").get_by_text("The GM undoes").bounding_box()["width"] > 200
    assert page.get_by_role("tablist").evaluate("list => list.scrollWidth <= list.clientWidth")
    checks = tab(page, "Checks")
    expect(checks).to_contain_text("from a secret that is not revealed.")
    expect(checks).not_to_contain_text(re.compile("gm:|roundlog verify"))


def test_keys_step_and_play_after_a_click_but_not_after_tabbing_to_a_control(log, offline):
    page = offline(web.page(duel(log), odds=False))
    checks = tab(page, "Checks")
    page.keyboard.press("ArrowRight")
    expect_blow(page, 2)
    expect(checks).to_be_visible()
    page.keyboard.press("Tab")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("tabpanel", name="Story")).to_be_visible()
    expect_blow(page, 2)
    page.get_by_role("button", name="Go to blow 3").click()
    speed = page.get_by_label("Autoplay speed")
    speed.focus()
    speed.select_option("16")
    page.keyboard.press("ArrowLeft")
    expect_blow(page, 2)
    expect(speed).to_have_value("16")
    page.keyboard.press("Space")
    expect_blow(page, 7)


@pytest.mark.parametrize("phone", [False, True])
def test_ten_against_ten_on_automatic_steps_by_blow_with_both_in_view(log, offline, phone):
    crowd = {"hp": 3, "count": 10, "auto": True}
    sheets = sheet("Skeleton warrior of the deep crypt", "undead", **crowd), sheet("Guard", "watch", **crowd)
    fight = log.start(fight_file("nemisis", *sheets, dice="engine"), seed=1)
    number, blow = next((n, each) for n, each in enumerate(fight.blows(), 1) if each.kind == "hit")
    page = offline(web.page(fight, odds=False), f"#blow={blow.id}", phone=phone)
    expect_blow(page, number)
    expect(spotlight(page).locator(".name")).to_have_count(2)
    expect(spotlight(page)).to_be_in_viewport(ratio=1)
    expect(page.locator(f'[data-fighter="{blow.targets[0]}"] .loss')).to_be_in_viewport()
    for card in page.locator(".fighter").all():
        expect(card.locator(".name > span").last).to_be_in_viewport(ratio=1)
    expect(page.locator(".plot .series")).to_have_count(2)
    page.locator(".fighter").first.click()
    expect(page.locator(".plot .series")).to_have_count(3)
    tab(page, "Story").get_by_role("button", name=f"Go to blow {number + 1}", exact=True).click()
    expect(spotlight(page)).to_be_in_viewport(ratio=0.99)


def test_a_file_opens_where_it_was_told_to_and_says_that_its_links_are_local(path, visit, tmp_path):
    with roundlog.open(path) as log:
        duel(log)
    cli("replay", "--html", "fight.html", "--from", 16, "--log", path)
    page = visit((tmp_path / "fight.html").as_uri())
    expect(spotlight(page)).to_contain_text("Mara punches Thug (19")
    page.get_by_role("button", name="Link to this moment").click()
    expect(page.get_by_role("dialog")).to_contain_text("the link is local")
    expect(page.get_by_role("textbox", name="End of the address")).to_have_value("#entry=16")
    page.keyboard.press("Escape")
    page.goto((tmp_path / "fight.html").as_uri() + "#blow=e8")
    expect(page.get_by_role("dialog")).to_contain_text("That blow is not in this replay")


def test_hostile_names_stay_text_in_the_file_and_a_link_opens_its_moment(log, offline):
    fight = log.start(fight_file("degrees", sheet(HOSTILE, HOSTILE), sheet("__proto__", "b"), title=HOSTILE))
    fight.do({"type": "note", "text": HOSTILE + "\u2028$review"})
    page = offline(web.page(fight, roundlog.Seat("players", "spectator")), "#entry=2", phone=True)
    expect(page.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    expect(spotlight(page)).to_contain_text(HOSTILE)
    expect(page.locator(".name")).to_have_text([HOSTILE, "__proto__"])
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 3)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.title() == f"{HOSTILE} · roundlog"


def test_a_fight_of_5000_entries_keeps_the_page_small(log, offline):
    fight = log.start(fight_file("nemisis", sheet("Mara", "crew", 5000), sheet("Thug", "gang", speed=1)))
    for _ in range(4999):
        fight.send(roundlog.commands.Hurt("mara", 1))
    page = offline(web.page(fight, "Mara"), "#entry=2500")
    expect_blow(page, 2501)
    assert healths(page)[0] == "2501 of 5000 HP"
    page.keyboard.press("End")
    expect(page.locator(".entry[aria-current]")).to_contain_text("2 → 1")
    expect(page.locator(".entry[aria-current]")).to_be_in_viewport()
    page.get_by_role("button", name="Earlier blows").click()
    expect(page.get_by_role("button", name="Go to blow 4900")).to_be_attached()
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
    expect(page.get_by_text("Blow 1 of 3")).to_be_visible()


def test_a_player_reviews_a_served_fight_and_saves_it(server, sit):
    duel(server.log)
    ana = sit("Ana", "player", "mara")
    ana.get_by_role("link", name="Review the fight").click()
    expect(ana.get_by_role("heading", name="Chance of winning")).to_be_visible()
    ana.get_by_role("button", name="Next round").click()
    ana.get_by_role("button", name="Link to this moment").click()
    expect(ana.get_by_role("textbox", name="Link")).to_have_value(f"{server.url}/#replay=duel&blow=1")
    ana.keyboard.press("Escape")
    ana.goto(f"{server.url}/#replay=duel&entry=4")
    expect(spotlight(ana)).to_contain_text("Mara punches Thug (15")

    ana.get_by_role("button", name="Save").click()
    expect(ana.get_by_role("button", name="GM’s view")).to_have_count(0)
    with ana.expect_download() as saved:
        ana.get_by_role("button", name="The players’ view").click()
    assert '"view":"spectator"' in saved.value.path().read_text(encoding="utf-8")


def test_a_served_fight_is_followed_as_it_is_played_and_its_odds_keep_up(server, sit):
    fight = server.log.start(
        fight_file("nemisis", sheet("Mara", "crew", speed=2), sheet("Thug", "gang", speed=1))
    )
    gil = sit("Gil", "gm", at=f"&replay={fight.id}")
    expect_blow(gil, 2)
    play(fight, "Mara: punch Thug; Mara: roll 15; Thug: take; Mara: roll 3")
    expect(spotlight(gil)).to_contain_text("Mara punches Thug (15 against 11) for 3")
    expect(gil.locator(".chance").first).to_contain_text(DOUBT)
    gil.keyboard.press("ArrowLeft")
    spoken = gil.locator("[aria-live] p")
    expect(spoken.last).to_contain_text("Round 1")
    heard = spoken.all_text_contents()
    play(fight, "gm: hurt Mara 1; gm: hurt Mara 2")
    expect(gil.get_by_text("Blow 2 of 5")).to_be_visible()
    gil.evaluate("new Promise(rested => setTimeout(rested, 400))")  # after the page's own, shorter timer
    assert spoken.all_text_contents() == heard
    gil.get_by_role("button", name="Go live").click()
    expect_blow(gil, 5)
    fight.undo()
    expect(gil.get_by_text("Blow 4 of 4")).to_be_visible()
    play(fight, "gm: kill Thug")
    expect(gil.locator(".chance")).to_have_text(["100% to win", "0% to win"])
