"""The answer to a failed save is told once, by the save itself."""

import pytest

from support import play, sheet

WIZARD = sheet("Ana", "party", ac=10, spells=["hold monster"], slots=[4, 3, 3, 3, 3], spell_dc=15)
DRAGON = sheet("Wyrm", "foes", ac=10, legendary_resistance=2, secret=True)


@pytest.mark.parametrize("viewer", [None, "Ana"])
@pytest.mark.parametrize(("answer", "verb"), [("take", "fails"), ("resist", "makes")])
def test_the_save_follows_the_spell_with_no_choice_between(log, viewer, answer, verb):
    fight = log.start({"rules": "srd5", "dice": "table", "fighters": [WIZARD, DRAGON]})
    play(fight, f"Ana: roll 20; Wyrm: roll 1; Ana: cast hold monster Wyrm; Wyrm: roll 2; Wyrm: {answer}")
    [told] = [blow.text for blow in fight.blows(viewer=viewer) if blow.actor == "ana"]
    assert told.startswith(f"Ana casts hold monster at Wyrm; Wyrm {verb} a Wisdom save (")
