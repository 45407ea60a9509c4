"""The reference lists every public module and every refusal code."""

import ast
import re
from importlib import import_module
from pathlib import Path

import roundlog

from support import ROOT

REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
[_PUBLIC] = [line for line in REFERENCE.splitlines() if "`__all__`" in line]
MODULES = re.findall(r"`(?:roundlog\.)?([a-z]+)`", _PUBLIC)[1:]


def codes():
    package = Path(roundlog.__file__).parent
    folders = [package, *(package / layer for layer in ("core", "events", "projections", "replay"))]
    for file in {file.resolve() for folder in folders for file in folder.rglob("*.py")}:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Refusal":
                yield from (first.value for first in node.args[:1] if isinstance(first, ast.Constant))


def test_the_reference_explains_every_refusal_code_and_no_other():
    table = REFERENCE.partition("## Refusal codes")[2]
    listed = [code for cell in re.findall(r"^\| (`.*?) \|", table, re.M) for code in re.findall(r"\w+", cell)]
    assert sorted(listed) == sorted(set(codes()))


def test_every_public_module_has_the_names_that_it_lists():
    for module in [import_module(f"roundlog.{name}") for name in MODULES]:
        assert [name for name in module.__all__ if not hasattr(module, name)] == []
