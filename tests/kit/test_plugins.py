"""The d20 example, really installed by pip, and plugins that go wrong."""

import json
import os
import shutil
import subprocess
import sys

import pytest

import roundlog
from roundlog import audit, rules

from support import ROOT, SYSTEMS, cli, refused

EXAMPLE = ROOT / "examples" / "d20_rules"


def python(*arguments, site=None, exit_code=0):
    environment = os.environ | ({"PYTHONPATH": str(site)} if site else {})
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=environment,
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == exit_code, done.stdout + done.stderr
    return done.stdout


def verb(site, *arguments, exit_code=0):
    return json.loads(python("-m", "roundlog", *arguments, "--json", site=site, exit_code=exit_code))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A folder with the example installed in it. This process never has it on its path."""
    folder = tmp_path_factory.mktemp("d20")
    source = shutil.copytree(EXAMPLE, folder / "source")
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--disable-pip-version-check")
    python("-m", "pip", "install", *offline, "--target", folder / "site", source)
    return folder / "site"


@pytest.fixture(scope="module")
def played(site):
    """A log with a finished d20 fight in it, and its last status."""
    file, log = site.parent / "bridge.toml", site.parent / "played.db"
    file.write_text(verb(site, "rules", "d20", "--example")["toml"], encoding="utf-8")
    return log, verb(site, "run", file, "--auto", "--seed", 1, "--log", log)


@pytest.fixture
def unfinished(played, path):
    """That fight, taken back to its first turn with the plugin absent."""
    shutil.copy(played[0], path)
    with roundlog.open(path) as log:
        log.fight().undo(to=1)
    return path


def test_an_installed_plugin_plays_its_own_example_to_the_end(played):
    _, status = played
    assert (status["title"], status["rules"], status["phase"]) == ("Toll bridge", "d20", "ended")
    assert {f["side"] for f in status["fighters"] if f["status"] == "up"} == {status["winner"]}


def test_its_own_tests_pass_and_so_do_the_engines_properties(site):
    tests = site.parent / "source" / "tests"
    assert "5 passed" in python("-m", "pytest", "-q", "-p", "no:cacheprovider", tests, site=site)


def test_it_imports_nothing_of_ours_but_the_kit():
    lines = (EXAMPLE / "src" / "d20_rules" / "__init__.py").read_text(encoding="utf-8").splitlines()
    ours = [line for line in lines if "roundlog" in line]
    assert ours and all(line.startswith(("from roundlog import kit", "from roundlog.kit ")) for line in ours)


def test_its_fight_still_replays_once_it_is_uninstalled(played):
    path, status = played
    assert "d20" not in [system.name for system in rules.systems()]
    from_the_log = cli("status", "--log", path, "--json")
    for card in (*status["fighters"], *from_the_log["fighters"]):
        del card["defence"], card["initiative"], card["resources"]  # which only the rule system can give
    assert from_the_log == status
    with roundlog.open(path) as log:
        told = [line.text for blow in log.fight().blows() for line in blow.working]
        assert any("against AC" in line for line in told)
        assert [f.hp for f in log.fight().at(1).fighters] == [20, 11, 11]
        found = audit.verify(log)
        assert found.ok and "d20" in str(found.fights[0].unchecked)


def test_it_cannot_be_played_on_once_it_is_uninstalled(unfinished):
    with roundlog.open(unfinished) as log:
        fight = log.fight()
        [prompt] = fight.status().prompts
        assert [option.name for option in prompt.options] == [
            "attack",
            "pass",
            "act",
            "delay",
            "wait",
        ]
        with refused("unknown_rules", "install its package"):
            fight.do(f"{prompt.fighter}: pass")


def upgraded(site, folder, lines):
    newer = shutil.copytree(site, folder / "newer")
    with (newer / "d20_rules" / "__init__.py").open("a", encoding="utf-8") as module:
        module.write(lines)
    return newer


def test_a_new_version_does_not_go_on_with_an_old_fight(site, unfinished, tmp_path):
    newer = upgraded(site, tmp_path, "D20.version = 2\n")
    refusal = verb(newer, "do", "gm: hurt Brenna 1", "--log", unfinished, exit_code=2)
    assert refusal["code"] == "rules_version"
    assert "version 1 of d20" in refusal["message"]


def test_a_new_version_can_say_that_it_does(site, unfinished, tmp_path):
    newer = upgraded(site, tmp_path, "D20.version, D20.also_plays = 2, (1,)\n")
    assert verb(newer, "do", "gm: hurt Brenna 1", "--log", unfinished)["status"]["fighters"][0]["hp"] == 19


BROKEN = {
    "crashes": ("raise RuntimeError('no dice')", "no dice"),
    "exits": ("raise SystemExit(3)", "SystemExit"),
    "garbled": ("class Game(:", "SyntaxError"),
    "impostor": ("Game = 7", "not a subclass"),
    "misnamed": ("from roundlog.core.rulesets.chimera import Chimera as Game", "calls itself chimera"),
    "nemisis": ("raise RuntimeError('a plugin cannot take a built-in name')", None),
}


def test_broken_plugins_are_reported_by_name_and_stop_nothing_else(tmp_path):
    info = tmp_path / "broken-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: broken\nVersion: 1\n")
    points = "".join(f"{name} = game_{name}:Game\n" for name in BROKEN)
    (info / "entry_points.txt").write_text(f"[roundlog.rules]\n{points}")
    for name, (source, _) in BROKEN.items():
        (tmp_path / f"game_{name}.py").write_text(source)

    faults = {system["name"]: system["fault"] for system in verb(tmp_path, "rules")}
    assert [faults[name] for name in SYSTEMS] == [None] * len(SYSTEMS)
    for name, (_, cause) in BROKEN.items():
        assert cause is None or (name in faults[name] and cause in faults[name])
    assert verb(tmp_path, "rules", "crashes", exit_code=2)["code"] == "broken_rules"
