"""The tracker, for any game."""

import tomllib

import pytest

import roundlog
from roundlog import audit, campaign, odds, reviews

from support import ROOT, asked, bundled, fighter, play, refused, sheet

ANN = roundlog.Seat("Ann", "player", frozenset({"ana"}))


@pytest.fixture(autouse=True)
def all_verifies(log):
    yield
    assert audit.verify(log).faults == ()


def start(log, *sheets, dice="table", **options):
    return log.start({"rules": "tracker", "dice": dice, "fighters": list(sheets), "options": options})


@pytest.fixture
def raid(log):
    """It is Ana's turn, and the next roll is r5."""
    party = sheet("Ana", "party", 20), sheet("Bo", "party", 20)
    fight = start(log, *party, sheet("Goblin", "foes", 20, count=2))
    play(fight, "Ana: roll 18; Bo: roll 4; Goblin 1: roll 12; Goblin 2: roll 9")
    return fight


def hp(fight):
    return [each.hp for each in fight.status().fighters]


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        ("Ana: hit Goblin 2 14", [20, 20, 20, 6]),
        ("Ana: hit Goblin 1, Goblin 2 2 fire", [20, 20, 18, 18]),
        ("Ana: hit foes 3 holy fire", [20, 20, 17, 17]),
        ("Ana: hit Goblin 1 2d6 + 1; Ana: roll 2 3", [20, 20, 14, 20]),
        ("Ana: hit Goblin 1 d8 cold; Ana: roll final=7", [20, 20, 13, 20]),
        ("Ana: hit Bo 5; Ana: heal Bo 9; Ana: miss Goblin 1", [20, 20, 20, 20]),
        ("Ana: hit Goblin 1 0", [20, 20, 20, 20]),
        ("gm: modifier Ana damage +4; Ana: hit Bo 5", [20, 15, 20, 20]),
        ("gm: temp Bo 3; Ana: hit Bo 5", [20, 18, 20, 20]),
        ('Ana: act "kicks the door"', [20, 20, 20, 20]),
        ("Goblin 2: hit Ana 4", [16, 20, 20, 20]),
    ],
)
def test_a_deed_leaves_the_turn_open(raid, lines, left):
    play(raid, lines)
    assert hp(raid) == left and "end" in asked(raid)["ana"]


@pytest.mark.parametrize("said", ["Goblin 2", "Bo", "Bo lots", "Bo -3", "Bo 4 fire 3 cold", "Bo 4 5"])
def test_a_blow_with_no_clear_amount_is_refused(raid, said):
    with pytest.raises(roundlog.Refusal):
        raid.do(f"Ana: hit {said}")
    assert hp(raid) == [20] * 4


def test_at_0_hp_a_fighter_is_out_until_healed(raid):
    raid.do("Ana: hit Bo 25")
    assert (fighter(raid, "bo").hp, fighter(raid, "bo").status) == (0, "out")
    play(raid, "Ana: heal Bo 3; Ana: end; gm: next; gm: next")
    assert (fighter(raid, "bo").status, raid.status().order) == ("up", ("ana", "goblin-1", "goblin-2", "bo"))
    assert raid.do("Ana: hit foes 20").status.winner == "party"


@pytest.mark.parametrize(
    ("ruling", "left"),
    [
        ("gm: correct r5 10", [15, 20, 10, 20]),
        ("gm: bonus r5 +2", [15, 20, 12, 20]),
        ("gm: bonus r5 +1d6; Ana: roll 4", [15, 20, 10, 20]),
        ("gm: amend r5 hit Goblin 2 6", [15, 20, 20, 14]),
        ("gm: amend r5 hit Goblin 1 9", [15, 20, 11, 20]),
        ("gm: amend r5 miss Goblin 1", [15, 20, 20, 20]),
        ("gm: correct r5 10; gm: correct r6 1", [19, 20, 10, 20]),
        ('dispute r5 wants="correct 8"; gm: accept r5', [15, 20, 12, 20]),
    ],
)
def test_a_settled_blow_can_be_put_right(raid, ruling, left):
    play(raid, "Ana: hit Goblin 1 6; Ana: end; Goblin 1: hit Ana 5; Goblin 1: end")
    play(raid, ruling)
    assert (hp(raid), raid.status().turn) == (left, "goblin-2")


def test_a_number_cannot_be_rerolled(raid):
    raid.do("Ana: hit Bo 6")
    with refused("not_possible", "gm: correct"):
        raid.do("gm: reroll r5")


@pytest.mark.parametrize(
    ("options", "order"),
    [({}, ("cy", "bo", "ana", "di")), ({"lowest_first": True}, ("bo", "ana", "di", "cy"))],
)
def test_ties_go_to_the_higher_bonus_and_then_by_file_order(log, options, order):
    sheets = sheet("Ana", "a"), sheet("Bo", "a", initiative=2), sheet("Cy", "b"), sheet("Di", "b")
    fight = start(log, *sheets, **options)
    play(fight, "Ana: roll 10; Bo: roll 8; Cy: roll 11; Di: roll 10")
    assert fight.status().order == order


def test_house_rules_change_the_die_and_roll_it_each_round(log):
    options = {"initiative_die": "2d6", "initiative_each_round": True, "below_zero": True}
    fight = start(log, sheet("Ana", "a"), sheet("Bo", "b"), sheet("Cy", "b"), **options)
    play(fight, "Ana: roll 6 6; Bo: roll 1 1; Cy: roll 2 2; Ana: hit Cy 14; gm: next; gm: next")
    assert asked(fight) == {"ana": [6, 6], "bo": [6, 6]} and fighter(fight, "cy").hp == -4


def test_a_latecomer_rolls_as_they_join_and_the_gm_can_move_anyone_for_good(raid):
    play(raid, "gm: copy Bo; Bo 2: roll 10; gm: initiative Goblin 2 15")
    order = ("ana", "goblin-2", "goblin-1", "bo-2", "bo")
    assert [raid.do("gm: next").status.turn for _ in order] == [*order[1:], "ana"]
    assert raid.status().order == order


def test_a_player_settles_blows_only_with_real_dice_or_leave(raid):
    raid.do("Ana: hit Bo 1", seat=ANN)
    raid.do("gm: dice Ana engine")
    assert "hit" not in [each.name for each in raid.status(viewer=ANN).prompts[0].options]
    with refused("forbidden", "gm: allow"):
        raid.do("Ana: hit Bo 1", seat=ANN)
    with refused("forbidden"):
        raid.do("gm: allow Ana", seat=ANN)
    play(raid, "Ana: hit Bo 1; gm: allow party")
    raid.do("Ana: heal Bo 1", seat=ANN)
    play(raid, "gm: disallow Ana; gm: next")
    with refused("forbidden", "gm: allow"):
        raid.do("Ana: hit Bo 1", seat=ANN)
    assert [(each.name, each.settled) for each in audit.report([raid]).on_trust] == [("Ana", 3)]


def test_the_example_in_the_manual(log):
    page = (ROOT / "docs" / "rules" / "tracker.md").read_text(encoding="utf-8")
    fight = log.start(tomllib.loads(page.split("```")[1].removeprefix("toml")))
    assert (hp(fight), fight.status().round) == ([13, 28], 2) and "13 HP and the troll on 28" in page


def test_it_has_statistics_and_a_replay_but_no_odds(raid, log):
    play(raid, "Ana: miss Goblin 1; Ana: hit foes 20")
    review = reviews.review(raid)
    assert review.odds is None and review.verification.ok
    assert campaign.stats([raid]).fighters[0].damage_dealt == 40
    with refused("no_tactics"):
        odds.simulate(bundled("tracker"), fights=10)
    with refused("no_tactics"):
        log.start(bundled("tracker")).play_out()
