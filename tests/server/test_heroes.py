"""A fifth-edition hero, made and imported over HTTP."""

from pathlib import Path

ORRIN = Path(__file__).parents[1] / "importers" / "characters" / "beyond.json"


def test_a_draft_goes_onto_the_roster(table):
    assert "greatsword" in table.gm.get("/v1/heroes/options?edition=2024").json()["weapons"]
    sheet = {"name": "Ana", "class": "monk", "level": 5, "abilities": {"dex": 16, "wis": 14}}
    draft = table.gm.post("/v1/heroes/draft", json={"sheet": sheet}).json()
    assert (draft["hp"]["value"], draft["ac"]["value"]) == (28, 15)
    assert "Con DC 13" in str(draft["block"])
    assert table.gm.post("/v1/party?rules=srd5", json={"fighters": [draft["sheet"]]}).is_success


def test_a_slip_in_a_draft_is_named(table):
    answer = table.gm.post("/v1/heroes/draft", json={"sheet": {"name": "Ana", "weapons": ["longswrod"]}})
    assert answer.is_client_error and "longsword" in answer.text


def test_a_characters_file_is_previewed_and_then_kept(table):
    upload = {"content": ORRIN.read_bytes(), "headers": {"content-type": "application/octet-stream"}}
    preview = table.gm.post("/v1/party/preview?rules=srd5", **upload).json()
    assert preview["heroes"][0]["sheet"]["hp"] == 43 and "Sleep" in " ".join(preview["warnings"])
    assert table.gm.get("/v1/party").json()["characters"] == []
    table.gm.post("/v1/party?rules=srd5", **upload)
    assert [each["name"] for each in table.gm.get("/v1/party").json()["characters"]] == ["Orrin"]
