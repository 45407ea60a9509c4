"""`roundlog play`: its short forms and completion, and an evening through a pipe."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import roundlog
from roundlog import Refusal, language
from roundlog.cli.asking import line_of
from roundlog.cli.interactive.completion import completions
from roundlog.cli.interactive.session import Session
from roundlog.cli.interactive.shorthand import expand

from support import SYSTEMS, asked, bundled, cli, fight_file, fighter, play, refused, sheet


def typed(fight, *lines):
    """Send lines as the table would, and give the last one's narration."""
    for line in lines:
        told = [text for command in expand(line, fight.status()) for text in fight.do(command).narration]
    return " / ".join(told)


def offered(fight, text):
    return [text[: len(text) - replaced] + word for word, replaced in completions(text, fight.status())]


@pytest.mark.parametrize(
    ("lines", "told"),
    [
        (["punch Thug 2"], "Mara aims a punch at Thug 2"),
        (["PU t2"], "Mara aims a punch at Thug 2"),
        (["p Thug 1"], "Mara aims a punch at Thug 1"),
        (["k 1"], "Mara aims a kick at Thug 1"),
        (["mara: k t1"], "Mara aims a kick at Thug 1"),
        (["pass", "punch"], "Thug 1 aims a punch at Mara"),
        (["move 3"], "Mara moves 3 ft"),
        (["act shouts: run!"], "Mara acts: shouts: run!"),
        (["k 1", "15"], "rolls 15"),
        (["k 1", "roll 15"], "rolls 15"),
        (["k 1", "Mara: 15"], "rolls 15"),
        (["k 1", "roll engine"], "kick at Thug 1 and rolls "),
        (["k 1", "15", "always block"], "Thug 1 tries to block"),
        (["k 1", "roll Mara 2d6 secret"], "(secret)"),
        (["always Thug 2 dodge"], "Thug 2 will always dodge"),
        (["hurt t1 3"], "hurts Thug 1 for 3: 10 → 7"),
        (["gm: hurt t1 3"], "hurts Thug 1 for 3: 10 → 7"),
        (["note Mara says: no"], "notes: Mara says: no"),
    ],
)
def test_short_forms(fight, lines, told):
    assert told in typed(fight, *lines)


@pytest.mark.parametrize(
    ("line", "code", "saying"),
    [
        ("p", "illegal_option", "could be punch or pass"),
        ("punhc Thug 1", "illegal_option", "Did you mean punch?"),
        ("15", "illegal_option", "Mara's turn"),
        ("punch", "illegal_value", "Thug 1 or Thug 2"),
        ("Thug 1: punch Mara", "not_your_turn", "waiting for Mara"),
        ("Bob: punch Mara", "unknown_fighter", "Bob"),
        ("close", "bad_line", "gm: close"),
        ("note " + "x" * 10_000, "over_limit", "10,000"),
    ],
)
def test_a_line_that_is_unclear_is_refused_with_the_way_out(fight, line, code, saying):
    with refused(code, saying):
        typed(fight, line)
    assert fight.status().entry == 1


def test_a_wrong_name_is_not_taken_for_the_only_target(fight):
    with refused("unknown_fighter", "Bob"):
        typed(fight, "pass", "punch Bob")


def test_a_row_of_faces_answers_several_rolls_or_none(log):
    fight = log.start(fight_file("degrees", sheet("Ana", "a"), sheet("Bo", "b"), sheet("Cy", "b")))
    with refused("impossible_face", "Cy: Roll 1d6"):
        typed(fight, "1 2 7")
    with refused("impossible_face"):
        typed(fight, "1 2 3 4")
    assert fight.status().entry == 1
    assert "Round 1: Bo (6), Cy (2), Ana (1)" in typed(fight, "Bo: 6", "1, 2")


def test_reroll_is_an_answer_or_a_ruling_by_what_follows(log):
    axe = {"name": "axe", "die": "d6", "two_handed": True}
    fight = log.start(fight_file("stepdice", sheet("Ana", "a", weapon=axe), sheet("Bo", "b")))
    assert "Ana attacks Bo (aggressive, charge)" in typed(fight, "attack aggressive charge")
    typed(fight, "pass", "1")
    assert asked(fight) == {"ana": ["reroll", "keep"]}
    assert "orders a reroll of r1" in typed(fight, "reroll r1")
    assert "rolls again" in typed(fight, "1", "reroll")


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_whole_fight_can_be_typed_without_naming_who_is_asked(log, rules):
    fight, twin = (log.start(bundled(rules), seed=2) for _ in range(2))
    while (status := fight.status()).prompts:
        [command] = expand(line_of(fight.suggest(), status).partition(": ")[2], status)
        assert command.prompt == status.prompts[0].id
        fight.do(command)
    assert fight.status().fighters == twin.play_out().fighters


@pytest.mark.parametrize(
    ("text", "completed"),
    [
        ("pu", ["punch"]),
        ("punch ", ["punch Thug 1", "punch Thug 2"]),
        ("pu thug ", ["pu Thug 1", "pu Thug 2"]),
        ("punch Thug 1 ", []),
        ("sta", ["status", "stabilise"]),
        ("gm: clo", ["gm: close"]),
        ("preview heal m", ["preview heal Mara"]),
        ("dice g", ["dice gang"]),
        ("dice gang ", ["dice gang engine", "dice gang table", "dice gang totals"]),
        ("clear Mara ", ["clear Mara dazed"]),
        ("condition Mara prone u", ["condition Mara prone until="]),
        ("help modi", ["help modifier"]),
    ],
)
def test_completion(fight, text, completed):
    fight.do("gm: condition Mara dazed")
    assert offered(fight, text) == completed


def test_weapons_complete_and_what_is_completed_is_accepted(log):
    fight = log.start(
        fight_file("degrees", sheet("Ana", "a", weapons=["club", "long bow"]), sheet("Bo", "b"))
    )
    typed(fight, "6 1")
    assert offered(fight, "attack Bo with=l") == ['attack Bo with="long bow"']
    [line] = offered(fight, "attack Bo lo")
    assert "Ana attacks Bo with long bow" in typed(fight, line)


USAGES = {word.verb: word.usage for word in language.words()}
PIECES = ["punch", "gm:", "Mara:", "t2", "Mara", "15", "r1", '"', ":", "=", "#", "²", "\x1b", ""]


@cache
def status_after(script):
    with roundlog.open(":memory:") as log:
        sheets = sheet("Mara", "crew", speed=6), sheet("Thug 1", "gang")
        return log.start(fight_file("nemisis", *sheets, script=script)).status()


@given(
    st.lists(st.sampled_from([*USAGES]) | st.sampled_from(PIECES), max_size=4).map(" ".join),
    st.sampled_from(["", "Mara: punch Thug 1", "gm: end"]),
)
def test_no_line_breaks_the_short_forms_or_completion(line, script):
    status = status_after(script)
    assert all(0 <= replaced <= len(line) for _, replaced in completions(line, status))
    try:
        assert expand(line, status)
    except Refusal as refusal:
        assert refusal.hint


@pytest.mark.parametrize("line", ["pass", "Mara: pass", "auto", "undo", "Thug 1: pass"])
def test_a_line_meant_for_the_screen_is_refused_once_someone_else_has_moved(fight, capsys, line):
    session = Session(fight, None, None)
    play(fight, "Mara: pass" if line.startswith("Thug") else "Mara: pass; Thug 1: pass; Thug 2: pass")
    entry = fight.status().entry
    assert not session.obey(line)
    printed = capsys.readouterr()
    assert "[stale_" in printed.err
    assert "Mara passes" in printed.out
    assert fight.status().entry == session.status.entry == entry


def test_an_evening_through_a_pipe(write, brawl):
    lines = "\ufeff# Friday\r\nk t1\r\n15\r\n\r\ntake\n4\n"
    lines += "dispute r2 too high by=Ben\npreview correct r2 1\nlog 2\n"
    told = cli("play", write(brawl), input=lines + "quit\nkill Mara\n")
    assert "for 4: 10 → 6" in told
    assert 'Open request: Ben disputes Mara\'s roll (r2): "too high"' in told
    assert "Thug 1: 6 HP → 9" in told
    assert "roundlog play --fight brawl" in told
    resumed = cli("play", input="status\n")
    assert resumed.index("Ben disputes") < resumed.index("Thug 1's turn")
    assert cli("status", "--json")["entry"] == 6


def test_a_pipe_goes_on_past_a_refusal_and_says_so_in_its_exit_status(fight):
    assert "is no answer" in cli("play", input=b"fly\n\xff\xfe\nhurt Mara 2\n", exit_code=2)
    assert fighter(fight, "mara").hp == 18


def test_starting_the_file_again_points_to_the_unfinished_fight(fight, write, brawl):
    assert "roundlog play --fight brawl\n" in cli("play", write(brawl), input="")


def test_a_shared_screen_keeps_secrets_and_only_watches(fight):
    fight.do("gm: copy Thug 1 hidden")
    told = cli("play", "--as", "players", input="log\nstatus\npreview undo\nhurt Mara 1\nauto\n", exit_code=2)
    assert "Waiting for Mara" in told
    assert "4731" not in told
    assert "Thug 3" not in told
    assert fight.status().entry == 2


def test_a_player_can_answer_only_for_their_own_fighter(fight):
    assert "[forbidden]" in cli("play", "--as", "Mara", input="auto\npass\nThug 1: pass\n", exit_code=2)
    assert [entry.by for entry in fight.entries()] == ["gm", "mara"]


def test_every_word_has_help_at_the_table(fight):
    told = cli("play", input="".join(f"help {word}\n" for word in ["", "gm", *USAGES]))
    for word in USAGES:
        usage, meaning = told.split(f"> help {word}\n")[1].splitlines()[:2]
        assert usage == USAGES[word]
        assert len(meaning.split()) >= 3


def test_a_rule_systems_own_word_needs_no_speaker(log):
    fight = log.start(fight_file("srd5", sheet("Ana", "party"), sheet("Orc", "orcs")))
    play(fight, "Ana: roll 20; Orc: roll 2")
    assert Session(fight, None, None).obey("save Orc dex 13")
    assert asked(fight)["orc"] == [20]
    assert ("exhaustion", 3) in completions("exh", fight.status(), fight.words())


def test_a_sum_needs_no_verb_and_is_suggested_only_where_it_would_do(fight):
    assert "loses 9 HP" in typed(fight, "hurt Mara 3d6", "total=9")
    with pytest.raises(Refusal) as refusal:
        typed(fight, "hurt Mara 3d6!", "4")
    assert "total=" not in refusal.value.hint
