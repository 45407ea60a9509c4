import multiprocessing
import os
import pickle
import signal
import sys
from pathlib import Path

import pexpect
import pytest

import roundlog
from roundlog import audit
from roundlog.events import vocabulary as ev
from roundlog.kit import Choice
from roundlog.odds import compare, keep, simulate, starts
from roundlog.odds.inference import chance, holm, mcnemar
from roundlog.odds.simulating import trial_of
from roundlog.odds.trial import Arena
from roundlog.odds.workers import run

from support import SYSTEMS, bundled, cli, fight_file, refused, sheet


def duel(rules="chimera", hp=4, **top):
    return fight_file(rules, sheet("Ann", "north", hp), sheet("Bob", "south", hp), **top)


def pacifist(decision, options):
    return Choice("pass") if "pass" in options else None


def rolls_in(events):
    return [(e.fighter, e.purpose, e.faces, e.total) for e in events if isinstance(e, ev.Rolled)]


def simulated(file, number, seed, tactics=None):
    trial = trial_of([starts.read(file, None, script=True, log=None)], seed, 200, tactics)
    return Arena(trial).play(number)


def test_a_seed_gives_the_same_figures_on_any_number_of_workers():
    def played(**how):
        return simulate(duel("stepdice"), 31, tactics={"south": "random"}, **how)

    assert played(seed=7) == played(seed=7, workers=2) == played(seed=7, workers=None)
    assert played(seed=7).rounds != played(seed=8).rounds
    unseeded = played()
    assert played(seed=unseeded.seed) == unseeded


def test_every_fight_is_a_win_a_draw_or_a_stalemate():
    found = simulate(duel("stepdice"), 60, seed=1, rounds=2)
    assert min(*found.wins.values(), found.draws.count, found.stalemates.count) > 0
    assert sum(found.wins.values()) + found.draws.count + found.stalemates.count == 60
    assert set(found.rounds) == {1, 2}
    assert sum(found.rounds.values()) == 60 - found.stalemates.count


def test_a_coma_is_a_fall_and_only_sometimes_a_death():
    found = simulate(duel("nemisis"), 60, seed=1)
    ann = found.fighters[0]
    assert 0 < ann.dies.count < ann.falls.count == found.wins["south"]


def test_those_who_only_pass_reach_a_stalemate():
    found = simulate(duel(), 3, tactics=pacifist, rounds=4)
    assert (found.stalemates.count, found.first_stalemate, found.mean_rounds) == (3, 1, None)
    assert simulate(duel(), 9, tactics={"North": pacifist}).wins == {"north": 0, "south": 9}


def test_what_is_held_does_not_grow_with_the_fights():
    trial = trial_of([starts.read(duel(hp=1), None, script=True, log=None)], 1, 1, None)
    few, many = (len(pickle.dumps(run(trial, fights, 1, None))) for fights in (40, 400))
    assert many < few + 20  # larger counts take a byte more


def test_progress_counts_up_to_the_whole():
    told = []
    simulate(duel(), 5, progress=lambda done, total: told.append((done, total)))
    assert told == sorted(told)
    assert told[-1] == (5, 5)


def test_a_script_is_played_first_unless_left_out():
    file = duel("nemisis", hp=9, script="gm: hurt Bob 8")
    scripted, fresh = simulate(file, 40, seed=1), simulate(file, 40, seed=1, script=False)
    assert (scripted.from_round, fresh.from_round) == (1, None)
    assert scripted.wins["north"] > 34 > fresh.wins["north"]
    with refused("fight_over", "leave it out"):
        simulate(duel(script="gm: kill Bob"), 1)


@pytest.mark.parametrize("rules", SYSTEMS)
@pytest.mark.parametrize("tactics", [None, "random"])
def test_a_kept_fight_has_the_same_rolls_and_verifies(log, rules, tactics):
    played = simulated(bundled(rules), 2, 5, tactics)
    fight = keep(bundled(rules), 2, log, seed=5, tactics=tactics)
    entries = list(fight.entries())
    assert rolls_in(event for entry in entries for event in entry.events) == rolls_in(played.events)
    assert len(entries) == 1 + sum(getattr(event, "automatic", "") == "tactic" for event in played.events)
    assert (fight.status().phase, fight.status().winner) == ("ended", played.combat.winner)
    fight.do("gm: close")
    assert audit.verify(log).ok


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_fight_is_kept_after_a_script_with_real_dice_and_automatic_fighters(log, rules):
    file = fight_file(
        rules,
        sheet("Ann", "north", 5),
        sheet("Bob", "south", 5, dice="engine", auto=True),
        script='gm: hurt Ann 1\ncut "before"',
    )
    played = simulated(file, 3, 5)
    assert rolls_in(played.events) != rolls_in(simulated(file, 4, 5).events)
    fight = keep(file, 3, log, seed=5)
    assert rolls_in(event for entry in fight.entries(3) for event in entry.events) == rolls_in(played.events)
    fight.do("gm: close")
    assert audit.verify(log).ok


def test_the_first_fight_of_each_kind_can_be_kept(log):
    found = simulate(duel("stepdice"), 40, seed=2, rounds=2)
    for winner, number in [*found.first_wins.items(), (None, found.first_draw)]:
        status = keep(duel("stepdice"), number, log, seed=2, rounds=2).status()
        assert (status.phase, status.winner) == ("ended", winner)
    status = keep(duel("stepdice"), found.first_stalemate, log, seed=2, rounds=2).status()
    assert (status.round, status.phase) == (3, "initiative")


# Comparing


def test_a_change_can_add_to_a_figure():
    added = simulate(duel("stepdice"), 10, seed=1, changes={"north.stamina": "6", "north.hp+": "20"})
    assert added == simulate(duel("stepdice"), 10, seed=1, changes={"north.stamina": "26"})


@pytest.mark.parametrize(
    ("field", "value", "comes_to"), [("hp", "+3", 23), ("hp", "-3", 17), ("initiative", "+3", 3)]
)
def test_a_sign_changes_a_figure_that_cannot_be_negative(log, field, value, comes_to):
    sheets = [{"name": name, "side": name, "hp": 20, "ac": 10, "initiative": 1} for name in ("Ana", "Orc")]
    fight = keep(
        {"rules": "srd5", "fighters": sheets}, 1, log, seed=1, rounds=1, changes={f"Ana.{field}": value}
    )
    assert fight.sheets()["ana"][field] == comes_to


def test_heavy_armour_is_beyond_noise():
    both = {"options.armour_mode": "reduce", "north.stamina": "6"}
    found = compare(duel("stepdice"), fights=60, seed=1, changes=both, vary={"bob.armor": "heavy"})
    assert found.first == simulate(duel("stepdice"), 60, seed=1, changes=both)
    north, south = found.differences[:2]
    assert south.change == (found.second.wins["south"] - found.first.wins["south"]) / 60
    assert north.high < 0 < south.low < south.change < south.high
    assert found.beyond_noise


def test_two_outcomes_are_one_test_and_are_not_corrected_for():
    north, south = compare(duel(hp=1), fights=20, seed=1, vary={"bob.hp": "200"}).differences
    assert north.p == south.p == mcnemar(round(south.change * 20), 0) < 0.05


def test_a_variant_that_changes_nothing_makes_no_difference_at_all():
    found = compare(duel(), duel(title="The same"), 20)
    assert [(each.change, each.p) for each in found.differences] == [(0, 1), (0, 1)]
    assert not found.beyond_noise


def test_variants_that_only_shuffle_the_dice_pass_for_noise():
    mirrored = duel(hp=1) | {"fighters": duel(hp=1)["fighters"][::-1]}
    runs = [compare(duel(hp=1), mirrored, 25, seed=seed) for seed in range(12)]
    assert any(each.differences[0].change for each in runs)
    assert sum(each.beyond_noise for each in runs) <= 1


def test_a_sheet_from_a_party_file_can_be_varied():
    Path("party.toml").write_text('[[fighters]]\nname = "Ann"\nside = "north"\nhp = 1\n')
    Path("fight.toml").write_text(
        'rules = "degrees"\ninclude = ["party.toml"]\n[[fighters]]\nname = "Bob"\nside = "south"\nhp = 1\n'
    )
    found = compare("fight.toml", fights=2, vary={"Ann.count": "2"})
    assert [fate.name for fate in found.second.fighters] == ["Ann 1", "Ann 2", "Bob"]


def test_the_intervals_and_tests_give_textbook_values():
    assert (round(chance(81, 263).low, 4), round(chance(81, 263).high, 4)) == (0.2553, 0.3662)
    assert (chance(0, 20).low, round(chance(0, 20).high, 4), chance(20, 20).high) == (0, 0.1611, 1)
    assert mcnemar(9, 1) == mcnemar(1, 9) == pytest.approx(22 / 1024)
    assert holm([0.04, 0.01, 0.03]) == pytest.approx([0.06, 0.03, 0.06])


# Bad input


@pytest.mark.parametrize(
    ("how", "code", "saying"),
    [
        ({"fights": 0}, "bad_usage", "fights"),
        ({"fights": 10**8 + 1}, "over_limit", "100,000,000"),
        ({"rounds": 10_001}, "over_limit", "10,000"),
        ({"workers": 257}, "over_limit", "256"),
        ({"tactics": {"nroth": "random"}}, "bad_tactic", "Did you mean north?"),
        ({"tactics": "clever"}, "bad_tactic", "FILE.py:FUNCTION"),
        ({"tactics": "absent.py:choose"}, "bad_tactic", "does not load"),
        ({"tactics": "math:pi"}, "bad_tactic", "no function"),
        ({"tactics": lambda decision, options: 1 / 0}, "bad_tactic", "fight 1 of seed 1"),
        ({"tactics": lambda decision, options: "attack"}, "bad_tactic", "it gave 'attack'"),
        ({"tactics": lambda d, options: Choice("attack", foe=d.fighter)}, "bad_tactic", "cannot be the foe"),
        ({"tactics": lambda decision, options: None, "workers": 2}, "bad_tactic", "one worker"),
        ({"changes": {"Anne.hp": 3}}, "unknown_fighter", "Did you mean Ann?"),
        ({"changes": {"Ann.armuor": 3}}, "bad_fight_file", "Did you mean armour?"),
        ({"changes": {"Ann.weapons.axe.damage": "1d6"}}, "not_possible", "weapons.axe"),
        ({"changes": {"options.luck": 3}}, "bad_fight_file", "luck"),
    ],
)
def test_a_simulation_that_cannot_be_run_says_why(how, code, saying):
    with refused(code, saying):
        simulate(duel(), **{"fights": 2, "seed": 1} | how)


def test_a_tactic_that_fails_in_a_worker_is_reported():
    Path("mine.py").write_text("def choose(decision, options):\n    raise KeyError('oops')\n")
    with refused("bad_tactic", "oops"):
        simulate(duel(), 4, tactics="mine.py:choose", workers=2)


def test_a_worker_that_dies_is_reported_and_the_others_are_stopped():
    before = set(multiprocessing.active_children())

    def kill_one(done, total):
        if len(workers := set(multiprocessing.active_children()) - before) == 2:
            victim = workers.pop()
            victim.kill()
            victim.join()

    with refused("worker_lost"):
        simulate(duel(), 10**7, workers=2, progress=kill_one)
    assert set(multiprocessing.active_children()) == before


# The verb


def test_the_verb_prints_wins_and_leaves_no_log_behind():
    found = cli("simulate", bundled("degrees"), "--fights", 8, "--seed", 1, "--json")
    assert (found["fights"], found["wins"]) == (8, simulate(bundled("degrees"), 8, seed=1).wins)
    text = cli("simulate", bundled("degrees"), "--fights", 8, "--seed", 1)
    assert "8 fights, seed 1" in text
    assert "█" in text
    assert not list(Path().iterdir())


def test_the_verb_keeps_a_fight(path):
    found = cli("simulate", bundled("chimera"), "--fights", 2, "--keep", 1, "--log", path, "--json")
    with roundlog.open(path) as log:
        assert found["first_wins"][log.fight(found["kept"]).status().winner] == 1


@pytest.mark.parametrize("flags", [["--keep", 3], ["--keep", 1, "--vary", "title=x"], ["--vary", "heavy"]])
def test_flags_that_make_no_sense_are_refused(flags):
    assert (
        cli("simulate", bundled("chimera"), "--fights", 2, *flags, "--json", exit_code=2)["code"]
        == "bad_usage"
    )


@pytest.mark.posix
def test_ctrl_c_stops_the_bar_and_every_worker():
    arguments = ["-m", "roundlog", "simulate", str(bundled("chimera")), "--fights=9000000", "--workers=2"]
    terminal = pexpect.spawn(sys.executable, arguments, env=os.environ | {"TERM": "xterm"}, timeout=120)
    try:
        terminal.expect("Simulating")
        terminal.sendintr()
        terminal.expect(pexpect.EOF)  # which waits for everyone who holds the terminal
    finally:
        terminal.close(force=True)
    assert b"Traceback" not in terminal.before
    assert terminal.exitstatus == 128 + signal.SIGINT


def test_a_sign_is_never_silently_dropped(log):
    sheets = [{"name": name, "side": name, "hp": 20, "ac": 10} for name in ("Ana", "Orc")]
    file = {"rules": "srd5", "fighters": sheets}
    assert keep(file, 1, log, seed=1, rounds=1, changes={"fighters.2.hp": "+3"}).sheets()["orc"]["hp"] == 23
    with pytest.raises(roundlog.Refusal, match="could set a figure or add to it"):
        simulate(file, 1, changes={"options.area_targets": "+1"})
