"""What `roundlog rules` and `roundlog.rules` say of each system."""

import json
import re
import tomllib

import jsonschema_rs
import pytest

from roundlog import rules

from support import ROOT, SYSTEMS, bundled, cli, fight_file, refused, sheet

each_system = pytest.mark.parametrize("name", SYSTEMS)


def everything_in(fields):
    return [each for field in fields for each in (field, *everything_in(field.fields))]


def fits(name, file):
    return jsonschema_rs.validator_for(rules.schema(name)).is_valid(file)


def test_the_list_has_every_system_with_its_summary():
    listed = {system["name"]: system for system in cli("rules", "--json")}
    assert all(listed[name]["summary"] and listed[name]["fault"] is None for name in SYSTEMS)
    assert re.search(r"nemisis +1 +NEMISIS: d20 brawls", cli("rules"))


def test_a_description_gives_fields_defaults_and_what_is_allowed():
    nemisis = rules.describe("NEMISIS")
    fields = {field.name: field for field in everything_in((*nemisis.sheet, *nemisis.options))}
    assert (fields["speed"].required, fields["speed"].allowed) == (True, "a whole number, 1 or more")
    assert (fields["dodge_debt"].default, fields["dodge_debt"].allowed) == ("carry", "carry or forgive")
    assert fields["shots"] in fields["weapons"].fields
    assert [field.name for field in nemisis.setup] == ["surprise"]
    assert {"include", "party"} < {field.name for field in nemisis.common_setup}


@each_system
def test_every_field_is_explained_and_printed(name):
    system, printed = rules.describe(name), cli("rules", name)
    parts = (*system.sheet, *system.options, *system.setup, *system.common_sheet, *system.common_setup)
    for field in everything_in(parts):
        assert field.description, field.name
        assert field.name in printed and field.description in printed
        assert field.name in rules.starter(name)


@each_system
def test_the_starter_runs_as_printed(name, tmp_path):
    file = tmp_path / "fight.toml"
    file.write_text(cli("rules", name, "--starter"), encoding="utf-8")
    assert cli("run", file, "--auto", "--seed", 1, "--json")["phase"] == "ended"


@each_system
def test_the_starters_commented_lines_are_toml_that_fits_the_schema(name):
    uncommented = re.sub(r"(?m)^#(?=\w)", "", rules.starter(name))
    file = tomllib.loads(uncommented)
    assert {field.name for field in rules.describe(name).sheet} < set(file["fighters"][0])
    assert fits(name, file)


@each_system
def test_the_example_is_the_bundled_fight(name):
    assert cli("rules", name, "--example") == bundled(name).read_text(encoding="utf-8")


@each_system
def test_the_schema_takes_every_fight_file_that_we_have(name):
    schema = json.loads(cli("rules", name, "--schema"))
    jsonschema_rs.meta.validate(schema)
    paths = [bundled(name), *(ROOT / "tests" / "cases" / name).glob("*.toml")]
    for path in (*paths, ROOT / "tests" / "kit" / "fights" / f"{name}.toml"):
        jsonschema_rs.validate(schema, tomllib.loads(path.read_text(encoding="utf-8")))


def test_the_schema_defines_the_tables_that_hold_their_own_kind():
    defined = rules.schema("srd5")["definitions"]
    assert set(defined) == {"Effect", "Part", "Change", "Form"}
    assert defined["Part"]["properties"]["hit"]["items"] == {"type": "object", "title": "Part"}


def test_the_schema_takes_sheets_from_other_files():
    file = {"rules": "nemisis", "include": "party.toml", "party": True}
    assert fits("nemisis", file | {"fighters": [{"name": "Goblin", "from": "bestiary.toml"}]})
    assert not fits("nemisis", file | {"fighters": [{"name": "Goblin"}]})


@pytest.mark.parametrize(
    ("name", "fields", "top"),
    [
        ("nemisis", {"speed": 0}, {}),
        ("nemisis", {"count": 0}, {}),
        ("nemisis", {"colour": "red"}, {}),
        ("nemisis", {"weapons": [{"name": "club"}]}, {}),
        ("nemisis", {}, {"options": {"dodge_debt": "sometimes"}}),
        ("stepdice", {"weapon": {"name": "axe", "die": "d7"}}, {}),
        ("stepdice", {"stamina": 4}, {}),
        ("degrees", {"weapons": ["spoon"]}, {}),
        ("chimera", {"weapons": []}, {}),
        ("chimera", {}, {"surprise": "gang"}),
    ],
)
def test_the_schema_and_the_referee_turn_down_the_same_slips(log, name, fields, top):
    assert fits(name, fight_file(name, sheet("Ana", "crew"), sheet("Bo", "gang")))
    file = fight_file(name, sheet("Ana", "crew", **fields), sheet("Bo", "gang"), **top)
    assert not fits(name, file)
    with refused("bad_fight_file"):
        log.start(file)


def test_an_unknown_system_is_refused_with_the_nearest_name():
    with refused("unknown_rules", "Did you mean nemisis?"):
        rules.starter("nemesis")


@pytest.mark.parametrize("arguments", [["--starter"], ["nemisis", "--starter", "--schema"]])
def test_a_file_needs_one_system_and_one_kind(arguments):
    assert cli("rules", *arguments, "--json", exit_code=2)["code"] == "bad_usage"
