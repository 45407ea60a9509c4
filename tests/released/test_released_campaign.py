"""A campaign in format 2, of three fights. Since the first, Ana has had exhaustion 2 and Bo exhaustion 4."""

import shutil

import pytest

import roundlog
from roundlog import audit
from roundlog.campaign import Party

from released.freezing import HERE
from support import fighter, refused


@pytest.fixture
def log(path):
    with roundlog.open(shutil.copyfile(HERE / "format-2-more" / "weary.db", path)) as log:
        yield log
        assert audit.verify(log).faults == ()


def test_an_entry_that_todays_rules_play_differently_is_unchecked_and_no_fault(log):
    [checked] = audit.verify(log).campaigns
    assert (checked.faults, [each.reason for each in checked.unchecked]) == ((), ["other_revision"])


def test_a_note_in_an_old_fight_leaves_nothing_to_settle(log):
    for fight in log.fights():
        fight.do("gm: note It rained")
        assert Party(log).differences() == []


def test_a_forgotten_wound_costs_the_exhausted_only_that_wound(log):
    party = Party(log)
    log.fight("keep").do("gm: note It rained")
    log.fight("marsh").do("gm: hurt Ana, Bo 2")
    assert [each.now for each in party.differences()] == [("HP 37 → 35",), ("HP 20 → 18",)]
    party.settle(apply=True)
    assert [(each.hp, each.max_hp) for each in party.characters()] == [(35, 40), (18, 20)]


def test_a_fight_that_is_started_again_with_its_id_is_the_same_fight(log):
    rat = {"name": "Rat", "side": "foes", "hp": 5, "ac": 5}
    keep = {"rules": "srd5", "title": "Keep", "party": True, "fighters": [rat]}
    assert log.start(keep, id="Keep", seed=1).id == "keep" and len(log.fights()) == 3
    with refused("id_reused"):
        log.start(keep | {"title": "Tower"}, id="Keep", seed=1)


def test_the_roster_shows_the_exhausted_as_they_would_join_a_fight(log):
    bo = Party(log).character("Bo")
    assert (bo.hp, bo.max_hp, bo.sheet["hp"]) == (20, 20, 40)


@pytest.mark.parametrize(
    ("word", "hp", "full"), [("hurt Bo 5", 15, 20), ("edit Bo hp=60", 20, 30), ("exhaustion Bo 3", 20, 40)]
)
def test_what_befalls_the_exhausted_between_fights_goes_into_the_next(log, word, hp, full):
    party, rat = Party(log), {"name": "Rat", "side": "foes", "hp": 5, "ac": 5}
    party.do(word)
    listed = party.character("Bo")
    joined = fighter(log.start({"rules": "srd5", "party": True, "fighters": [rat]}, seed=1), "bo")
    assert (listed.hp, listed.max_hp) == (joined.hp, joined.max_hp) == (hp, full)


def test_a_ruling_on_an_old_fight_tells_nothing_of_a_use_that_comes_back_each_turn(path):
    with roundlog.open(shutil.copyfile(HERE / "format-2" / "campaign.db", path)) as log:
        party, first = Party(log), log.fight("a-srd5-fight")
        first.do("gm: insert 2 note It rained")
        assert party.differences() == []
        first.do("gm: kill Kit")
        [found] = party.differences()
        assert found.then == ("now dead",) and "sneak attack" not in str(found.now)
