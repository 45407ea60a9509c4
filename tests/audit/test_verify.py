"""Honest logs pass, and verify says what it had to take on trust."""

import os
import subprocess
import sys

import pexpect
import pytest

import roundlog
from roundlog import audit
from roundlog.core.kit import Choice
from roundlog.library.log import store_of
from roundlog.loading import systems
from roundlog.loading.files import read_table

from forgery import brawl, doctoring, find, play_eventfully, rewriting, verified
from mishaps import times
from support import SYSTEMS, bundled, cli, fight_file, play, refused, sheet


def doubts(log):
    found = audit.verify(log)
    assert found.ok, found.faults
    return {doubt.reason for fight in found.fights for doubt in fight.unchecked}


@pytest.mark.parametrize("rules", SYSTEMS)
def test_honest_play_is_never_accused(log, rules):
    file = read_table(bundled(rules))
    hidden = file | {
        "fighters": [*file["fighters"], file["fighters"][-1] | {"name": "Lurker", "hidden": True}]
    }
    starts = [log.start([file, hidden][seed % 2], seed=seed) for seed in range(times(4, 100))]
    fights = [play_eventfully(fight, seed, 50) for seed, fight in enumerate(starts)]
    found = audit.verify(log)
    assert found.faults == ()
    assert [(f.entries, f.replayed) for f in found.fights] == [(f.status().entry, True) for f in fights]


def test_dice_are_checked_only_once_the_gm_closes(log):
    fight = log.start(bundled("nemisis"))
    fight.play_out()
    assert doubts(log) == {"secret_not_revealed"}
    assert audit.verify(log).fights[0].rolls == 0
    fight.do("gm: close")
    assert doubts(log) == set()
    rolled = sum(type(e).__name__ == "Rolled" for entry in fight.entries() for e in entry.events)
    assert audit.verify(log).fights[0].rolls == rolled > 0


def test_seeded_typed_and_corrected_dice_are_taken_on_trust(log):
    fight = log.start(fight_file("nemisis", sheet("Mara", "crew"), sheet("Thug", "gang")), seed=1)
    play(fight, "gm: roll Mara d6; Mara: roll 2; gm: correct r1 5; gm: roll Mara d6 secret; gm: close")
    assert doubts(log) == {"table_dice", "set_by_gm", "seeded_dice", "hidden_secret_kept"}


def test_a_secret_that_changes_unrevealed_is_pointed_out(log):
    log.start(bundled("nemisis")).do('cut "salt"')
    with roundlog.open(":memory:") as other:
        audit.import_(other, audit.export(log))
        other.fight().play_out()
        other.fight().do("gm: close")
        assert doubts(other) >= {"secret_changed"}


@pytest.mark.parametrize("change", [{"rules": "gone"}, {"version": 99}])
def test_without_its_rules_a_fight_still_has_its_chain_and_dice_checked(path, change):
    with roundlog.open(path) as log:
        play_eventfully(log.start(bundled("nemisis"), seed=3), 3).do("gm: roll Mara d6 secret")
        log.fight().do("gm: close")
    with rewriting(path) as entries:
        for entry in entries:
            entry["rules"] = change.get("version", 1)
            for event in entry["events"]:
                event.update(change if event["type"] == "fight_opened" else {})
    [fight] = verified(path).fights
    assert (fight.faults, fight.replayed, fight.entries) == ((), False, len(entries))
    assert fight.rolls and "rules_absent" in {doubt.reason for doubt in fight.unchecked}
    assert "Taken on trust: Whether the rules give these events" in cli("verify", "--log", path)


def test_new_tactics_do_not_accuse_an_old_fight(log, monkeypatch):
    fight = log.start(bundled("nemisis"), seed=1)
    play(fight, "gm: auto crew; gm: auto gang")
    assert fight.status().phase == "ended"
    monkeypatch.setattr(systems.load("nemisis"), "tactic", lambda *_: Choice("pass"))
    assert audit.verify(log).ok


def test_players_commands_pass_though_a_foe_is_hidden_from_them(log):
    sheets = sheet("Mara", "crew", speed=9), sheet("Thug", "gang"), sheet("Thorn", "gang", hidden=True)
    fight = log.start(fight_file("nemisis", *sheets, surprise="crew"))
    ana = roundlog.Seat("Ana", plays=frozenset({"mara"}))
    for line in ("Mara: punch Th", "undo", "Mara: punch Th", "Mara: roll 3", "dispute r1", 'cut "x"'):
        fight.do(line, seat=ana, id=f"{fight.status().entry}")
    fight.do('gm: note "for Ben"', seat=roundlog.Seat("bot", "gm"), by="Ben", id="1")
    assert audit.verify(log).ok


def test_undo_to_the_distant_past_of_a_long_fight(log):
    fight = log.start(bundled("nemisis"), seed=1)
    for number in range(600):
        fight.do(f"gm: edit Mara hp={number + 30}")
    for entry in (3, 590, 33, 257, 500):
        fight.undo(entry)
        fight.do("gm: hurt Mara 1")
    told = []
    assert audit.verify(log, progress=lambda *done: told.append(done)).ok
    assert told == [(256, 611), (512, 611), (611, 611)]


def test_one_fight_or_one_campaign_can_be_checked(log):
    pair = sheet("Mara", "crew"), sheet("Thug", "gang")
    for title, campaign in (("One", "North"), ("Two", "South"), ("Three", "North")):
        log.start(fight_file("nemisis", *pair, title=title, campaign=campaign))
    assert [f.fight for f in audit.verify(log, campaign="North").fights] == ["one", "three"]
    assert [f.fight for f in audit.verify(log, fight="Two").fights] == ["two"]
    with refused("no_such_fight", "Did you mean three?"):
        audit.verify(log, fight="thre")
    with refused("no_such_fight"):
        audit.verify(log, fight="two", campaign="North")
    with refused("no_such_fight", "has no fights"):
        audit.verify(log, campaign="west")


def test_verify_writes_nothing(log):
    play_eventfully(log.start(bundled("nemisis"), seed=1), 1)
    written = store_of(log).connection.total_changes
    assert audit.verify(log).ok
    assert store_of(log).connection.total_changes == written


def test_a_fault_shown_to_players_gives_nothing_away(path):
    with roundlog.open(path) as log:
        sheets = sheet("Mara", "crew"), sheet("Thug", "gang"), sheet("Lurker", "gang", 4731, hidden=True)
        log.start(fight_file("nemisis", *sheets)).do("gm: hurt Lurker 1")
    with rewriting(path) as entries:
        find(entries, "hp_changed")[0]["hp"] = 4731
    assert "4731" in cli("verify", "--log", path, exit_code=1)
    for form in ((), ("--json",)):
        shown = str(cli("verify", "--log", path, "--for-players", *form, exit_code=1)).lower()
        assert "entry 2 records events" in shown and "4731" not in shown and "lurker" not in shown


def test_the_verb_says_what_it_checked_and_exits_1_on_a_fault(path):
    with roundlog.open(path) as log:
        brawl(log)
    said = cli("verify", "--log", path)
    assert "against the revealed secret; every event against the rules" in said and "from a seed" in said
    with doctoring(path) as db:
        db.execute("UPDATE entries SET body = body || ' ' WHERE seq = 4")
    assert "alley-ambush: FAULT\n  Entry 4 does not match its hash." in cli(
        "verify", "--log", path, exit_code=1
    )
    assert cli("verify", "--log", path, "--json", exit_code=1)["faults"][0]["entry"] == 4


def test_a_missing_log_is_not_made_or_passed(path):
    assert cli("verify", "--log", path, "--json", exit_code=2)["code"] == "no_log"
    assert not path.exists()


@pytest.mark.posix
def test_progress_shows_on_a_terminal_and_only_there(path):
    with roundlog.open(path) as log:
        log.start(fight_file("nemisis", sheet("A", "a"), sheet("B", "b"), script="cut x\n" * 2000))
    verb = [sys.executable, "-X", "importtime", "-m", "roundlog", "verify", "--log", str(path)]
    piped = subprocess.run(verb, capture_output=True, text=True, check=True)
    assert "no fault" in piped.stdout and "Verifying" not in piped.stderr and " rich" not in piped.stderr
    terminal = pexpect.spawn(verb[0], verb[3:], env=os.environ | {"TERM": "xterm"}, timeout=120)
    shown = terminal.read().decode()
    assert "Verifying" in shown and "no fault" in shown
