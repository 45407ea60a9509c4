import json
from pathlib import Path

import pytest

import roundlog

from support import fight_file, sheet


@pytest.fixture(autouse=True)
def _an_ordinary_terminal(monkeypatch):
    for name in ("COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "ROUNDLOG_DEBUG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")


@pytest.fixture
def write():
    """Write a fight file, and give its name."""

    def write(written):
        Path("fight.json").write_text(json.dumps(written))
        return "fight.json"

    return write


@pytest.fixture
def brawl():
    """Mara, who acts first, and two thugs, one of them secret. The dice are the table's."""
    return fight_file(
        "nemisis",
        sheet("Mara", "crew", 20, speed=6),
        sheet("Thug 1", "gang", speed=3),
        sheet("Thug 2", "gang", 4731, speed=2, secret=True),
        title="Brawl",
    )


@pytest.fixture
def fight(brawl):
    """The brawl, begun in the log that the verbs use by default."""
    with roundlog.open("roundlog.db") as log:
        yield log.start(brawl)
