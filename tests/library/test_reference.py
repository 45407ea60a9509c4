"""Fields are described once, in the code, and the library's hints suit any caller."""

import ast
import re
from typing import Annotated

from msgspec import Meta, Struct, field

from roundlog import hosting, seats
from roundlog.reference import described_fields, structs_within
from roundlog.reference.page import page
from roundlog.server.openapi import describe
from roundlog.server.routes import OPERATIONS
from roundlog.server.schemas import schemas_of

from support import ROOT, cli


class Base(Struct):
    one: int
    """The first,
    on two lines."""


class Derived(Base):
    two: Annotated[int, Meta(description="The second.")]
    three: Base = field(name="3")
    """The third."""
    four: int = 0


def test_either_kind_of_description_reaches_the_schema_and_is_inherited():
    said = {"one": "The first, on two lines.", "two": "The second.", "3": "The third.", "four": ""}
    assert {each.key: each.description for each in described_fields(Derived)} == said
    properties = schemas_of([Derived])[1]["Derived"]["properties"]
    assert {key: each.get("description", "") for key, each in properties.items()} == said


def test_the_reference_page_is_the_one_that_the_code_makes():
    saved = (ROOT / "docs" / "library-reference.md").read_text("utf-8")
    assert saved == page(), "Run: python -m roundlog.reference > docs/library-reference.md"


def test_every_field_for_hosts_is_described_alike_in_both():
    schemas, text = describe(OPERATIONS)["components"]["schemas"], page()
    for cls in structs_within([hosting.Move, hosting.Campaign, hosting.Created, seats.Booking]):
        for each in described_fields(cls):
            assert each.description and each.description in text
            assert schemas[cls.__name__]["properties"][each.key]["description"] == each.description


def strings_in(file):
    """All but the docstrings."""
    nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
    said = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return [
        n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str) and n not in said
    ]


def test_no_message_of_the_library_names_a_terminals_verb_or_flag():
    faces = {"cli", "server", "bot", "reference", "core", "events", "projections", "replay"}
    files = [
        file
        for folder in ("core", "events", "projections", "replay")
        for file in (ROOT / folder).rglob("*.py")
    ]
    files += [f for f in (ROOT / "roundlog").rglob("*.py") if f.relative_to(ROOT).parts[1] not in faces]
    files.remove(ROOT / "roundlog" / "rules" / "starters.py")  # a starter file says how to run itself
    terminal = re.compile(r"`roundlog (?!checkpoint`\.)|(?<!createdb)(?<!UTF8) --[a-z]{2}")
    assert [(file.name, text) for file in files for text in strings_in(file) if terminal.search(text)] == []


def test_the_terminal_adds_its_own_verb(path):
    cli("seat", "add", "Ana", "--log", path)
    assert "`roundlog seat list`" in cli("seat", "revoke", "Bo", "--log", path, "--json", exit_code=2)["hint"]
