"""The engine's properties, in each built-in system. For a long run, set ROUNDLOG_TEST_RUNS and _SEED."""

import os
import tomllib

import pytest

from roundlog import rules
from roundlog.replay.snapshots import EVERY
from roundlog.testing import check_corrections, check_rules

from support import ROOT, SYSTEMS

RUNS = int(os.environ.get("ROUNDLOG_TEST_RUNS", "3"))
SEED = int(os.environ.get("ROUNDLOG_TEST_SEED", "0"))

OPTIONS = {
    "nemisis": "attack punch kick chop twist takedown toss hold escape aim reload move ready power act pass "
    "release plan block dodge take",
    "stepdice": "attack pass reroll keep dodge brace accept refuse trade",
    "degrees": "attack pass take dodge armour",
    "chimera": "attack pass",
    "srd5": "attack use cast add react stand escape dodge help ready act end pass shield resist take "
    "counterspell allow check dash disengage grapple hide shove hit miss heal "
    "first release stop",
}
OUT_OF_REACH = {"hit dice", "shared damage"}  # of a rest, and of a hazard for several: each has its own tests
HOUSE_RULES = {
    "nemisis": {"dodge_debt": "forgive", "endurance_bonus": 2},
    "stepdice": {
        "level_steps": "each",
        "two_handed_reroll": "scaled",
        "charge_matches": True,
        "armour_mode": "reduce",
    },
    "degrees": {"minimum": "added"},
    "chimera": {},
    "srd5": {"area_targets": 1, "edition": 2024},
}


def fights(name):
    """Rich sheets as they are, and then under every house rule and with nobody surprised."""
    fight = tomllib.loads((ROOT / "tests" / "kit" / "fights" / f"{name}.toml").read_text(encoding="utf-8"))
    assert set(HOUSE_RULES[name]) == {option.name for option in rules.describe(name).options}
    return fight, {"rules": name, "fighters": fight["fighters"], "options": HOUSE_RULES[name]}


def verbs(reach):
    return {option.split()[0] for option in reach.options}


@pytest.mark.parametrize("name", SYSTEMS)
def test_a_table_can_do_anything_to_a_fight_and_correct_any_roll(name):
    played = check_rules(name, *fights(name), runs=RUNS, moves=20, seed=SEED)
    assert played.longest > EVERY  # so a snapshot was taken
    assert len(played.words) > 4

    corrected = check_corrections(name, *fights(name), runs=2 * RUNS, seed=SEED)
    assert corrected.carried > 100 and corrected.words["correct"] > RUNS

    options, rolls = set(OPTIONS[name].split()), set(rules.describe(name).rolls) - OUT_OF_REACH
    for seed in range(SEED + 1, SEED + 9):  # some moves are rare, and any change to the rules moves the luck
        if verbs(corrected) >= options and set(corrected.rolls) >= rolls:
            break
        more = check_corrections(name, *fights(name), runs=RUNS, seed=seed)
        corrected.options += more.options
        corrected.rolls += more.rolls
    assert verbs(corrected) == options
    assert set(corrected.rolls) >= rolls
