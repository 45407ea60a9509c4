"""Fields are described once, in the code, and the library's hints suit any caller."""

import ast
import re
from typing import Annotated

from msgspec import Meta, Struct, field

from roundlog.reference import described_fields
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


def test_every_field_and_parameter_of_the_api_is_described():
    api = describe(OPERATIONS)
    fields = {
        f"{name}.{key}": each
        for name, schema in api["components"]["schemas"].items()
        for key, each in schema.get("properties", {}).items()
    }
    parameters = {
        f"{path} {each['name']}": each
        for path, methods in api["paths"].items()
        for operation in methods.values()
        for each in operation["parameters"]
    }
    said = {name: each.get("description", "") for name, each in (fields | parameters).items()}
    assert [name for name, text in said.items() if re.fullmatch(r"(By default \S+\.)?", text)] == []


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
