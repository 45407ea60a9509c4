"""What a monster brings to a fight, and what hangs on a condition. Each Orc is made from a stat block."""

import pytest
from importers.test_monsters import against, imported

MAGE = (
    "Spellcasting. The orc is a 5th-level spellcaster (spell save DC 13). The orc can cast blur and "
    "invisibility at will and has these spells prepared:\n1st level (4 slots): shield, mage armor*\n"
)


def test_spells_cast_beforehand_are_named_to_the_gm():
    orc = imported(f"{MAGE}* The orc casts these spells before combat.")
    assert orc.sheet["spells"] == ["shield", "mage armor"]
    assert "before combat. (mage armor)" in orc.warnings[0]


def test_a_resistance_from_a_spell_is_said_to_outlast_it():
    orc = imported("Damage Resistances fire (from fire shield)")
    assert orc.sheet["resist"] == ["fire"]
    assert "from fire shield is always on" in orc.warnings[0]


@pytest.mark.parametrize(
    ("immune", "state"),
    [([], "deafened, frightened, paralyzed"), (["frightened"], "deafened, -frightened, -paralyzed")],
)
def test_only_the_frightened_are_paralyzed_by_fright(immune, state):
    text = (
        "Actions\nBellow. Each creature within 30 feet of the orc must succeed on a DC 12 Wisdom saving "
        "throw or be deafened and frightened for 1 minute. A frightened creature is paralyzed."
    )
    against(text, ana={"immune": immune}).play("Orc: use bellow Ana; 2").has(ana=state)


def test_it_is_inside_the_darkness_that_it_carries():
    text = (
        "Senses blindsight 60 ft.\nActions\nGloom. Magical darkness fills a 10-foot Emanation originating "
        "from the orc. This effect lasts while the orc maintains Concentration on it."
    )
    against(text).play("Orc: use gloom; until Bo; Bo: attack Orc").asks(bo="2d20 dis")


def test_throws_in_a_multiattack_are_said_to_be_the_gms():
    text = (
        "Actions\nMultiattack. The orc makes four melee attacks or two ranged attacks.\nAxe. Melee or Ranged "
        "Weapon Attack: +5 to hit, reach 5 ft. or range 20/60 ft., one target. Hit: 4 (1d8) slashing damage."
    )
    assert "The GM keeps its throws" in imported(text).sheet["actions"][0]["text"]
