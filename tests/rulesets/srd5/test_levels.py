"""A hero between fights: gaining levels, and what rests give back."""

import pytest

import roundlog
from roundlog import Refusal, campaign

ORC = {"name": "Orc", "side": "foes", "hp": 9, "ac": 9}


@pytest.fixture
def log():
    with roundlog.open(":memory:") as log:
        yield log


def enrolled(log, class_, level, **fields):
    party = campaign.Party(log)
    sheet = {"name": "Ana", "hp": 30, "ac": 15, "class": class_, "level": level, "abilities": {"con": 14}}
    party.add([sheet | fields], rules="srd5")
    return party


def left(party, supply):
    return party.character("Ana").gauges.get(f"{supply} left", 0)


def hp(party):
    ana = party.character("Ana")
    return ana.hp, ana.max_hp


def test_a_level_raises_both_kinds_of_hp_and_says_what_came_with_it(log):
    party = enrolled(log, "paladin", 4, subclass="devotion")
    told = " ".join(party.do("level Ana").lines)
    assert hp(party) == (38, 38)
    for gain in (
        "paladin 5",
        "8 HP",
        "+3",
        "a level 1 slot",
        "2 level 2 slots",
        "extra attack",
        "lesser restoration",
    ):
        assert gain in told
    assert [left(party, each) for each in ("hit dice", "level 2 slots", "lay on hands")] == [5, 2, 25]


def test_a_level_is_told_in_the_games_terms_and_an_edit_by_its_fields(log):
    party = enrolled(log, "paladin", 1)
    assert party.do("edit Ana subclass=devotion").lines[0].endswith("subclass (devotion added)")
    assert party.do("level Ana class=wizard").lines[0].endswith("level: HP 30 → 36, full HP 30 → 36")


def test_wounds_and_what_was_spent_stay(log):
    party = enrolled(log, "wizard", 1)
    party.do("hurt Ana 10")
    party.do('spend Ana "level 1 slots" count=2')
    party.do("level Ana")
    assert (hp(party), left(party, "level 1 slots")) == ((26, 36), 1)


def test_the_hp_may_be_given_or_rolled(log):
    party = enrolled(log, "fighter", 1, species="hill dwarf")
    party.do("level Ana hp=4")
    party.do("level Ana roll", faces=[10])
    assert hp(party) == (47, 47)


def test_a_level_in_another_class(log):
    party = enrolled(log, "fighter", 2)
    party.do("level Ana class=wizard")
    assert party.character("Ana").sheet["classes"] == {"fighter": 2, "wizard": 1}
    assert (hp(party), left(party, "level 1 slots")) == ((36, 36), 2)
    with pytest.raises(Refusal, match="class"):
        party.do("level Ana")


def test_it_names_the_players_choices_and_the_figures_that_do_not_grow(log):
    told = " ".join(enrolled(log, "cleric", 3, slots=[1]).do("level Ana").lines)
    assert "ability score improvement" in told and "written on the sheet" in told


def test_a_hero_with_no_class_gains_a_hit_die(log):
    party = enrolled(log, None, 3, hit_dice="3d10")
    party.do("level Ana")
    assert (hp(party), party.character("Ana").sheet["level"], left(party, "hit dice")) == ((38, 38), 4, 4)


def test_twenty_is_the_last_level(log):
    with pytest.raises(Refusal, match="20"):
        enrolled(log, "bard", 20).do("level Ana")


@pytest.mark.parametrize(
    ("class_", "level", "edition", "supply", "back"),
    [
        ("warlock", 5, 2014, "level 3 slots", 2),
        ("wizard", 5, 2014, "level 3 slots", 1),
        ("bard", 4, 2014, "bardic inspiration", 0),
        ("bard", 5, 2014, "bardic inspiration", 1),
        ("sorcerer", 20, 2014, "sorcery points", 4),
        ("barbarian", 3, 2014, "rage", 0),
        ("barbarian", 3, 2024, "rage", 1),
        ("cleric", 6, 2014, "channel divinity", 2),
        ("cleric", 6, 2024, "channel divinity", 1),
        ("druid", 2, 2024, "wild shape", 1),
        ("fighter", 4, 2024, "second wind", 1),
        ("paladin", 3, 2024, "channel divinity (paladin)", 1),
        ("sorcerer", 7, 2024, "sorcery points", 3),
    ],
)
def test_what_a_short_rest_gives_back(log, class_, level, edition, supply, back):
    party = enrolled(log, class_, level, edition=edition)
    party.do(f'spend Ana "{supply}" count=99')
    party.rest(short=True)
    assert left(party, supply) == back


def test_natural_recovery_is_once_a_day(log):
    party = enrolled(log, "druid", 4, subclass="land")
    for back in (2, 0):
        party.do('spend Ana "level 1 slots" count=9')
        party.rest(short=True)
        assert left(party, "level 1 slots") == back


@pytest.mark.parametrize(
    ("class_", "level", "edition", "supply", "answer", "back"),
    [
        ("monk", 20, 2014, "ki", "", 4),
        ("bard", 20, 2014, "bardic inspiration", "", 1),
        ("druid", 20, 2024, "wild shape", "", 1),
        ("monk", 15, 2024, "focus", "pass", 4),
        ("monk", 2, 2024, "focus", "uncanny metabolism", 2),
        ("barbarian", 15, 2024, "rage", "persistent rage", 5),
    ],
)
def test_what_initiative_gives_back(log, class_, level, edition, supply, answer, back):
    enrolled(log, class_, level, edition=edition).do(f'spend Ana "{supply}" count=99')
    fight = log.start({"rules": "srd5", "party": True, "fighters": [ORC]}, seed=1)
    if answer:
        fight.do(f"Ana: {answer}")
    ana = next(each for each in fight.status().fighters if each.id == "ana")
    assert {each.label: each.left for each in ana.resources}[supply] == back


def test_what_comes_back_each_turn_is_not_kept_between_fights(log):
    party = enrolled(log, "rogue", 1, weapons=["dagger"])
    fight = log.start({"rules": "srd5", "dice": "table", "party": True, "fighters": [ORC]})
    for line in ("Ana: roll 20", "Orc: roll 1", "Ana: attack Orc adv", "Ana: roll 15 15"):
        fight.do(line)
    for line in ("Ana: add sneak attack", "Ana: roll 4", "Ana: roll 6"):
        fight.do(line)
    assert party.character("Ana").gauges == {"hit dice left": 1}
    party.rest()
    assert party.character("Ana").gauges == {"hit dice left": 1}
