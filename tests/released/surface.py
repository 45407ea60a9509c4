"""Everything that is promised, a line each. After adding to it on purpose, run this file to pin it."""

import ast
import asyncio
import inspect
from importlib import import_module
from pathlib import Path

import click
import httpx
import msgspec

import roundlog
from roundlog import server
from roundlog.cli import main

MADE_BY_US = ("Log", "Fight", "Rules", "Fighter", "Roster")
INNER = ("Roster.key", "Roster.members", "Roster.excluded", "Rules.plays", "Fighter.sheet_type")
PINNED = Path(__file__).with_name("surface.txt")
MODULES = [
    "aio",
    "audit",
    "campaign",
    "chat",
    "commands",
    "diagnostics",
    "dice",
    "events",
    "importers",
    "kit",
    "language",
    "limits",
    "names",
    "odds",
    "reviews",
    "rules",
    "seats",
    "server",
    "testing",
    "web",
]


def signature(function):
    """Annotations are left out: they name private modules, which may move."""
    bare = [p.replace(annotation=p.empty) for p in inspect.signature(function).parameters.values()]
    return str(inspect.Signature(bare))


def of_class(name, cls):
    if issubclass(cls, msgspec.Struct):
        tag = cls.__struct_config__.tag
        yield f"{name}: {' '.join(cls.__struct_fields__)}".rstrip() + (f" (stored as {tag})" if tag else "")
    else:
        yield f"{name}: {' '.join(getattr(cls, '_fields', ()))}".rstrip()
    if "__init__" in vars(cls) and cls.__name__ not in MADE_BY_US:
        yield name + signature(cls)
    fields = (*getattr(cls, "__struct_fields__", ()), *getattr(cls, "_fields", ()))
    for member, value in vars(cls).items():
        if not member.startswith("_") and member not in fields and f"{cls.__name__}.{member}" not in INNER:
            is_method = inspect.isroutine(value) and not hasattr(value, "attrname")
            yield f"{name}.{member}" + (signature(getattr(cls, member)) if is_method else "")


def python():
    for module in [roundlog, *(import_module(f"roundlog.{name}") for name in MODULES)]:
        for name in module.__all__:
            value, full = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(value):
                yield from of_class(full, value)
            else:
                yield full + (signature(value) if inspect.isfunction(value) else "")


def verbs(command=main, path="roundlog"):
    names = [name for param in command.params for name in (*param.opts, *param.secondary_opts)]
    yield " ".join(["$", path, *(name if name.startswith("-") else name.upper() for name in names)])
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from verbs(command.get_command(context, name), f"{path} {name}")


async def description(app):
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as client:
        return (await client.get("/openapi.json")).json()


def routes():
    with roundlog.open(":memory:") as log:
        paths = asyncio.run(description(server.app(log)))["paths"]
    for path, methods in paths.items():
        for method, operation in methods.items():
            query = [each["name"] for each in operation.get("parameters", ()) if each["in"] != "path"]
            yield " ".join([method.upper(), path, *query])


def codes():
    package = Path(roundlog.__file__).parent
    folders = [package, *(package / layer for layer in ("core", "events", "projections", "replay"))]
    for file in {file.resolve() for folder in folders for file in folder.rglob("*.py")}:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Refusal":
                yield from (first.value for first in node.args[:1] if isinstance(first, ast.Constant))


def surface():
    return [*python(), *verbs(), *routes(), *(f"refusal {code}" for code in sorted(set(codes())))]


if __name__ == "__main__":
    PINNED.write_text("\n".join(surface()) + "\n", encoding="utf-8")
