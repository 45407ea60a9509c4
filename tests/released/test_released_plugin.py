"""A rule system as it was written for the first release, and a fight that that release played in it."""

import tomllib

import pytest

import roundlog
from roundlog import audit
from roundlog.loading import systems
from roundlog.testing import check_corrections, check_rules

from released.freezing import HERE

FROZEN = HERE / "plugin-1"


@pytest.fixture
def d20(monkeypatch):
    monkeypatch.syspath_prepend(FROZEN)
    return __import__("d20_released").D20


def test_its_fight_verifies_and_plays_on_with_later_moves(d20, path):
    with systems.lent(d20):
        audit.import_(path, FROZEN / "d20.jsonl")
        with roundlog.open(path) as log:
            fight = log.fight()
            for line in (
                "gm: temp Brenna 5",
                "gm: condition Brenna burning hurt=1 turns=2",
                "gm: bonus r4 +1",
            ):
                fight.do(line)
            assert fight.play_out().phase == "ended"
            [checked] = audit.verify(log).fights
    assert (checked.faults, checked.replayed) == ((), True)


def test_it_still_passes_the_engines_checks(d20):
    file = tomllib.loads((FROZEN / "d20_released" / "d20.toml").read_text(encoding="utf-8"))
    assert check_rules(d20, file, runs=2).options["attack"]
    assert check_corrections(d20, file, runs=2).carried
