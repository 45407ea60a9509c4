"""Spells that a monster casts by way of another action. The monster is the Orc."""

from importers.test_monsters import HITS, JAB, against


def test_a_multiattack_casts_any_listed_spell():
    block = (
        "Innate Spellcasting. The orc's spellcasting ability is Wisdom (spell save DC 13). The orc can "
        "innately cast the following spells:\n1/day each: confusion, fly\nActions\nMultiattack. The orc "
        f"makes two attacks with its jab. Alternatively, it makes one attack with its jab and casts one "
        f"spell.\n{JAB}."
    )
    against(block).play(f"{HITS}; Orc: cast fly Orc").has(orc="concentrating")


def test_a_legendary_casting_is_told_by_its_spell():
    block = (
        "Spellcasting. The orc is a 3rd-level spellcaster. Its spellcasting ability is Wisdom (spell save DC "
        f"13). The orc has the following spells prepared:\nCantrips (at will): sacred flame\nActions\n{JAB}."
        "\nLegendary Actions\nThe orc can take 3 legendary actions.\nCantrip. The orc casts a cantrip."
    )
    fight = against(block).play("until Ana").fight
    fight.do("Orc: use cantrip Ana")
    story = " ".join(fight.do("Ana: roll 20").narration)
    assert "casts sacred flame" in story
    assert "Cantrip" not in story


def test_a_countered_legendary_casting_is_named_by_its_spell():
    block = (
        "Actions\nSpellcasting. The orc casts one of the following spells, using Charisma as the "
        "spellcasting ability (spell save DC 13):\nAt Will: Guiding Bolt\nLegendary Actions\n"
        "The orc can take 3 legendary actions.\nGlare. The orc uses Spellcasting to cast Guiding Bolt."
    )
    table = against(block, bo={"spells": ["counterspell"]}).play("until Ana; Orc: use glare Ana")
    assert "counters orc's guiding bolt" in " ".join(table.fight.do("Bo: counterspell").narration).lower()
