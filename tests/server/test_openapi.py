"""The API's description, checked against the server by schemathesis."""

import json
import re

import jsonschema_rs
import msgspec
import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from parties import GOBLIN, enrolled, next_fight
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from roundlog.campaign import Plans
from roundlog.server.routes import OPERATIONS
from roundlog.server.schemas import schemas_of

from srd_mirror import mirroring
from support import ROOT

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
ENDING = [each for each in OPERATIONS if each.media_type != "text/event-stream" and each.who != "host"]
SLOW = ("/page", "/turning-points", "/review")  # for a GM, they simulate for seconds


@pytest.fixture(scope="module")
def schema(server):
    described = server.client().get("/openapi.json").json()
    return schemathesis.openapi.from_dict(described)


def test_the_description_is_sound_openapi(schema):
    schema.validate()
    assert len(list(schema.get_all_operations())) == len(OPERATIONS)


def fields_within(value, path):
    """Every field and parameter, however deep, by its place in the document."""
    if isinstance(value, dict):
        fields = value.get("properties", {})
        yield from ((f"{path}.{name}", field) for name, field in fields.items())
        yield from ((f"{path}?{each['name']}", each) for each in value.get("parameters", ()))
        for key, each in (value | {"properties": list(fields.values())} if fields else value).items():
            yield from fields_within(each, f"{path}/{key}")
    elif isinstance(value, list):
        for each in value:
            yield from fields_within(each, path)


def test_every_field_and_parameter_is_described(schema):
    said = {place: field.get("description", "") for place, field in fields_within(schema.raw_schema, "")}
    assert "/components/schemas/Status.round" in said and "/paths//v1/fights/post?seed" in said
    # A field's default is added to its description, and does not say what the field is.
    assert [place for place, text in said.items() if not text or text.startswith("By default")] == []


def test_namesakes_get_names_of_their_own():
    places = ("a.words", "b.words", "a.things")
    namesakes = [msgspec.defstruct("Bonus", [], module=module) for module in places]
    refs, named = schemas_of([*namesakes, msgspec.defstruct("ThingsBonus", [])])
    titles = [named[ref["$ref"].rpartition("/")[2]]["title"] for ref in refs]
    assert titles == ["AWordsBonus", "BWordsBonus", "AThingsBonus", "ThingsBonus"]


def test_the_manuals_commands_fit_the_description(server):
    described = server.client().get("/openapi.json").json()
    assert described["servers"] == [{"url": server.url}]
    body = described["paths"]["/v1/fights/{id}/commands"]["post"]["requestBody"]["content"][
        "application/json"
    ]
    validator = jsonschema_rs.validator_for(body["schema"] | {"components": described["components"]})
    examples = re.findall(r'^{"id".*', (ROOT / "docs" / "http.md").read_text(), re.MULTILINE)
    assert [validator.is_valid(json.loads(each)) for each in (*examples, '{"id": "a1"}')] == [1, 1, 1, 0]


@pytest.mark.parametrize("operation", ENDING, ids=lambda each: each.handler.__name__)
def test_each_answer_is_as_described(schema, table, operation, monkeypatch):
    for line in (
        "Mara: punch Thug",
        "Mara: roll 15",
        "dispute r1",
        "Thug: take",
        "Mara: roll 3",
        "gm: reroll r1",
    ):
        table.fight.do(line)
    described = schema[operation.path.replace(":path", "")][operation.method]
    enrolled(table.log, campaign=table.campaign)
    Plans(table.log, table.campaign).keep("raid", next_fight())
    names = {"seats": "Eve", "party": "Ana", "bestiary": "Goblin", "plans": "raid"}
    if "proposals/" in operation.path:
        proposed = table.ana.post("/v1/proposals", json={"fighters": [GOBLIN | {"name": "Kit"}]})
        names["proposals"] = str(proposed.json()["entry"])
    known = {
        "id": table.id,
        "name": next((names[p] for p in operation.path.split("/") if p in names), "nemisis"),
    }
    client, statuses = table.ana if operation.path.endswith(SLOW) else table.gm, set()
    headers = {"Authorization": client.headers["authorization"]}
    sound, unsound = (described.as_strategy(generation_mode=mode) for mode in GenerationMode)

    @settings(max_examples=25 if operation.takes else 4)
    @given(case=st.one_of(sound, unsound) if operation.takes else sound)
    def check(case):
        case.path_parameters = {name: known[name] for name in case.path_parameters or ()}
        if not operation.takes and not statuses:  # once, as plainly as can be
            case.query, case.headers = dict.fromkeys(operation.required, "nemisis"), {}
        if operation.path.endswith("/choices") and not statuses:
            case.query = {"where": "2"}
        answer = case.call_and_validate(table.server.url, headers=headers, checks=CHECKS)
        statuses.add(answer.status_code)

    with mirroring(monkeypatch):
        check()
    assert operation.takes or operation.status in statuses
