"""A seat is good in its own campaign alone, whichever call it is given to."""

import importlib
import inspect
from collections.abc import Iterator

import pytest
from parties import enrolled, fought, next_fight

import roundlog
from roundlog import campaign, seats

from support import refused

MODULES = (
    "roundlog",
    "roundlog.audit",
    "roundlog.campaign",
    "roundlog.odds",
    "roundlog.reviews",
    "roundlog.web",
)
KEYWORDS = {"seat", "viewer", "viewers"}


def public_calls():
    found = {}
    for module in map(importlib.import_module, MODULES):
        found |= {f"{module.__name__}.{name}": getattr(module, name) for name in module.__all__}
    for kind in (roundlog.Log, roundlog.Fight):
        found |= {f"{kind.__name__}.{name}": each for name, each in vars(kind).items() if name[0] != "_"}
    calls = {
        name: each
        for name, each in found.items()
        if inspect.isfunction(getattr(each, "__init__", 0)) or inspect.isfunction(each)
    }
    return {name: each for name, each in calls.items() if KEYWORDS & set(inspect.signature(each).parameters)}


CALLS = public_calls()


@pytest.fixture(scope="module")
def owls():
    with roundlog.open(":memory:") as log:
        enrolled(log, campaign="owls")
        fought(log, campaign="owls"), fought(log, campaign="owls")
        campaign.stats(log.fights()), campaign.journal(log.fights())  # which are then in the cache
        yield log, seats.add(log, "gm", "gm", campaign="larks").booking.seat


def test_the_walk_finds_them():
    assert {"Fight.do", "Fight.status", "Log.start", "roundlog.campaign.Party", "roundlog.web.page"} < set(
        CALLS
    )


@pytest.mark.parametrize("name", CALLS)
def test_another_campaigns_gm_is_refused(owls, name):
    log, stranger = owls
    known = {"self": log if name.startswith("Log.") else log.fight(), "log": log, "campaign": "owls"}
    known |= {"fight": log.fight(), "fights": log.fights(), "source": next_fight(campaign="owls")}
    known |= {"seat": stranger, "viewer": stranger, "viewers": [stranger]}
    known |= {"command": "gm: note x", "line": "undo", "entry": 1, "other": 1, "after": 0, "where": 1}
    if name.endswith("turning_points"):
        known["fights"] = 1  # which there is how many to simulate
    before = log.lengths()
    with refused("forbidden", "another campaign"):
        answer = CALLS[name](
            **{each: known[each] for each in inspect.signature(CALLS[name]).parameters if each in known}
        )
        if isinstance(answer, Iterator):
            next(answer)
    assert log.lengths() == before


def test_a_missing_token_is_refused(log):
    with refused("bad_usage", "`token` must be str"):
        seats.find(log, None)
