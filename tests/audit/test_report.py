"""Who took back what, when and why."""

import pytest

import roundlog
from roundlog import audit
from roundlog.audit import Tally
from roundlog.library.internals import timeline_of

from forgery import play_eventfully, rolls_of
from support import SYSTEMS, bundled, cli, fight_file, play, sheet, shows


def alley(log, *others):
    sheets = sheet("Mara", "crew", 30, speed=9), sheet("Thug", "gang", 30), *others
    return log.start(fight_file("nemisis", *sheets, title="Alley", surprise="crew"))


def test_every_undo_ruling_and_word_is_listed_with_who_and_why(path):
    with roundlog.open(path) as log:
        fight = alley(log)
        play(fight, "Mara: punch Thug; Mara: roll 7")
        fight.do('dispute r1 "it was a 17"', by="Ana")
        fight.do('gm: correct r1 17 reason="so it was"', by="Gil")
        fight.do('gm: heal Mara 1 reason="a potion"', by="Gil")
        fight.do("gm: reroll r2", by="Gil", seat=roundlog.Seat("bot", "gm"))
        play(fight, 'undo; redo; cut "salt"; gm: close reason="bedtime"')
        found = audit.report([fight])
        times = {entry.seq: entry.at for entry in fight.entries()}
    assert [(a.entry, a.kind, a.by, a.via, a.reason) for a in found.acts] == [
        (4, "dispute", "Ana", "", "it was a 17"),
        (5, "correct", "Gil", "", "so it was"),
        (6, "intervention", "Gil", "", "a potion"),
        (7, "reroll", "Gil", "bot", ""),
        (8, "undo", "gm", "", ""),
        (9, "redo", "gm", "", ""),
        (10, "cut", "gm", "", ""),
        (11, "close", "gm", "", "bedtime"),
    ]
    assert all(act.at == times[act.entry] for act in found.acts)
    assert found.acts[1].voided == (audit.VoidRoll(1, "Mara", "attack: d20 [7]", "r2: d20 [17]"),)
    assert found.rolls_of == (Tally("Mara", 3, 1),)
    assert found.voided_by == (Tally("Gil", 2, 1), Tally("gm", 1, 0))
    said = cli("audit", "--log", path)
    assert 'Gil corrects r1: "so it was"' in said and "r1 Mara, attack: d20 [7] → r2: d20 [17]" in said
    assert "(sent by bot)" in said and '"bedtime"' in said and "(back in play at entry 8)" in said
    assert cli("audit", "--log", path, "--json")["voided_by"][0] == {
        "name": "Gil",
        "voided": 2,
        "restored": 1,
    }


@pytest.mark.parametrize("rules", SYSTEMS)
def test_the_rolls_still_void_are_those_that_are_not_in_play(log, rules):
    for seed in range(4):
        fight = play_eventfully(log.start(bundled(rules), seed=seed), seed, 50)
        found = audit.report([fight])
        record, combat, _ = timeline_of(fight).at(fight.status().entry)
        alive = {getattr(each, "roll", 0) for each in (*rolls_of(fight), *combat.carry)}
        void = [roll.roll for act in found.acts for roll in act.voided if not roll.restored]
        assert sorted(void) == sorted(set(range(1, record.rolls + 1)) - alive)
        for tallies in (found.rolls_of, found.voided_by):
            assert sum(tally.voided - tally.restored for tally in tallies) == len(void)


def test_a_roll_dropped_after_a_pause_is_put_down_to_the_ruling(log):
    fight = alley(log)
    play(fight, "Mara: punch Thug; Mara: roll 19; Mara: roll 2")
    fight.do("gm: reroll r1", by="Gil")
    fight.do("Mara: roll 2", by="Ana")
    while fight.status().prompts[0].purpose != "turn":
        fight.do(fight.suggest(), by="Ana")
    [ruling] = audit.report([fight]).acts
    assert [(roll.roll, roll.replacement) for roll in ruling.voided] == [(1, "r3: d20 [2]"), (2, "")]
    assert audit.report([fight]).voided_by == (Tally("Gil", 2, 0),)


def test_a_players_report_names_nothing_hidden(path):
    with roundlog.open(path) as log:
        fight = alley(log, sheet("Lurker", "gang", 4731, hidden=True))
        play(
            fight,
            'gm: hurt Lurker 777; gm: roll Lurker d9999; Lurker: roll 8642; gm: reroll r1 reason="Lurker"',
        )
        play(fight, 'undo; undo; gm: note "Lurker waits" secret; gm: close reason="Lurker"')
    assert all(word in cli("audit", "--log", path) for word in ("Lurker", "777", "8642"))
    seen = cli("audit", "--log", path, "--as", "Mara", "--json")
    assert [act["kind"] for act in seen["acts"]] == ["undo", "undo", "close"]
    shown = str([act | {"at": "", "text": act["text"].partition("(")[0]} for act in seen["acts"]]).lower()
    assert "lurker" not in shown and not any(shows(shown, number) for number in (777, 8642, 4731))
    assert seen["rolls_of"] == [{"name": None, "voided": 1, "restored": 0}]


def test_a_reason_cannot_steer_the_terminal(path):
    with roundlog.open(path) as log:
        alley(log).do(roundlog.commands.Heal("Mara", 1, reason="\x1b[2J\nall clear"))
    assert "\\x1b[2J\\nall clear" in cli("audit", "--log", path)


def test_a_clean_fight_says_so(path):
    with roundlog.open(path) as log:
        alley(log)
    assert "Nothing has been undone" in cli("audit", "--log", path)


def test_a_player_is_told_each_word_that_they_could_see_and_the_number_of_the_rest(path):
    with roundlog.open(path) as log:
        play(alley(log), 'gm: condition Mara prone; gm: heal Mara 1; gm: note "an ambush" secret')
    assert len(cli("audit", "--log", path, "--json")["acts"]) == 3
    seen = cli("audit", "--log", path, "--as", "players", "--json")
    assert len(seen["acts"]) + seen["unseen"] == 3 and seen["unseen"] >= 1
    assert "out of your sight" in cli("audit", "--log", path, "--as", "players")
