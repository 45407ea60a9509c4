"""Logs that a release wrote. The files are never regenerated: the code must go on reading them."""

import json
import shutil

import pytest

import roundlog
from roundlog import audit, campaign

from released.freezing import HERE, party_in, state_at
from support import SYSTEMS, play

LAST_RELEASED = 3
FIRST_FORMAT = {"srd5": 2, "tracker": 3, "unfinished": 3}  # of the logs that the first release did not have
FROZEN = [
    HERE / f"format-{number}" / name
    for name in (*SYSTEMS, "tracker", "unfinished")
    for number in range(FIRST_FORMAT.get(name, 1), LAST_RELEASED + 1)
]


@pytest.fixture(params=FROZEN, ids=lambda stem: f"{stem.parent.name}/{stem.name}")
def frozen(request):
    return request.param


@pytest.fixture(params=["log", "export"])
def thawed(request, frozen, path):
    if request.param == "log":
        shutil.copy(frozen.with_suffix(".db"), path)
    else:
        audit.import_(path, frozen.with_suffix(".jsonl"))
    with roundlog.open(path, create=False) as log:
        yield log


def test_it_replays_to_the_same_states(frozen, thawed):
    fight, lines = (
        thawed.fight(),
        frozen.with_suffix(".states.jsonl").read_text(encoding="utf-8").splitlines(),
    )
    assert [state_at(fight, entry.seq) for entry in fight.entries()] == list(map(json.loads, lines))


def test_it_verifies_with_its_rules_checked(thawed):
    verification = audit.verify(thawed)
    assert verification.ok
    assert {each.reason for each in verification.fights[0].unchecked} <= {
        "seeded_dice",
        "table_dice",
        "set_by_gm",
        "totals",
    }


def test_it_exports_the_same_entries(frozen, thawed):
    assert list(audit.export(thawed))[1:] == frozen.with_suffix(".jsonl").read_bytes().splitlines(True)[1:]


def test_it_can_be_played_to_the_end(frozen, thawed):
    fight = thawed.fight()
    assert fight.status().prompts
    if frozen.name == "tracker":  # it has no tactics
        play(fight, "Ana: hit Troll 5; gm: next; gm: end")
    else:
        fight.play_out()
    assert fight.status().phase == "ended"
    assert audit.verify(thawed).ok


@pytest.mark.parametrize("kept_as", ["db", "jsonl"])
@pytest.mark.parametrize("folder", [f"format-{number}" for number in range(2, LAST_RELEASED + 1)])
def test_a_campaign_keeps_its_party_and_plays_on(folder, kept_as, path):
    frozen = HERE / folder / f"campaign.{kept_as}"
    shutil.copy(frozen, path) if kept_as == "db" else audit.import_(path, frozen)
    with roundlog.open(path, create=False) as log:
        assert party_in(log) == json.loads(frozen.with_suffix(".party.json").read_text(encoding="utf-8"))
        assert log.fight().play_out().phase == "ended"
        campaign.Party(log).rest()
        assert audit.verify(log).ok


def test_an_engine_roll_over_faces_that_a_ruling_held_still_verifies(path):
    audit.import_(path, HERE / "format-1-more" / "eventful.jsonl")
    with roundlog.open(path) as log:
        [fight] = audit.verify(log).fights
    assert (fight.faults, fight.replayed) == ((), True)
