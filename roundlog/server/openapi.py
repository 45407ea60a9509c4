"""The API in OpenAPI 3.1, made from the routes' own types."""

import inspect
import re
from collections.abc import Callable, Sequence
from http import HTTPStatus
from importlib.metadata import version
from typing import Any

import msgspec

from roundlog import Update, hosting
from roundlog.server import problems
from roundlog.server.command_bodies import FlatBody
from roundlog.server.operations import JSON, Operation, Receipt
from roundlog.server.schemas import Schema, schemas_of
from roundlog.server.topics import CampaignEntry, SeatEdited, StreamEntry

_FILE = {"type": "string", "format": "binary"}
_FOR_WHOM = {"gm": " For a GM.", "host": " For the host's key."}
_ONCE = {"Idempotency-Key": "Your own id for this request. Sent again with the same id, it is done once."}
_PREFER = {"Prefer": "With `return=minimal`, the answer is a `Receipt` instead, which is quicker."}
# A parameter means the same on every route that has it.
_PARAMETERS = {
    "after": "Where to go on from: the last number or id that you have had, or a page's `next`.",
    "at": "The number of an entry, to see things as they stood then.",
    "by": "The person in whose name it is done.",
    "challenge": "A challenge rating, or a range such as `1/4-3`.",
    "checks": "Whether to verify the fight too.",
    "edition": "The edition of the rules: 2014 or 2024.",
    "fighters": "A name, several with commas, or a side.",
    "fights": "How many fights to simulate.",
    "hash": "The `hash` of the entry `after`. It is refused if a restore has lost that entry.",
    "id": "The id of the fight or, under `/v1/campaigns`, of the campaign.",
    "latest": "How many of the latest to give.",
    "limit": "The most to give on one page.",
    "name": "The name or id of what the path is about. In a query, the name of the file that is sent.",
    "odds": "Whether to work out each side's chances too.",
    "offset": "How many to pass over.",
    "prompt": "The id of an open prompt.",
    "put_away": "Whether to list the fights that are put away too.",
    "replace": "Whether a creature may replace one of the same name.",
    "retired": "Whether to list retired characters too.",
    "revoked": "Whether to list revoked seats too.",
    "rules": "The name of a rule system, as `GET /v1/rules` lists them.",
    "search": "Words that must all be in a creature's name.",
    "seed": "A number that makes the engine's dice repeatable.",
    "type": "A kind of creature, such as `undead`.",
    "update": "Whether a character who is already on the roster takes the new sheet.",
    "view": "Whose view the page shows.",
    "wait": "Whether to wait until the chances are settled.",
    "where": "A roll such as `r5`, an entry's number or a blow's id.",
    "whole": "Whether the body is the whole new sheet.",
}


def describe(operations: Sequence[Operation]) -> Schema:
    shapes: list[Any] = [
        problems.Problem,
        Receipt,
        StreamEntry,
        CampaignEntry,
        SeatEdited,
        Update,
        hosting.Move,
    ]
    taken = [shape for each in operations for choices in each.takes.values() for shape in choices]
    shapes += taken + [each.gives for each in operations if each.media_type == JSON]
    schemas, components = schemas_of(shapes, taken)
    components[FlatBody.__name__]["additionalProperties"] = True
    schema_of = (dict(zip(shapes, schemas, strict=True)) | {bytes: _FILE}).__getitem__
    paths: dict[str, Schema] = {}
    for operation in operations:
        path = operation.path.replace(":path", "")
        paths.setdefault(path, {})[operation.method.lower()] = _operation(operation, schema_of)
    return {
        "openapi": "3.1.0",
        "info": {"title": "roundlog", "version": version("roundlog")},
        "security": [{"seat": []}],
        "paths": dict(sorted(paths.items())),
        "components": {
            "schemas": components,
            "securitySchemes": {who: {"type": "http", "scheme": "bearer"} for who in ("seat", "host")},
        },
    }


def _operation(operation: Operation, schema_of: Callable[[Any], Schema]) -> Schema:
    gives = schema_of(operation.gives) if operation.media_type == JSON else {"type": "string"}
    refused = {problems.MEDIA_TYPE: {"schema": schema_of(problems.Problem)}}
    described: Schema = {
        "operationId": operation.handler.__name__,
        "description": f"{inspect.getdoc(operation.handler)}{_FOR_WHOM.get(operation.who, '')}",
        "parameters": _parameters(operation),
        "responses": {
            str(operation.status): {
                "description": HTTPStatus(operation.status).phrase,
                "content": {operation.media_type: {"schema": gives}},
            },
            "4XX": {"description": "Refused, with nothing written", "content": refused},
            "5XX": {"description": "The server or its log failed", "content": refused},
        },
    }
    if operation.who == "anyone":
        described["security"] = []
    if operation.who == "host":
        described["security"] = [{"host": []}]
    if operation.takes:
        content = {
            media_type: {
                "schema": {"anyOf": list(map(schema_of, shapes))} if shapes[1:] else schema_of(shapes[0])
            }
            for media_type, shapes in operation.takes.items()
        }
        described["requestBody"] = {"required": True, "content": content}
    return described


def _parameters(operation: Operation) -> list[Schema]:
    text = {"type": "string"}
    query = msgspec.json.schema(operation.query)["$defs"]["Query"]["properties"]
    writes = operation.work == "write" and operation.method != "GET"
    headers = {**operation.headers, **(_ONCE if writes else {}), **(_PREFER if operation.minimal else {})}
    return [
        *(
            {"name": name, "in": "path", "required": True, "schema": text} | _meaning(name)
            for name in re.findall(r"{(\w+)", operation.path)
        ),
        # A query has no null: a parameter is simply left out.
        *(
            {"name": name, "in": "query", "required": name in operation.required}
            | {"schema": schema.get("anyOf", [schema])[0]}
            | _meaning(name)
            for name, schema in query.items()
        ),
        *(
            {"name": name, "in": "header", "description": meaning, "schema": text}
            for name, meaning in headers.items()
        ),
    ]


def _meaning(parameter: str) -> Schema:
    return {"description": _PARAMETERS[parameter]} if parameter in _PARAMETERS else {}
