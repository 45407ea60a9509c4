"""A hero of one edition who joins the other is told so, whichever way they come in."""

import warnings

import pytest

import roundlog
from roundlog import campaign
from roundlog.importers import SheetWarning

from support import cli

SAID = "Ana: It was made for the rules of 2024, and these are the rules of 2014."
TOLD = "was made for the rules of 2024, and joins a fight by those of 2014"
ANA = {"name": "Ana", "side": "party", "hp": 9, "ac": 9, "class": "monk", "edition": 2024}
OTHERS = [{"name": name, "side": name, "hp": 9, "ac": 9} for name in ("Bo", "Orc")]
FIGHT = {"rules": "srd5", "dice": "table", "fighters": OTHERS}


def test_in_the_library(log):
    with pytest.warns(SheetWarning, match=SAID):
        log.start(FIGHT | {"fighters": [ANA, *OTHERS]})


def test_on_a_roster_and_from_it(log):
    assert SAID in " ".join(campaign.Party(log).add([ANA], rules="srd5").warnings)
    assert TOLD in str(log.start(FIGHT | {"party": True}).story())


def test_nothing_is_said_when_the_editions_agree(log):
    with warnings.catch_warnings(action="error"):
        fight = log.start(FIGHT | {"fighters": [ANA, *OTHERS], "options": {"edition": 2024}})
    assert "was made for" not in str(fight.story())


def test_at_the_terminal(path):
    assert SAID in cli("hero", "Ana", "monk", 1, "--edition", 2024, "--add", "--log", path)


def test_over_http(table):
    assert SAID in table.gm.post("/v1/party?rules=srd5", json={"fighters": [ANA]}).text
    fight = table.gm.post("/v1/fights", json=FIGHT | {"party": True}).json()["fight"]
    assert TOLD in table.gm.get(f"/v1/fights/{fight}/story").text


def test_a_latecomer(path):
    with roundlog.open(path) as log:
        log.start(FIGHT)
        campaign.Party(log).add([ANA], rules="srd5")
    assert TOLD in cli("do", "gm: join Ana", "--log", path)
