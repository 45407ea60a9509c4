"""A shapechanger that has a block for each of its forms."""

import json

from roundlog import importers
from roundlog.importers.fifth.blocks import ABILITIES

SHIFT = (
    "The wereelk can use its action to polymorph into a Large elk, or back into its true form, which is "
    "humanoid. Its statistics, other than its size and AC, are the same in each form."
)


def test_a_form_has_the_size_that_the_change_of_shape_gives_it():
    block = {"size": "Medium", "type": "humanoid", "hit_points": 30, "armor_class": 11}
    block |= dict.fromkeys(ABILITIES, 10)
    block |= {"challenge_rating": 1, "special_abilities": [{"name": "Shapechanger", "desc": SHIFT}]}
    blocks = [block | {"name": f"Wereelk, {form} Form"} for form in ("Elk", "Human")]
    elk, human = (each.sheet for each in importers.read_sheets(json.dumps(blocks).encode(), rules="srd5"))
    assert (elk["size"], human["size"]) == ("large", "medium")
    assert [form["size"] for form in human["forms"]] == ["large", "medium"]
