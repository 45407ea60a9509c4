"""The pages on fifth edition say what it does."""

import re
import shlex
import tomllib

import pytest

from .arena import arena, cast
from support import ROOT, cli

PAGES = ROOT / "docs" / "rules"


def examples(page):
    return tomllib.loads("".join(re.findall(r"```toml\n(.*?)```", (PAGES / page).read_text("utf-8"), re.S)))


OWN = examples("srd5-language.md")


def test_the_example_sheet_plays():
    [ana] = examples("srd5.md")["fighters"]
    arena(ana).play("Ana: attack Orc; 10; Ana: add sneak attack; 1; 1; 1 1 1").has(orc=92)


@pytest.mark.parametrize(
    ("spell", "lines", "state"),
    [
        ("frost lance", "10; all 2", {"orc": 96}),
        ("leeching bolt", "2; 2 2 2", {"orc": 94, "ana": 93}),
        ("lead feet", "2", {"orc": "weighed down"}),
        ("stinging mist", "2; 3 3", {"orc": 94}),
    ],
)
def test_an_example_spell_plays(spell, lines, state):
    cast(spell, "Orc", lines, before="gm: hurt Ana 10", orc={"features": ["thick hide"]}, **OWN).has(**state)


def test_the_example_trigger_plays():
    arena(orc={"features": ["riposte"]}, **OWN).play("Ana: attack Orc; 2; Orc: riposte; 10; 4").has(ana=96)


def test_the_page_on_heroes_makes_levels_and_edits_a_paladin():
    page = (PAGES.parent / "heroes.md").read_text("utf-8").replace("\\\n", "")
    for line in re.findall(r"roundlog ((?:hero|party level|party edit) Ana[^#`\n]*)", page):
        cli(*shlex.split(line))
    [ana] = cli("party", "list", "--json")["characters"]
    assert ana["sheet"]["classes"] == {"paladin": 8, "sorcerer": 1}
    assert (ana["sheet"]["abilities"]["str"], ana["sheet"]["features"]) == (18, ["dueling"])
