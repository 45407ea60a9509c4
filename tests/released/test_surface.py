import re

from released import surface
from support import ROOT

REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


def test_the_public_surface_is_as_pinned():
    """A line may gain a field, or a parameter with a default. Nothing on one may go or change."""
    assert surface.surface() == surface.PINNED.read_text(encoding="utf-8").splitlines()


def test_the_reference_explains_every_refusal_code_and_no_other():
    table = REFERENCE.partition("## Refusal codes")[2]
    listed = [code for cell in re.findall(r"^\| (`.*?) \|", table, re.M) for code in re.findall(r"\w+", cell)]
    assert sorted(listed) == sorted(set(surface.codes()))


def test_the_reference_names_every_public_module():
    [row] = [line for line in REFERENCE.splitlines() if "`__all__`" in line]
    assert re.findall(r"`(?:roundlog\.)?([a-z]+)`", row) == ["roundlog", *surface.MODULES]
