"""Fifth edition at the table: how many clicks things take, and what is in sight."""

import pytest
from playwright.sync_api import expect

from at_table import aim, answered, button, hit_points, in_sight, move, pane, press, tab
from live_server import eventually
from support import asked, fighter, play, sheet

pytestmark = pytest.mark.browser

SWORD = {"name": "sword", "to_hit": 30, "damage": "1"}
DRAKE = {
    "ac": 17,
    "initiative": 60,
    "multiattack": ["bite", "claw", "claw"],
    "actions": [SWORD | {"name": "bite", "damage": "10"}, SWORD | {"name": "claw", "damage": "3"}],
    "traits": [{"name": "Reed Lurker", "text": "It passes for a log."}],
}
MAGE = {
    "ac": 12,
    "initiative": 30,
    "slots": [4, 3, 2],
    "spell_attack": 7,
    "spell_dc": 15,
    "spells": ["fire bolt", "scorching ray", "fireball", "cure wounds"],
}


def start(server, dice="engine"):
    """The drake acts first, then Yara, in a fight of twenty."""
    sheets = [
        sheet("Drake", "foes", 150, **DRAKE),
        sheet("Yara", "party", 60, **MAGE),
        sheet("Guard", "party", 60, ac=15, count=4, actions=[SWORD]),
        sheet("Marsh Goblin", "foes", 60, ac=13, count=13, actions=[SWORD]),
        sheet("Lurker", "foes", 60, ac=13, hidden=True),
    ]
    fight = server.log.start({"rules": "srd5", "title": "Ford", "fighters": sheets}, seed=3)
    fight.do(f"gm: dice Yara {dice}")
    return fight


def test_a_laptop_shows_twenty_fighters_the_stat_block_and_eight_blows_at_once(server, sit):
    fight = start(server)
    play(fight, "Drake: end; Yara: end")
    while fight.status().turn != "drake":
        fight.do(fight.suggest())
    gm = sit("gm", "gm", at="&fight=ford")
    expect(gm.get_by_text("It passes for a log")).to_be_in_viewport(ratio=1)
    expect(gm.get_by_text("Drake’s turn", exact=True)).to_be_in_viewport()
    assert in_sight(gm.locator("[data-fighter]")) == 20
    expect(gm.locator("[data-fighter=drake]")).to_contain_text("AC17")
    assert in_sight(gm.locator(".turn-pane :is(h2, .abilities, .move, .minor)")) == 5
    assert in_sight(gm.locator(".blow:not(.round)")) >= 8
    assert gm.locator(".name span").evaluate_all("all => all.every(it => it.scrollWidth <= it.clientWidth)")


def test_an_attack_is_two_clicks_and_so_is_the_rest_of_a_multiattack(server, sit):
    fight = start(server)
    gm = sit("gm", "gm", at="&fight=ford")
    aim(gm, "Yara")
    press(gm, "Attack Yara")
    expect(hit_points(gm, "yara")).to_have_text("50/60")
    fight.do({"type": "edit", "fighter": "guard-2", "values": {"features": ["uncanny dodge"]}})
    aim(gm, "Guard 2")
    press(gm, "Both attacks")
    for left in "57/60", "54/60":
        press(gm, "Take it")  # an answer for the target does not stop the rest
        expect(hit_points(gm, "guard-2")).to_have_text(left)


def test_a_multiattack_waits_for_real_dice_and_stops_when_its_target_falls(server, sit):
    fight = start(server)
    play(fight, "gm: dice Drake table; gm: hurt Guard 1 48")
    gm = sit("gm", "gm", at="&fight=ford")
    aim(gm, "Guard 1")
    press(gm, "All 3 attacks")
    for left in 2, 1:
        expect(gm.get_by_text(f"{left} more to come")).to_be_visible()
        gm.get_by_label("The d20").fill("10")
        press(gm, "Send")
    expect(gm.get_by_role("form", name="Claw")).to_be_visible()
    assert fighter(fight, "guard-1").status == "dead" and "attack" in asked(fight)["drake"]

    fight.do("Drake: attack Guard 2")
    expect(gm.get_by_label("The d20")).to_be_visible()
    press(gm, "Next turn", "Back to the question")
    assert asked(fight) == {"drake": [20]}
    press(gm, "Next turn", "End the turn anyway")
    eventually(lambda: fight.status().turn != "drake")


def test_the_keyboard_alone_runs_a_fight(server, sit):
    fight = start(server)
    gm = sit("gm", "gm", at="&fight=ford")
    expect(gm.get_by_label("Yara", exact=True)).to_be_focused()
    gm.keyboard.press("ArrowRight")
    gm.keyboard.press("a")
    expect(hit_points(gm, "guard-1")).to_have_text("44/60")
    expect(pane(gm, "Turn").get_by_role("heading", name="Yara")).to_be_visible()
    gm.keyboard.press("n")
    expect(gm.locator("[data-fighter=yara]")).not_to_have_attribute("aria-current", "true")
    answered(gm)
    gm.keyboard.press("u")
    expect(gm.locator("[data-fighter=yara]")).to_have_attribute("aria-current", "true")
    for key in "o", "ArrowUp", "Tab", "Enter", "7", "Enter":
        gm.keyboard.press(key)
    eventually(lambda: fighter(fight, "drake").hp == 143)
    answered(gm)
    for id in "guard-2", "guard-3":
        hit_points(gm, id).click()
    gm.keyboard.type("5\n")
    eventually(lambda: fighter(fight, "guard-2").hp == fighter(fight, "guard-3").hp == 55)


def test_a_condition_is_picked_from_a_list_and_its_chip_leads_to_its_terms(server, sit):
    fight = start(server)
    gm = sit("gm", "gm", at="&fight=ford")
    hit_points(gm, "yara").click()
    press(gm, "Condition", "prone")
    press(gm.locator("[data-fighter=yara]"), "prone")
    press(gm, "End prone")
    eventually(lambda: not fighter(fight, "yara").conditions)


def test_a_condition_can_be_typed_and_its_letters_play_nobodys_turn(server, sit):
    fight = start(server)
    gm = sit("gm", "gm", at="&fight=ford")
    hit_points(gm, "yara").click()
    press(gm, "Condition")
    expect(gm.get_by_label("Another condition")).to_be_focused()
    hit_points(gm, "guard-1").click()
    expect(gm.get_by_label("Another condition")).to_be_focused()
    gm.keyboard.type("prone\n")
    eventually(lambda: fighter(fight, "yara").conditions)
    assert [each.name for each in fighter(fight, "guard-1").conditions] == ["prone"]
    assert fight.status().turn == "drake"


def test_a_player_with_two_fighters_makes_an_opportunity_attack_with_the_second(server, sit):
    fight = start(server)
    pat = sit("Pat", "player", "yara", "guard-1", at="&fight=ford")
    press(pane(pat, "Turn"), "Guard 1")
    move(pat, "Sword")
    aim(pat, "Drake")
    pat.locator(".frame > footer .primary").click()
    eventually(lambda: fighter(fight, "drake").hp == 149)
    tab(pat, "Sheet")
    expect(pane(pat, "Sheet").get_by_role("heading", name="Guard 1")).to_be_visible()
    press(pane(pat, "Sheet"), "Yara")
    expect(pane(pat, "Sheet").get_by_role("heading", name="Yara")).to_be_visible()


def test_lay_on_hands_asks_whom_before_it_asks_how_much(server, sit):
    sheets = [
        sheet("Ana", "party", 40, ac=18, initiative=60, level=5, features=["lay on hands"]),
        sheet("Wren", "party", 30, ac=12),
        sheet("Ogre", "foes", 60, ac=11),
    ]
    fight = server.log.start({"rules": "srd5", "title": "Ford", "fighters": sheets}, seed=3)
    play(fight, "gm: hurt Ana 20; gm: hurt Wren 20; gm: condition Ana prone")
    pat = sit("Pat", "player", "ana", at="&fight=ford")
    expect(pat.locator("button.move").first).to_have_text("Stand up")
    move(pat, "Lay on hands")
    expect(pat.get_by_role("heading", name="Lay on hands for whom?")).to_be_visible()
    expect(button(pat, "Next")).to_be_disabled()
    aim(pat, "Wren")
    press(pat, "Next")
    pat.get_by_label("Amount").fill("10")
    press(pat, "Lay on hands on Wren")
    eventually(lambda: (fighter(fight, "ana").hp, fighter(fight, "wren").hp) == (20, 20))
    assert fight.story().undo == "Ana's lay on hands"


def test_a_phone_asks_one_thing_at_a_time_and_the_caster_shares_out_rays(server, sit):
    fight = start(server, dice="table")
    fight.do("Drake: end")
    yara = sit("Pat", "player", "yara", at="&fight=ford")
    expect(button(yara, "End turn")).to_be_in_viewport(ratio=1)
    move(yara, "Cure wounds")
    expect(yara.locator(".targets > .caption")).to_have_text("Allies")
    yara.go_back()  # the browser's Back is one step back, and the second time as well
    tab(yara, "Order")
    yara.go_back()
    move(yara, "Scorching ray")
    expect(yara.locator(".targets > .caption")).to_have_text("Foes")
    expect(yara.locator("main")).not_to_contain_text("Lurker")
    aim(yara, "Drake", "Marsh Goblin 13")
    expect(yara.locator(".frame > footer .primary")).to_contain_text("Drake ×2 and Marsh Goblin 13")
    aim(yara, "Marsh Goblin 13")
    expect(yara.locator(".frame > footer .primary")).to_contain_text("Drake and Marsh Goblin 13 ×2")
    expect(yara.get_by_text("3 of 3 shared out")).to_be_visible()
    assert in_sight(yara.locator(".frame > footer .primary")) == 1
    yara.locator(".frame > footer .primary").click()
    for foe in "Drake", "Marsh Goblin 13", "Marsh Goblin 13":
        expect(yara.get_by_role("heading", name=f"at {foe}")).to_be_visible()
        press(yara, "1", "Send")
        expect(yara.locator(".dice-pad input:not(:placeholder-shown)")).to_have_count(0)


def test_a_reaction_is_made_from_its_fighters_sheet_and_hidden_targets_are_marked(server, sit):
    start(server)
    gm = sit("gm", "gm", at="&fight=ford")
    press(pane(gm, "Order"), "Guard 3")
    gm.locator(".panel button.move").first.click()
    aim(gm, "Lurker, hidden", "Drake")
    gm.locator(".panel .primary").click()
    expect(hit_points(gm, "drake")).to_have_text("149/150")


def test_a_rider_is_set_to_never_from_its_own_prompt_and_asked_again_from_the_sheet(server, sit):
    rider = {"name": "sneak attack", "cost": "hit", "damage": "3", "uses": 1, "per": "turn"}
    sheets = [sheet("Kit", "party", ac=9, initiative=30, actions=[SWORD, rider]), sheet("Orc", "orcs", ac=9)]
    fight = server.log.start({"rules": "srd5", "fighters": sheets}, seed=3)
    fight.do("Kit: attack Orc")
    kit = sit("Pat", "player", "kit")
    press(kit, "Never sneak attack")
    expect(hit_points(kit, "orc")).to_have_text("9/10")
    tab(kit, "Sheet")
    press(kit, "Ask again")
    eventually(lambda: fighter(fight, "kit").always == ())


def test_a_spell_is_cast_by_what_it_does_and_a_zones_owner_says_who_is_in_it(server, sit):
    mage = sheet("Yara", "party", **MAGE | {"spells": ["web"]})
    fight = server.log.start(
        {"rules": "srd5", "fighters": [mage, sheet("Orc", "orcs", ac=9, count=2)]}, seed=3
    )
    fight.do("Yara: cast web Orc 1 free")
    yara = sit("Pat", "player", "yara")
    move(yara, "Who is in web…")
    aim(yara, "Orc 2")
    yara.get_by_role("button", name="Orc 1 and Orc 2").click()
    expect(yara.locator("[data-fighter=orc-2]")).to_contain_text("web")

    press(yara, "More…")
    move(yara, "Another spell…")
    yara.get_by_label("Spell", exact=True).fill("acid rain")
    press(yara, "Next")
    aim(yara, "Orc 1")
    press(yara, "Next")
    yara.get_by_role("radio", name="2").check()
    press(yara, "Next")
    yara.get_by_label("Damage").fill("4 acid")
    press(yara, "Cast at Orc 1")
    expect(hit_points(yara, "orc-1")).to_have_text("6/10")
