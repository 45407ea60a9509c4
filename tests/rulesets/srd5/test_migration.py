"""A fight that release 1 left open plays on.

In it Ana holds the orc, Cle has blessed Bo, and the imp has three levels of exhaustion. Bo has marked the imp
and missed it once, and his second attack has hit and waits for its damage.
"""

from pathlib import Path

import pytest

import roundlog
from roundlog import audit

from .arena import Arena


@pytest.fixture
def table(path):
    audit.import_(path, Path(__file__).with_name("first_version") / "half-played.jsonl")
    with roundlog.open(path, create=False) as log:
        yield Arena(log.fight())
        assert audit.verify(log).ok


def test_the_half_played_attack_is_asked_again_with_its_blessing_and_its_mark(table):
    table.asks(bo="+attack -dodge").play("Bo: attack Imp").asks(bo="1d20+1d4")
    table.play("15 1; 4; 3").has(imp=33).asks(orc="1d20")


def test_a_hold_still_gives_its_save_and_ends_with_its_concentration(table):
    table.play("Bo: end; 13").has(orc="-paralyzed", ana="-concentrating", bo="blessed")
    table.play("gm: clear Cle concentrating").has(bo="-blessed")


def test_exhaustion_keeps_its_level(table):
    table.play("Bo: end; 2; Imp: attack Bo").asks(imp="2d20 dis")
