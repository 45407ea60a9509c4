"""The campaign's home, in Chromium, against a real server."""

import re

import pytest
from playwright.sync_api import expect

from roundlog.campaign import Bestiary, Party, Plans, Rulebook
from roundlog.rules import example_sheets

from srd_mirror import mirroring
from support import fight_file, play, sheet

pytestmark = pytest.mark.browser

ANA = {"name": "Ana", "class": "fighter", "level": 4, "hp": 28, "ac": 16, "weapons": ["longsword"]}
CLUB = {"name": "club", "to_hit": 6, "damage": "2d8+4 bludgeoning"}
HOWL = {"name": "howl", "save": "wis", "dc": 1, "damage": "1 psychic"}  # never worth an action
OGRE = {"name": "Ogre", "hp": 59, "ac": 11, "type": "giant", "cr": "2", "secret": True, "actions": [CLUB]}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def field(page, name):
    return page.get_by_role("dialog").or_(page.get_by_role("main")).last.get_by_label(name, exact=True)


def fill(page, **values):
    for name, value in values.items():
        field(page, name).fill(str(value))


def health(page, name):
    return page.get_by_role("meter", name=f"{name}'s health").first


def told(page):
    return page.locator(".told")


def started(page, server):
    """Everyone's HP in the one fight that there is, once the page has gone to it."""
    expect(page.get_by_role("region", name="Order")).to_be_visible()
    [fight] = server.log.fights()
    return {each.name: each.hp for each in fight.status().fighters}


def upload(page, name, text):
    chooser = page.locator("[type=file]")
    assert chooser.get_attribute("accept") is None  # with which Safari would grey files out
    chooser.set_input_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_an_empty_campaign_leads_through_the_game_and_the_party_to_a_fight(server, sit):
    gm = sit("Gail", "gm")
    button(gm, "Choose Fifth edition").click()
    button(gm, "2024 rules").click()
    fill(gm, Name="Ana", Class="paladin")
    field(gm, "Class").press("Enter")
    expect(field(gm, "Level")).to_be_focused()
    fill(gm, Level=8, CON=14, Armour="plate, shield", Weapons="swrd,")
    fill(gm, Spells="cure wonds,")
    expect(field(gm, "Weapons")).to_have_accessible_description(re.compile("swrd"))
    button(gm, "Remove swrd").click()
    expect(field(gm, "Spells")).to_have_accessible_description(re.compile('Did you mean "cure wounds"'))
    expect(field(gm, "HP")).to_have_attribute("placeholder", "68")

    gm.keyboard.press("Escape")
    link(gm, "Import").click()
    gm.reload()
    gm.go_back()
    button(gm, "Add Ana").click()
    expect(told(gm)).to_contain_text("Ana joins the party")
    fill(gm, Name="ana", Class="monk")
    button(gm, "Add ana").click()
    expect(field(gm, "Name")).to_have_accessible_description(re.compile("already has"))

    button(gm, "Short rest…").click()
    button(gm, "Rest").click()
    expect(field(gm, "Hit dice to spend")).to_have_accessible_description(re.compile("Say how many"))
    gm.keyboard.press("Escape")

    link(gm, "Next: the foes").click()
    fill(gm, Title="Ambush")
    for name, value in {"Name": "Bandit", "HP": "11", "AC": "12"}.items():
        gm.get_by_role("group", name="Foe 1").get_by_label(name, exact=True).fill(value)
    button(gm, "Start the fight").click()
    assert started(gm, server) == {"Ana": 68, "Bandit": 11}
    assert Party(server.log).character("ana").sheet["ac"] == 20
    assert Rulebook(server.log).options("srd5") == {"edition": 2024}


def test_a_name_typed_for_a_foe_offers_the_bestiarys_creature(server, sit):
    Party(server.log).add([ANA], rules="srd5")
    Bestiary(server.log).add([OGRE], rules="srd5")
    gm = sit("Gail", "gm", at="&new=srd5")
    for count in "2", "1":
        foe = gm.get_by_role("group", name="Foe 1")
        foe.get_by_label("Name").fill("ogr")
        foe.get_by_label("How many").fill(count)
        button(gm, "Ogre from the bestiary").click()
    button(gm, "Start the fight").click()
    assert started(gm, server) == {"Ana": 28, "Ogre 1": 59, "Ogre 2": 59, "Ogre 3": 59}


def test_a_new_heros_bad_dice_are_told_at_their_field(sit):
    gm = sit("Gail", "gm")
    button(gm, "Choose NEMISIS").click()
    fill(gm, Name="Mara", HP=20, Speed=5, Dexterity=9, Endurance=14, Defense=11)
    button(gm, "Add to Weapons").click()
    field(gm, "Name").last.fill("knife")
    fill(gm, Damage="1d")
    button(gm, "Add Mara").click()
    expect(field(gm, "Damage")).to_have_accessible_description(re.compile('^The dice expression "1d"'))


def test_a_tracker_fight_takes_only_names_and_hp_and_starts_once(server, sit):
    gm, asked = sit("Gail", "gm"), []
    gm.on("request", lambda request: asked.append(request.url))
    button(gm, "Choose Any game").click()
    hero, foe = (gm.get_by_role("group", name=name) for name in ("Hero 1", "Foe 1"))
    hero.get_by_label("Name").fill("Boris")
    for key in ("Tab", "9", "Enter", "V", "Tab", "8"):
        gm.keyboard.press(key)
    foe.get_by_label("Name").fill("Rat")
    button(gm, "Start the fight").click()
    expect(foe.get_by_label("HP")).to_be_focused()
    gm.keyboard.type("3")
    foe.get_by_label("How many").fill("2")
    foe.get_by_label("Hidden").check()

    gm.route("**/v1/fights", lambda route: route.fetch() and route.fulfill(status=502, body=""), times=1)
    button(gm, "Start the fight").click()
    assert started(gm, server) == {"Boris": 9, "V": 8, "Rat 1": 3, "Rat 2": 3}
    assert {each.dice for each in server.log.fight().status().fighters} == {"totals"}
    assert [each.name for each in server.log.fight().status().fighters if each.hidden] == ["Rat 1", "Rat 2"]
    assert not [url for url in asked if "campaign/chance" in url]

    server.log.fight().do("gm: end")
    link(gm, "Back to the campaign").click()
    link(gm, "Next fight").click()
    gm.get_by_role("button", name="Keep the heroes").click()
    expect(gm.get_by_role("checkbox", name="Boris")).to_be_checked()
    assert [each.name for each in Party(server.log).characters()] == ["Boris", "V"]


def test_a_creature_is_found_edited_and_copied_and_never_replaced_unasked(server, sit):
    bestiary = Bestiary(server.log)
    bestiary.add([OGRE, {"name": "Wolf", "hp": 11, "ac": 13, "type": "beast", "cr": "1/4"}], rules="srd5")
    before = bestiary.creature("ogre").sheet
    gm = sit("Gail", "gm", at="&bestiary")
    found = gm.get_by_role("list", name="Creatures").locator("strong")
    field(gm, "Challenge").select_option("1/4")
    expect(found).to_have_text(["Wolf"])
    field(gm, "Challenge").select_option("")
    field(gm, "Type").select_option("giant")
    expect(found).to_have_text(["Ogre"])

    link(gm, "Edit").click()
    fill(gm, HP=70, Damage="2x8")
    button(gm, "Save").click()
    expect(field(gm, "Damage")).to_have_accessible_description(re.compile("^Write it as"))
    fill(gm, Damage=CLUB["damage"])
    button(gm, "Save").click()
    link(gm, "Copy").click()
    field(gm, "Name").first.fill("Ogre chief")
    button(gm, "Add Ogre chief").click()
    expect(found).to_have_text(["Ogre", "Ogre chief"])

    link(gm, "Add creatures").click()
    upload(gm, "beasts.csv", "name,hp,ac\nOgre,5,5\n")
    button(gm, "Add to the bestiary").click()
    expect(gm.get_by_role("dialog")).to_contain_text("already has Ogre")
    button(gm, "Cancel").click()
    assert bestiary.creature("ogre").sheet == before | {"hp": 70}
    assert bestiary.creature("ogre chief").sheet == before | {"hp": 70, "name": "Ogre chief"}


def test_one_button_fetches_the_srds_monsters_or_says_why_not(server, sit, monkeypatch):
    Party(server.log).add([ANA], rules="srd5")
    with mirroring(monkeypatch) as mirror:
        gm = sit("Gail", "gm", at="&bestiary")
        fetch, mirror.status = gm.get_by_role("button", name="Get the SRD"), 404
        fetch.click()
        expect(gm.get_by_role("alert")).to_contain_text("could not be downloaded")
        mirror.status = 200
        fetch.click()
        expect(field(gm, "Creatures")).to_contain_text("Mire Drake")
        assert mirror.asked == 2


def test_a_kept_fight_has_a_plain_name_and_guards_its_creatures(server, sit):
    Bestiary(server.log).add([OGRE | {"actions": [CLUB, HOWL]}], rules="srd5")
    gm = sit("Gail", "gm")
    expect(link(gm, "Next fight")).to_be_visible()  # though there is no party
    Party(server.log).add([ANA], rules="srd5")
    link(gm, "Next fight").click()
    gm.reload()
    field(gm, "Search the bestiary").fill("og")
    gm.keyboard.press("Enter")
    button(gm, "One more of Ogre").click()
    field(gm, "Secret numbers").uncheck()
    expect(field(gm, "Chances")).to_contain_text(re.compile(r"\d+% that the heroes win"))
    expect(field(gm, "Chances").locator("details li", has_text="Ogre")).to_contain_text("howl")
    button(gm, "Keep for later").click()
    expect(link(gm, "Open Fight 1")).to_be_visible()

    link(gm, "Bestiary").click()
    button(gm, "Remove…").click()
    expect(gm.get_by_role("dialog")).to_contain_text("Ogre is needed by Fight 1")
    gm.keyboard.press("Escape")
    link(gm, "Fights").click()
    link(gm, "Open Fight 1").click()
    button(gm, "Start the fight").click()
    expect(gm.get_by_role("heading", name="Fight 1")).to_be_visible()
    assert [each.secret for each in server.log.fight().status().fighters] == [False] * 3
    assert Plans(server.log).prepared() == []


def test_a_level_says_what_was_gained_and_a_double_tap_undoes_one_change(server, sit):
    party = Party(server.log)
    party.add([ANA], rules="srd5")
    party.do("hurt Ana 5")
    gm = sit("Gail", "gm", at="&party=ana")
    link(gm, "Edit").click()
    fill(gm, AC=18)
    link(gm, "Close").click()
    button(gm, "Level…").click()
    button(gm, "Level Ana").click()
    expect(told(gm)).to_contain_text(re.compile("extra attack", re.I))

    undo, redo = (gm.get_by_role("button", name=name) for name in ("Undo:", "Redo:"))
    undo.click()
    expect(redo).to_be_attached()
    undo.dispatch_event("click")
    expect(undo).to_be_enabled()
    assert (party.character("ana").hp, party.character("ana").sheet["level"]) == (23, 4)
    redo.click()
    expect(health(gm, "Ana")).to_have_attribute("aria-valuetext", "29 of 34 HP")

    link(gm, "Edit").click()  # its draft is older than the level, and must not undo it
    button(gm, "Save").click()
    expect(link(gm, "Copy")).to_be_visible()
    assert [party.character("ana").sheet[key] for key in ("level", "ac", "hp")] == [5, 18, 34]


def test_an_import_is_shown_before_it_is_kept_and_waits_out_a_lost_connection(server, sit):
    party = Party(server.log)
    party.add([{"name": "Mara", "hp": 20}], rules="degrees")
    party.do("hurt Mara 5")
    gm = sit("Gail", "gm", at="&party&add=file")
    gm.route("**/v1/party/preview*", lambda route: route.abort(), times=1)
    field(gm, "Or paste it").fill("Name\tHP\nMara\t2")
    expect(gm.get_by_role("main")).to_contain_text("The server is not answering")
    field(gm, "Or paste it").fill("Name\tHP\nMara\t24\nDex\t18")
    expect(gm.get_by_role("main")).to_contain_text("This updates Mara")
    assert len(party.characters()) == 1
    button(gm, "Add and update 2 heroes").click()
    expect(health(gm, "Dex")).to_be_visible()
    assert (party.character("mara").hp, party.character("mara").max_hp) == (19, 24)


def test_a_player_makes_a_hero_for_the_gm_to_accept(server, sit):
    Rulebook(server.log).set_options({"edition": 2014}, rules="srd5")
    server.log.start({"rules": "srd5", "fighters": [ANA | {"side": "party"}, OGRE | {"side": "foes"}]})
    bo = sit("Bo")
    with bo.expect_response("**/v1/fights?*"):  # the others' fight does not carry Bo off
        bo.reload()
    link(bo, "Make or import your hero").click()
    fill(bo, Name="Thorn", Class="barbarian", Level=3)
    button(bo, "Send to the GM").click()
    expect(bo.get_by_role("main")).to_contain_text("The GM has yet to answer")
    gm = sit("Gail", "gm", at="&party")
    gm.get_by_role("link", name="Thorn from Bo").click()
    button(gm, "Accept Thorn").click()
    expect(health(gm, "Thorn")).to_have_attribute("aria-valuetext", "26 of 26 HP")
    link(gm, "Seats").click()
    expect(field(gm, "Seats taken")).to_contain_text("Plays Thorn")


def test_an_invitation_outlives_a_rest_and_its_seat_is_renamed_and_revoked(server, sit, visit):
    Party(server.log).add(example_sheets("chimera", heroes=True)[:1], rules="chimera")
    [hero] = Party(server.log).characters()
    Party(server.log).do(f"hurt {hero.id} 1")
    gm = sit("Gail", "gm", at="&seats")
    field(gm, "Their name").fill("Ana")
    field(gm, hero.name).check()
    link(gm, "Party").click()
    button(gm, "Rest").click()
    expect(told(gm)).to_contain_text(hero.name)
    link(gm, "Seats").click()
    button(gm, "Make a link").click()
    ana = visit(gm.get_by_role("textbox", name="Link").input_value(), phone=True)
    expect(ana.get_by_role("heading", name="Welcome, Ana")).to_be_visible()
    assert "token" not in ana.url

    gm.keyboard.press("Escape")
    button(gm, "Edit Ana’s seat").click()
    field(gm, "Their name").fill("Gail")
    button(gm, "Save").click()
    expect(field(gm, "Their name")).to_have_accessible_description(re.compile("Gail"))
    field(gm, "Their name").fill("Anna")
    button(gm, "Save").click()
    expect(field(gm, "Seats taken")).to_contain_text(f"AnnaPlays {hero.name}")
    button(gm, "Edit Anna’s seat").click()
    button(gm, "Revoke the seat").click()
    button(gm.get_by_role("dialog", name="Revoke Anna’s seat?"), "Revoke the seat").click()
    expect(button(gm, "Edit Anna’s seat")).to_have_count(0)
    ana.reload()
    expect(ana.get_by_text("Its seat may have been revoked")).to_be_visible()


def test_a_hero_who_has_been_added_leaves_no_stat_block_beside_the_empty_form(server, sit):
    gm = sit("Gail", "gm")
    button(gm, "Choose NEMISIS").click()
    fill(gm, Name="Kit", HP=20, Speed=4, Dexterity=9, Endurance=14, Defense=11)
    expect(gm.get_by_role("heading", name="Kit")).to_be_visible()
    button(gm, "Add Kit").click()
    expect(gm.get_by_text("The stat block shows here once")).to_be_visible()


def test_the_chances_are_worked_out_again_when_the_party_is_surprised(server, sit):
    Party(server.log).add([ANA], rules="srd5")
    Bestiary(server.log).add([OGRE], rules="srd5")
    gm = sit("Gail", "gm", at="&new=srd5")
    button(gm, "Add Ogre").click()
    gm.get_by_text("Surprise, house rules and more").click()
    expect(gm.get_by_role("status", name="Chances")).to_contain_text("%")
    with gm.expect_request("**/campaign/chance*") as asked:
        fill(gm, Surprised="party")
    assert asked.value.post_data_json["surprised"] == ["party"]


def test_an_amended_fight_is_settled_and_put_away(server, sit):
    pit = server.log.start(fight_file("nemisis", sheet("Ann", "a", 9), sheet("Bob", "b"), title="Pit"))
    play(pit, "gm: hurt Ann 5; gm: kill Bob")
    Party(server.log).adopt(pit.id)
    Party(server.log).do("hurt Ann 1")
    play(pit, "gm: undo; gm: undo; gm: kill Bob")
    gm = sit("Gail", "gm", at="&party")
    button(gm, "Apply it to Ann").click()
    expect(health(gm, "Ann")).to_have_attribute("aria-valuetext", "8 of 9 HP")

    link(gm, "Fights").click()
    button(gm, "Rename or put away Pit").click()
    fill(gm, Title="Tomb")
    field(gm, "Put away").check()
    button(gm, "Save").click()
    expect(link(gm, "Pit")).to_have_count(0)
    button(gm, "Show those put away").click()
    expect(link(gm, "Tomb")).to_be_visible()


def test_a_gm_writes_a_spell_of_their_own(server, sit):
    Party(server.log).add([ANA | {"spells": ["frostbite"]}], rules="srd5")
    gm = sit("Gail", "gm", at="&rules")
    button(gm, "Add to your spells").click()
    fill(gm, Name="frostbite", Damage="2x6", Level=0)
    field(gm, "Save").select_option("con")
    button(gm, "Save").click()
    expect(field(gm, "Damage")).to_have_attribute("aria-invalid", "true")
    fill(gm, Damage="2d6 cold")
    gm.get_by_role("dialog").get_by_text("More", exact=True).click()
    for name in "Effect", "Add to Effect":
        button(gm, name).click()
    button(effect := gm.locator("[data-key=effect]"), "Conditions").click()
    effect.get_by_role("textbox").fill("prone")
    button(gm, "Save").click()
    link(gm, "Party").click()
    expect(gm.get_by_role("article")).to_contain_text(re.compile("2d6 cold.*prone"))


def test_advice_for_a_terminal_is_left_out_and_peoples_own_words_are_not(sit):
    worded = {
        "Mend that and try again. `roundlog rules NAME` lists every field.": "Mend that and try again.",
        "Name another file with --log. This one was not touched.": "This one was not touched.",
        "GET /v1/fights lists them.": "",
        "Use `gm: heal Ana 1.5` for that. Or ask.": "Or ask.",
        "Add `free` to do it all the same.": "Tick Free, under More, to do it all the same.",
        "Bring them back with `gm: revive orc-1`.": "Bring them back with “Revive”.",
        "Rename one, or use `count` for copies.": "Rename one, or use “count” for copies.",
        "Object missing required field `amount` for `command`.": "“amount” is missing.",
        "Expected `int` >= 1 for `command.amount`.": "“amount” cannot have that value.",
        'Nobody is called "Dr. X --no".\nAsk.': 'Nobody is called "Dr. X --no".\nAsk.',
    }
    script = "async all => all.map((await import('./static/common/advice.js')).advice)"
    assert sit("Sam", "spectator").evaluate(script, list(worded)) == list(worded.values())
