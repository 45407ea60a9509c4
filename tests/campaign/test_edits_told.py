"""An edit is told in words, as Undo and the campaign's history show it."""

from roundlog.campaign import Party

ZED = {"name": "Zed", "class": "wizard", "level": 3, "hp": 14, "ac": 12, "spells": ["shield", "sleep"]}
STAFF = {"name": "staff", "to_hit": 2, "damage": "1d6"}


def test_an_edited_list_names_what_came_went_and_changed(log):
    party = Party(log)
    party.add([ZED | {"actions": [STAFF]}], rules="srd5")
    edited = ZED | {"spells": ["shield", "web", "fire bolt"], "actions": [STAFF | {"to_hit": 3}]}
    [line] = party.add([edited], rules="srd5", update=True).lines
    assert "spells (web and fire bolt added; sleep removed)" in line
    assert "actions (staff changed)" in line
