"""Every action of a stat block is played, quoted or named in a warning. Each monster is the Orc."""

import pytest
from importers.test_monsters import against, imported

from roundlog import Refusal

BARRAGE = (
    "Actions\nAshen Spellcasting (Recharge 4-6). The orc casts Fireball (level 5 version) twice, requiring "
    "no Material components and using Charisma as the spellcasting ability (spell save DC 21). It can "
    "replace one Fireball with Hold Monster (level 7 version) or Wall of Fire."
)


def test_a_spell_is_cast_twice_for_one_recharge():
    fight = against(BARRAGE)
    with pytest.raises(Refusal):
        fight.play("Orc: cast second fireball Ana")
    fight.play("Orc: cast fireball Ana; 1").asks(orc="10d6").play(
        "all 3; Orc: cast second fireball Ana; 1; all 2"
    )
    fight.has(ana=50).asks(bo="+end").play("Bo: end; Imp: end; Ana: end; 3")
    for spell in ("fireball", "second fireball", "hold monster"):
        with pytest.raises(Refusal):
            fight.play(f"Orc: cast {spell} Ana")


def test_only_one_of_two_castings_can_be_replaced():
    fight = against(BARRAGE).play("Orc: cast hold monster Ana; 20").has(ana="paralyzed")
    with pytest.raises(Refusal):
        fight.play("Orc: cast second wall of fire Bo")
    fight.play("Orc: cast second fireball Bo; 1; all 3").has(bo=70)
    fight = against(BARRAGE).play("Orc: cast fireball Bo; 1; all 3; Orc: cast second hold monster Ana; 1")
    fight.has(ana="paralyzed", bo=70)


@pytest.mark.parametrize(
    "action",
    [
        "Haunt (1/Day). While on the Ethereal Plane, the orc touches a sleeping humanoid in its bed.",
        "Pry. The orc reads the surface thoughts of a guest.",
        "Trick. The orc casts a cantrip.",
        "Gusts (Recharge 5-6). The orc uses one of the following winds.",
    ],
)
def test_an_action_that_plays_nothing_is_named(action):
    assert action.split()[0].rstrip(".") in " ".join(imported(f"Actions\n{action}").warnings)
