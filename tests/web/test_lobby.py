"""The campaign's home, in Chromium, against a real server."""

import re

import pytest
from playwright.sync_api import expect

from roundlog.campaign import Party
from roundlog.importers import SUFFIXES
from roundlog.rules import example_sheets

from support import fight_file, fighter, play, sheet

pytestmark = pytest.mark.browser

PARTY = "Name\tHP\tMelee\tWeapons\nMara\t24\td10\tcutlass\nDex\t18\td8\tpistol\nIvy\t16\td6\tclub\n"
BESTIARY = b"name;hp;weapons\nGoblin boss;21;claws\nGoblin;7;claws\nWolf;11;teeth\n"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def health(page, name):
    return page.get_by_role("meter", name=f"{name}'s health")


def upload(chooser, name, content):
    chooser.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


def test_a_campaign_goes_from_two_spreadsheets_through_a_prepared_fight_to_a_rest(server, sit):
    gm = sit("Gail", "gm")
    button(gm, "Add characters").click()
    gm.get_by_role("dialog").get_by_label("Rules").select_option("degrees")
    gm.get_by_label("Paste").check()
    gm.get_by_label("Text").fill(PARTY)
    button(gm, "Add to the party").click()
    button(gm, "Add creatures").click()
    chooser = gm.get_by_role("dialog").get_by_label("File")
    expect(chooser).to_have_attribute("accept", ",".join(SUFFIXES))
    upload(chooser, "beasts.csv", BESTIARY)
    button(gm, "Add to the bestiary").click()

    gm.get_by_role("link", name="Next fight").click()
    gm.get_by_label("Title").fill("Crypt")
    gm.get_by_label("Ivy").uncheck()
    gm.get_by_label("Search the bestiary").fill("goblin")
    gm.keyboard.press("Enter")
    gm.get_by_label("How many of Goblin").fill("2")
    expect(gm.get_by_label("Chances")).to_contain_text(re.compile(r"\d+% for party"))
    button(gm, "Keep for later").click()
    gm.get_by_role("link", name="Open Crypt").click()
    button(gm, "Start the fight").click()
    expect(health(gm, "Goblin 2")).to_have_attribute("aria-valuetext", "7 of 7 HP")
    crypt = server.log.fight("crypt")
    assert [each.id for each in crypt.status().fighters] == ["mara", "dex", "goblin-1", "goblin-2"]

    play(crypt, "gm: hurt Mara 5; gm: kill foes")
    gm.get_by_role("link", name="All fights").click()
    gm.get_by_text("Recap").click()
    expect(gm.get_by_role("region", name="Fights")).to_contain_text("Mara (19/24)")
    button(gm, "About Mara").click()
    expect(gm.get_by_role("dialog")).to_contain_text("left with 19/24")
    button(gm, "Edit the sheet…").click()
    gm.get_by_label("HP", exact=True).fill("30")
    button(gm, "Save").click()
    button(gm.get_by_role("region", name="Party"), "Rest").click()
    expect(health(gm, "Mara")).to_have_attribute("aria-valuetext", "30 of 30 HP")
    gm.get_by_role("button", name="Undo:").click()
    expect(health(gm, "Mara")).not_to_have_attribute("aria-valuetext", "30 of 30 HP")
    gm.get_by_role("button", name="Redo:").click()
    expect(health(gm, "Mara")).to_have_attribute("aria-valuetext", "30 of 30 HP")
    assert Party(server.log).character("mara").sheet["melee"] == "d10"
    button(gm, "About Mara").click()
    button(gm, "Use table dice").click()
    expect(gm.get_by_role("button", name="Undo:")).to_contain_text("Mara now rolls table dice")

    button(gm, "Rename or put away Crypt").click()
    gm.get_by_label("Title").fill("Tomb")
    gm.get_by_role("checkbox", name="Put away").check()
    button(gm, "Save").click()
    expect(gm.get_by_role("link", name="Crypt", exact=True)).to_have_count(0)
    button(gm, "Show those put away").click()
    expect(gm.get_by_role("link", name="Tomb", exact=True)).to_be_visible()


def test_a_fight_built_by_hand_outlives_every_slip(server, sit):
    gm = sit("Gail", "gm", at="&new=degrees")
    rows = gm.get_by_role("group", name="Fighters").locator("> .rows > .row")
    names = [rows.nth(place).get_by_label("Name").first for place in (0, 1)]
    button(gm, "Start the fight").click()
    expect(names[0]).to_be_focused()
    expect(names[0]).to_have_accessible_description(re.compile("^This is needed"))
    for place, name in enumerate(names):
        name.fill("Boris")
        rows.nth(place).get_by_label("HP", exact=True).fill("7")
    gm.keyboard.press("Enter")
    expect(rows.last.get_by_label("Side", exact=True).locator("option")).to_have_text(["heroes", "foes"])
    button(rows.first, "Add to Weapons").click()
    rows.first.get_by_role("combobox", name="Weapon").select_option(label="One of your own…")
    rows.first.get_by_label("Name").last.fill("maul")
    rows.first.get_by_label("Multiplier").fill("9")
    button(rows.first, "Remove from Fighters").click()
    button(gm, "Put Boris back").click()

    gm.reload()
    button(gm, "Start the fight").click()
    expect(names[1]).to_be_focused()
    expect(names[1]).to_have_accessible_description(re.compile("^Another fighter has it"))
    assert server.log.fights() == [] and not re.search("`|roundlog ", gm.locator("body").inner_text())
    names[1].fill("Cedric")

    def lose_the_answer(route):
        answer = route.fetch()
        route.fulfill(status=502, body="") if route.request.method == "POST" else route.fulfill(
            response=answer
        )

    gm.route("**/v1/fights", lose_the_answer)
    with gm.expect_response("**/v1/fights"):
        button(gm, "Start the fight").click()
    gm.reload()
    expect(names[1]).to_have_value("Cedric")
    gm.unroute_all(behavior="ignoreErrors")
    button(gm, "Start the fight").click()
    expect(health(gm, "Cedric")).to_be_visible()
    [fight] = server.log.fights()
    weapons = next(e.sheet["weapons"] for e in next(fight.entries()).events if hasattr(e, "sheet"))
    assert weapons == [{"name": "maul", "multiplier": 9, "ranged": False}]


def test_a_fault_deep_in_a_sheet_is_shown_there(server, sit):
    pit = server.log.start(fight_file("nemisis", sheet("Ann", "a", 9), sheet("Bob", "b"), title="Pit"))
    play(pit, "gm: hurt Ann 5; gm: kill Bob")
    Party(server.log).adopt(pit.id)
    gm = sit("Gail", "gm", at="&new=nemisis")
    foe = gm.get_by_role("group", name="Fighters")
    for field in ("Name", "HP", "Speed", "Dexterity", "Endurance", "Defense"):
        foe.get_by_label(field, exact=True).fill("7")
    button(foe, "Add to Weapons").click()
    foe.get_by_label("Name").last.fill("gun")
    (damage := foe.get_by_label("Damage", exact=True)).fill("2x6")
    button(gm, "Start the fight").click()
    expect(damage).to_be_focused()
    damage.fill("2d6")

    foe.get_by_text("More", exact=True).last.click()
    skills = foe.get_by_role("group", name=re.compile("^Skills"))
    for name in ("stealth", "Stealth"):
        button(skills, "Add to Skills").click()
        skills.get_by_label("Name").last.fill(name)
        skills.get_by_label("Value").last.fill("3")
    button(gm, "Start the fight").click()
    expect(skills).to_contain_text("“Stealth” is there already")
    button(skills, "Remove from Skills").last.click()
    button(gm, "Start the fight").click()
    expect(health(gm, "Ann")).to_have_attribute("aria-valuetext", "4 of 9 HP")


def test_a_misspelt_seat_is_mended_and_its_link_opens_the_players_own_fight(server, sit, visit):
    pair = sheet("Mara", "crew", 20), sheet("Thug", "gang")
    alley = server.log.start(fight_file("nemisis", *pair, title="Alley"))
    gm = sit("Gail", "gm")
    gm.get_by_label("Their name").fill("Ana")
    gm.get_by_text("Someone else").click()
    gm.get_by_label("Not listed").fill("Marra")
    button(gm, "Make a link").click()
    expect(gm.get_by_role("dialog").get_by_role("alert")).to_contain_text("Mara")
    link = gm.get_by_role("textbox", name="Link").input_value()
    gm.keyboard.press("Escape")
    button(gm, "Edit Ana’s seat").click()
    gm.get_by_role("dialog").get_by_label("marra").uncheck()
    gm.get_by_role("dialog").get_by_label("Mara", exact=True).check()
    button(gm, "Save").click()
    expect(gm.get_by_role("list", name="Seats taken")).to_contain_text("Plays Mara")

    gm.get_by_text("From an example").click()
    chooser = gm.get_by_label("Upload a fight file")
    upload(chooser, "bad.toml", b'rules = "nemesis"')
    expect(gm.get_by_role("region", name="Start a fight").get_by_role("alert")).to_contain_text("nemisis")
    foes = "".join(f'[[fighters]]\nname = "{name}"\nside = "{name}"\nhp = 5\n' for name in ("Imp", "Rat"))
    upload(chooser, "crypt-of-bones.toml", f'rules = "degrees"\n{foes}'.encode("utf-16"))
    expect(gm.get_by_role("heading", name="crypt-of-bones")).to_be_visible()

    ana, asked_for = visit("about:blank", phone=True), []
    ana.on("request", lambda request: asked_for.append(request.url))
    ana.goto(link)
    expect(health(ana, "Mara")).to_have_attribute("aria-valuetext", f"{fighter(alley, 'mara').hp} of 20 HP")
    token = link.partition("#token=")[2]
    assert [url for url in [ana.url, *asked_for] if token in url or not url.startswith(server.url)] == []

    gm.goto(link)
    expect(button(gm, "Your seat")).to_be_visible()
    button(gm, "Back to the GM’s seat").click()
    button(gm, "Edit Ana’s seat").click()
    button(gm, "Revoke the seat").click()
    button(gm.get_by_role("dialog", name="Revoke Ana’s seat?"), "Revoke the seat").click()
    expect(ana.get_by_text("Its seat may have been revoked")).to_be_visible()


def test_advice_for_a_terminal_is_left_out_and_peoples_own_words_are_not(sit):
    worded = {
        "Mend that and try again. `roundlog rules NAME` lists every field.": "Mend that and try again.",
        "Name another file with --log. This one was not touched.": "This one was not touched.",
        "GET /v1/fights lists them.": "",
        "Use `gm: heal Ana 1.5` for that. Or ask.": "Or ask.",
        "Rename one, or use `count` for copies.": "Rename one, or use “count” for copies.",
        "Object missing required field `amount` for `command`.": "“amount” is missing.",
        "Expected `int` >= 1 for `command.amount`.": "“amount” cannot have that value.",
        'Nobody is called "Dr. X --no".\nAsk.': 'Nobody is called "Dr. X --no".\nAsk.',
    }
    script = "async all => all.map((await import('./static/common/advice.js')).advice)"
    assert sit("Sam", "spectator").evaluate(script, list(worded)) == list(worded.values())


def test_a_character_is_offered_their_own_rules_words_and_rests(server, sit):
    Party(server.log).add(example_sheets("chimera", heroes=True)[:1], rules="chimera")
    gm = sit("Gail", "gm")
    gm.get_by_role("button", name="About").click()
    expect(button(gm, "Level…")).to_have_count(1)
    expect(button(gm, "Short rest…")).to_have_count(0)
    button(gm, "Level…").click()
    gm.get_by_label("Award").select_option("hit-dice")
    button(gm, "Say it").click()
    expect(gm.get_by_role("button", name="Undo:")).to_contain_text("by the GM's level")


def test_an_emptied_list_is_sent_as_one_and_its_refusal_is_explained(server, sit):
    Party(server.log).add(fight_file("chimera", sheet("Ana", "party"))["fighters"], rules="chimera")
    gm = sit("Gail", "gm")
    button(gm, "About Ana").click()
    button(gm, "Edit the sheet…").click()
    button(gm, "Remove from Weapons").click()
    with gm.expect_request("**/party/changes*") as sent:
        button(gm, "Save").click()
    assert sent.value.post_data_json["line"]["values"] == {"weapons": []}
    expect(gm.get_by_role("dialog", name="Ana’s sheet").get_by_role("alert")).to_contain_text(
        "needs at least 1"
    )
