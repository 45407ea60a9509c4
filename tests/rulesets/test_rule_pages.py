"""The pages on stepdice, degrees and chimera say what the rules do."""

import re
import tomllib

import pytest
from msgspec.structs import fields

from roundlog.core.rulesets.degrees.weapons import TABLE
from roundlog.loading import systems

from support import ROOT, play

PAGES = {
    name: (ROOT / "docs" / "rules" / f"{name}.md").read_text(encoding="utf-8")
    for name in ("stepdice", "degrees", "chimera")
}


@pytest.mark.parametrize("name", PAGES)
def test_the_example_ends_as_printed(log, name):
    written, printed = re.findall(r"```\w+\n(.*?)```", PAGES[name], re.DOTALL)
    file, ending = tomllib.loads(written), printed.splitlines()
    script = file.pop("script")
    play(fight := log.start(file), script)
    *_, blow = (blow for blow in fight.blows() if blow.kind == "hit")
    assert [line.text for line in blow.working][-len(ending) :] == ending


@pytest.mark.parametrize("name", PAGES)
def test_every_sheet_field_and_house_rule_has_a_row(name):
    rules = systems.load(name)
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", PAGES[name], re.MULTILINE))
    wanted = [*fields(rules.fighter_type.sheet_type), *fields(rules.options_type)]
    assert [field.encode_name for field in wanted if f"`{field.encode_name}`" not in first_cells] == []


def test_the_printed_weapon_table_is_the_one_that_is_played():
    rows = re.findall(r"^\| (\d) \|(.*)\|(.*)\|$", PAGES["degrees"], re.MULTILINE)
    printed = {
        name: (int(times), ranged)
        for times, *cells in rows
        for cell, ranged in zip(cells, (False, True), strict=True)
        for name in filter(None, cell.strip().split(", "))
    }
    assert printed == {name: (weapon.multiplier, weapon.ranged) for name, weapon in TABLE.items()}
