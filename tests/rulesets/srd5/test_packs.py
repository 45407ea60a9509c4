"""Every entry of every pack passes the checks that a GM's own would."""

import pytest

from roundlog.core.rulesets.srd5 import packs
from roundlog.core.rulesets.srd5.language import Action, Effect
from roundlog.core.sheets.validation import Faults, read

TYPES = {"spells": Action, "features": Action, "traits": Action, "moves": Action, "conditions": Effect}


@pytest.mark.parametrize("edition", [2014, 2024])
@pytest.mark.parametrize("kind", TYPES)
def test_every_entry_is_well_formed(kind, edition):
    faults = Faults()
    for key in packs.keys(kind, edition):
        if read(TYPES[kind], packs.written(kind, key, edition), key, faults):
            loaded = (
                packs.condition(key, edition) if kind == "conditions" else packs.action(kind, key, edition)
            )
            assert loaded.name
    assert faults.found == []


def test_an_entry_of_2024_states_only_how_it_differs():
    old = {"damage": "1d8", "half": True, "effect": {"rounds": 10, "once": True}}
    new = {"without": ["half"], "effect": {"rounds": 1}}
    assert packs.merged(old, new) == {"damage": "1d8", "effect": {"rounds": 1, "once": True}}
