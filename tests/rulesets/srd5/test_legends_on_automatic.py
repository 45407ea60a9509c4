"""A legendary creature fights as hard in `play_out` and in a kept simulation as it does for the odds."""

import pytest

import roundlog
from roundlog import odds
from roundlog.audit import verify

from .arena import SWORD

TAIL = {"name": "tail", "cost": "legendary", "to_hit": 30, "damage": "1d4 bludgeoning"}
HERO = {"side": "party", "hp": 20, "ac": 12, "actions": [SWORD]}
DRAKE = {"name": "Drake", "side": "foes", "hp": 90, "ac": 12, "secret": True, "legendary": 2}


def lair(**top):
    imp = HERO | {"name": "Imp", "side": "foes", "hp": 5, "secret": True}
    fighters = [HERO | {"name": "Ana"}, HERO | {"name": "Bo"}, imp, DRAKE | {"actions": [SWORD, TAIL]}]
    return {"rules": "srd5", "fighters": fighters, **top}


def swipes(fight):
    events = [event for entry in fight.entries() for event in entry.events]
    return sum(getattr(event, "purpose", "") == "out of turn" for event in events)


def test_playing_out_spends_legendary_actions_and_gives_the_drake_back():
    with roundlog.open(":memory:") as log:
        fight = log.start(lair(), seed=1)
        status = fight.play_out(1)
        assert swipes(fight) >= 2
        assert status.round == 2
        assert not any(each.auto for each in status.fighters)
        assert not fight.play_out().prompts
        assert verify(log).ok


@pytest.mark.parametrize("rounds", [1, 200])
@pytest.mark.parametrize("top", [{}, {"script": "gm: hurt Ana 1"}, {"dice": "table"}])
def test_a_simulated_fight_with_legendary_actions_can_be_kept(top, rounds):
    with roundlog.open(":memory:") as log:
        assert swipes(odds.keep(lair(**top), 2, log, seed=1, rounds=rounds)) >= 2
        assert verify(log).ok
