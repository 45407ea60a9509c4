"""A sheet as its rulebook would print it, outside any fight."""

from collections.abc import Mapping
from typing import Any

from roundlog.core.sheets.faults import Faults
from roundlog.core.sheets.lineup import read_sheet
from roundlog.core.sheets.showing import stat_block_of
from roundlog.loading.systems import load
from roundlog.projections.descriptions import StatBlock


def stat_block(name: str, sheet: Mapping[str, Any]) -> StatBlock:
    """Of a sheet as a fight file would have it, under the rule system of that name. It needs no `side`."""
    rules, faults = load(name), Faults()
    common, typed = read_sheet(rules, {"side": "any", **sheet}, "The sheet", faults)
    faults.refuse()
    assert common is not None
    return stat_block_of(rules, common.name, common.hp, typed)
