"""Editing, copying and browsing the bestiary, and house rules for a whole campaign."""

import pytest
from parties import GOBLIN, PISTOL, next_fight

from roundlog import audit
from roundlog.campaign import Bestiary, Party, Plans, Rulebook, browsing

from support import PLAIN_SHEETS, fighter, play, refused


@pytest.fixture
def bestiary(log, party):
    Bestiary(log).edit("Goblin", {"weapons": [PISTOL]})
    return Bestiary(log)


def test_an_edit_keeps_the_rest_of_the_sheet(bestiary):
    before = bestiary.creature("goblin").sheet
    bestiary.edit("Goblin", {"hp": "9", "weapons.pistol.damage": "2d6"})
    [pistol] = before["weapons"]
    assert bestiary.creature("goblin").sheet == before | {"hp": 9, "weapons": [pistol | {"damage": "2d6"}]}
    with refused("bad_fight_file", "hp"):
        bestiary.edit("Goblin", {"hp": 0})
    with refused("not_possible", "changes nothing"):
        bestiary.edit("Goblin", {"hp": 9})


def test_a_sign_changes_a_figure_as_it_does_in_a_fight(bestiary):
    hp = bestiary.creature("goblin").sheet["hp"]
    bestiary.edit("Goblin", {"hp+": "3"})
    bestiary.edit("Goblin", {"hp": "+2"})
    assert bestiary.creature("goblin").sheet["hp"] == hp + 5
    with refused("not_possible", "to add to"):
        bestiary.edit("Goblin", {"luck+": "1"})


def test_a_copy_is_a_variant_under_a_free_name(bestiary):
    bestiary.copy("Goblin", "Goblin Boss", {"hp": 20})
    assert [(each["hp"], len(each["weapons"])) for each in bestiary.creatures()] == [(4, 1), (20, 1)]
    for attempt in (
        lambda: bestiary.copy("Goblin", "goblin"),
        lambda: bestiary.edit("Goblin", {"name": "Goblin Boss"}),
    ):
        with refused("name_taken"):
            attempt()


def test_nothing_is_replaced_unasked(bestiary):
    with refused("name_taken", "Goblin"):
        bestiary.add([GOBLIN | {"name": "Newt"}, GOBLIN], rules="nemisis")
    assert [len(each["weapons"]) for each in bestiary.creatures()] == [1]
    assert bestiary.add([GOBLIN], rules="nemisis", replace=True).lines == (
        "The bestiary's Goblin changes: weapons (pistol removed)",
    )


def test_losing_a_creature_that_a_kept_fight_needs_gives_a_warning(log, bestiary):
    bestiary.copy("Goblin", "Wolf")
    Plans(log).keep("raid", next_fight(script="gm: join Wolf count=2"))
    assert bestiary.creature("Goblin").needed_by == bestiary.creature("Wolf").needed_by == ("raid",)
    assert "raid needs Goblin" in bestiary.edit("Goblin", {"name": "Imp"}).warnings[0]
    assert "raid needs Wolf" in bestiary.remove("Wolf").warnings[0]
    assert bestiary.remove("Imp").warnings == ()


def test_creatures_are_found_by_challenge(log):
    ratings = {"Rat": "0", "Imp": "1/4", "Ogre": "2", "Giant": "10"}
    Bestiary(log).add([{"name": n, "hp": 5, "ac": 10, "cr": cr} for n, cr in ratings.items()], rules="srd5")

    def found(challenge):
        return [each["name"] for each in Bestiary(log).creatures(challenge=challenge)]

    assert (found("0.25"), found("1/8-2"), found("0")) == (["Imp"], ["Imp", "Ogre"], ["Rat"])
    assert Bestiary(log).filters().challenges == ("0", "1/4", "2", "10")
    for slip in ("hard", "1/0", "1-2-3", "-"):
        with refused("bad_usage", "challenge rating"):
            found(slip)


def test_a_type_is_matched_by_whole_words():
    sheets = [{"type": "Humanoid (goblinoid)"}, {"type": "undead"}, {}]
    assert [browsing.filter_for(each, "")(sheets[0]) for each in ("humanoid", "goblinoid", "human")] == [
        1,
        1,
        0,
    ]
    assert browsing.filters_of(sheets).types == ("humanoid", "undead")


def test_a_kept_fight_with_no_name_gives_nothing_away(log, party):
    plans = Plans(log)
    for _ in range(2):
        plans.keep(None, next_fight())
    assert [(each.id, each.file["title"]) for each in plans.prepared()] == [
        ("fight-1", "Fight 1"),
        ("fight-2", "Fight 2"),
    ]
    plans.keep("fight-2", next_fight())
    assert plans.start("fight-2").status().title == "Fight 2"


def test_house_rules_reach_later_fights_unless_their_file_has_its_own(log):
    sheets = [PLAIN_SHEETS["degrees"] | {"name": name, "side": name, "hp": 5} for name in ("Ana", "Orc")]

    def played(**top):
        fight = log.start({"rules": "degrees", "fighters": sheets, **top})
        return next(e for e in next(iter(fight.entries())).events if hasattr(e, "options")).options["minimum"]

    book, usual = Rulebook(log), played()
    book.set_options({"minimum": "added"}, rules="degrees")
    assert book.options("degrees") == {"minimum": "added"} and played() == "added" != usual
    assert played(options={"minimum": usual}) == usual
    with refused("bad_fight_file", "options"):
        book.set_options({"no_such_rule": 1}, rules="degrees")
    assert "default" in book.set_options({"minimum": None}, rules="degrees").lines[0] and played() == usual


LANCE = {"level": 1, "save": "dex", "damage": "2d8 cold", "half": True}
MAGE = {"name": "Ana", "hp": 9, "ac": 12, "slots": [2], "spell_dc": 13, "spells": ["frost lance"]}


def test_a_gms_own_spell_is_checked_and_pinned_by_the_fights_that_start_with_it(log):
    book = Rulebook(log)
    with refused("bad_fight_file", "frost lance"):
        book.define({"spells": {"frost lance": LANCE | {"save": "luck"}}}, rules="srd5")
    book.define({"spells": {"frost lance": LANCE}}, rules="srd5")
    assert Party(log).add([MAGE], rules="srd5").warnings == ()
    orc = {"name": "Orc", "side": "foes", "hp": 30, "ac": 10}
    fight = log.start({"rules": "srd5", "dice": "table", "party": True, "fighters": [orc]})
    book.define({"spells": {"Frost Lance": None}}, rules="srd5")
    play(fight, "Ana: roll 20; Orc: roll 1; Ana: cast frost lance Orc; Orc: roll 1; Ana: roll 4 5")
    assert fighter(fight, "orc").hp == 21 and book.homebrew("srd5") == {"spells": {}, "features": {}}
    assert audit.verify(log).ok
