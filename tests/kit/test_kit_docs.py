"""The pages on writing a rule system and on NEMISIS do what they say."""

import pkgutil
import re
import tomllib

import pytest

from roundlog import kit, rules, testing
from roundlog.loading import systems

from support import ROOT, fighter

TUTORIAL = (ROOT / "docs" / "writing-rules.md").read_text(encoding="utf-8")
NEMISIS = (ROOT / "docs" / "rules" / "nemisis.md").read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def named_in(page):
    """Every word inside backticks, outside the examples."""
    prose = re.sub(r"```.*?```", "", page, flags=re.DOTALL)
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", prose))))


def test_the_tutorials_game_plays_its_starter_and_passes_its_own_test(log, tmp_path, monkeypatch):
    (tmp_path / "duel.py").write_text("\n\n".join(blocks(TUTORIAL, "python")), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    [project] = map(tomllib.loads, blocks(TUTORIAL, "toml"))
    [(name, point)] = project["project"]["entry-points"][systems.GROUP].items()
    duel = pkgutil.resolve_name(point)
    with systems.lent(duel):
        assert log.start(tomllib.loads(rules.starter(name)), seed=1).play_out().winner in ("crew", "gang")
    pkgutil.resolve_name("duel:test_duel")()


@pytest.mark.parametrize("module", [kit, rules, testing])
def test_the_reference_has_every_public_name(module):
    assert set(module.__all__) - named_in(TUTORIAL) == set()


@pytest.mark.parametrize(
    "kind",
    [kit.Rules, kit.Fighter, kit.Fields, kit.Step, kit.Decision, kit.Roll, kit.Throw, testing.Reach],
)
def test_the_reference_has_every_member_of_the_classes_that_authors_use(kind):
    members = {
        name for name in (*dir(kind), *vars(kind).get("__annotations__", ())) if not name.startswith("_")
    }
    assert members - named_in(TUTORIAL) == set()


def test_the_nemisis_page_has_every_field():
    system = rules.describe("nemisis")
    fields = (*system.sheet, *system.options, *system.setup)
    names = {each.name for field in fields for each in (field, *field.fields)} | set(system.rolls)
    assert names - named_in(NEMISIS) == set()


def test_the_nemisis_example_ends_as_the_page_says(log):
    [example] = blocks(NEMISIS, "toml")
    fight = log.start(tomllib.loads(example))
    assert (fight.status().winner, fight.status().round) == ("crew", 1)
    assert (fighter(fight, "thug").status, fighter(fight, "thug").hp) == ("coma", -2)
