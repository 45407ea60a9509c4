import pytest

from support import fight_file, sheet

SIDES = {"ada": "north", "ulf": "south", "pip": "north", "bea": "north", "wat": "south"}


@pytest.fixture
def melee(log):
    """A step-dice fight: Ada against Ulf, joined by any of Pip and Bea (Ada's side) and Wat who are named.

    Unless told otherwise, each is a first-level fighting-man with a d8 sword, no armour and 10 Stamina.
    """

    def start(options=(), **fields):
        fields = {"ada": {}, "ulf": {}} | fields
        sheets = [sheet(id.title(), side) | fields[id] for id, side in SIDES.items() if id in fields]
        return log.start(fight_file("stepdice", *sheets, options=dict(options)))

    return start
