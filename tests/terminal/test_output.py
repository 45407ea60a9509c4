"""Whatever the names, the terminal and the pipe, the output stays readable and inert."""

import os
import subprocess
import sys

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wcwidth import wcswidth

from roundlog.cli import output
from roundlog.cli.interactive import screen

from support import cli, fight_file, play, sheet

ESCAPES = "\x1b]0;owned\x07\x1b[2J\u202e"
VERBS = ["status", "log", "log --all", "replay", "compare 1 3", "undo --preview", "undo"]


def process(*arguments, env=(), **keywords):
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=os.environ | dict(env), timeout=120, check=False, **keywords)


@pytest.fixture
def motley():
    return fight_file(
        "nemisis",
        sheet("武蔵坊弁慶", "東軍", speed=6),
        sheet("Zoe\u0308 [bold red]x[/]", "west"),
        sheet("Sir Reginald " + "Fotheringay " * 6 + "III", "a side with a long name", 100_000, speed=1),
    )


@pytest.mark.parametrize("verb", VERBS)
def test_escapes_in_notes_are_spelled_out_and_lines_fit_80_columns(write, motley, verb):
    cli("run", write(motley))
    cli("do", f'gm: condition Zo "{ESCAPES} {"字" * 60}"')
    cli("do", f'gm: hurt Zo 1 reason="{ESCAPES}"')
    told = cli(*verb.split(), env={"COLUMNS": "80"})
    assert not set(told) & set("\x1b\x07\u202e")
    assert "\\x1b[2J" in told or verb == "undo --preview"
    assert max(map(wcswidth, told.splitlines())) <= 80


def test_wide_scripts_line_up_on_both_boards(write, motley, log):
    drawn = "\n".join(screen.draw(log.start(motley).status(), 79, 20))
    for board in (cli("run", write(motley)), click.unstyle(drawn)):
        assert len([line for line in board.splitlines() if "█" in line]) == 3
        assert len({wcswidth(line[: line.index("█")]) for line in board.splitlines() if "█" in line}) == 1
        assert "[bold red]x[/]" in board


@pytest.mark.parametrize("count", [2, 20])
def test_a_long_name_is_cut_short_of_its_copys_number(write, log, count):
    file = fight_file("chimera", sheet("Ana", "a"), sheet("Skeleton warrior of the crypt", "b", count=count))
    drawn = "\n".join(screen.draw(log.start(file).status(), 79, 20))
    for board in (cli("run", write(file)), click.unstyle(drawn)):
        assert all(f"… {number} " in board for number in range(1, count + 1))


def test_a_crowd_fits_the_screen_and_whoever_is_asked_stays_on_it(log):
    fight = log.start(
        fight_file("chimera", sheet("Ana", "a"), sheet("Orc", "b", count=59))
        | {"script": "Ana: roll 1\nOrc 1: roll 6"}
    )
    play(fight, ";".join(f"Orc {number}: pass" for number in range(1, 40)))
    lines = [click.unstyle(line) for line in screen.draw(fight.status(), 79, 14)]
    assert len(lines) == 14
    assert lines[1].startswith("▶ Orc 40")
    assert any("more; `status` shows everyone" in line for line in lines)


@given(st.text("ab 字é\u0301", max_size=60), st.integers(8, 30), st.integers(0, 6))
def test_wrapping_loses_nothing_and_fits(text, cells, hang):
    lines = output.wrap(text, cells, hang)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert all(output.width(line) <= cells for line in lines)


def test_a_table_is_narrowed_to_the_terminal(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "24")
    output.table(
        ["Name", "HP", "Note"], [["弁慶", 7, "holds the bridge alone"], ["Al", 120, None]], right={1}
    )
    assert (
        capsys.readouterr().out
        == "Name   HP  Note\n弁慶    7  holds the\n           bridge alone\nAl    120\n"
    )


@pytest.mark.parametrize(
    ("env", "coloured"),
    [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)],
)
def test_colour_is_only_for_those_who_want_it(fight, env, coloured):
    assert ("\x1b[" in cli("status", env=env)) == coloured


def test_a_terminal_without_unicode_gets_stand_ins(write, motley):
    file = write(motley | {"script": "gm: hurt Zo 3"})
    done = process("-m", "roundlog", "run", file, env={"PYTHONIOENCODING": "ascii"}, capture_output=True)
    told = done.stdout.decode("ascii")
    assert (done.returncode, done.stderr) == (0, b"")
    assert "10 -> 7" in told
    assert "#######..." in told
    assert "\\u6b66" in told


def test_a_closed_pipe_is_no_fault(fight):
    reader, writer = os.pipe()
    os.close(reader)
    done = process("-m", "roundlog", "log", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_status_loads_nothing_heavy(fight):
    done = process("-X", "importtime", "-m", "roundlog", "status", capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()}
    assert "Mara's turn" in done.stdout
    assert "msgspec" in loaded
    assert not loaded & {"rich", "prompt_toolkit", "structlog", "starlette", "psycopg", "wcwidth"}
