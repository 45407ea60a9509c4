"""What differs on Windows, as far as another system can stand in for it."""

import shutil
import subprocess
import sys

import click
import pytest

from roundlog.cli import main
from roundlog.cli.output import shell_line

from support import ROOT


def test_a_suggested_command_has_quotes_that_cmd_knows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell_line(["roundlog", "do", "Mara: roll FACE"]) == 'roundlog do "Mara: roll FACE"'


def test_arguments_are_not_taken_for_wildcards(monkeypatch, tmp_path, capsys):
    (tmp_path / "2d1-and-3").touch()
    monkeypatch.setattr(sys, "argv", ["roundlog", "roll", "2d1*3"])
    monkeypatch.setattr(click.core, "os", type("Windows", (), vars(click.core.os) | {"name": "nt"}))
    with pytest.raises(SystemExit) as ended:
        main()
    assert (ended.value.code, capsys.readouterr().out.split()[-1]) == (0, "6")


def test_a_clone_without_symbolic_links_can_be_imported_from_its_root(tmp_path):
    layers = ("core", "events", "projections", "replay")
    shutil.copytree(
        ROOT / "roundlog", tmp_path / "roundlog", ignore=lambda _, names: set(names) & {*layers, "static"}
    )
    for layer in layers:
        shutil.copytree(ROOT / layer, tmp_path / layer)
        (tmp_path / "roundlog" / layer).write_text(f"../{layer}")  # as git writes a link there
    program = "import roundlog, roundlog.core; print(roundlog.core.__file__)"
    found = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert found.strip() == str(tmp_path / "core" / "__init__.py")
