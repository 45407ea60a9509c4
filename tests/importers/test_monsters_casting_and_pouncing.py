"""How a stat block alters a spell that it casts, and whom its follow-up attack is for. Each is the Orc."""

import pytest
from importers.test_monsters import JAB, against, imported

from roundlog import Refusal

CASTS = "casts Charm Person, using Charisma as the spellcasting ability (spell save DC 13)"
SIP = (
    "Actions\nSip. Constitution Saving Throw: DC 12, one creature within 5 feet that is willing or that has "
    f"the Grappled, Incapacitated, or Restrained condition. Failure: 4 (1d8) Necrotic damage.\n{JAB}.\n"
    f"Bonus Actions\nWink. The orc {CASTS}. The Charmed target is a willing recipient of the orc's Sip, the "
    "damage of which doesn't end the spell."
)
CHARMS = "Orc: cast charm person Ana; 1 1"
RUSH = (
    "Rush. If the orc moves at least 20 feet straight toward a creature and then hits it with a jab attack "
    "on the same turn, that target must succeed on a DC 14 Strength saving throw or be knocked prone. If the "
    f"target is prone, the orc can make one jab attack against it as a bonus action.\nActions\n{JAB}."
)


def test_a_pounce_is_followed_up_only_on_its_own_victim():
    pounce = "gm: condition Bo prone; Orc: attack Ana; 15; Orc: add rush; 4; 2"
    against(RUSH).play(f"{pounce}; Orc: use bonus jab Ana").asks(orc="2d20 adv")
    against(RUSH).play(f"{pounce}; Orc: use bonus jab Bo").asks(bo="+end").has(bo=100, ana="-overrun")


def test_the_charmed_are_bitten_and_stay_charmed():
    against(SIP).play(f"{CHARMS}; Orc: use sip Ana; 1; 4").has(ana="96, charmed")
    against(SIP).play(f"{CHARMS}; Orc: use sip Bo").asks(bo="+end")


@pytest.mark.parametrize("harm", ["Orc: use jab Ana; 15; 4", "until Imp; Imp: attack Ana; 15; 4"])
def test_any_other_wound_from_its_side_breaks_that_charm(harm):
    against(SIP).play(f"{CHARMS}; {harm}").has(ana="-charmed")


@pytest.mark.parametrize("longer", [", and the duration is 8 hours.", ". The spell's duration is 8 hours."])
def test_a_spell_lasts_as_long_as_the_block_says(longer):
    fight = against(f"Actions\nWink. The orc {CASTS}{longer}").play("Orc: cast charm person Ana")
    assert "charmed for 8 hours" in " ".join(fight.fight.do("Ana: roll 1 1").narration)


@pytest.mark.parametrize(
    "words",
    [f"{CASTS}, and the target has Disadvantage on the save", "casts Fireball (dealing Cold damage)"],
)
def test_a_spell_that_is_altered_in_another_way_is_quoted(words):
    assert words in imported(f"Actions\nWink. The orc {words}.").warnings[0]


def test_a_spell_that_an_action_casts_on_itself_only_is_for_nobody_else():
    fade = (
        "Actions\nFade. The orc casts Invisibility (self only), using Charisma as the spellcasting ability."
    )
    against(fade).play("Orc: cast invisibility").has(orc="invisible")
    with pytest.raises(Refusal):
        against(fade).play("Orc: cast invisibility Imp")


POUNCES = "Orc: attack Ana; 15; Orc: add rush; 4; 2; Orc: use bonus nip Ana; 15 15; 4"
NIPS = RUSH.replace("one jab attack", "one nip attack") + f"\n{JAB.replace('Jab', 'Nip')}"


def test_what_a_bonus_attack_leaves_outlasts_the_turn():
    venom = ". The target must succeed on a DC 12 Constitution saving throw or be poisoned for 1 hour."
    against(NIPS + venom).play(f"{POUNCES}; 2; until Bo").has(ana="poisoned", orc="-following up")


def test_jaws_that_seize_in_a_bonus_attack_are_full():
    hold = ", and the target is grappled (escape DC 14). Until then, the orc can't nip another target."
    fight = against(NIPS + hold.replace("then", "this grapple ends"))
    fight.play(f"{POUNCES}; until Bo; until Orc").has(ana="grappled")
    with pytest.raises(Refusal, match="since that holds Ana"):
        fight.play("Orc: use nip Bo")


@pytest.mark.parametrize(
    ("needs", "asked"),
    [
        ("no spell components", {"ana": "2d20"}),
        ("no components", {"ana": "2d20"}),
        ("no Verbal, Somatic, or Material components", {"ana": "2d20"}),
        ("no Material components", {"bo": "+counterspell"}),
        ("no Somatic or Material components", {"bo": "+counterspell"}),
    ],
)
@pytest.mark.parametrize(
    "block",
    [
        "Actions\nWink. The orc casts Charm Person, requiring {} and using Charisma as the spellcasting "
        "ability (spell save DC 13).",
        "Innate Spellcasting. The orc's spellcasting ability is Charisma (spell save DC 13). It can innately "
        "cast the following spells, requiring {}:\nAt will: charm person",
    ],
)
def test_a_spell_with_no_components_cannot_be_countered(block, needs, asked):
    fight = against(block.format(needs), bo={"spells": ["counterspell"]})
    fight.play("Orc: cast charm person Ana").asks(**asked)


def test_its_other_spells_can_still_be_countered():
    block = (
        "Actions\nSpellcasting. The orc casts one of the following spells, using Charisma as the "
        "spellcasting ability (spell save DC 13):\nAt Will: Hold Person\nWink. The orc casts Charm Person, "
        "requiring no spell components and using the same spellcasting ability as Spellcasting."
    )
    against(block, bo={"spells": ["counterspell"]}).play("Orc: cast hold person Ana").asks(bo="+counterspell")
