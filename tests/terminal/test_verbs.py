"""The plain verbs, as a game master or a script would use them."""

import logging
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import roundlog
from roundlog.cli.starting import started

from support import SYSTEMS, bundled, cli, fight_file, play, sheet, shows

A_HIT = "Mara: punch Thug 1; Mara: roll 15; Thug 1: take; Mara: roll 3"


def files_here():
    return sorted(path.name for path in Path().iterdir())


def test_run_tells_the_fight_and_what_to_type_next(write, brawl):
    told = cli("run", write(brawl | {"script": "Mara: punch Thug 1"}), "--log", "my game.db")
    assert "Mara aims a punch at Thug 1" in told
    assert "fight brawl" in told
    assert "Mara: Roll 1d20 for attack on Thug 1." in told
    assert "roundlog do 'Mara: roll FACE' --log 'my game.db'" in told.replace('"', "'")
    assert files_here() == ["fight.json", "my game.db"]


@pytest.mark.parametrize("verb", ["run", "play"])
@pytest.mark.parametrize("fault", [{"script": "Mara: punch Thug 1\nMara: roll 21"}, {"fighters": []}])
def test_a_bad_file_or_script_line_leaves_no_log(write, brawl, verb, fault):
    cli(verb, write(brawl | fault), exit_code=2)
    assert files_here() == ["fight.json"]


def test_a_log_that_appears_meanwhile_is_joined_and_not_replaced(brawl):
    def start(log):
        if not Path("roundlog.db").exists():
            with roundlog.open("roundlog.db") as rival:
                rival.start(brawl | {"title": "Rival"})
        return log.start(brawl)

    with started("roundlog.db", start) as (log, fight):
        assert [each.id for each in log.fights()] == ["rival", fight.id]
    assert files_here() == ["roundlog.db"]


def test_a_log_in_a_missing_folder_is_refused(write, brawl):
    assert "nowhere" in cli("run", write(brawl), "--log", "nowhere/x.db", "--json", exit_code=2)["message"]


@pytest.mark.parametrize(
    "verb", ["do undo", "undo", "redo", "status", "log", "compare 1 2", "replay", "play"]
)
def test_no_other_verb_makes_a_log(verb):
    assert "[no_log]" in cli(*verb.split(), exit_code=2)
    assert files_here() == []


def test_auto_finishes_a_fight_and_a_seed_repeats_it():
    first, second = (cli("run", bundled("chimera"), "--auto", "--seed", 3, "--json") for _ in range(2))
    assert first["phase"] == "ended"
    assert first["fighters"] == second["fighters"]
    assert first["fight"] != second["fight"]


def test_auto_says_when_it_stops_at_the_round_limit(write):
    tanks = write(fight_file("chimera", sheet("Ana", "a", armour=99), sheet("Bo", "b", armour=99)))
    assert "stopped at the limit of 2 rounds" in cli("run", tanks, "--auto", "--rounds", 2)
    assert cli("run", tanks, "--auto", "--rounds", 2, "--json")["round"] == 3


@pytest.mark.parametrize(
    ("words", "told"),
    [
        (["Mara: punch Thug 1"], "Mara aims a punch at Thug 1"),
        (["Mara:", "punch Thug 1"], "Mara aims a punch at Thug 1"),
        (["Mara:", "punch", "Thug 1"], "Mara aims a punch at Thug 1"),
        (["gm:", "hurt", "Mara", "3", 'reason=a "big" rock'], 'a "big" rock'),
        (["gm:", "note", "room #4"], "room #4"),
        (["gm:", "modifier", "Mara", "attack", "-2"], "-2"),
    ],
)
def test_a_line_can_be_one_argument_or_several(fight, words, told):
    assert told in cli("do", *words, "--json")["narration"][0]


def test_a_mistyped_option_does_not_end_up_in_a_note(fight):
    assert "--preview" in cli("do", "gm: note hello", "--previw", "--json", exit_code=2)["message"]
    assert fight.status().entry == 1


def test_do_passes_on_the_sender_the_id_and_the_staleness_checks(fight):
    prompt = fight.status().prompts[0].id
    sent = ("do", "Mara: pass", "--by", "Ann", "--id", "tap", "--prompt", prompt, "--expect", 1)
    assert cli(*sent) == cli(*sent)
    assert [entry.by for entry in fight.entries()] == ["gm", "Ann"]
    assert cli("do", "Mara: pass", "--prompt", prompt, "--json", exit_code=2)["code"] == "stale_prompt"
    assert cli("undo", "--expect", 1, "--json", exit_code=2)["code"] == "stale_entry"


@pytest.mark.parametrize("verb", [("do", "gm: correct r1 2"), ("undo", "--to", 1)])
def test_a_preview_shows_the_change_and_writes_nothing(fight, verb):
    play(fight, A_HIT)
    told = " ".join(cli(*verb, "--preview").split())
    assert "Thug 1: 7 HP → 10" in told
    assert "Would be void: r1 and r2" in told
    assert cli(*verb, "--preview", "--json")["voided"] == [1, 2]
    assert fight.status().entry == 5


def test_undo_and_redo(fight):
    play(fight, A_HIT)
    assert "10/10" in cli("undo", "--to", 2)
    assert "7/10" in cli("redo")
    assert "[nothing_to_redo]" in cli("redo", exit_code=2)


@pytest.mark.parametrize(
    "words", [["dispute r1 that was a 5 by=Ben Ho"], ["dispute", "r1", "that was a 5", "by=Ben Ho"]]
)
def test_do_takes_whose_dispute_it_is_as_play_does(fight, words):
    play(fight, A_HIT)
    cli("do", *words)
    assert [(each.by, each.reason) for each in fight.status().disputes] == [("Ben Ho", "that was a 5")]


def test_the_board_shows_order_health_conditions_and_disputes(fight):
    play(
        fight,
        A_HIT + "; gm: condition Thug 1 prone until=Mara; gm: modifier Mara damage 2; Mara: always block",
    )
    fight.do("dispute r1 cocked", by="Ann")
    title, moment, mara, thug, _, dispute, *rest = cli("status").splitlines()
    assert title == "Brawl · nemisis · fight brawl"
    assert moment == "Round 1 · 0:00 · attack phase · entry 9"
    assert mara.startswith("  Mara    crew  ██████████     20/20  +2 next damage, always block")
    assert mara.endswith("attacks 1")
    assert thug.startswith("▶ Thug 1  gang  ███████░░░      7/10  prone (until Mara's next turn)")
    assert dispute == 'Open request: Ann disputes Mara\'s roll (r1): "cocked"'
    assert "Thug 1's turn" in rest
    assert "gm: uphold r1" in cli("status")
    assert "gm: uphold r1" not in cli("status", "--as", "Mara")


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_example_answer_is_accepted(rules):
    told = cli("run", bundled(rules))
    assert (
        cli("do", shlex.split(told.split("roundlog do ")[1].splitlines()[0])[0], "--json")["status"]["entry"]
        == 2
    )


def test_two_open_rolls_each_name_the_fighter_purpose_and_dice(write):
    told = cli("run", write(fight_file("degrees", sheet("Ana", "a", awareness="d8"), sheet("Bo", "b"))))
    assert "Ana: Roll 1d8 for initiative.\nBo: Roll 1d6 for initiative.\n" in told


def test_a_past_status_offers_nothing_to_type(fight):
    play(fight, A_HIT)
    told = cli("status", "--at", 2)
    assert "Mara: Roll 1d20" in told
    assert "roundlog do" not in told
    assert "[no_such_entry]" in cli("status", "--at", 9, exit_code=2)


@pytest.mark.parametrize("verb", ["status", "status --at 1", "log", "log --all", "replay", "compare 1 3"])
@pytest.mark.parametrize("looker", ["players", "mar"])
def test_a_players_view_keeps_the_secrets(fight, verb, looker):
    play(fight, "gm: hurt Thug 2 1; gm: copy Thug 1 hidden")
    assert shows(cli(*verb.split()), 4731)
    for flags in ((), ("--json",)):
        told = str(cli(*verb.split(), "--as", looker, *flags)).lower()
        assert not shows(told, 4731)
        assert "thug 3" not in told.replace("-", " ")


def test_a_view_of_nobody_is_refused(fight):
    assert "Did you mean Mara?" in cli("status", "--as", "Marra", exit_code=2)


def test_the_log_shows_the_live_line_or_everything(fight):
    play(fight, A_HIT + "; dispute r1; gm: correct r1 2")
    live, everything = cli("log"), cli("log", "--all")
    assert "(15 against" not in live and "Mara misses Thug 1 (2 against 11) [r3]" in live
    assert "r3 Mara rolls for attack: d20 [2] (set by the GM, in place of r1)" in cli("log", "--full")
    assert "6     The GM disputes Mara's attack against Thug 1 in round 1. The GM puts it right" in live
    assert "7     Put right by the GM: Mara's attack shows 2, not 15. It was a hit." in live
    assert "3 entries are not in the story" in live
    assert "3 x Mara aims a punch at Thug 1 and rolls 15 [r1] (void: replaced by r3)" in everything
    assert "5 x Mara punches Thug 1 (15 against 11) for 3: 10 → 7" in everything
    assert [entry["seq"] for entry in cli("log", "--json")["entries"]] == [1, 2, 7]
    marked = cli("log", "--all", "--last", 4, "--json")
    assert marked["abandoned"] == [4, 5]
    assert marked["void"] == [{"roll": 1, "replaced_by": 3}, {"roll": 2, "replaced_by": None}]


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_whole_fights_log_has_at_most_two_lines_for_each_attack(rules):
    cli("run", bundled(rules), "--auto", "--seed", 1)
    events = [event for entry in cli("log", "--json")["entries"] for event in entry["events"]]
    attacks = sum(event["type"] == "attack_resolved" for event in events)
    attacks += sum(event["type"] == "rolled" and event["purpose"] == "save" for event in events)
    lines = cli("log", env={"COLUMNS": "80"}).splitlines()
    assert attacks <= len(lines) <= 2 * attacks
    assert "Round 0" not in "".join(lines)
    assert cli("recap").splitlines()[0].startswith(cli("status", "--json")["title"])


def test_a_damaged_log_is_told_as_far_as_it_is_sound(fight):
    play(fight, A_HIT)
    with closing(sqlite3.connect("roundlog.db")) as db, db:
        for (trigger,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'").fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        db.execute("DELETE FROM entries WHERE seq = 4")
    told = cli("log", exit_code=2)
    assert told.index("rolls 15") < told.index("[damaged_log]")


def test_compare_reaches_an_abandoned_branch(fight):
    play(fight, A_HIT + "; undo to 1")
    assert "Thug 1 HP 7 10" in " ".join(cli("compare", 5, 6).split())
    assert "No difference" in cli("compare", 1, 6)
    change = {"fighter": "thug-1", "what": "hp", "before": 7, "after": 10}
    assert cli("compare", 5, 6, "--json")["changes"] == [change]


@pytest.mark.parametrize(
    ("words", "faces", "total"),
    [(["1d6", "+", "-1"], "4", 3), (["-1d4"], "3", -3), (["-d6+10"], "2", 8), (["4d6kh3"], "4,2, 2 1", 8)],
)
def test_roll_adds_up_real_dice(words, faces, total):
    assert cli("roll", *words, "--faces", faces, "--json")["total"] == total


def test_roll_reaches_every_face_and_no_other():
    rolled = cli("roll", "1000d4", "--json")
    assert set(rolled["faces"]) == {1, 2, 3, 4}
    assert rolled["total"] == sum(rolled["faces"])
    assert files_here() == []


@pytest.mark.parametrize("faces", ["7", "1,2", "x", ""])
def test_roll_refuses_impossible_faces(faces):
    assert cli("roll", "d6", "--faces", faces, "--json", exit_code=2)["code"] == "impossible_face"


def test_replay_prints_straight_through_on_a_pipe_at_any_pace(fight, monkeypatch):
    play(fight, A_HIT + "; gm: hurt Mara 9; undo")
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    told = cli("replay", "--pace", 1.5)
    assert pauses == [1.5] * 2
    assert told.index("Round 1") < told.index("for 3: 10 → 7") < told.index("7/10")
    assert "for 9" not in told
    steps = cli("replay", "--all", "--from", 5, "--json")["steps"]
    assert [step["status"]["fighters"][0]["hp"] for step in steps] == [20, 11, 20]


def test_replay_writes_a_page_and_replaces_nothing_unasked(write, brawl):
    cli("run", write(brawl | {"script": "gm: end"}))
    cli("replay", "--html", "fight.html")
    assert "[file_exists]" in cli("replay", "--html", "fight.html", "--as", "players", exit_code=2)
    assert "4731" in Path("fight.html").read_text(encoding="utf-8")
    cli("replay", "--html", "fight.html", "--as", "players", "--force")
    assert not shows(Path("fight.html").read_text(encoding="utf-8"), 4731)
    cli("replay", "--html", "roundlog.db", "--force", exit_code=2)
    assert cli("status", "--json")["entry"] == 2


def test_diagnostics_are_printed_only_when_asked_for(fight, monkeypatch):
    logger = logging.getLogger("roundlog")
    monkeypatch.setattr(logger, "handlers", list(logger.handlers))
    try:
        assert "event=" not in cli("do", "Mara: pass")
        assert "event='command' fight='brawl' entry=3" in cli("--verbose", "undo")
        assert cli("undo", exit_code=2, env={"ROUNDLOG_DEBUG": "1"}).count("event='refused'") == 1
    finally:
        logger.setLevel(logging.NOTSET)


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_demo_shows_everything_briefly_and_leaves_nothing(rules):
    told = cli("demo", rules, env={"COLUMNS": "80", "ROUNDLOG_LOG": "mine.db"})
    shown = [
        "Ann asks for",
        "Would be void",
        "The GM says yes to Ann",
        "Victory to",
        "> undo",
        "> redo",
        "Replay",
    ]
    shown += ["> gm: close", "Found no fault", "roundlog play"]
    at = 0
    for part in shown:
        at = told.index(part, at)
    assert len(told.splitlines()) < 190
    assert max(map(len, told.splitlines())) <= 80
    assert files_here() == []


def test_the_demo_can_be_kept():
    shown = cli("demo", "--log", "kept.db", "--json")
    assert shown["verification"]["ok"]
    assert cli("status", "--log", "kept.db", "--json") == shown["status"]
    assert "Did you mean chimera?" in cli("demo", "chimra", exit_code=2)
