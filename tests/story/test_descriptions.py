"""Cards, menus, stat blocks and reminders: a rule system describes them, and each viewer gets their share."""

import pytest
from msgspec import Struct

import roundlog
from roundlog import Feature, Figure, Reminder, Seat, StatBlock, chat, kit, rules
from roundlog.core.kit.stat_blocks import plain_stat_block
from roundlog.core.rulesets.degrees import Degrees, describing

from support import SYSTEMS, bundled, cli, fight_file, play, refused, sheet

ANA = Seat("Ana", plays=frozenset({"ana"}))


def card(fight, id, viewer=None):
    return next(each for each in fight.status(viewer=viewer).fighters if each.id == id)


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_option_can_be_sent_as_its_menu_prints_it(log, name):
    fight = log.start(bundled(name), seed=1)
    for _ in range(12):
        for offer in (offer for prompt in fight.status().prompts for offer in prompt.options):
            params = {each.name: each for each in offer.params}
            assert offer.items and all(item.label for item in offer.items)
            for key, value in (pair for item in offer.items for pair in item.values.items()):
                assert params[key].kind != "choice" or value in params[key].values
        fight.do(fight.suggest())
    assert all(each.defence for each in fight.status().fighters)


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_sheet_reads_the_same_in_a_fight_and_out_of_one(log, name):
    fight = log.start(bundled(name), seed=1)
    assert fight.stat_blocks() == {id: rules.stat_block(name, each) for id, each in fight.sheets().items()}


def test_a_faulty_sheet_has_no_stat_block():
    with refused("bad_fight_file", "speed"):
        rules.stat_block("nemisis", {"name": "Mara", "hp": 9})


def test_a_plugin_that_describes_nothing_has_a_stat_block_of_its_fields():
    class Weapon(Struct):
        name: str
        damage: str
        ranged: bool = False

    class Sheet(Struct):
        armour_class: int
        weapons: tuple[Weapon, ...]
        luck: int = 0

    assert plain_stat_block(Sheet(13, (Weapon("bow", "1d6", True),))) == StatBlock(
        figures=(Figure("Armour class", "13"),),
        sections=(kit.Section("Weapons", (Feature("Bow", "damage 1d6 · ranged"),)),),
    )


def test_a_cards_sheet_changes_when_its_stat_block_does_and_only_then(log):
    fight = log.start(fight_file("chimera", sheet("Ana", "a"), sheet("Orc", "b")))
    digests = [card(fight, "orc").sheet]
    for line in ("gm: hurt Orc 1", "gm: edit Orc armour=2"):
        fight.do(line)
        digests.append(card(fight, "orc").sheet)
    assert digests[0] == digests[1] != digests[2]
    assert (card(fight, "orc").defence, card(fight, "orc", ANA).sheet) == (Figure("Resistance", "2"), "")
    assert list(fight.stat_blocks(viewer=ANA)) == ["ana"]


def test_a_chip_says_whom_an_effect_is_from_what_it_does_and_when_it_ends(log):
    fight = log.start(
        fight_file("chimera", sheet("Ana", "a"), sheet("Hag", "b", secret=True), sheet("Imp", "b"))
    )
    play(fight, "gm: condition Ana poisoned rounds=2 hurt=1d4 from=Hag; gm: modifier Ana attack 2")
    poison, bonus = card(fight, "ana").chips
    assert (poison.label, poison.source, poison.does) == ("poisoned", "Hag", "1d4 damage a turn")
    assert (poison.ends, bonus.label) == ("until round 3", "+2 next attack")
    assert card(fight, "ana", ANA).chips[0].does == ""


def test_a_hero_at_no_hp_is_dying_on_every_face(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "a", hero=True), sheet("Bo", "a"), sheet("Orc", "b")))
    play(fight, "Ana: roll 1; Bo: roll 20; Orc: roll 10; gm: hurt Ana 10")
    assert (card(fight, "ana").status, card(fight, "ana").standing) == ("coma", "dying")
    assert "Ana: 0/10 HP, dying" in chat.status(fight.status())[0]


def test_a_note_beside_a_target_is_kept_from_whoever_may_not_know_it(log, monkeypatch):
    beside = {id: (kit.Note("is weak", of=id),) for id in ("orc", "hag", "imp")}
    monkeypatch.setattr(describing, "attacks", lambda sheet: [kit.MenuItem("Fist", beside=beside)])
    foes = sheet("Orc", "b"), sheet("Hag", "b", secret=True), sheet("Imp", "b", hidden=True)
    fight = log.start(fight_file("degrees", sheet("Ana", "a"), *foes))
    play(fight, "Ana: roll 6; Orc: roll 1; Hag: roll 1; Imp: roll 1")
    seen = [list(fight.status(viewer=viewer).prompts[0].options[0].items[0].beside) for viewer in (None, ANA)]
    assert seen == [["orc", "hag", "imp"], ["orc"]]


def test_reminders_are_in_each_viewers_sight_at_the_terminal_and_in_chat(path, monkeypatch):
    reminders = [
        Reminder("The lair stirs"),
        Reminder("The tide is rising", public=True),
        Reminder("Ana has luck left", "ana", "Ana: pass"),
        Reminder("The imp lurks", "imp", public=True),
    ]
    monkeypatch.setattr(Degrees, "reminders", lambda self: reminders)
    with roundlog.open(path) as log:
        fight = log.start(fight_file("degrees", sheet("Ana", "a"), sheet("Imp", "b", hidden=True)))
        assert fight.status().reminders == tuple(reminders)
        assert fight.status(viewer=ANA).reminders == tuple(reminders[1:3])
        assert "Remember: The lair stirs" in chat.status(fight.status())[0]
    assert "Remember: Ana has luck left (Ana: pass)" in cli("status", "--as", "Ana", "--log", path)


def test_a_monsters_speed_and_senses_are_figures_and_its_kind_is_said_once(log):
    about = "Large giant, chaotic evil; Speed 40 ft.; Senses darkvision 60 ft.; passive Perception 8"
    ogre = sheet("Ogre", "foes", size="large", type="giant", cr="2", about=about)
    block = log.start(fight_file("srd5", ogre, sheet("Ana", "party"))).stat_blocks("Ogre")["ogre"]
    figures = {each.label: each.value for each in block.figures}
    assert block.subtitle == "Large giant, chaotic evil · CR 2"
    assert (figures["Speed"], figures["Senses"]) == ("40 ft.", "darkvision 60 ft.; passive Perception 8")


def test_who_is_next_is_told_only_where_the_order_tells_it(log):
    fight = log.start(fight_file("chimera", sheet("Ana", "a"), sheet("Bo", "b")))
    play(fight, "Ana: roll 5; Bo: roll 2")
    assert fight.status().next == "bo"

    brawl = log.start(fight_file("nemisis", sheet("Ana", "a", speed=8), sheet("Bo", "b", speed=1)))
    play(brawl, "Ana: pass; Bo: pass")
    assert (brawl.status().turn, brawl.status().next) == ("ana", None)
    assert brawl.do("Ana: pass").status.turn == "ana"
