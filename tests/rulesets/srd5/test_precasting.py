"""A spell that is used again and again can be cast before there is anyone to aim it at."""

import pytest

from roundlog import Refusal

from .arena import arena
from .props import REVISED


@pytest.mark.parametrize(
    ("spell", "how", "dice", "orc", "edition"),
    [
        ("spiritual weapon", "level=4", "15; all 2", 93, {}),
        ("spiritual weapon", "level=4", "15; all 2", 91, REVISED),
        ("call lightning", "storm", "2; all 2", 92, {}),
        ("arcane hand", "", "15; all 2", 92, {}),
        ("sunbeam", "", "2; all 2", 88, {}),
        ("arcane sword", "", "15; all 2", 94, {}),
        ("telekinesis", "", "2", "restrained", REVISED),
        ("conjure fey", "", "15; all 2", 91, REVISED),
    ],
)
def test_a_precast_spell_hurts_nobody_until_it_is_used(spell, how, dice, orc, edition):
    table = arena({"spells": [spell]}, **edition).play(f"Ana: precast {spell} {how}").has(ana=100, orc=100)
    table.play(f"until Ana; Ana: use {spell} Orc; {dice}").has(orc=orc)


def test_precasting_takes_the_slot_and_the_bonus_action_but_a_forgotten_target_takes_neither():
    table = arena({"spells": ["spiritual weapon"], "slots": [0, 1]})
    with pytest.raises(Refusal, match="needs its target"):
        table.play("Ana: cast spiritual weapon")
    table.play("Ana: precast spiritual weapon")
    with pytest.raises(Refusal, match="bonus action"):
        table.play("Ana: use spiritual weapon Orc")
    with pytest.raises(Refusal, match="slot"):
        table.play("until Ana; Ana: precast spiritual weapon")
