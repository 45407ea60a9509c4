"""Odds from a moment of a logged fight, and its turning points."""

import sqlite3
from collections import Counter
from contextlib import closing
from itertools import accumulate, pairwise
from random import Random
from statistics import fmean

import msgspec
import pytest

import roundlog
from roundlog import Seat
from roundlog.library.internals import timeline_of
from roundlog.odds import odds, playouts, turning, turning_points
from roundlog.odds.positions import Positions
from roundlog.odds.smoothing import Measured, smoothed
from roundlog.projections.sight import GM

from support import SYSTEMS, cli, fight_file, play, refused, sheet


def duel(rules, hp=4, **top):
    return fight_file(rules, sheet("Ann", "north", hp), sheet("Bob", "south", hp), **top)


def brawl(ann=None, bob=None, *others, **top):
    """Ann goes first."""
    ann, bob = sheet("Ann", "north", 1) | (ann or {}), sheet("Bob", "south", 1, speed=2) | (bob or {})
    return fight_file("nemisis", ann, bob, *others, **top)


def test_block_dodge_or_take(log):
    fight = log.start(brawl())
    play(fight, "Ann: punch Bob; Ann: roll 11")
    found = odds(fight, fights=80)
    answers = {answer.text: answer for answer in found.decision.answers}
    assert set(answers) == {"block", "dodge", "take"}
    assert (answers["take"].wins.count, answers["take"].falls.count, answers["take"].worse) == (0, 80, True)
    assert found.decision.answers[0].wins.count > 15
    assert not found.decision.answers[0].worse
    assert fight.do(answers["dodge"].command).narration == (
        "Ann aims a punch at Bob and rolls 11; Bob tries to dodge [r1]",
    )


@pytest.mark.parametrize("rules", SYSTEMS)
def test_every_option_is_tried_once_at_least_and_each_line_is_legal(log, rules):
    fight = log.start(
        fight_file(rules, sheet("Ann", "north", 1), sheet("Bob", "south", 1, count=20), dice="engine")
    )
    prompt = fight.status().prompts[0]
    answers = odds(fight, fights=1, rounds=1).decision.answers
    options = {offer.name for offer in prompt.options} - {"hit", "miss", "heal"}
    assert {answer.command.option for answer in answers} == options
    assert len({answer.text for answer in answers}) == len(answers) <= max(16, len(options) + 4)
    for answer in answers:
        assert fight.preview(f"{prompt.fighter}: {answer.text}").narration


def test_a_spell_is_tried_on_a_foe_and_on_a_friend(log):
    cleric = sheet("Ann", "north", spells=["sacred flame", "bless"], slots=[2], initiative=99)
    fight = log.start(fight_file("srd5", cleric, sheet("Cy", "north"), sheet("Bob", "south"), dice="engine"))
    texts = [answer.text for answer in odds(fight, fights=1, rounds=1).decision.answers]
    assert {"cast sacred flame target=bob", "cast bless targets=ann", "cast bless targets=bob"} <= set(texts)
    for text in texts:
        assert fight.preview(f"Ann: {text}").narration


def test_odds_write_nothing_and_leave_the_dice_as_they_were(path, log):
    def dump():
        with closing(sqlite3.connect(path)) as db:
            return list(db.iterdump())

    file = duel("degrees", dice="engine")
    with roundlog.open(path) as on_disk:
        fight, twin = on_disk.start(file, seed=0), log.start(file, seed=0)
        before = dump()
        odds(fight, fights=3)
        assert dump() == before
        assert fight.play_out() == twin.play_out()


def test_odds_do_not_depend_on_the_fights_secret(log):
    one, other = (log.start(brawl(dice="engine"), seed=seed) for seed in (0, 1))
    assert odds(one, fights=20, answers=False).outlook == odds(other, fights=20, answers=False).outlook


def test_odds_from_an_earlier_entry_and_from_the_end(log):
    fight = log.start(brawl())
    play(fight, "Ann: punch Bob; Ann: roll 20; Bob: take; Ann: roll 1")
    assert 0 < odds(fight, 1, fights=30, answers=False).outlook.wins["north"] < 30
    for entry in (4, None):  # with only real dice to be rolled, and with nothing
        found = odds(fight, entry, fights=30)
        assert (found.outlook.wins["north"], found.decision) == (30, None)
    with refused("no_such_entry"):
        odds(fight, 9)
    with refused("not_your_turn", "Name Ann"):
        odds(fight, 1, fighter="Bob")


def test_a_standing_answer_stands(log):
    fight = log.start(brawl(script="Ann: always pass"))
    assert odds(fight, fights=20, answers=False).outlook.wins == {"north": 0, "south": 20}


def test_play_that_a_ruling_has_yet_to_carry_over_counts(log):
    fight = log.start(brawl({"hp": 50}, {"hp": 9}))
    play(fight, "Ann: punch Bob; Ann: roll 2; Bob: take; Bob: pass; gm: kill Ann; gm: correct r1 20")
    assert fight.status().carrying
    assert odds(fight, fights=10).outlook.wins == {"north": 0, "south": 10}


def test_either_of_those_who_declare_together_can_be_asked_about(log):
    fight = log.start(duel("stepdice"))
    found = odds(fight, fighter="bob", fights=2).decision
    assert (found.name, found.prompt) == ("Bob", fight.status().prompts[1].id)


# Turning points

UPSET = "Ann: pass; Bob: punch Ann; Bob: roll 20; Ann: take; Bob: roll 1"


def test_a_departure_and_the_last_blow_are_the_turning_points(log):
    fight = log.start(brawl(None, {"speed": 1}, sheet("Cy", "north", 1, speed=2)))
    play(fight, "Ann: punch Bob; Ann: roll 2; Bob: take; Cy: act waits; gm: remove Cy")
    play(fight, "Bob: punch Ann; Bob: roll 20; Ann: take; Bob: roll 1")
    found, blows = turning_points(fight, fights=800), list(fight.blows())
    first, last, swings = found.points[0], found.points[-1], {swing.blow: swing for swing in found.swings}
    assert [(point.step, point.blow) for point in found.points] == list(enumerate(each.id for each in blows))
    assert first.chances["north"] > 0.7
    assert (last.chances, last.margin, last.entry) == ({"north": 0, "south": 1}, 0, 10)
    fell = swings["1.bob.1"]
    assert (fell.side, fell.after, fell.rolls, fell.lines) == ("south", 1, (2, 3), (blows[fell.step].line,))
    assert swings["e6"].side == "south"
    assert [line.text for line in swings["e6"].lines] == ["The GM removes Cy"]


def test_the_chart_sharpens_and_ends_the_same_on_any_number_of_workers(log, monkeypatch):
    fight, told = log.start(brawl()), []
    play(fight, UPSET)
    monkeypatch.setattr(turning, "_SHARPENS_EVERY", 0)
    found = turning_points(fight, fights=100, progress=told.append)
    assert told[0].points[0].margin > 2 * told[-1].points[0].margin
    assert (told[-1].points, told[-1].settled, found.settled) == (found.points, False, True)
    assert found == turning_points(fight, fights=100, workers=2)


def test_a_chart_that_runs_out_of_time_is_whole_and_says_so(log):
    fight = log.start(duel("chimera", hp=2))
    play(fight, "Ann: roll 3; Bob: roll 3")
    told = []
    hurried = turning_points(fight, fights=1_000, seconds=0.001, progress=told.append)
    assert hurried.settled and hurried.note.startswith("Time ran out")
    assert [each.done for each in told] == [1]
    assert (hurried.points[0].step, hurried.points[-1].step) == (0, len(fight.story().blows) - 1)
    with refused("bad_usage"):
        turning_points(fight, seconds=0)


def test_noise_is_no_swing(log):
    fight = log.start(duel("chimera", hp=2))
    for _ in range(4):  # each round starts as the last did
        play(fight, "Ann: roll 3; Bob: roll 3; gm: note waiting")
    found = turning_points(fight, fights=150)
    assert len(found.points) > 4
    assert found.swings == ()


def test_a_slow_slide_is_told_as_a_stretch(log):
    fight = log.start(duel("nemisis", hp=12))
    play(fight, "gm: hurt Bob 1;" * 11 + "gm: note done")
    swing = turning_points(fight, fights=1000).swings[0]
    assert swing.side == "north"
    assert len(swing.lines) > 1


@pytest.mark.parametrize("ending", ["gm: end", "gm: surrender north"])
def test_a_fight_that_the_gm_stops_keeps_its_chances_until_then(log, ending):
    fight = log.start(brawl({"hp": 500}))
    play(fight, "gm: hurt Ann 1;" * 6 + ending)
    *before, stopped, over = [point.chances["north"] for point in turning_points(fight, fights=5).points]
    assert set(before) == {1}
    assert stopped == over == 0


def test_neighbours_sharpen_a_chance_and_its_error_is_honest():
    """On chances that are known: a walk with small moves, measured by pairs that often share their luck."""
    luck, smooth, alone, within = Random(1), [], [], []
    for _ in range(20):
        truth = list(accumulate((luck.gauss(0, 0.04) for _ in range(20)), initial=0.5))
        truth, links = [min(max(each, 0.05), 0.95) for each in truth], []
        for was, now in pairwise(truth):
            dice = [(die := luck.random(), luck.choice([die, luck.random()])) for _ in range(30)]
            won = Counter((one < was, other < now) for one, other in dice)
            links.append(Measured(30, won[True, True], won[True, False], won[False, True], 1 / 20))
        for n, (chance, error) in enumerate(smoothed(links, is_over=False)[1:-1], 1):
            own = (links[n - 1].both + links[n - 1].gained + links[n].both + links[n].lost) / 60
            smooth.append(abs(chance - truth[n]))
            alone.append(abs(own - truth[n]))
            within.append(smooth[-1] <= 1.96 * error)
    assert fmean(smooth) < 0.9 * fmean(alone)
    assert fmean(within) > 0.93


def test_what_was_undone_is_not_charted(log):
    fight = log.start(brawl())
    play(fight, f"gm: kill Bob; undo; {UPSET}")
    assert {point.entry for point in turning_points(fight).points} == {1, 4, 8}


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_blows_inside_one_entry_are_found(log, rules):
    """A fight on automatic is one entry, and its twin with an entry for each answer has the same blows."""

    def standings(fight):
        positions = Positions(timeline_of(fight), fight.status().entry, GM)
        states = [positions.position(place) for place in range(len(positions.blows))]
        return [
            (state.combat.round, [fighter.hp for fighter in state.combat.fighters.values()])
            for state, blow in zip(states, positions.blows, strict=True)
            if blow.kind != "round"
        ]

    file = duel(rules, hp=9, dice="engine")
    by_hand = log.start(file, seed=4)
    by_hand.play_out()
    automatic = log.start(file | {"fighters": [each | {"auto": True} for each in file["fighters"]]}, seed=4)
    assert automatic.status().entry == 1
    assert standings(automatic) == standings(by_hand)
    assert len(standings(automatic)) > 3


def test_a_corrected_roll_is_charted_as_corrected(log):
    fight = log.start(brawl())
    play(fight, f"{UPSET}; gm: correct r1 19")
    swing = turning_points(fight, fights=300).swings[0]
    assert (swing.blow, swing.entry, swing.rolls) == ("1.bob.1", 7, (3, 2))


def test_a_long_fight_gets_a_coarser_chart_in_bounded_work(log, monkeypatch):
    fight = log.start(duel("chimera", hp=900, dice="engine"), seed=1)
    assert fight.play_out(rounds=1000).entry > 500
    rolls, draw = [], playouts._RationedDice.draw
    monkeypatch.setattr(playouts._RationedDice, "draw", lambda *given: rolls.append(1) or draw(*given))
    found = turning_points(fight, fights=20)
    assert len(rolls) < 8000  # twenty fights from its start would be 20,000
    assert "The fight is long" in found.note
    assert "decided by the HP left" in found.note
    assert found.points[0].margin > 0.5
    assert (found.points[0].blow, found.points[-1].blow) == ("start", "end")
    assert len(found.points) > 4


@pytest.mark.parametrize("viewer", ["Ann", Seat("anyone", "spectator")])
def test_a_running_fight_looks_the_same_to_a_player_whatever_is_hidden(viewer):
    def seen(bob, *others, script=""):
        with roundlog.open(":memory:") as log:
            file = fight_file("stepdice", sheet("Ann", "north"), sheet("Bob", "south", **bob), *others)
            return turning_points(log.start(file | {"script": script}), viewer)

    plain = seen({})
    assert (plain.points, plain.sides) == ((), ("north", "south"))
    assert "once the fight is over" in plain.note
    assert plain == seen({"secret": True, "hp": 4731})
    assert plain == seen({}, sheet("Lurker", "shadows", hidden=True))
    assert plain == seen({}, script="Bob: attack Ann aggressive") == seen({}, script="Bob: pass")


def test_once_it_is_over_players_get_the_chart_without_secrets(log):
    lurker = sheet("Lurker", "shadows", 1, speed=1, hidden=True)
    fight = log.start(brawl(None, {"secret": True, "hp": 47}, lurker))
    play(fight, "gm: remove Lurker; gm: hurt Bob 46; Ann: punch Bob; Ann: roll 20; Bob: take; Ann: roll 1")
    found = turning_points(fight, "Ann", fights=600)
    told = msgspec.json.encode([found.sides, [swing.lines for swing in found.swings]]).decode()
    assert "Bob looks badly wounded" in told and "Bob falls into a coma" in told
    assert not any(secret in told for secret in ("urker", "shadows", "47", "46"))
    assert all(set(point.chances) == {"north", "south"} for point in found.points)
    whole = {point.blow: point for point in turning_points(fight, fights=600).points}
    assert [point.blow for point in found.points] == [blow.id for blow in fight.blows(viewer="Ann")]
    assert [point.step for point in found.points] == list(range(len(found.points))) != list(range(len(whole)))
    assert [p.chances["north"] for p in found.points] == pytest.approx(
        [whole[p.blow].chances["north"] for p in found.points], abs=0.02
    )
    fight.undo()
    assert turning_points(fight, "Ann").points == ()


def test_the_verbs(path):
    with roundlog.open(path) as log:
        play(log.start(brawl()), UPSET)
    assert "Bob's turn" in cli("odds", "--at", 2, "--fights", 2, "--log", path)
    assert cli("odds", "--fights", 2, "--log", path, "--json")["outlook"]["wins"]["south"] == 2
    chart = cli("turning-points", "--fights", 300, "--log", path)
    assert "1. Round 1, entry 6: south" in chart
    assert "█" in chart
    cli("undo", "--log", path)
    assert cli("turning-points", "--as", "Ann", "--log", path, "--json")["points"] == []
