"""Inside someone else's program, roundlog is silent and light until it is asked to speak."""

import logging
import subprocess
import sys

import pytest
import structlog

import roundlog
from roundlog.library.log import store_of

from support import bundled, refused

GUEST = """
import logging, signal, sys, threading

def settings():
    return logging.root.handlers[:], logging.root.level, signal.getsignal(signal.SIGINT), sys.excepthook

before = settings()
import roundlog
unneeded = {"asyncio", "importlib.metadata", "difflib", "tomllib", "roundlog.replay.verify"}
assert not unneeded & set(sys.modules)
import roundlog.aio, roundlog.chat
heavy = {"click", "rich", "prompt_toolkit", "starlette", "uvicorn", "structlog", "psycopg", "hypothesis"}
heavy |= {"roundlog.cli", "roundlog.server", "roundlog.web"}
assert not heavy & set(sys.modules), heavy & set(sys.modules)
assert threading.active_count() == 1

with roundlog.open(sys.argv[1]) as log:
    fight = log.start(sys.argv[2])
    fight.play_out(1)
    assert "structlog" not in sys.modules
    for blunder in (fight.do, roundlog.library.log.store_of(log).execute):
        try:
            blunder("nonsense")
        except roundlog.Refusal:
            pass
import structlog
assert not structlog.is_configured()
assert settings() == before
"""


def test_importing_and_playing_print_nothing_configure_nothing_and_load_no_server_or_terminal(where):
    ran = subprocess.run(
        [sys.executable, "-c", GUEST, where, bundled("nemisis")], capture_output=True, text=True
    )
    assert (ran.stderr, ran.stdout, ran.returncode) == ("", "", 0)


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.INFO, "roundlog")
    return lambda: [record.msg for record in caplog.records if record.name == "roundlog"]


def test_once_asked_it_records_commands_and_refusals_with_the_hosts_context(log, lines):
    fight = log.start(bundled("nemisis"))
    with structlog.contextvars.bound_contextvars(guild="north"):
        fight.do('gm: note "the butler did it" secret', by="Gwen")
    with refused("nothing_to_redo"):
        fight.redo()
    assert lines()[-2:] == [
        {
            "event": "command",
            "fight": fight.id,
            "entry": 2,
            "command": "note",
            "by": "Gwen",
            "guild": "north",
        },
        {"event": "refused", "fight": fight.id, "entry": 2, "code": "nothing_to_redo"},
    ]


def test_once_asked_it_records_a_store_fault_with_its_fight_and_entry(where, lines):
    with roundlog.open(where) as log:
        fight = log.start(bundled("nemisis"))
        store_of(log).execute("ALTER TABLE entries RENAME COLUMN sender TO mislaid")
        with refused("store_fault"):
            fight.do("gm: note lost")
    fault, refusal = lines()[-2:]
    assert (fault["event"], fault["fight"], fault["log"]) == ("store fault", fight.id, store_of(log).path)
    assert "sender" in fault["error"]
    assert refusal == {"event": "refused", "fight": fight.id, "entry": 1, "code": "store_fault"}
