from collections import Counter
from itertools import product
from random import Random

import icepool
import pytest

import roundlog
from roundlog.odds import fairness
from roundlog.odds.luck import Die, judge
from roundlog.odds.uniformity import chi_squared_tail, high_or_low, uneven

from support import cli, fight_file, play, sheet


def brawl(**top):
    return fight_file("nemisis", sheet("Ann", "north", 30), sheet("Bob", "south", 30, speed=2), **top)


def counts(lucks):
    return {(luck.person, luck.sides): luck.faces for luck in lucks}


def report(chance, dice, weights=None):
    """On dice given as (sides, rolls). The first has `weights`."""
    rolled = {
        Die("table", f"player {n}", sides): Counter(
            chance.choices(range(1, sides + 1), None if n else weights, k=rolls)
        )
        for n, (sides, rolls) in enumerate(dice)
    }
    return judge(rolled, ())


@pytest.mark.parametrize("dice", [[(20, 25)], [(6, 130)], [(20, 12), (4, 9), (6, 30), (8, 320)]])
def test_fair_dice_are_flagged_no_more_than_one_time_in_twenty(dice):
    chance = Random(1)
    alarms = sum(report(chance, dice).flagged for _ in range(400))
    assert 4 <= alarms <= 30  # 20 at the stated rate, and more than 30 only one time in a hundred


@pytest.mark.parametrize(
    ("weights", "finding"),
    [([1, 1, 1, 1, 1, 3], "high"), ([4, 3, 2, 2, 1, 1], "low"), ([1, 1, 3, 3, 1, 1], "uneven")],
)
def test_a_loaded_die_is_found_among_fair_ones(weights, finding):
    chance = Random(1)
    reports = [report(chance, [(6, 150), (20, 20), (6, 20)], weights) for _ in range(20)]
    assert sum(each.table[0].finding != "fair" for each in reports) >= 18
    assert Counter(each.table[0].finding for each in reports).most_common()[0][0] == finding


def test_the_sum_is_tested_exactly_and_many_rolls_nearly_so():
    assert high_or_low({1: 3, 2: 1, 9: 1}, 20) == pytest.approx(2 * (5 @ icepool.d20).probability("<=", 14))
    assert high_or_low({6: 4, 5: 2}, 6) == pytest.approx(2 * (6 @ icepool.d6).probability(">=", 34))
    exact = 2 * (301 @ icepool.d2).probability("<=", 431)
    assert high_or_low({1: 171, 2: 130}, 2) == pytest.approx(exact, rel=0.02)


def test_unevenness_agrees_with_counting_every_outcome():
    lumpier = sum(max(Counter(faces).values()) >= 5 for faces in product(range(4), repeat=6)) / 4**6
    assert uneven({1: 5, 3: 1}, 4, 0.001) == pytest.approx(lumpier, rel=0.5)
    for value, freedom in [(3.841, 1), (5.991, 2), (11.070, 5), (18.307, 10), (30.144, 19), (123.225, 99)]:
        assert chi_squared_tail(value, freedom) == pytest.approx(0.05, abs=1e-4)


def test_each_die_that_was_really_rolled_counts_once(log):
    fight = log.start(brawl())
    play(fight, "Ann: punch Bob; Ann: roll 7; undo; redo; undo; Ann: roll 15; Bob: take; Ann: roll 3")
    play(fight, "gm: correct r2 16; gm: reroll r4; Ann: roll 18")
    assert fight.status().fighters[1].hp == 27  # so the 3 was carried over both rulings
    found = fairness(fight)
    assert counts(found.table) == {("Ann", 20): {7: 1, 15: 1, 18: 1}, ("Ann", 4): {3: 1}}
    assert (found.engine, found.verdict) == ((), "There are too few rolls to tell.")


def test_engine_and_real_dice_are_apart_and_go_to_whoever_plays_the_fighter(log):
    fight = log.start(brawl(script="gm: dice Bob engine"), seed=1)
    fight.do("Ann: punch Bob", by="Priya")
    fight.do("Ann: roll 1")
    fight.do("Bob: block")
    fight.do("gm: roll Ann 1d20")
    fight.do("Ann: roll engine", by="Priya")
    found = fairness(fight)
    assert counts(found.table) == {("Priya", 20): {1: 1}}
    assert [(luck.person, luck.rolls) for luck in found.engine] == [("Bob", 1), ("Priya", 1), (None, 2)]


def test_a_player_sees_no_secret_or_hidden_dice(log):
    file = brawl(dice="engine")
    file["fighters"][1]["secret"] = True
    file["fighters"].append(file["fighters"][1] | {"name": "Lurker", "speed": 1, "hidden": True})
    fight = log.start(file)
    play(fight, "gm: roll Ann 1d6; gm: roll Ann 1d8 secret; gm: roll Bob 1d10; gm: roll Lurker 1d12")
    assert len(fairness(fight).engine) == 4
    assert list(counts(fairness(fight, "Ann").engine)) == [("Ann", 6)]


def test_a_campaign_shows_what_one_fight_cannot(path):
    with roundlog.open(path) as log:
        for _ in range(3):
            play(log.start(brawl()), "gm: roll Ann 4d20; Ann: roll 20 19 20 17")
    assert not cli("fairness", "--log", path, "--json")["flagged"]
    text = cli("fairness", "--campaign", "main", "--log", path)
    assert "rolls high: it averages 19.0, not 10.5" in text
    assert "Suspect Ann's real d20." in text
